"""What is finished, what holds a block back, and what can start."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from plan_lsp.model.block import Block, line_of
from plan_lsp.model.order import Order, reachable, working_order, written_order
from plan_lsp.model.plan import Plan, derived
from plan_lsp.syntax.tree import BlockType


def _settled(order: Order, unresolved: set[Block]) -> set[Block]:
    settled = {block for block in order.needs if block.status == "done" or block.value("answer")}
    for block in order.blocks:
        passes_through = block.type is BlockType.MILESTONE or block.status == "dropped"
        if passes_through and block not in unresolved and settled.issuperset(order.needs[block]):
            settled.add(block)
    return settled


_READS = ("edges", "needs", "takes", "plan", "plan.takes", "status", "answer", "phase", "phase.title")


@derived(*_READS)
def settled(plan: Plan) -> set[Block]:
    """The blocks that hold nothing back: done, answered, or a milestone or dropped task whose needs are settled."""
    return _settled(working_order(plan), plan.graph.unresolved)


@derived(*_READS)
def settled_as_written(plan: Plan) -> set[Block]:
    """The same by written edges alone, and leaving a reference to nothing to its own rule."""
    return _settled(written_order(plan), set())


def status_of(plan: Plan, block: Block) -> str:
    """A task's own status. A question or a milestone is `done` or `todo`."""
    if block.is_task:
        return block.status
    return "done" if block in settled(plan) else "todo"


def holders(block: Block, needs: Mapping[Block, Sequence[Block]], finished: set[Block]) -> list[Block]:
    """The unfinished blocks that this one waits for. A dropped task hands on its own needs."""

    def step(other: Block) -> list[Block]:
        passes = other is block or other.status == "dropped"
        return [need for need in needs[other] if need not in finished] if passes else []

    return sorted((b for b in reachable([block], step) if b is not block and b.status != "dropped"), key=line_of)


def waiting_for(plan: Plan, block: Block) -> list[Block]:
    return holders(block, working_order(plan).needs, settled(plan))


@derived("layout", "nodes", "status")
def shelved(plan: Plan) -> Mapping[Block, Block]:
    """Each subtask that is part of a blocked or dropped task, and that task."""
    stopped = {block for block in plan.having("status") if block.status in ("blocked", "dropped")}
    found: dict[Block, Block] = {}
    for child, parent in plan.reader.parents(plan.blocks).items() if stopped else ():
        if parent in stopped or parent in found:
            found[child] = found.get(parent, parent)
    return found


def is_ready(plan: Plan, block: Block) -> bool:
    """Whether it is a task that is still to do and that nothing holds back."""
    if not block.is_task or block.status != "todo" or block in plan.graph.unresolved or block in shelved(plan):
        return False
    return settled(plan).issuperset(working_order(plan).needs[block])


class Totals(NamedTuple):
    """Dropped tasks count for nothing."""

    tasks: int
    done: int
    hours: float
    remaining_hours: float
    unestimated: list[Block]


def totals(blocks: Iterable[Block]) -> Totals:
    tasks = done = 0
    total = remaining = 0.0
    unestimated = []
    for block in blocks:
        if not block.is_task or (status := block.status) == "dropped":
            continue
        tasks += 1
        done += status == "done"
        if (hours := block.hours) is None:
            unestimated.append(block)
        else:
            total += hours
            remaining += 0 if status == "done" else hours
    return Totals(tasks, done, total, remaining, unestimated)
