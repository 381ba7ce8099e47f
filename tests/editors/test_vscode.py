import pytest

from tests.editors.samples import PLAN
from tests.support.vscode import npm_script

pytestmark = [pytest.mark.editors, pytest.mark.timeout(900)]  # the first test may install VS Code


def test_types_and_lint():
    assert "eslint" in npm_script("lint")


def test_squiggle_hover_and_jump(vscode):
    vscode.open(PLAN)
    vscode.see(".squiggly-error")

    vscode.go_to("𠮷设计, $0panel")
    vscode.press("Control+k", "Control+i")
    vscode.see(".monaco-hover", "Show it 🎉")

    vscode.press("Escape", "F12")
    vscode.see(".statusbar-item", "Ln 9, Col 6")
