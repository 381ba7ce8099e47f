"""Each request of an editor right after an edit, and the burst that VS Code sends after a keystroke."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterable

from buffer import Buffer, Typed, opened, position
from edits import Typist
from lspclient import Message
from shapes import Sample

Call = tuple[str, Message]

SHARED = ["hover", "completion", "documentSymbol", "foldingRange"]  # the JSON server has these too
_HIERARCHY = ["incomingCalls", "outgoingCalls"]
# What VS Code asks after a letter is typed, beside diagnostics.
_BURST = [
    *("completion", "documentHighlight", "codeAction", "documentSymbol", "foldingRange"),
    *("documentLink", "codeLens", "inlayHint", "semanticTokens/full"),
]


def calls(uri: str, line: int, column: int) -> dict[str, Call]:
    """Every request, with the cursor on a dependency."""
    document, at = {"textDocument": {"uri": uri}}, position(line, column)
    cursor = document | {"position": at}
    in_view = document | {"range": {"start": position(max(0, line - 50), 0), "end": position(line + 50, 0)}}
    parameters: dict[str, Message] = {
        **dict.fromkeys(["hover", "definition", "completion", "documentHighlight", "prepareRename"], cursor),
        "references": cursor | {"context": {"includeDeclaration": True}},
        "rename": cursor | {"newName": "T0999999"},
        "prepareCallHierarchy": cursor,
        "codeAction": document | {"range": {"start": at, "end": at}, "context": {"diagnostics": []}},
        **dict.fromkeys(["documentSymbol", "foldingRange", "documentLink", "codeLens"], document),
        **dict.fromkeys(["inlayHint", "semanticTokens/range"], in_view),
        "semanticTokens/full": document,
        "formatting": document | {"options": {"tabSize": 2, "insertSpaces": True}},
    }
    return {name: (f"textDocument/{name}", each) for name, each in parameters.items()} | {
        "workspace/symbol": ("workspace/symbol", {"query": "region 17"}),
        "plan/status": ("plan/status", {"uri": uri}),
    }


def measure(sample: Sample, rounds: int, seed: int, edit: Callable[[Typist], Typed]) -> dict[str, list[float]]:
    """In ms, from the edit to the last answer."""
    typist, rng = Typist(sample, seed), random.Random(seed)
    places = _after(sample, ("needs: ", "depends on "))
    with opened(sample) as buffer:
        names = [*calls(buffer.uri, 0, 0), *_HIERARCHY]
        return _time(buffer, [*names, "burst"], rounds, lambda: (edit(typist), rng.choice(places)))


def measure_peer(sample: Sample, rounds: int, seed: int) -> dict[str, list[float]]:
    rng = random.Random(seed)
    titles, places = _after(sample, (" the ",)), _after(sample, ('"owner": "',))
    with opened(sample, "json") as buffer:
        return _time(buffer, SHARED, rounds, lambda: (Typed(*rng.choice(titles), "", "x"), rng.choice(places)))


def _after(sample: Sample, words: tuple[str, ...]) -> list[tuple[int, int]]:
    lines = enumerate(sample.text.split("\n"))
    return [(n, text.index(word) + len(word)) for n, text in lines for word in words if word in text]


def _time(
    buffer: Buffer, names: Iterable[str], rounds: int, choose: Callable[[], tuple[Typed, tuple[int, int]]]
) -> dict[str, list[float]]:
    times = defaultdict(list)
    for name in names:
        for _ in range(rounds):
            typed, (line, column) = choose()
            known = calls(buffer.uri, line, column + 1)
            if name in _HIERARCHY:
                (item,) = buffer.client.request(*known["prepareCallHierarchy"])
                known[name] = f"callHierarchy/{name}", {"item": item}
            sent = [buffer.client.pull(buffer.uri), *map(known.__getitem__, _BURST)] if name == "burst" else None
            began = time.perf_counter()
            buffer.type(typed)
            buffer.client.requests(sent or [known[name]])
            times[name].append((time.perf_counter() - began) * 1000)
            buffer.type(typed.undone())
            buffer.client.diagnostics(buffer.uri)
    return times
