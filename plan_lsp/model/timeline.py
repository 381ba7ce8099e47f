"""When each block happens, given that owners do only so many tasks at once."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from functools import cached_property

from plan_lsp.model.block import Block, line_of
from plan_lsp.model.levelling import Leveller
from plan_lsp.model.plan import Plan, derived
from plan_lsp.model.schedule import Schedule
from plan_lsp.model.work import WORK_READS, Work, day_of, first_day_of, work_of
from plan_lsp.model.workdays import ROUNDING

# In a facet of a node, `owner` is the field; on its own it also marks an `owner` block that came or went.
TIMELINE_READS = (*WORK_READS, "priority", "due", "owner", "owner.id", "owner.capacity")


class Timeline:
    """In working hours from the calendar's first day."""

    def __init__(self, plan: Plan, work: Work) -> None:
        self.work = work
        self.calendar = work.calendar
        self.unlimited = Schedule(work)
        # A task with several owners occupies them all, and one with none occupies nobody.
        self.owners: Mapping[Block, Sequence[str]] = {block: own for block in work.effort if (own := block.owners)}
        self.capacity = {name: capacity_of(plan, name) for name in {n for own in self.owners.values() for n in own}}
        self.deadlines = {
            block: work.calendar.hours_through(day)
            for block in (plan.having("due") if work.calendar.first_day else ())
            if block not in work.skipped and (day := day_of(block, "due"))
        }
        self.start, self.finish = Leveller(self.unlimited, self.owners, self.capacity, self.deadlines).best()
        self.hours = max(self.finish.values(), default=0.0)

    @cached_property
    def end(self) -> Mapping[Block, float]:
        """When the effort is over. `finish` is after the `wait` too."""
        return {block: at + self.work.effort.get(block, 0.0) for block, at in self.start.items()}

    @cached_property
    def blocks(self) -> list[Block]:
        """Those that are left, by start."""
        return sorted(self.start.keys() - self.work.skipped, key=lambda block: (self.start[block], block.line))

    @cached_property
    def late(self) -> list[Block]:
        """Those that finish after their `due`, in file order. A milestone already reached is not late."""
        return [
            block
            for block, hour in self.deadlines.items()
            if self.finish[block] - hour > ROUNDING and (self.finish[block] or block.is_task)
        ]

    def passes(self, day: date) -> bool:
        """Whether work is still left at the end of this day."""
        return self.hours - max(self.calendar.hours_through(day), 0.0) > ROUNDING

    def dates(self, block: Block) -> tuple[datetime, datetime]:
        """Its start and its finish on the clock."""
        start, finish = self.calendar.starts_at(self.start[block]), self.calendar.ends_at(self.finish[block])
        if start <= finish:
            return start, finish
        return (start, start) if self.work.release.get(block) == self.start[block] else (finish, finish)

    @cached_property
    def last(self) -> Block | None:
        """A block with which the plan ends."""
        return max(self.blocks, key=lambda block: (self.finish[block], block.line), default=None)

    def chain(self, block: Block, most: int | None = None) -> list[Block]:
        """The blocks that put this one where it is, ending with it: each holds up the next, or its owner."""
        chain: list[Block] = []
        at: Block | None = block
        while at and len(chain) != most:
            if at not in self.work.skipped:
                chain.append(at)
            at = self._cause(at)
        return chain[::-1]

    def _cause(self, block: Block) -> Block | None:
        start = self.start[block]
        if start <= ROUNDING:
            return None
        if needs := [need for need in self.work.order.needs[block] if start - self.finish[need] <= ROUNDING]:
            return min(needs, key=line_of)
        if self.work.release.get(block) == start:
            return None
        before = (self._ending.get((name, round(start, 5))) for name in self.owners.get(block, ()))
        return next((other for other in before if other and self.start[other] < start), None)

    @cached_property
    def _ending(self) -> Mapping[tuple[str, float], Block]:
        return {(name, round(self.end[block], 5)): block for block, names in self.owners.items() for name in names}


def capacity_of(plan: Plan, owner: str) -> int:
    declared = plan.graph.owners.get(owner)
    return declared.integer("capacity", 1) if declared else 1


def timeline(plan: Plan, today: date | None = None, whole: bool = False, start: date | None = None) -> Timeline | None:
    """Of what is left or, if `whole`, of all the work. `start` overrides the first day. None when there is a cycle."""
    first_day = start or (whole and first_day_of(plan)) or first_day_of(plan, today)
    kept = _kept(plan)
    if (first_day, whole) not in kept:
        work = work_of(plan, first_day, whole)
        kept[first_day, whole] = Timeline(plan, work) if work else None
    return kept[first_day, whole]


@derived(*TIMELINE_READS)
def _kept(_: Plan) -> dict[tuple[date | None, bool], Timeline | None]:
    return {}
