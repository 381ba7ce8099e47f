"""Works out what a page should show now, and says only how that differs from what it has."""

import asyncio
from collections.abc import Callable, Sequence

from plan_lsp.errors import Refusal
from plan_lsp.model.block import Block
from plan_lsp.model.plan import Plan
from plan_lsp.model.progress import is_ready
from plan_lsp.view import graph
from plan_lsp.view.cards import Deck, Keys
from plan_lsp.view.details import Json, details_of, heading_of, matching
from plan_lsp.view.graph import Picture
from plan_lsp.view.host import Host
from plan_lsp.view.layout import Graphviz, Layout, Structure
from plan_lsp.view.messages import Look
from plan_lsp.view.positions import Positions
from plan_lsp.view.timeline import timeline_picture

LAYOUT_SECONDS = 3.0
_LAST_RESORT_SECONDS = 60.0  # a neighbourhood has nothing to fall back on
_PATIENCE_SECONDS = 0.02  # then the change is shown in the old layout, until the new one is ready


class Frames:
    def __init__(self, host: Host, redraw: Callable[[], None]) -> None:
        self._host, self._plan, self._redraw = host, host.context.plan, redraw
        self.keys = Keys()
        self.positions = Positions(host.path)
        self.look = Look()
        self.selected: Block | None = None
        self._graphviz = Graphviz()
        self._graphviz.start()
        self._layout: Layout | None = None
        self._pending: asyncio.Task[None] | None = None  # makes the next layout
        self._is_too_slow = False  # Graphviz ran out of time on the whole plan
        self._centre: Block | None = None  # of the neighbourhood
        self._sent: dict[str, str] | None = None

    def close(self) -> None:
        if self._pending:
            self._pending.cancel()
        self._graphviz.close()

    def forget_page(self) -> None:
        self._sent = None

    def reset(self) -> None:
        self.positions.reset()
        self._layout, self._is_too_slow = None, False

    def catch_up(self) -> Plan:
        """The host's plan. If that is a new one, the page keeps its cards and its selection."""
        if (plan := self._host.context.plan) is not self._plan:
            keys = [self.keys[block] if block else None for block in (self.selected, self._centre)]
            self._plan = plan
            self.keys.carry_over(plan)
            self.selected, self._centre = (self.keys.find(plan, key) for key in keys)
        return plan

    def matches(self) -> list[Block] | None:
        """None when nothing is being searched for."""
        wanted = self.look.query.strip(), self.look.owner, self.look.state
        return matching(self._plan, *wanted) if any(wanted) else None

    async def next(self) -> Json:
        while True:
            if self._pending and self._pending.done():
                finished, self._pending = self._pending, None
                finished.result()
            self.catch_up()
            self.selected = self._still_there(self.selected)
            deck = Deck(self._plan, self._host.diagnostics(), self.keys)
            if self.look.tab == "timeline":
                picture, drawn, note = timeline_picture(deck, self.selected)
                return self._frame(deck, picture, drawn, note)
            drawn, note = self._choose()
            structure = graph.structure_of(deck, drawn, self.look.direction)
            layout = self._layout
            if layout and self._can_keep(layout.structure, structure):
                return self._frame(deck, self._picture(deck, structure, layout, bool(note)), drawn, note)
            if self._pending is None:
                self._pending = asyncio.create_task(self._lay_out(structure, bool(note)))
            elif layout and layout.structure.resembles(structure):
                self._pending.add_done_callback(lambda _: self._redraw())
                picture = self._picture(deck, structure, layout.stretched(structure), bool(note))
                return self._frame(deck, picture, drawn, note) | {"isSettled": False}
            # The text may change during this, so the frame is begun again afterwards.
            can_go_on = layout and layout.structure.resembles(structure)
            await asyncio.wait([self._pending], timeout=_PATIENCE_SECONDS if can_go_on else None)

    async def _lay_out(self, structure: Structure, is_part: bool) -> None:
        seconds = _LAST_RESORT_SECONDS if is_part else LAYOUT_SECONDS
        self._layout = await asyncio.to_thread(self._graphviz.lay_out, structure, seconds)
        if self._layout is None:
            if is_part:
                raise Refusal("Graphviz failed on a neighbourhood.")
            self._is_too_slow = True

    def _still_there(self, block: Block | None) -> Block | None:
        return block if block and block.is_node and self._plan.block_at(block.line) is block else None

    def _choose(self) -> tuple[Sequence[Block], str]:
        """The blocks to draw and, if they are not all, why."""
        plan, nodes = self._plan, self._plan.nodes
        is_forced = self._is_too_slow or graph.is_too_large(plan)
        if not nodes or not (is_forced or self.look.near):
            return nodes, ""
        centre = self.selected or self._still_there(self._centre)
        self._centre = centre or next((block for block in nodes if is_ready(plan, block)), nodes[0])
        near = graph.neighbourhood(plan, self._centre)
        why = "This plan is too large or dense to draw whole. " * is_forced
        where = f"{len(near)} of {len(nodes):,} cards around {self._centre.label}"
        return near, f"{why}Showing {where}; select or search to move on."

    def _can_keep(self, old: Structure, new: Structure) -> bool:
        """A half-typed line drops a card or an edge for a moment, and the rest should not move for that."""
        return old == new or (
            any(each.severity == "error" for each in self._host.diagnostics())
            and len(old.slots) - len(new.slots) <= 1
            and old.covers(new)
        )

    def _picture(self, deck: Deck, structure: Structure, layout: Layout, is_part: bool) -> Picture:
        self.positions.follow(self._plan)
        moved = {} if is_part else self.positions.boxes(structure.direction)  # they are places in the whole
        return graph.graph_picture(deck, structure, layout, {self.keys[b]: box for b, box in moved.items()}, True)

    def _frame(self, deck: Deck, picture: Picture, drawn: Sequence[Block], note: str) -> Json:
        sent, self._sent = self._sent, picture.parts
        known, matches = sent or {}, self.matches()
        return {
            "type": "frame",
            "version": self._host.version,
            "tab": self.look.tab,
            "direction": self.look.direction,
            "isPart": bool(note),
            "isSettled": True,
            "isFresh": sent is None,
            "changed": {key: part for key, part in picture.parts.items() if known.get(key) != part},
            "removed": [key for key in known if key not in picture.parts],
            "bounds": picture.bounds._asdict(),
            "heading": heading_of(deck),
            "notes": [each for each in (self._host.fault, self.positions.fault, note) if each],
            "details": self.selected and details_of(deck, self.selected, drawn),
            "matches": None if matches is None else [self.keys[block] for block in set(matches).intersection(drawn)],
            "matchCount": len(matches or ()),
        }
