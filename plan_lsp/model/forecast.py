"""How the finish varies when each ranged duration falls anywhere in its range. The same plan gives the same figures."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import heappush, heapreplace
from itertools import repeat
from math import ceil
from operator import add
from random import Random
from typing import NamedTuple

from plan_lsp.model.block import Block
from plan_lsp.model.timeline import Timeline
from plan_lsp.syntax.tree import Duration

_DRAWS = 1_000_000  # in all; a long plan needs fewer trials, as its errors average out
_FEWEST_TRIALS, _MOST_TRIALS = 100, 2000


class Forecast(NamedTuple):
    """The finishes, in working hours, that half and nine tenths of the trials keep."""

    p50: float
    p90: float
    trials: int


def forecast(times: Timeline) -> Forecast | None:
    """Owners keep the order of the timeline. None when no duration that is left is a range."""
    work = times.work
    efforts = {block: span for block in work.effort if (span := block.duration("estimate"))}
    waits = {block: span for block in work.wait if (span := block.duration("wait"))}
    if all(span.low == span.high for span in (*efforts.values(), *waits.values())):
        return None
    trials = min(max(_DRAWS // len(times.start), _FEWEST_TRIALS), _MOST_TRIALS)
    rng = Random(0)
    # A stable sort of an order that respects the edges: a need that takes no time still comes first.
    blocks = sorted(work.order.blocks, key=times.start.__getitem__)
    follows = _turns(times, blocks)
    # Each list holds one figure for every trial, so the loops over trials run in C.
    zero = [0.0] * trials
    end: dict[Block, list[float]] = dict.fromkeys(work.done, zero)
    finish = end.copy()
    for block in blocks:
        if block in work.done:
            continue
        bounds = [finish[need] for need in work.order.needs[block]] + [end[other] for other in follows.get(block, ())]
        if block in work.release:
            bounds.append([work.release[block]] * trials)
        at = _latest(bounds) if bounds else zero
        end[block] = at = list(map(add, at, _draws(efforts[block], trials, rng))) if block in efforts else at
        finish[block] = list(map(work.calendar.after, at, _draws(waits[block], trials, rng))) if block in waits else at
    finishes = sorted(_latest(list(finish.values())))
    return Forecast(finishes[ceil(trials * 0.5) - 1], finishes[ceil(trials * 0.9) - 1], trials)


def _latest(bounds: list[list[float]]) -> list[float]:
    return bounds[0] if len(bounds) == 1 else list(map(max, *bounds))


def _draws(span: Duration, trials: int, rng: Random) -> list[float]:
    low, width, random = span.low, span.high - span.low, rng.random
    return [low + width * random() for _ in repeat(None, trials)] if width else [low] * trials


def _turns(times: Timeline, by_start: list[Block]) -> Mapping[Block, list[Block]]:
    """For each task, those that its owners must put down before they can take it up."""
    in_hand: defaultdict[str, list[tuple[float, int, Block]]] = defaultdict(list)
    follows: defaultdict[Block, list[Block]] = defaultdict(list)
    for block in by_start:
        for name in times.owners.get(block, ()):
            entry = (times.end[block], block.line, block)
            if len(in_hand[name]) < times.capacity[name]:
                heappush(in_hand[name], entry)
            else:
                follows[block].append(heapreplace(in_hand[name], entry)[2])
    return follows
