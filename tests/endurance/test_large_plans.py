"""Below the limits, everything ends under a cap on memory and CPU time that quadratic work would pass."""

import json
import os

import pytest
from mcp import Client as Agent
from mcp import StdioServerParameters

from tests.endurance.asking import commands, follow_ups, requests
from tests.endurance.client import Client, between, position
from tests.endurance.shapes import MARKDOWN, PLANS, chain, markdown_chain
from tests.endurance.test_limits import capped
from tests.exchange.samples import issue, json_lines, task
from tests.support.cli import plan_process

pytestmark = [pytest.mark.endurance, pytest.mark.timeout(900)]

N = 10_000
CHAINS = {"a.plan": (chain, "t0", f"t{N - 1}"), "tasks.md": (markdown_chain, "T001", f"T{N}")}
SOURCES = {
    "a chain": lambda: json.dumps({"tasks": [task(n, *[n - 1] * (n > 1)) for n in range(1, N)]}),
    "a chain of parents": lambda: json_lines(*(issue(f"i{n}", {f"i{n + 1}": "parent-child"}) for n in range(N))),
    "nested subtasks": lambda: '{"tasks":[' + '{"id":1,"title":"a","subtasks":[' * N + "]}" * (N + 1),
    "nested lists": lambda: '{"tasks":[{"id":1,"title":"a","x":' + "[" * N + "]" * N + "}]}",
    "nested YAML": lambda: "---\nid: task-1\ntitle: a\nstatus: b\ncreated_date: " + "[" * N + "]" * N + "\n---\n",
    "YAML aliases": lambda: (
        "---\nid: task-1\ntitle: a\nstatus: b\ncreated_date: c\na0: &a0 [x, x]\n"
        + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
        + "---\n"
    ),
}


def run(*arguments):
    outcome = plan_process(*arguments, preexec_fn=capped(2048, 20))
    assert outcome.status in (0, 1, 2) and "crashed" not in outcome.err, (arguments, outcome.status, outcome.err[:300])
    return outcome


@pytest.mark.parametrize("shape", PLANS | MARKDOWN)
def test_a_plan_that_is_large_in_one_way(repo, shape):
    name = "a.plan" if shape in PLANS else "tasks.md"
    (repo / name).write_text((PLANS | MARKDOWN)[shape](N), encoding="utf-8")
    assert run("check", name).status != 2
    assert run("schedule", name).status != 2


@pytest.mark.parametrize("shape", SOURCES)
def test_another_tools_file_that_is_deep(repo, shape):
    (repo / "source").write_text(SOURCES[shape]())
    outcome = run("import", "source")
    assert outcome.status == 0 or len(outcome.err.splitlines()) == 1


@pytest.mark.parametrize("name", CHAINS)
def test_a_long_chain_through_every_command(repo, name):
    text, first, last = CHAINS[name]
    (repo / name).write_text(text(N))
    reading = [["ready"], ["fmt"], ["diff", name], ["handoff", last], ["review", "--dry-run"], ["run", "--dry-run"]]
    asking = [["split", last, "--dry-run"], ["expand", last, "--dry-run"], ["revise", "Less", "--dry-run"]]
    exports = [["export", "--to", form] for form in ("json", "markdown", "csv", "mermaid", "gantt", "dot")]
    for command, *more in (*reading, *asking, *exports, ["claim"], ["set", first, "status=done"]):
        assert run(command, name, *more).status == 0, command
    assert run("run", name, "--yes", "--exec", "*=false").status == 1  # and all the rest is held
    assert run("export", name, "--to", "svg").status in (0, 1)  # it may be too large to draw


@pytest.mark.parametrize("name", CHAINS)
def test_a_long_chain_through_every_request(repo, name):
    uri, text = (repo / name).as_uri(), CHAINS[name][0](N)
    last = max(n for n, line in enumerate(text.splitlines()) if not line.startswith(" ") and line)
    with Client(repo, preexec_fn=capped(2048, 120)) as client:
        client.open(uri, text)
        asking = [each for n in (0, last) for each in requests(uri, position(n, 6), position(n, 6), "T99999")]
        asking += commands(uri, position(last))
        for method, params in asking:
            asking += follow_ups(method, client.ask(method, params) or [])
        closing = "\n  needs: t9999" if name == "a.plan" else f" (depends on T{N})"
        client.change(uri, {"range": between(position(0, 99), position(0, 99)), "text": closing})
        assert "dependency-cycle" in [each["code"] for each in client.diagnostics(uri)]
        assert client.log == ""


async def test_a_long_chain_through_every_tool(repo):
    (repo / "a.plan").write_text(chain(N))
    calls = {
        **{name: {} for name in ("check", "ready", "schedule", "claim")},
        "handoff": {"id": f"t{N - 1}"},
        "set": {"id": "t0", "fields": {"status": "done"}},
        "add": {"title": "Which?", "id": "q", "type": "question", "before": ["t1"]},
        "answer": {"id": "q", "answer": "That."},
        "split": {"id": "t5000", "parts": [{"title": "One"}, {"title": "Two"}]},
    }
    async with Agent(StdioServerParameters(command="plan", args=["mcp"], cwd=repo, env=dict(os.environ))) as agent:
        for tool, arguments in calls.items():
            assert not (await agent.call_tool(tool, {"file": "a.plan", **arguments})).is_error, tool
