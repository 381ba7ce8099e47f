"""The built wheel, installed away from the checkout with none of its extras."""

import subprocess
import sys

import pytest

from benchmarks.lspclient import Client
from tests.support.marks import EXAMPLES, ROOT

pytestmark = [pytest.mark.packaging, pytest.mark.timeout(900)]


@pytest.fixture(scope="module")
def bin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "-q", *folder.glob("*.whl")], check=True)
    return folder / "venv/bin"


def test_the_command(bin, tmp_path):
    command = [bin / "plan", "check", EXAMPLES / "export-status-faulty.plan"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "2 errors and 3 warnings in 1 file.\n")
    assert subprocess.run([bin / "plan", "--help"], cwd=tmp_path, capture_output=True).returncode == 0


def test_the_server(bin, tmp_path):
    with Client([str(bin / "plan-lsp")], tmp_path) as client:
        client.open("untitled:a", "plan", "task a\n  needs: b\n")
        assert [found["code"] for found in client.diagnostics("untitled:a")] == ["missing-dependency"]
