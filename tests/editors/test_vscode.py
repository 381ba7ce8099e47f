import pytest

from tests.editors.samples import MENDED, PLAN
from tests.support.model_server import TWO_PARTS
from tests.support.vscode import npm_script
from tests.support.waiting import becomes, eventually

pytestmark = [pytest.mark.editors, pytest.mark.timeout(900)]  # the first test may install VS Code


def test_types_and_lint():
    assert "eslint" in npm_script("lint")


def test_reading_and_writing(vscode):
    vscode.open(PLAN)
    vscode.see(".squiggly-error")
    vscode.see(".statusbar-item:has(.codicon-checklist)", "0/4")

    vscode.go_to("𠮷设计, $0panel")
    vscode.press("Control+k", "Control+i")
    vscode.see(".monaco-hover", "Show it 🎉")

    vscode.press("Escape", "F12")
    vscode.see(".statusbar-item", "Ln 9, Col 6")

    vscode.go_to("ap$0j")
    vscode.action("`api`")
    becomes(vscode.text, MENDED)

    vscode.go_to("𠮷设计, $0panel")
    vscode.press("F2")
    vscode.see(".rename-box input").fill("面板")
    vscode.press("Enter")
    renamed = MENDED.replace("task panel", "task 面板").replace(", panel", ", 面板")
    becomes(vscode.text, renamed)

    vscode.go_to(", 面板$0")
    vscode.page.keyboard.insert_text(", a")
    vscode.press("Control+Space")
    vscode.see(".suggest-widget .monaco-list-row.focused", "Serve the 状态")
    vscode.press("Tab")
    becomes(vscode.text, renamed.replace(", 面板", ", 面板, api"))


def test_marks_lenses_indenting_and_commenting(vscode):
    vscode.open(PLAN)
    vscode.see(".view-line .mtki", "𠮷设计")  # in italics, as it is ready
    vscode.see(".codelens-decoration a").click()
    vscode.see(".peekview-widget .ref-tree", "panel")
    vscode.press("Escape")
    vscode.page.locator(".peekview-widget").wait_for(state="hidden")

    vscode.press("Control+End")
    vscode.page.keyboard.type("task last: End\nestimate: 1h")
    vscode.press("Control+/")
    becomes(vscode.text, f"{PLAN}task last: End\n  # estimate: 1h")


def test_split_undo_and_the_prompts(start_vscode, model, monkeypatch):
    def accept_preview():
        for box in vscode.see(".bulk-edit-panel .monaco-list-row").locator("input").all():
            box.check()
        vscode.see(".bulk-edit-panel .monaco-button", "Apply").click()
        eventually(lambda: "task wire-route: Wire the route" in vscode.text())

    model.says(TWO_PARTS)
    for name in model.env:
        monkeypatch.delenv(name)
    vscode = start_vscode({"plan.model": "openai/scripted", "plan.apiBase": model.url})
    vscode.open(MENDED)
    vscode.go_to("🎉")
    vscode.action("Split task")
    accept_preview()
    assert vscode.text().endswith("  needs: 𠮷设计, wire-route\n")

    vscode.command("View: Focus Active Editor Group")
    vscode.press("Control+z")
    becomes(vscode.text, MENDED)

    model.says("No.")
    vscode.go_to("🎉")
    vscode.command("Plan: Split Task…")
    vscode.answer("Split Task", "Keep the 查询 apart")
    eventually(lambda: model.requests and "Keep the 查询 apart" in model.prompt)

    vscode.see(".notification-toast:has(.codicon-error, .codicon-warning)")
    vscode.go_to("Launch")
    vscode.action("Revise the plan")
    vscode.answer("Revise Plan", "Drop the 发布")
    eventually(lambda: "Drop the 发布" in model.prompt)
