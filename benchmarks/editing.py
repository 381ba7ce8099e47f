#!/usr/bin/env python3
"""Times each request of an editor right after an edit, beside the JSON server's outline and folding.

The clock runs from the edit to the answer. One edit is in a title, and the other changes an edge, so that the
schedule must be worked out again. The figures are medians in milliseconds.
"""

from __future__ import annotations

import argparse
import json
import random
import shlex
import statistics
import tempfile
import time
from pathlib import Path

import genplan
from keystroke import SERVERS, edit
from lspclient import Client, Message

AT_THE_CURSOR = ["hover", "definition", "completion", "documentHighlight"]
SHAPE = ["documentSymbol", "foldingRange"]
WHOLE = [*SHAPE, "documentLink", "codeLens", "semanticTokens/full"]
IN_VIEW = ["inlayHint", "semanticTokens/range"]


def measure(name: str, tasks: int, after: str, rounds: int) -> dict[str, float]:
    server = SERVERS[name]
    lines = genplan.FORMATS[server.format](genplan.generate(tasks, 1)).split("\n")
    places = [(n, text.index(after) + len(after)) for n, text in enumerate(lines) if after in text]
    rng, version, medians = random.Random(1), 0, {}
    with (
        tempfile.TemporaryDirectory() as folder,
        Client(shlex.split(server.command), Path(folder), pull=True) as client,
    ):
        uri = (Path(folder) / f"big.{server.format}").as_uri()
        client.open(uri, server.language, "\n".join(lines))
        for method in SHAPE if name == "json" else [*AT_THE_CURSOR, *WHOLE, *IN_VIEW]:
            times = []
            for _ in range(rounds):
                line, column = rng.choice(places)
                for change in (edit(client, lines, line, column, column, "x"), None):
                    change = change or edit(client, lines, line, column, column + 1, "")
                    version += 1
                    began = time.perf_counter()
                    document = {"uri": uri, "version": version}
                    client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
                    client.request(f"textDocument/{method}", parameters(method, uri, line, column + 1))
                times.append((time.perf_counter() - began) * 1000)  # of the edit that mends, so the names resolve
            medians[method] = round(statistics.median(times), 1)
    return medians


def parameters(method: str, uri: str, line: int, column: int) -> Message:
    found: Message = {"textDocument": {"uri": uri}}
    if method in AT_THE_CURSOR:
        found["position"] = {"line": line, "character": column}
    if method in IN_VIEW:
        found["range"] = {"start": {"line": line, "character": 0}, "end": {"line": line + 100, "character": 0}}
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, nargs="+", default=[1000, 10000])
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--json", action="store_true", help="time the JSON server too")
    args = parser.parse_args()
    cases = [
        ("plan-lsp", "title", " the "),
        ("plan-lsp", "edge", "  needs: "),
        *[("json", "title", " the ")] * args.json,
    ]
    for size in args.tasks:
        for name, place, after in cases:
            row = {"server": name, "tasks": size, "edit": place, **measure(name, size, after, args.rounds)}
            print(json.dumps(row), flush=True)
