"""Task Master's `tasks.json`."""

from collections.abc import Callable

from plan_lsp.errors import BadInput
from plan_lsp.formats.imports.criteria import take_criteria
from plan_lsp.formats.imports.json_nodes import Node
from plan_lsp.formats.imports.records import Entry, Imported, Record, rest
from plan_lsp.syntax.tree import BlockType
from plan_lsp.wording import listed, shortened

NAME = "Task Master"
_READ = ("id", "title", "description", "details", "status", "priority", "dependencies", "acceptanceCriteria")


def tags_of(root: Node) -> dict[str, Node]:
    """Files from before there were tags have one list, which Task Master calls `master`."""
    if root.has("tasks") and not root["tasks"].has("tasks"):
        return {"master": root} | {name: node for name, node in root.members().items() if node.has("tasks")}
    return {name: node for name, node in root.members().items() if node.has("tasks")}


def read(root: Node, only: str | None = None) -> Imported:
    tags = every = tags_of(root)
    if only is not None:
        if only not in tags:
            known = listed([f"`{name}`" for name in tags])
            raise BadInput(f"{root.stretch().file.name} has no tag `{shortened(only)}`. It has {known}.")
        tags = {only: tags[only]}
    head = Record(BlockType.PLAN, root, title=next(iter(tags)) if len(tags) == 1 else NAME)
    head.keep(rest(root, "tasks", *every))
    records = [head]
    ids_repeat = sum(bool(tag["tasks"].value) for tag in tags.values()) > 1
    for name, tag in tags.items():
        if len(tags) > 1:
            records.append(Record(BlockType.PHASE, tag, title=name))
        if tag is not root:
            records[-1].keep(rest(tag, "tasks"))
        records += _tasks(tag["tasks"].items(), f"{name}-" if ids_repeat else "")
    return Imported(NAME, records)


def _tasks(tasks: list[Node], prefix: str) -> list[Record]:
    top = {task["id"].name for task in tasks}
    records = []
    families: list[tuple[list[Node], str | None]] = [(tasks, None)]
    for siblings, parent in families:
        full = _qualifier(parent)
        ids = {full(task["id"].name) for task in siblings}
        for task in siblings:
            id = full(task["id"].name)
            record = _task(task, prefix + id)
            for need in task["dependencies"].each():
                # Its own number is no sibling's, so that too means a top-level task if there is one.
                sibling = f"{parent}.{need.name}"
                means_sibling = parent and sibling in ids and not (sibling == id and need.name in top)
                record.add("needs", prefix + (sibling if means_sibling else need.name), need)
            if parent:
                record.parents.append(Entry("needs", prefix + parent, task["id"]))
            records.append(record)
            families.append((task["subtasks"].items(), id))
    return records


def _qualifier(parent: str | None) -> Callable[[str], str]:
    """Some files number a subtask `31.2` where others write `2`."""
    return lambda id: id if parent is None or id.startswith(f"{parent}.") else f"{parent}.{id}"


def _task(task: Node, id: str) -> Record:
    record = Record(BlockType.TASK, task["id"], id, task["title"].text)
    record.describe(task["description"].text, task["details"].text)
    record.set_status(task["status"].text, task["status"], unknown="blocked")
    record.set_priority(task["priority"].text, task["priority"])
    take_criteria(record, task["acceptanceCriteria"])
    record.take("owner", task["assignee"])
    record.keep(rest(task, *_READ, "subtasks", "assignee"))
    return record
