"""A Dhenara plan and its tasks' implementation records, alone or anywhere inside an `outcome.json`."""

from itertools import groupby

from plan_lsp.formats.imports.criteria import take_criteria
from plan_lsp.formats.imports.json_nodes import Node
from plan_lsp.formats.imports.places import malformed
from plan_lsp.formats.imports.records import Entry, Imported, Record, rest
from plan_lsp.syntax.tree import BlockType
from plan_lsp.wording import shortened

NAME = "Dhenara"
_WORK = ("file_operations", "execution_commands", "verification_commands")
_MOST_DEPTH = 12


def parts_of(root: Node) -> list[Node]:
    """The plans and the implementation records, outermost first."""
    found, level = [], [root]
    for _ in range(_MOST_DEPTH):
        deeper = []
        for node in level:
            if node.has("implementation_tasks") or node.has("file_operations"):
                found.append(node)
            if isinstance(node.value, dict):
                deeper += rest(node, "implementation_tasks", *_WORK)
            elif isinstance(node.value, list):
                deeper += node.items()
        level = deeper
    return found


def read(parts: list[Node]) -> Imported:
    plans = [part for part in parts if part.has("implementation_tasks")]
    for other in plans[1:]:
        if other.value != plans[0].value:
            raise malformed(other, "This is a second plan. Put each in a file of its own.")
    records = _plan(plans[0]) if plans else []
    by_id = {record.id: record for record in reversed(records) if record.id}
    for part in parts:
        if not part.has("implementation_tasks"):
            id = part["task_id"].text.strip() or "implementation"
            if id not in by_id:
                by_id[id] = Record(BlockType.TASK, part["task_id"], id)
                records.append(by_id[id])
            _add_work(by_id[id], part)
            by_id[id].keep(rest(part, "task_id", *_WORK))
    return Imported(NAME, records)


def _plan(plan: Node) -> list[Record]:
    head = Record(BlockType.PLAN, plan["title"], title=plan["title"].text, description=plan["description"].text)
    head.take("complexity", plan["estimated_complexity"])
    take_criteria(head, plan["validation_steps"])
    others = rest(plan, "title", "description", "estimated_complexity", "validation_steps", "implementation_tasks")
    head.keep(others)
    ranked = [(_order(task, n), task) for n, task in enumerate(plan["implementation_tasks"].items(), 1)]
    records: list[Record] = [head]
    before: list[Record] = []
    for _, group in groupby(sorted(ranked, key=lambda pair: pair[0]), key=lambda pair: pair[0]):
        before = [_task(task, before) for _, task in group]
        records += before
    return records


def _order(task: Node, position: int) -> float:
    order = task["order"]
    if order.value is not None and order.number is None:
        raise order.wrong("a number")
    return position if order.number is None else order.number


def _task(task: Node, before: list[Record]) -> Record:
    text = task["description"].text.strip()
    title = shortened(text.partition("\n")[0].partition(". ")[0], 100)
    record = Record(BlockType.TASK, task["task_id"], task["task_id"].name, title, "" if title == text else text)
    record.entries += [Entry("needs", other.id or "", task["order"], is_implied=True) for other in before]
    _take_part(record, "context", task["required_context"], ("path", "paths"))
    _add_work(record, task)
    record.keep(rest(task, "task_id", "order", "description", "required_context", *_WORK))
    return record


def _add_work(record: Record, work: Node) -> None:
    _take_part(record, "touches", work["file_operations"], ("path", "paths", "source", "destination"))
    _take_part(record, "run", work["execution_commands"], ("command", "cmd"))
    _take_part(record, "verify", work["verification_commands"], ("command", "cmd"))


def _take_part(record: Record, key: str, items: Node, names: tuple[str, ...]) -> None:
    """Each item is a string, or an object that holds it under one of these names. Its other keys are kept."""
    for item in items.each():
        if not isinstance(item.value, dict):
            record.take(key, item)
            continue
        for name in names:
            record.take(key, item[name])
        if any(node.value is not None for node in rest(item, *names)):
            record.add(f"x-{str(items.key).replace('_', '-')}", item.text, item)
