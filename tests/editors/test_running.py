"""What each editor hands to `plan run`. A recorder stands in for it, and the file's name would do harm in a shell."""

import json
import shutil
import sys

import pytest

from tests.support.waiting import becomes, eventually

pytestmark = [pytest.mark.editors, pytest.mark.timeout(900)]  # the first test may install an editor

NAME = "it's $(touch harm); 计划.plan"
PLAN = "task first: One\n\ntask second: Two\n  estimate: 1h\n"
EXECUTORS = {"*": 'agent --say "$HOME"'}
EXEC = '--exec=*=agent --say "$HOME"'

RECORDER = """
import json, os, pathlib, sys
plan = pathlib.Path(next(word for word in sys.argv if word.endswith(".plan")))
call = {"arguments": sys.argv[1:], "model": os.environ.get("PLAN_MODEL"), "text": plan.read_text()}
plan.write_text(call["text"] + "# ran\\n")
pathlib.Path("call.tmp").write_text(json.dumps(call))
os.replace("call.tmp", "call.json")
"""


@pytest.fixture
def server(tmp_path_factory):
    """The real server, with the recorder beside it."""
    folder = tmp_path_factory.mktemp("bin")
    (folder / "plan").write_text(f"#!{sys.executable}{RECORDER}")
    (folder / "plan").chmod(0o755)
    return str(shutil.copy(shutil.which("plan-lsp"), folder))


def next_call(repo):
    record = repo / "call.json"
    eventually(record.exists)
    call = json.loads(record.read_text())
    record.unlink()
    return call


def test_neovim(start_neovim, repo, server):
    neovim = start_neovim(executors=EXECUTORS, model="local/one")
    neovim.lua("vim.lsp.config('plan_lsp', { cmd = { ... } })", server)
    path = str(neovim.open("", NAME))
    plan = neovim.session.current.buffer
    plan[:] = PLAN.splitlines()  # unsaved

    neovim.go_to("estimate")
    neovim.press(":PlanRunTask<CR>")
    assert next_call(repo) == {"arguments": ["run", path, "--task=:4", EXEC], "model": "local/one", "text": PLAN}
    becomes(lambda: plan[-1], "# ran")

    neovim.press("<C-\\><C-n><C-w>k:PlanRun<CR>")
    assert next_call(repo)["arguments"] == ["run", path, EXEC]


def test_vscode(start_vscode, repo, server):
    settings = {"serverPath": server, "executors": EXECUTORS, "model": "local/one"}
    vscode = start_vscode({"files.autoSave": "off"} | {f"plan.{name}": value for name, value in settings.items()})
    path = str(vscode.open(PLAN.removesuffix("1h\n"), NAME))
    run_button = vscode.see(".editor-actions [aria-label^='Run Plan']")
    vscode.press("Control+End")
    vscode.page.keyboard.insert_text("1h")  # unsaved

    vscode.command("Plan: Run This Task")
    arguments = ["run", "--pause", path, "--task=:4", EXEC]
    assert next_call(repo) == {"arguments": arguments, "model": "local/one", "text": PLAN.rstrip()}
    vscode.see(".view-line", "ran")

    run_button.click()
    assert next_call(repo)["arguments"] == ["run", "--pause", path, EXEC]
