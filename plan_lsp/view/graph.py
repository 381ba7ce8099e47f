"""Chooses the cards and edges to draw, and puts the picture together once they have places."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from plan_lsp.model.block import Block, line_of
from plan_lsp.model.order import on_a_cycle, working_order
from plan_lsp.model.plan import Plan
from plan_lsp.model.progress import totals
from plan_lsp.view import drawing
from plan_lsp.view.cards import Deck
from plan_lsp.view.layout import Box, Direction, Layout, Pair, Slot, Structure
from plan_lsp.wording import shortened

MOST_CARDS, MOST_EDGES = 1200, 2600  # past either, Graphviz is not even tried on the whole plan
_NEAR_CARDS, _NEAR_EDGES = 40, 120


class Picture(NamedTuple):
    parts: dict[str, str]  # each element's markup by its id, from the back to the front
    bounds: Box


def is_too_large(plan: Plan) -> bool:
    return len(plan.nodes) > MOST_CARDS or sum(len(block.needs) for block in plan.nodes) > MOST_EDGES


def neighbourhood(plan: Plan, centre: Block) -> list[Block]:
    """The blocks fewest edges away, in file order. With none of those, the ones below it in the file."""
    order = working_order(plan)
    near, edges = {centre}, 0
    queue = [centre]
    for block in queue:
        for other in (*order.needs[block][:_NEAR_CARDS], *order.dependants[block][:_NEAR_CARDS]):
            if other not in near and len(near) < _NEAR_CARDS and edges < _NEAR_EDGES:
                edges += len(near.intersection(order.needs[other])) + len(near.intersection(order.dependants[other]))
                near.add(other)
                queue.append(other)
    if len(near) == 1:
        at = plan.nodes.index(centre)
        return list(plan.nodes[at : at + _NEAR_CARDS // 3])
    return sorted(near, key=line_of)


def structure_of(deck: Deck, blocks: Sequence[Block], direction: Direction) -> Structure:
    plan, keys, shown = deck.plan, deck.keys, set(blocks)
    phases = {block: plan.phase_of(block) for block in blocks}
    slots = tuple(Slot(keys[block], keys[phase] if phase else None) for block, phase in phases.items())
    edges: list[Pair] = []
    hidden: list[Pair] = []
    needs = working_order(plan).needs
    for block in blocks:
        implied = [need for need in needs[block] if need not in block.needs and need in shown]
        # A parent waits for all its subtasks, and an arrow from the last of them says as much.
        covered = {far for near in implied if phases[near] is phases[block] for far in needs[near]}
        for need in filter(shown.__contains__, needs[block]):
            if need in covered and need not in block.needs:
                continue
            # That one phase follows another shows in where they stand. An edge for each pair would hide the rest.
            is_drawn = need in block.needs or phases[need] is phases[block]
            (edges if is_drawn else hidden).append((keys[need], keys[block]))
    return Structure(direction, slots, tuple(edges), tuple(hidden))


def graph_picture(
    deck: Deck, structure: Structure, layout: Layout, moved: Mapping[str, Box], handles: bool = False
) -> Picture:
    """`layout` may be of an earlier structure, as long as it has a place for each card."""
    plan, across = deck.plan, structure.direction == "LR"
    blocks = {slot.key: deck.keys.require(plan, slot.key) for slot in structure.slots}
    boxes = {key: moved.get(key) or layout.boxes[key] for key in blocks}
    parts, extent = {}, [*boxes.values(), *layout.wiring]

    members = defaultdict(list)
    for slot in structure.slots:
        if slot.phase:
            members[slot.phase, layout.rows[slot.key]].append(boxes[slot.key])
    for (phase_key, row), inside in members.items():
        key = f"{phase_key}.{row}"
        phase, frame = deck.keys.require(plan, phase_key), drawing.around(inside, 16, top=22)
        work = totals(plan.in_phase(phase))
        progress = f"{work.done}/{work.tasks}" if work.tasks else ""
        parts[key] = drawing.phase_markup(key, shortened(phase.title, 200), progress, frame)
        extent.append(frame)

    for tail, head in structure.edges:
        need, block = blocks[tail], blocks[head]
        route = layout.routes.get((tail, head), ())
        if tail in moved or head in moved or len(route) < 4:
            route = drawing.direct_route(boxes[tail], boxes[head], structure.direction)
        classes = (
            " critical" * ((need, block) in deck.critical_edges)
            + " cycle" * on_a_cycle(plan, block, need)
            + " implied" * (need not in block.needs)
        )
        parts[f"{tail}-{head}"] = drawing.edge_markup(tail, head, route, classes, across)

    for key, block in blocks.items():
        parts[key] = drawing.card_markup(deck.card(block), boxes[key], across, handles)
    return Picture(parts, drawing.around(extent, 24))
