"""The graph beside real VS Code and real Neovim: it follows the buffer, and its edits can be undone there."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.model_server import TWO_PARTS
from tests.support.page import SAMPLE
from tests.support.waiting import becomes, eventually

pytestmark = [pytest.mark.editors, pytest.mark.timeout(900)]
expect.set_options(timeout=60_000)


def test_the_panel_in_vscode(start_vscode, model):
    vscode = start_vscode(env=model.env, viewport={"width": 1600, "height": 900})
    vscode.open(SAMPLE)
    vscode.see(".codelens-decoration, .squiggly-info")
    vscode.command("Plan: Show Graph")
    panel = vscode.webview()
    build = panel.locator('.card[data-id="build"]')
    build.click()
    vscode.see(".line-numbers.active-line-number", "8")
    panel.get_by_label("status", exact=True).select_option("doing")
    becomes(vscode.text, SAMPLE.replace("bob\n", "bob\n  status: doing\n"))
    panel.get_by_role("button", name="Undo").click()
    becomes(vscode.text, SAMPLE)

    vscode.see(".view-line", re.compile(r"Build\sit")).click()
    vscode.press("End", *"self")
    expect(build).to_contain_text("Build itself")

    old = build.element_handle()
    vscode.command("Plan: Restart Server")
    eventually(lambda: old.owner_frame() is None or old.owner_frame().is_detached())
    build.click()
    model.says(TWO_PARTS)
    panel.get_by_role("button", name="Split…").click()
    panel.get_by_role("button", name="Ask the planner").click()
    eventually(lambda: "needs: wire-route, docs" in vscode.text(), 120)

    panel.get_by_role("button", name="Run plan").click()
    vscode.see(".xterm-rows", re.compile(r"\w"))


def test_plan_view_in_neovim(neovim, browser):
    path = neovim.open(SAMPLE)
    neovim.lua("vim.ui.open = function(url) _G.opened = url end")
    neovim.command("PlanView")
    with browser.new_page() as page:
        page.goto(eventually(lambda: neovim.lua("return opened")))
        neovim.command("%s/Build it/Make it/")
        page.locator(".card", has_text="Make it").click()
        becomes(lambda: neovim.session.current.line, "task build: Make it")
        page.get_by_label("owner", exact=True).fill("cy")
        page.keyboard.press("Enter")
        typed = SAMPLE.replace("Build it", "Make it")
        becomes(neovim.text, typed.replace("bob", "cy"))
        neovim.command("undo")
        assert neovim.text() == typed
        expect(page.get_by_label("owner", exact=True)).to_have_value("bob")
    assert path.read_text() == SAMPLE
