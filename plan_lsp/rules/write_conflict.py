"""Two tasks that can run at once touch the same file.

They can run at once when neither waits for the other, unless they share a declared owner whose
capacity is 1. A folder stands for all that is in it. Two globs conflict when one covers the other.
In Markdown, only neighbours that are both marked `[P]` count.

## Example

```plan
task routes
  touches: src/app.py
task logging
  touches: src/*.py
```

## Use instead

```plan
task routes
  touches: src/app.py
task logging
  needs: routes
  touches: src/*.py
```
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_

from plan_lsp.edits.action import Action
from plan_lsp.model.block import Block, line_of
from plan_lsp.model.order import written_order
from plan_lsp.model.paths import overlaps
from plan_lsp.model.plan import Plan, derived
from plan_lsp.model.reader import reads_markdown
from plan_lsp.model.settings import Severity
from plan_lsp.rules.fixes import waiting
from plan_lsp.rules.rule import Context, Finding, Related, Rule, WholePlan
from plan_lsp.syntax.tree import BlockType, Value
from plan_lsp.wording import shortened


@derived("touches", "status")
def _rivals(plan: Plan) -> tuple[list[Block], dict[str, int]]:
    """The open tasks that share a file with another and, for each path, a bit for each of them that overlaps it."""
    touching: defaultdict[str, list[Block]] = defaultdict(list)
    for block in plan.having("touches"):
        if block.is_open_task:
            for text in set(block.texts("touches")):
                touching[text].append(block)
    shared = {text: same for text, same in overlaps(touching).items() if len(same) > 1 or len(touching[text]) > 1}
    tasks = sorted({task for text in shared for task in touching[text]}, key=line_of)
    bit = {task: 1 << n for n, task in enumerate(tasks)}
    own = {text: sum(bit[task] for task in touching[text]) for text in shared}
    return tasks, {text: reduce(or_, (own[other] for other in same)) for text, same in shared.items()}


def check(context: Context) -> Iterator[Finding]:
    plan = context.plan
    tasks, rivals = _rivals(plan)
    if not tasks:
        return
    bit = {task: 1 << n for n, task in enumerate(tasks)}
    order = written_order(plan)
    upstream = order.upstream(bit)
    downstream = order.downstream(bit) if plan.graph.forward else {}
    serial = {owner.id: 0 for owner in plan.of_type(BlockType.OWNER) if owner.integer("capacity", 1) == 1}
    peers = _peers(plan, bit)
    for task in tasks:
        apart = upstream[task] | downstream.get(task, 0) | ~peers.get(task, -1)
        for owner in serial.keys() & task.owners if serial else ():
            apart |= serial[owner]
            serial[owner] |= bit[task]
        # Each pair is reported once, at its lower task.
        at_once = (bit[task] - 1) & ~apart
        for value in task.values("touches"):
            if found := rivals.get(value.text, 0) & at_once:
                at_once &= ~found
                yield _finding(task, value, tasks[found.bit_length() - 1], found.bit_count() - 1)


def _peers(plan: Plan, bit: dict[Block, int]) -> dict[Block, int]:
    """Where a format says which tasks may run together, their bits."""
    if not reads_markdown(plan.reader):
        return {}
    from plan_lsp.formats.markdown.order import side_by_side

    run_of = side_by_side(plan)
    bits: defaultdict[Block, int] = defaultdict(int)
    for task in bit:
        bits[run_of.get(task, task)] |= bit[task]
    return {task: bits[run_of.get(task, task)] for task in bit}


def _finding(task: Block, value: Value, other: Block, more: int) -> Finding:
    same = overlaps([value.text, *other.texts("touches")])[value.text]
    theirs = next(each for each in other.values("touches") if each.text in same)
    also = f" (and {more} more)" if more else ""
    return Finding(
        task,
        value.span,
        f"{task.label} and {other.label}{also} can run at once, and both touch `{shortened(value.text)}`.",
        f"Add `needs: {other.id}`." if other.id else "Make one wait for the other.",
        (Related(other, theirs.span, f"{other.label} touches it here."),),
        other.id,
    )


def fixes(context: Context, finding: Finding) -> Iterator[Action]:
    plan, task, other = context.plan, finding.block, finding.related[0].block
    yield waiting(plan, task, other)._replace(preferred=True)
    yield waiting(plan, other, task)


READS = ("edges", "touches", "status", "owner", "owner.id", "owner.capacity")
RULE = Rule("write-conflict", Severity.WARNING, __doc__, WholePlan(check, READS), fixes=fixes)
