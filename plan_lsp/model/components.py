"""Strongly connected components, by Pearce's form of Tarjan's algorithm.

networkx has this too, but a keystroke that closes a cycle would wait 100 ms for its import, and then for a copy of
the graph. The tests hold the two equal.
"""

import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def strong_components(starts: Iterable[T], step: Callable[[T], Iterable[T]]) -> Iterator[list[T]]:
    """Those that steps from `starts` arrive at, each after all that it leads to."""
    low: dict[T, int] = {}  # the first place on `unplaced` that a node is known to lead to
    unplaced: list[T] = []
    path: list[tuple[T, int, Iterator[T]]] = []

    def enter(node: T) -> None:
        low[node] = len(unplaced)
        path.append((node, len(unplaced), iter(step(node))))
        unplaced.append(node)

    for start in starts:
        if start not in low:
            enter(start)
        while path:
            node, place, rest = path[-1]
            least = low[node]
            for other in rest:
                if other not in low:
                    low[node] = least
                    enter(other)
                    break
                if low[other] < least:
                    least = low[other]
            else:
                path.pop()
                if least == place:
                    group, unplaced[place:] = unplaced[place:], []
                    low.update(dict.fromkeys(group, sys.maxsize))
                    yield group
                else:
                    low[node] = least
                    if least < low[parent := path[-1][0]]:
                        low[parent] = least
