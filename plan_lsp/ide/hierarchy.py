"""What a task waits for and what waits for it, each with the places that say so."""

from typing import NamedTuple

from plan_lsp.model.block import Block
from plan_lsp.model.order import working_order
from plan_lsp.model.plan import Plan
from plan_lsp.text import Span


class Edge(NamedTuple):
    other: Block
    spans: list[Span]  # where it is written; for an order that the format only implies, the waiting block's name


def waits_for(plan: Plan, block: Block) -> list[Edge]:
    places = _places(plan, block)
    return [Edge(need, places.get(need) or [block.place(block.name_span)]) for need in working_order(plan).needs[block]]


def waited_for_by(plan: Plan, block: Block) -> list[Edge]:
    return [
        Edge(other, _places(plan, other).get(block) or [other.place(other.name_span)])
        for other in working_order(plan).dependants[block]
    ]


def _places(plan: Plan, block: Block) -> dict[Block | None, list[Span]]:
    places: dict[Block | None, list[Span]] = {}
    for reference in plan.graph.references(block):
        places.setdefault(reference.target, []).append(reference.site.place(reference.value.span))
    return places
