"""Real Chromium, which can reach nothing but this machine."""

import pytest

from tests.support import programs

_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    """One for each module: Playwright holds the thread's event loop, which async tests elsewhere need."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=programs.chromium(), args=[*_OFFLINE, "--disable-gpu"])
        yield chromium
        chromium.close()
