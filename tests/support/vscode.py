"""Real VS Code (code-server in Chromium) with the built .vsix installed, driven by keyboard and mouse."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, suppress
from functools import cache
from urllib.parse import urlencode

import psutil
import pytest

from tests.support import programs
from tests.support.cursor import lines_before
from tests.support.waiting import eventually

EXTENSION = programs.ROOT / "editors/vscode"
PATIENCE_MS = 60_000

# VS Code sets up log channels and much else in idle time, and drops what is asked of them before this mark.
_STARTED = "code/didCreateWorkbenchContributions/3"
_QUIET = ["--disable-telemetry", "--disable-update-check"]
_VARIABLES = {
    "EXTENSIONS_GALLERY": "{}",
    "VSCODE_CLI": "1",  # as if started from a terminal, so that it keeps our PATH and runs no login shell
}
_SETTINGS = {
    "extensions.autoCheckUpdates": False,
    "json.schemaDownload.enable": False,
    "workbench.enableExperiments": False,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "git.enabled": False,
    "files.autoSave": "afterDelay",  # so that a test reads the editor's text from the file
    "files.autoSaveDelay": 50,
    "terminal.integrated.gpuAcceleration": "off",  # so that a test reads the terminal's text from the page
    "security.workspace.trust.startupPrompt": "never",
}


@cache
def npm_script(*arguments):
    """Runs one of the extension's scripts, with its packages installed."""
    lock, stamp = (EXTENSION / "package-lock.json").read_bytes(), EXTENSION / "node_modules/installed.json"
    if not stamp.exists() or stamp.read_bytes() != lock:
        programs.npm("ci", "--ignore-scripts", cwd=EXTENSION)
        stamp.write_bytes(lock)
    return programs.npm("run", *arguments, cwd=EXTENSION, env={"PYTHON": sys.executable})


@cache
def _extensions(temporary):
    """A folder of extensions that holds ours, built afresh."""
    vsix, folder = temporary / "plan-lsp.vsix", temporary / "extensions"
    npm_script("package", "--", vsix)
    install = [*_places(temporary / "installer", folder), "--install-extension", vsix]
    programs.run(*programs.code_server(), *_QUIET, *install, env={**os.environ, **_VARIABLES})
    return folder


def _places(data, extensions):
    return ["--config", data / "config.yaml", "--user-data-dir", data, "--extensions-dir", extensions]


class VSCode:
    def __init__(self, page, host, root):
        self.page, self.host, self.root = page, host, root
        self.path = None

    def open(self, text, name="a.plan"):
        """Writes the file and loads the window with it open."""
        self.path = self.root / name
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(text, encoding="utf-8")
        payload = json.dumps([["openFile", self.path.as_uri().replace("file://", f"vscode-remote://{self.host}")]])
        self.page.goto(f"http://{self.host}/?{urlencode({'folder': self.root, 'payload': payload})}")
        self.page.locator(".editor-instance .view-line").first.wait_for()
        self.page.wait_for_function("mark => performance.getEntriesByName(mark).length", arg=_STARTED)
        return self.path

    def text(self):
        return self.path.read_text(encoding="utf-8")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def see(self, selector, text=None):
        """Waits for an element, and returns it."""
        found = self.page.locator(f"{selector} >> visible=true").filter(has_text=text).first
        found.wait_for()
        return found

    def command(self, title):
        """Runs a command from the palette, by its whole title."""
        from playwright.sync_api import TimeoutError

        row = self.page.locator(".quick-input-list .label-name", has_text=re.compile(f"^{re.escape(title)}$")).first

        def listed():
            # While the window starts, the palette may lack the command, or close as the editor takes the focus.
            with suppress(TimeoutError):
                self.press("F1")
                self.page.locator(".quick-input-box input").fill(f">{title}", timeout=3000)
                row.wait_for(timeout=3000)
                return True
            self.press("Escape")
            return False

        eventually(listed)
        row.click()

    def answer(self, title, text):
        self.see(".quick-input-title", title)
        self.see(".quick-input-box input").fill(text)
        self.press("Enter")

    def go_to(self, marked):
        from playwright.sync_api import expect

        before = lines_before(self.text(), marked)

        def arrived():
            # The cursor now and then stops short, so its place is checked.
            self.press("Control+g")
            self.see(".quick-input-box input").fill(f":{len(before)}")
            self.see(".quick-input-list", re.compile(rf"line {len(before)}\b"))
            self.press("Enter")
            self.page.locator(".quick-input-widget").wait_for(state="hidden")
            self.press(*["ArrowRight"] * len(before[-1]))
            place = f"Ln {len(before)}, Col {len(before[-1]) + 1}"
            expect(self.see(".statusbar-item", "Ln ")).to_have_text(place, timeout=3000)
            return True

        eventually(arrived)

    def action(self, title):
        """Picks a code action at the cursor."""
        from playwright.sync_api import expect

        row = self.page.locator(".action-widget .monaco-list-row.action >> visible=true").filter(has_text=title).first

        def offered():
            # A bulb is no proof that the menu will open, or that it will have this action yet.
            self.press("Escape", "Control+.")
            expect(row).to_be_visible(timeout=5000)
            return True

        self.see(".lightBulbWidget, .codicon-gutter-lightbulb, [class*=codicon-gutter-lightbulb-]")
        eventually(offered)
        self.page.mouse.move(0, 0)  # the menu ignores the mouse until it has moved
        self.page.mouse.move(*_middle(row), steps=2)
        row.click()

    def webview(self):
        return self.page.frame_locator("iframe.webview").frame_locator("#active-frame")


def _middle(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def _end(process):
    """With the extension host, the language server and the terminals, which would live on."""
    for each in (*psutil.Process(process.pid).children(recursive=True), process):
        with suppress(psutil.NoSuchProcess):
            each.kill()
    process.wait()


@pytest.fixture
def start_vscode(browser, repo, tmp_path_factory):
    """`settings` are the user's. Other keyword arguments go to Playwright's `new_context`."""
    extensions = _extensions(tmp_path_factory.getbasetemp())

    def start(settings=None, env=None, trusted=True, folder=repo, **context_options):
        data = tmp_path_factory.mktemp("vscode")
        for scope in ("User", "Machine"):
            (data / scope).mkdir()
            (data / scope / "settings.json").write_text(json.dumps(_SETTINGS | (settings or {})))
        command = [*programs.code_server(), *_QUIET, *_places(data, extensions), "--bind-addr=127.0.0.1:0"]
        command += ["--auth=none", "--disable-proxy", *["--disable-workspace-trust"] * trusted]
        log = data / "output.txt"
        with log.open("w") as output:
            variables = {**os.environ, **_VARIABLES, **(env or {})}
            stack.callback(_end, subprocess.Popen(command, stdout=output, stderr=output, env=variables))
        host = eventually(lambda: re.search(r"listening on http://([\d.:]+)", log.read_text()))[1]
        context = stack.enter_context(
            browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **context_options})
        )
        context.set_default_timeout(PATIENCE_MS)
        return VSCode(context.new_page(), host, folder)

    with ExitStack() as stack:
        yield start


@pytest.fixture
def vscode(start_vscode):
    return start_vscode()
