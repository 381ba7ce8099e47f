"""How a file format feeds the model, and the reader of `.plan` text."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from plan_lsp.model.block import Block, line_of
from plan_lsp.syntax.blocks import parse_block
from plan_lsp.syntax.header import starts_block
from plan_lsp.syntax.tree import Tree
from plan_lsp.text import LineChange


class Splice(NamedTuple):
    """`trees`, each with its first line, take the place of `blocks[first:stop]`."""

    first: int
    stop: int
    trees: list[tuple[int, Tree]]


class Reader(Protocol):
    @property
    def name(self) -> str:
        """The format, as messages call it."""

    @property
    def silent(self) -> frozenset[str]:
        """The rules that make no sense in this format."""

    def reparse(self, lines: Sequence[str], blocks: Sequence[Block], change: LineChange) -> Splice:
        """`lines` are already changed. `blocks` still stand at their old lines."""

    def implied(self, blocks: Sequence[Block]) -> Mapping[Block, Sequence[Block]]:
        """What blocks wait for only by the format's conventions. It orders the work and raises no diagnostic."""

    def parents(self, blocks: Sequence[Block]) -> Mapping[Block, Block]:
        """The task that each subtask is part of, in file order."""


def reads_markdown(reader: Reader) -> bool:
    """Asked by name, so that a `.plan` file never loads the Markdown reader."""
    return reader.name in ("Spec Kit", "Kiro", "OpenSpec", "Markdown")


class PlanReader:
    name = "plan"
    silent = frozenset[str]()

    def reparse(self, lines: Sequence[str], blocks: Sequence[Block], change: LineChange) -> Splice:
        # Start above the change: if it removed a header, the lines under it join the block before.
        first = max(0, bisect_right(blocks, change.first - 1, key=line_of) - 1)
        stop = bisect_left(blocks, max(change.stop, 1), key=line_of)
        start = blocks[first].line if first < len(blocks) else 0
        shift = len(change.lines) - (change.stop - change.first)
        end = blocks[stop].line + shift if stop < len(blocks) else len(lines)
        cuts = [n for n in range(start, end) if n == start or starts_block(lines[n])]
        return Splice(first, stop, [(a, parse_block(lines[a:b])) for a, b in pairwise([*cuts, end])])

    def implied(self, blocks: Sequence[Block]) -> Mapping[Block, Sequence[Block]]:
        return {}

    def parents(self, blocks: Sequence[Block]) -> Mapping[Block, Block]:
        return {}
