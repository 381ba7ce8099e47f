"""What the cursor is on, and where that is defined."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from plan_lsp.model.block import Block
from plan_lsp.model.plan import Plan
from plan_lsp.syntax.tree import BlockType
from plan_lsp.text import Position, Span


class Namespace(StrEnum):
    ID = "id"
    OUTPUT = "output"
    OWNER = "owner"
    KIND = "kind"


class Symbol(NamedTuple):
    """One occurrence of a name."""

    namespace: Namespace
    name: str
    span: Span  # in the file
    declares: bool


_DECLARED_BY = {BlockType.OWNER: Namespace.OWNER, BlockType.KIND: Namespace.KIND}
_NAMED_BY = {
    "needs": Namespace.ID,
    "takes": Namespace.OUTPUT,
    "gives": Namespace.OUTPUT,
    "owner": Namespace.OWNER,
    "kind": Namespace.KIND,
}


def symbols_in(plan: Plan, block: Block) -> Iterator[Symbol]:
    if name := block.tree.id:
        yield Symbol(_DECLARED_BY.get(block.type, Namespace.ID), name.text, block.place(name.span), True)
    for field in block.tree.fields:
        declares = field.key == "gives" or (field.key == "takes" and block.type is BlockType.PLAN)
        for value in field.values:
            namespace = _NAMED_BY.get(field.key)
            if field.key in ("after", "before"):
                namespace = _group_namespace(plan, block, value.text)
            if namespace:
                yield Symbol(namespace, value.text, block.place(value.span), declares)


def _group_namespace(plan: Plan, block: Block, name: str) -> Namespace:
    """`after` and `before` name an owner or a kind: whichever is declared, else one like the block's own."""
    declared = {Namespace.OWNER: plan.graph.owners.get(name), Namespace.KIND: plan.graph.kinds.get(name)}
    own = _DECLARED_BY[block.type]
    return own if declared[own] else next((namespace for namespace in declared if declared[namespace]), own)


def symbol_at(plan: Plan, position: Position) -> Symbol | None:
    block = plan.block_at(position.line)
    return next((symbol for symbol in symbols_in(plan, block) if symbol.span.holds(position)), None) if block else None


def declarer(plan: Plan, symbol: Symbol) -> Block | None:
    graph = plan.graph
    if symbol.namespace is Namespace.OUTPUT:
        return plan.head if symbol.name in graph.inputs else graph.outputs.get(symbol.name)
    index = {Namespace.ID: graph.ids, Namespace.OWNER: graph.owners, Namespace.KIND: graph.kinds}[symbol.namespace]
    return index.get(symbol.name)


def definition(plan: Plan, position: Position) -> Span | None:
    symbol = symbol_at(plan, position)
    block = declarer(plan, symbol) if symbol else None
    if symbol is None or block is None:
        return None
    return next(each.span for each in symbols_in(plan, block) if each.declares and each[:2] == symbol[:2])
