"""The names that blocks declare and the edges between them, updated one block at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plan_lsp.model.block import Block, line_of
from plan_lsp.model.names import Names
from plan_lsp.syntax.tree import BlockType, Value


class Reference(NamedTuple):
    """One item of a `needs` or a `takes`."""

    key: str
    value: Value
    site: Block  # the block whose text holds it
    target: Block | None


class Graph:
    def __init__(self) -> None:
        self.ids = Names()
        self.outputs = Names()
        self.owners = Names()
        self.kinds = Names()
        self.inputs: frozenset[str] = frozenset()  # what the plan itself takes
        self.unresolved: set[Block] = set()  # blocks with a reference to nothing
        self.forward: set[Block] = set()  # blocks with an edge to themselves or down the file; every cycle has one
        self._referrers: defaultdict[str, set[Block]] = defaultdict(set)

    def references(self, block: Block) -> Iterator[Reference]:
        """What the block says it waits for, but for what the plan is given."""
        if not block.is_node:
            return
        for field in block.tree.fields:
            if field.key == "needs":
                for value in field.values:
                    yield Reference("needs", value, block, self.ids.get(value.text))
            elif field.key == "takes":
                for value in field.values:
                    if value.text not in self.inputs:
                        yield Reference("takes", value, block, self.outputs.get(value.text))

    def referrers(self, name: str) -> list[Block]:
        """The blocks whose `needs` or `takes` hold this name, in file order."""
        return sorted(self._referrers.get(name, ()), key=line_of)

    def mentions(self, name: str) -> list[tuple[Block, Value]]:
        """Each place where this id is written but for its declaration, in file order."""
        return [(site, value) for site in self.referrers(name) for value in site.values("needs") if value.text == name]

    def dependants(self, block: Block) -> list[Block]:
        """The blocks with an edge to this one, in file order."""
        named = {other for _, name in self.declared(block) for other in self._referrers.get(name, ())}
        return sorted((other for other in named if block in other.needs), key=line_of)

    def declared(self, block: Block) -> list[tuple[Names, str]]:
        """The names that a block gives to itself and to its outputs, each with its index."""
        found = []
        if name := block.id:
            index = {BlockType.OWNER: self.owners, BlockType.KIND: self.kinds}.get(block.type, self.ids)
            found.append((index, name))
        if (gives := block.texts("gives")) and block.status != "dropped":
            found += [(self.outputs, name) for name in {name.casefold(): name for name in gives}.values()]
        return found

    def enter(self, block: Block) -> None:
        for name in _named(block):
            self._referrers[name].add(block)

    def leave(self, block: Block) -> None:
        for name in _named(block):
            self._referrers[name].discard(block)
            if not self._referrers[name]:
                del self._referrers[name]
        self.unresolved.discard(block)
        self.forward.discard(block)

    def rewire(self, blocks: Iterable[Block], names: Iterable[str]) -> bool:
        """Resolves again these blocks and all that refer to these names. True if an edge changed."""
        changed = False
        for block in set(blocks).union(*(self._referrers.get(name, ()) for name in names)):
            targets = dict.fromkeys([reference.target for reference in self.references(block)])
            needs = tuple([target for target in targets if target])
            _mark(self.unresolved, block, None in targets)
            _mark(self.forward, block, any(target.line >= block.line for target in needs))
            if needs != block.needs:
                block.needs = needs
                changed = True
        return changed


def _named(block: Block) -> list[str]:
    return [*block.texts("needs"), *block.texts("takes")] if block.is_node else []


def _mark(blocks: set[Block], block: Block, belongs: bool) -> None:
    if belongs:
        blocks.add(block)
    else:
        blocks.discard(block)
