"""Through the SDK's own client."""

import os

import pytest
from mcp import Client, StdioServerParameters

from plan_lsp.agents.guide import EXAMPLE
from plan_lsp.agents.server import mcp_server
from tests.support.cli import plan

TEXT = "task api: Serve it\n  estimate: 4h\n  verify: touch hit\n\n# keep\ntask panel\n  needs: api\n"


def calling(client):
    async def call(tool, refused=False, **arguments):
        result = await client.call_tool(tool, {"file": "a.plan", **arguments})
        assert result.is_error == refused, result.content
        return result.content[0].text if refused else result.structured_content

    return call


async def test_an_agents_loop_over_stdio(repo):
    (repo / "a.plan").write_text(TEXT)
    async with Client(StdioServerParameters(command="plan", args=["mcp"], cwd=repo, env=dict(os.environ))) as client:
        call = calling(client)
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert " ".join(sorted(tools)) == "add answer check claim guide handoff ready schedule set split"
        assert all(tool.description for tool in tools.values())
        assert "`claimed-by`" in (await client.call_tool("guide", {})).content[0].text
        assert (await call("schedule"))["total_hours"] == 4

        claimed = await call("claim", by="bot")
        assert (claimed["task"]["claimed_by"], "touch hit" in claimed["handoff"]) == ("bot", True)
        made = await call("split", id="api", parts=[{"title": "Query"}, {"title": "Route", "fields": {"retries": 1}}])
        assert [(task["id"], task["status"]) for task in made["tasks"]] == [("query", "doing"), ("route", "todo")]
        await call("add", title="Which port?", id="port", type="question", before=["route"])
        await call("set", id="query", fields={"status": "done", "result": "In query.py."})
        assert (await call("claim"))["task"] is None
        assert (await call("ready"))["held"][0] == {"id": "route", "reason": "waits for port (unanswered)"}
        await call("answer", id="port", answer="8080")
        handoff = (await call("handoff", id="route"))["result"]
        assert "8080" in handoff
        assert "In query.py." in handoff
        await call("add", title="Tell support", fields={"needs": "panel, route"})
        assert await call("check") == {"errors": 0, "total": 0, "diagnostics": []}
    assert "# keep\ntask panel\n" in (repo / "a.plan").read_text()
    assert not (repo / "hit").exists()


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("set", {"id": "api", "fields": {"needs": ["panel"]}}, "error[dependency-cycle]"),
        ("add", {"title": "X", "fields": {"needs": ["apj"]}}, "Did you mean `api`?"),
        ("add", {"title": "X", "id": "api"}, "error[duplicate-id]"),
        ("split", {"id": "api", "parts": [{"title": "A", "fields": {"needs": "panel"}}, {"title": "B"}]}, "cycle"),
        ("answer", {"id": "api", "answer": "Yes"}, "not a field of a task"),
    ],
)
async def test_a_change_that_adds_an_error_is_refused(repo, tool, arguments, said):
    (repo / "a.plan").write_text(TEXT)
    async with Client(mcp_server(repo)) as client:
        assert said in await calling(client)(tool, refused=True, **arguments)
    assert (repo / "a.plan").read_text() == TEXT


async def test_it_stays_in_its_folder_and_with_plans(repo):
    (repo / "a.plan").write_text(TEXT)
    (inside := repo / "inside").mkdir()
    (inside / "link.plan").symlink_to(repo / "a.plan")
    (inside / "code.py").write_text("pass\n")
    async with Client(mcp_server(inside)) as client:
        for name in ("../a.plan", str(repo / "a.plan"), "link.plan"):
            for tool in ("check", "claim"):
                assert "is outside" in await calling(client)(tool, refused=True, file=name)
        for name in ("code.py", "-"):
            assert "is not a plan" in await calling(client)("add", refused=True, file=name, title="X")
    assert (repo / "a.plan").read_text() == TEXT


def test_the_guides_example_is_clean():
    assert plan("check", "-", "--strict", stdin=EXAMPLE).status == 0
