import asyncio
from ast import literal_eval

from lsprotocol import types

from tests.support.editor import until
from tests.support.marks import EXAMPLES
from tests.support.model_server import TWO_PARTS, Failure

EXAMPLE = (EXAMPLES / "export-status.plan").read_text()


async def choose(buffer, marked, title, **more):
    """Starts a code action's command."""
    command = (await buffer.actions(marked))[title].command
    if isinstance(command, str):  # lsprotocol reads an action that has a command as a command, and keeps its repr
        command = types.Command(**literal_eval(command))
    params = types.ExecuteCommandParams(command.command, [command.arguments[0] | more])
    return asyncio.ensure_future(buffer.editor.client.workspace_execute_command_async(params))


async def held(model, buffer, marked, title, **more):
    """The same, once the model has the request and before it answers."""
    model.gate.clear()
    model.requests.clear()
    running = await choose(buffer, marked, title, **more)
    await until(lambda: model.requests)
    return running


async def test_actions_on_a_task(model, start_editor, repo):
    (repo / ".env").write_text("OPENAI_API_KEY=from-the-project\n")
    editor = await start_editor(options={"temperature": 0.5, "maxTokens": 900})
    buffer = editor.open(EXAMPLE)
    assert {"Split task", "Expand task"} <= (await buffer.actions("task api")).keys()
    assert model.requests == [], "nothing is sent until the user asks"

    # Typing stays live during the call, and the edit still lands in the right place.
    model.says(TWO_PARTS)
    running = await held(model, buffer, "task api", "Split task", instruction="Query first.")
    buffer.replace("task contract", "# 😀\ntask extra\n  needs: api, nothing\n\ntask contract")
    assert ("missing-dependency", "nothing") in await buffer.faults()
    model.gate.set()
    assert (await running)["applied"]
    assert "Query first." in model.prompt
    assert (model.requests[0]["temperature"], model.requests[0]["max_tokens"]) == (0.5, 900)
    assert "needs: wire-route, nothing" in buffer.text
    assert "needs: wire-route, panel" in buffer.text
    assert "  owner: backend\n  estimate: 2h\n  needs: contract\n" in buffer.text
    assert editor.messages[-1].startswith("Split api into write-query and wire-route: 4 h in all, as before.")
    (edit,) = editor.applied
    assert [each.needs_confirmation for each in edit.change_annotations.values()] == [True]
    assert len(edit.document_changes[0].edits) == 1, "a preview must not offer half a split"

    # A task that the user changed meanwhile is left as they have it.
    running = await held(model, buffer, "task panel", "Split task")
    buffer.replace("estimate: 5h", "estimate: 6h")
    await buffer.faults()
    model.gate.set()
    assert not (await running)["applied"]
    assert "panel was changed while the model worked" in editor.messages[-1]

    # Cancelling the progress ends a call that would hang.
    running = await held(model, buffer, "task panel", "Expand task")
    await until(lambda: len(editor.client.progress_reports) == 3 and all(editor.client.progress_reports.values()))
    editor.client.window_work_done_progress_cancel(
        types.WorkDoneProgressCancelParams(list(editor.client.progress_reports)[-1])
    )
    assert (await running)["message"] == "Cancelled. Nothing was changed."
    model.gate.set()

    model.says(Failure(500))
    result = await (await choose(buffer, "task panel", "Expand task"))
    assert result["message"].endswith("failed (500): No luck with not-needed"), "the project's .env is not loaded"
    assert len(editor.applied) == 1

    buffer = editor.open("task a: Do it\r\n  estimate: soon\r\n  accept: It looks nice.\r\n", "untitled:one")
    assert "Estimate this task" not in await buffer.actions("task a")
    model.says({"hours": 3})
    await (await choose(buffer, "soon", "Estimate this task"))
    model.says({"criterion": "It looks good."}, {"criterion": "It shows 3 rows."})
    await (await choose(buffer, "nice", "Make this criterion testable"))
    model.says({"goal": "Rows.", "estimate": 99})
    await (await choose(buffer, "task a", "Expand task"))
    assert buffer.text == "task a: Do it\r\n  estimate: 3h\r\n  goal: Rows.\r\n  accept: It shows 3 rows.\r\n"

    await on_the_whole_plan(model, editor)


async def on_the_whole_plan(model, editor):
    """In the same session, because loading litellm takes seconds."""
    buffer = editor.open("plan\n  request: Paint the shed.\n", "shed.plan")
    tasks = [{"id": "sand", "title": "Sand it"}, {"id": "paint", "title": "Paint it", "needs": ["sand"]}]
    model.says({"title": "Shed", "complexity": 2, "tasks": tasks})
    assert (await (await choose(buffer, "request", "Draft the plan", preview=False)))["applied"]
    assert buffer.text.startswith("plan Shed\n  request: Paint the shed.\n  complexity: 2\n\ntask sand: Sand it\n")
    assert editor.applied[-1].change_annotations is None

    model.says({"remarks": [{"id": "paint", "message": "Nothing buys the paint."}]})
    before = buffer.text
    result = await (await choose(buffer, "request", "Review the plan"))
    assert result["message"] == "The review made 1 remark.\npaint: Nothing buys the paint."
    assert buffer.text == before
    buffer.replace("Sand it", "Sand it\n  Twice.")
    assert await buffer.faults() == [("review", "paint")]

    model.says({"change": [{"id": "sand", "key": "estimate", "values": ["2h"]}]})
    params = types.ExecuteCommandParams("plan.revisePlan", [{"uri": buffer.uri, "instruction": "Sand for 2 hours."}])
    result = await editor.client.workspace_execute_command_async(params)
    assert result["message"].endswith("Changed task sand\n  + estimate: 2h\nDownstream: paint.")
    assert "  Twice.\n  estimate: 2h\n" in buffer.text
