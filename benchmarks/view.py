#!/usr/bin/env python3
"""Times the graph page in real Chromium while it follows a buffer, and prints Markdown tables."""

import argparse
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random

from buffer import Buffer, Typed, opened
from playwright.sync_api import Browser, Page, sync_playwright
from run import spread, table
from shapes import SHAPES, Sample

PLANS = [("mixed", 100), ("markdown", 100), ("mixed", 1000), ("dense", 1000), ("mixed", 10_000)]
_FLAGS = ["--disable-background-networking", "--disable-gpu"]  # the same painter on every machine
_TYPING_SECONDS = 0.12  # between keys, at 100 words a minute

# Notes the time at which each change to the picture has been painted.
_WATCH = """
window.painted = [];
window.afterPaint = (act) => requestAnimationFrame(() => setTimeout(act));
new MutationObserver((changes) => {
  if (changes.some(({ target }) => target.closest?.("#cards"))) afterPaint(() => painted.push(Date.now()));
}).observe(document, { subtree: true, childList: true, attributeFilter: ["aria-selected"] });
"""
_AT_REST = "() => !document.getAnimations().length && !document.querySelector('[aria-busy=true]')"
_PAN = """async () => {
  const times = [], frame = () => new Promise(requestAnimationFrame);
  for (let n = 0, last = await frame(); n < 30; n++) {
    document.getElementById("canvas").dispatchEvent(new WheelEvent("wheel", { deltaX: 20 }));
    const now = await frame();
    times.push(now - last);
    last = now;
  }
  return times;
}"""


def until_painted(page: Page, act: Callable[[], object]) -> float:
    page.evaluate("window.painted = []")
    began = time.time()
    act()
    painted: float = page.wait_for_function("() => painted[0]", polling=50).json_value()
    return painted - began * 1000


@contextmanager
def shown(browser: Browser, buffer: Buffer) -> Iterator[tuple[Page, float]]:
    """Also the time from asking the server for the page to the first paint of its cards."""
    with browser.new_page(viewport={"width": 1400, "height": 800}) as page:
        page.add_init_script(_WATCH)
        serve = partial(buffer.client.request, "plan/view/serve", {"uri": buffer.uri})
        yield page, until_painted(page, lambda: page.goto(serve()["url"]))


def edits_of(sample: Sample) -> tuple[Typed, Typed]:
    """A letter in the first task's title, and a new card that waits for that task."""
    lines, first = sample.text.split("\n"), sample.tasks[0]
    line, second = (next(n for n, text in enumerate(lines) if task.title in text) for task in sample.tasks[:2])
    card = "- [ ] T9999 New (depends on T001)\n" if sample.file.endswith(".md") else "task new: New\n  needs: t0\n"
    return Typed(line, lines[line].index(first.title), "", "x"), Typed(second, 0, "", card)


def back_and_forth(typed: Typed, rounds: int) -> list[Typed]:
    return [typed, typed.undone()] * rounds


def followed(page: Page, buffer: Buffer, typed: Typed, rounds: int) -> tuple[str, str]:
    """Until an edit shows, and until the layout for it does."""
    shows, settles = [], []
    for each in back_and_forth(typed, rounds):
        page.wait_for_function(_AT_REST)
        shows.append(until_painted(page, partial(buffer.type, each)))
        page.wait_for_function(_AT_REST)
        settles.append(shows[-1] + page.evaluate("new Promise(afterPaint).then(() => painted.at(-1) - painted[0])"))
    return spread(shows), spread(settles)


def keystrokes(buffer: Buffer, typed: Typed, rounds: int) -> list[float]:
    """From each key to its diagnostics, at an uneven human pace."""
    times, rng = [], Random(1)
    for each in back_and_forth(typed, rounds):
        began = time.perf_counter()
        buffer.type(each)
        buffer.client.diagnostics(buffer.uri)
        times.append((time.perf_counter() - began) * 1000)
        time.sleep(rng.uniform(0.3, 1.7) * _TYPING_SECONDS)
    return times


def measure(browser: Browser, shape: str, size: int, rounds: int) -> tuple[list[object], list[object]]:
    """A row of each table."""
    sample, name = SHAPES[shape](size, 1), f"{size:,} tasks, {shape}"
    letter, card = edits_of(sample)
    with opened(sample) as buffer:
        alone = keystrokes(buffer, card, 2 * rounds)
        with shown(browser, buffer) as (page, first):
            cards, few = page.locator(".card").count(), rounds if size < 1000 else 2
            row = [
                name,
                f"{cards:,}",
                first,
                followed(page, buffer, letter, few)[0],
                *followed(page, buffer, card, few),
            ]
            page.wait_for_function(_AT_REST)
            arrows = ["ArrowDown", *["ArrowRight", "ArrowLeft"] * 2]
            row.append(spread([until_painted(page, partial(page.keyboard.press, key)) for key in arrows]))
            row.append(spread(page.evaluate(_PAN)))
            return row, [name, spread(alone), spread(keystrokes(buffer, card, 2 * rounds))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--chromium", default=shutil.which("chromium"), help="The browser's path.")
    args = parser.parse_args()
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=args.chromium, args=_FLAGS)
        drawing, typing = zip(*(measure(browser, shape, size, args.rounds) for shape, size in PLANS), strict=True)
    head = [
        "Plan",
        "Cards drawn",
        "First picture",
        "A letter typed",
        "A card added or removed",
        "Its new layout",
        "Selecting",
        "A frame of panning",
    ]
    table("The graph page, to the paint, ms: median / 95th", head, drawing)
    title = "Diagnostics after edits that each need a new layout, ms: median / 95th"
    table(title, ["Plan", "No page", "Page open"], typing)


if __name__ == "__main__":
    main()
