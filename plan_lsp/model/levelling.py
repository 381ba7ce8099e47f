"""Fits the work into the owners' capacity.

The best fit is NP-hard to find. Tasks are placed one at a time, each at the first hour that has room for it, in
several orders, and the best outcome is kept: the serial schedule generation scheme with seeded sampling.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from random import Random
from typing import NamedTuple

from plan_lsp.model.block import Block
from plan_lsp.model.schedule import Schedule, urgency
from plan_lsp.model.workdays import ROUNDING

_MOST_GAPS = 48  # tried for one task before it goes to the end of its owners' work, which keeps placing linear
_MOST_SAMPLES = 60
_SAMPLED_TASKS = 2000  # placements spent on sampled orders, so a large plan gets none

Rank = tuple[float, ...]


class Placing(NamedTuple):
    start: dict[Block, float]
    finish: dict[Block, float]


class _Load:
    """How many tasks one owner has in hand: `counts[n]` from `hours[n]` up to the next."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.hours = [0.0]
        self.counts = [0]
        self.free_from = 0.0

    def full_until(self, start: float, end: float) -> float:
        """The end of the last full stretch between these hours, or 0."""
        first = bisect_right(self.hours, start + ROUNDING) - 1
        for n in range(bisect_left(self.hours, end - ROUNDING) - 1, first - 1, -1):
            if self.counts[n] >= self.capacity:
                return self.hours[n + 1]
        return 0.0

    def book(self, start: float, end: float) -> None:
        first, stop = self._cut(start), self._cut(end)
        counts = self.counts
        for n in range(first, stop):
            counts[n] += 1
            if counts[n] >= self.capacity:
                self.free_from = max(self.free_from, self.hours[n + 1])
        for n in (stop, first):
            if 0 < n < len(counts) and counts[n] == counts[n - 1]:
                del counts[n], self.hours[n]

    def _cut(self, hour: float) -> int:
        n = bisect_right(self.hours, hour + ROUNDING) - 1
        if hour - self.hours[n] <= ROUNDING:
            return n
        self.hours.insert(n + 1, hour)
        self.counts.insert(n + 1, self.counts[n])
        return n + 1


class Leveller:
    def __init__(
        self,
        unlimited: Schedule,
        owners: Mapping[Block, Sequence[str]],
        capacity: Mapping[str, int],
        deadlines: Mapping[Block, float],
    ) -> None:
        self._unlimited, self._work = unlimited, unlimited.work
        self._capacity, self._deadlines = capacity, deadlines
        tasks = Counter(name for names in owners.values() for name in names)
        short = {name for name, count in tasks.items() if count > capacity[name]}
        self._owners = {block: own for block, names in owners.items() if (own := [n for n in names if n in short])}

    def best(self) -> Placing:
        """The least lateness, then the earliest end. Among equals, the order that follows priority most."""
        best = Placing(self._unlimited.start, self._unlimited.finish)
        if not self._owners:
            return best
        ideal = (self._cost(best)[0], round(self._shortest(), 5))
        least = None
        for rank in self._orders():
            placing = self._place(rank)
            cost = self._cost(placing)
            if least is None or cost < least:
                best, least = placing, cost
            if least <= ideal:
                break
        return best

    def _cost(self, placing: Placing) -> tuple[float, float]:
        lateness = sum(max(0.0, placing.finish[block] - hour) for block, hour in self._deadlines.items())
        return round(lateness, 5), round(max(placing.finish.values()), 5)

    def _shortest(self) -> float:
        """No schedule ends before its critical path does, or its busiest owner."""
        busy: defaultdict[str, float] = defaultdict(float)
        for block, names in self._owners.items():
            for name in names:
                busy[name] += self._work.effort[block] / self._capacity[name]
        return max(self._unlimited.hours, *busy.values())

    def _orders(self) -> Iterator[Mapping[Block, Rank]]:
        """What is in hand always goes first."""
        blocks = self._work.order.blocks
        later = {block: block.status != "doing" for block in blocks}
        priority = self._inherited({block: urgency(block)[0] for block in blocks})
        latest = self._unlimited.latest_starts(self._deadlines)
        end = {block: latest[block] + self._work.effort.get(block, 0.0) for block in blocks}
        yield {block: (later[block], priority[block], end[block]) for block in blocks}
        yield {block: (later[block], latest[block], priority[block]) for block in blocks}
        if self._deadlines:
            due = self._inherited({block: self._deadlines.get(block, float("inf")) for block in blocks})
            yield {block: (later[block], due[block], latest[block]) for block in blocks}
        rng = Random(0)
        longest = max(self._work.effort.values())
        for n in range(min(_MOST_SAMPLES, _SAMPLED_TASKS // len(blocks))):
            spread = longest * (1 + n % 3)
            yield {block: (later[block], latest[block] + rng.random() * spread) for block in blocks}

    def _inherited(self, values: dict[Block, float]) -> dict[Block, float]:
        """What a pressing block waits for is as pressing."""
        order = self._work.order
        for block in reversed(order.blocks):
            for need in () if block in self._work.done else order.needs[block]:
                if values[block] < values[need]:
                    values[need] = values[block]
        return values

    def _place(self, rank: Mapping[Block, Rank]) -> Placing:
        work, owners = self._work, self._owners
        dependants, done = work.order.dependants, work.done
        loads = {name: _Load(capacity) for name, capacity in self._capacity.items()}
        waiting = {block: 0 if block in done else len(needs) for block, needs in work.order.needs.items()}
        start = dict.fromkeys(waiting, 0.0) | dict(work.release)
        finish = {}

        def entry(block: Block) -> tuple[Rank, int, Block]:
            return rank[block] if block in owners else (), block.line, block  # what occupies nobody goes at once

        ready = [entry(block) for block, count in waiting.items() if not count]
        heapify(ready)
        while ready:
            block = heappop(ready)[2]
            effort = work.effort.get(block, 0.0)
            if block in owners:
                start[block] = _book([loads[name] for name in owners[block]], start[block], effort)
            over = finish[block] = work.finish(block, start[block] + effort)
            for dependant in dependants[block]:
                if dependant not in done:
                    if over > start[dependant]:
                        start[dependant] = over
                    waiting[dependant] -= 1
                    if not waiting[dependant]:
                        heappush(ready, entry(dependant))
        return Placing(start, finish)


def _book(loads: Sequence[_Load], at: float, effort: float) -> float:
    """Takes the first hour from `at` on when all these owners have room, and returns it."""
    for _ in range(_MOST_GAPS):
        until = max([load.full_until(at, at + effort) for load in loads])
        if not until:
            break
        at = until
    else:
        at = max(at, *[load.free_from for load in loads])
    for load in loads:
        load.book(at, at + effort)
    return at
