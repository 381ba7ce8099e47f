"""The project as users install it, away from the checkout and with none of its extras."""

import os
import subprocess
import sys
from zipfile import ZipFile

import pytest

from benchmarks.lspclient import Client
from tests.support.marks import EXAMPLES, ROOT

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(900)]

GOOD = EXAMPLES / "export-status.plan"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module", params=["wheel", "git"])
def bin(request, wheel, tmp_path_factory):
    venv = tmp_path_factory.mktemp("installed")
    # The pip that comes with Python 3.11 takes `name @ URL` only if the URL has a host.
    url = ROOT.as_uri().replace("file://", "git+file://localhost")
    source = wheel if request.param == "wheel" else f"plan-lsp @ {url}"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "-q", source], check=True)
    return venv / "bin"


@pytest.fixture
def plan(bin, tmp_path):
    def run(*arguments):
        environment = os.environ | {"PATH": f"{bin}{os.pathsep}{os.defpath}"}
        command = [bin / "plan", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, input="", capture_output=True, encoding="utf-8")

    return run


def test_the_wheel_holds_every_file_of_the_package(wheel):
    tracked = subprocess.check_output(["git", "ls-files", "plan_lsp"], cwd=ROOT, text=True).split()
    with ZipFile(wheel) as archive:
        assert {*tracked, "plan_lsp/syntax/plan.lark"} - set(archive.namelist()) == set()


def test_the_grammar_the_word_lists_and_the_patterns_are_found(plan):
    done = plan("check", EXAMPLES / "export-status-faulty.plan")
    assert (done.returncode, done.stderr) == (1, "2 errors and 3 warnings in 1 file.\n")
    assert "task reproduce" in plan("new", "Fix the crash on login").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["doctor"],
        ["fmt", "--check", GOOD],
        ["schedule", GOOD],
        ["ready", GOOD],
        ["diff", GOOD, GOOD],
        ["run", GOOD, "--exec", "*=true", "--dry-run"],
        *(["export", GOOD, "--to", form] for form in ("json", "markdown", "csv", "mermaid", "gantt", "dot")),
    ],
)
def test_a_command_that_needs_no_extra(plan, arguments):
    done = plan(*arguments)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("extra", "arguments"),
    [
        ("view", ["view", GOOD, "--no-open"]),
        ("view", ["export", GOOD, "--to", "svg"]),
        ("mcp", ["mcp"]),
        ("llm", ["split", GOOD, "api", "--model", "openai/none"]),
        ("llm", ["new", "Anything", "--model", "openai/none"]),
    ],
)
def test_a_feature_says_how_to_install_its_extra(plan, extra, arguments):
    done = plan(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    (message,) = done.stderr.splitlines()
    assert f"`{extra}` extra" in message
    assert "install" in message


def test_the_server(bin, tmp_path):
    with Client([str(bin / "plan-lsp")], tmp_path) as client:
        client.open("untitled:a", "plan", "task a\n  needs: b\n")
        assert [found["code"] for found in client.diagnostics("untitled:a")] == ["missing-dependency"]
