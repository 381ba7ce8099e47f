"""The earliest that each block can happen when nobody is short of hands. Worked out only when asked for."""

from dataclasses import dataclass

from plan_lsp.model.block import Block, line_of
from plan_lsp.model.order import working_order
from plan_lsp.model.plan import Plan, derived
from plan_lsp.syntax.schema import PRIORITIES

_ROUNDING = 1e-6  # hours; minutes are not exact in binary


@dataclass(frozen=True, slots=True)
class Schedule:
    """In working hours from the start of the plan."""

    start: dict[Block, float]
    finish: dict[Block, float]
    slack: dict[Block, float]  # how long a block can slip without moving the end
    critical_path: list[Block]
    hours: float
    waves: list[list[Block]]  # each waits only for earlier ones


def urgency(block: Block) -> tuple[int, int]:
    """Breaks ties: by priority, then file order."""
    return PRIORITIES.index(block.text("priority", "medium")), block.line


@derived("edges", "estimate", "status", "priority", "phase", "phase.title")
def schedule(plan: Plan) -> Schedule | None:
    """None when the plan has a cycle."""
    order = working_order(plan)
    if order.stuck:
        return None
    dropped = {block for block in plan.having("status") if block.status == "dropped"}
    start: dict[Block, float] = {}
    finish: dict[Block, float] = {}
    next_wave: dict[Block, int] = {}
    waves: dict[int, list[Block]] = {}
    for block in order.blocks:
        needs = order.needs[block]
        start[block] = max([finish[need] for need in needs], default=0.0)
        finish[block] = start[block] + (0 if block in dropped else block.hours or 0)
        wave = max([next_wave[need] for need in needs], default=0)
        next_wave[block] = wave + (block not in dropped)
        if block not in dropped:
            waves.setdefault(wave, []).append(block)
    hours = max(finish.values(), default=0.0)

    latest_finish = dict.fromkeys(order.blocks, hours)
    slack = {}
    for block in reversed(order.blocks):
        spare = latest_finish[block] - finish[block]
        slack[block] = spare if spare > _ROUNDING else 0.0
        for need in order.needs[block]:
            latest_finish[need] = min(latest_finish[need], start[block] + spare)

    path = []
    candidates, ends_at = order.blocks, hours
    while tight := [block for block in candidates if ends_at - finish[block] <= _ROUNDING]:
        # The longest chain among equals, so that a milestone or a task with no estimate is not cut off its end.
        last = min(tight, key=lambda block: (-next_wave[block] if start[block] == finish[block] else 0, urgency(block)))
        path.append(last)
        candidates, ends_at = list(order.needs[last]), start[last]
    critical_path = [block for block in reversed(path) if block not in dropped]
    return Schedule(start, finish, slack, critical_path, hours, [sorted(waves[n], key=line_of) for n in sorted(waves)])
