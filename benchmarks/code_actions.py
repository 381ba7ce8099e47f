#!/usr/bin/env python3
"""Times listing code actions right after an edit, and then working out each of them, through the real server."""

from __future__ import annotations

import argparse
import json
import random
import statistics
import tempfile
import time
from pathlib import Path

import genplan
from keystroke import edit
from lspclient import Client, Message


def measure(tasks: int, rounds: int, seed: int, choose: bool) -> Message:
    """Every other listing is on a line that the edit has just broken."""
    lines = genplan.as_plan(genplan.generate(tasks, seed)).split("\n")
    places = [n for n, text in enumerate(lines) if text.startswith("  needs: ")]
    rng, column, times = random.Random(seed), len("  needs: "), []
    with tempfile.TemporaryDirectory() as folder, Client(["plan-lsp", "--stdio"], Path(folder), pull=True) as client:
        uri = (Path(folder) / "big.plan").as_uri()
        client.open(uri, "plan", "\n".join(lines))
        client.diagnostics(uri, lambda _: True)
        for version in range(1, 2 * rounds + 1):
            if version % 2:
                line = rng.choice(places)
                change = edit(client, lines, line, column, column, "x")
            else:
                change = edit(client, lines, line, column, column + 1, "")
            document, at = {"uri": uri, "version": version}, {"line": line, "character": column}
            params = {"textDocument": document, "range": {"start": at, "end": at}, "context": {"diagnostics": []}}
            began = time.perf_counter()
            client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
            actions = client.request("textDocument/codeAction", params)
            times.append((time.perf_counter() - began) * 1000)
        figures = {"tasks": tasks, "list_p50_ms": statistics.median(times), "list_max_ms": max(times)}
        for action in actions if choose else ():
            if action.get("command", {}).get("command") == "plan.applyAction":
                began = time.perf_counter()
                client.request("codeAction/resolve", {"title": "", "data": action["command"]["arguments"][0]})
                figures[action["title"]] = (time.perf_counter() - began) * 1000
    return {name: round(figure, 1) for name, figure in figures.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, nargs="+", default=[1000, 10000])
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--choose", action="store_true", help="also time each action, in ms")
    args = parser.parse_args()
    for size in args.tasks:
        print(json.dumps(measure(size, args.rounds, args.seed, args.choose)), flush=True)
