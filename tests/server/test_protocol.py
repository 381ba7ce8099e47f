"""Raw bytes to the real process, for what no well-behaved client library will send."""

import json
import os
import re
import subprocess

import pytest

INITIALIZE = {"id": "init", "method": "initialize", "params": {"capabilities": {}}}
DOCUMENT = {"uri": "untitled:a", "languageId": "plan", "version": 1, "text": "task a: Alpha\n"}
OPEN = {"method": "textDocument/didOpen", "params": {"textDocument": DOCUMENT}}


def hover(id, line, character):
    position = {"line": line, "character": character}
    return {"id": id, "method": "textDocument/hover", "params": {"textDocument": DOCUMENT, "position": position}}


def converse(*messages, env=None):
    bodies = [m if isinstance(m, bytes) else json.dumps({"jsonrpc": "2.0", **m}).encode() for m in messages]
    sent = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
    done = subprocess.run(["plan-lsp", "--stdio"], input=sent, capture_output=True, env={**os.environ, **(env or {})})
    replies = [json.loads(body) for body in re.split(rb"Content-Length: .*?\r\n\r\n", done.stdout, flags=re.DOTALL)[1:]]
    return done, [reply for reply in replies if "method" not in reply]


def test_every_request_is_answered_whatever_comes_before():
    done, replies = converse(
        hover("early", 0, 0),
        INITIALIZE,
        OPEN,
        *(b"{not json", b"\xff\xfe", b"[1]", b"[" * 100_000),
        {"id": "no method"},
        {"id": "unknown", "method": "no/such"},
        {"id": "malformed", "method": "textDocument/hover", "params": {"position": "here"}},
        {"method": "textDocument/didChange", "params": 3},
        {"method": "$/cancelRequest", "params": {"id": 99}},
        {"id": 99, "result": None},
        hover("far", 999, 999),
        hover("fine", 0, 5),
        {"id": "down", "method": "shutdown"},
        hover("late", 0, 5),
        {"method": "exit"},
    )
    errors = [(reply["id"], reply["error"]["code"]) for reply in replies if "error" in reply]
    assert errors == [
        *[("early", -32002), (None, -32700), (None, -32700), (None, -32600), (None, -32700)],
        *[("no method", -32600), ("unknown", -32601), ("malformed", -32602), ("late", -32600)],
    ]
    results = {reply["id"]: reply["result"] for reply in replies if "result" in reply}
    assert (results["far"], results["down"], done.returncode) == (None, None, 0)
    assert results["fine"]["contents"]["value"].startswith("Alpha (task a)")


@pytest.mark.parametrize("ending", [[{"method": "exit"}], []], ids=["exit with no shutdown", "the editor died"])
def test_ending_early_is_status_1_and_nothing_heavy_was_imported(ending):
    done, _ = converse(INITIALIZE, OPEN, hover(1, 0, 5), *ending, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert (done.returncode, "pygls" in imported) == (1, True)
    assert not imported & {"litellm", "pydantic", "networkx", "aiohttp", "pygraphviz", "yaml", "mcp"}
