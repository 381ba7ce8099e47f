"""The plans of personaforge's planner."""

from collections import Counter

from plan_lsp.formats.imports.json_nodes import Node
from plan_lsp.formats.imports.records import Imported, Record, rest
from plan_lsp.syntax.schema import PRIORITIES
from plan_lsp.syntax.tree import BlockType
from plan_lsp.wording import shortened

NAME = "personaforge"
_LEVELS = {str(number): level for number, level in enumerate(PRIORITIES)}
_READ = ("id", "name", "description", "dependencies", "priority", "status", "estimatedDurationMs", "metadata")


def is_plan(root: Node) -> bool:
    tasks = root["tasks"].each()
    return any(task.has("name") for task in tasks) and not any(task.has("title") for task in tasks)


def read(root: Node) -> Imported:
    goal = root["goal"].text.strip()
    head = Record(BlockType.PLAN, root["goal"], title=shortened(goal, 80) or NAME)
    if head.title != goal:
        head.take("request", root["goal"])
    tasks = [_task(task) for task in root["tasks"].items()]
    given = Counter(entry.text for task in tasks for entry in task.of("gives"))
    for task in tasks:
        # A task may read a key and then write it, and so does not wait for itself.
        own = {entry.text for entry in task.of("gives") if given[entry.text] == 1}
        task.entries = [
            entry._replace(key="x-required-memory") if entry.key == "takes" and entry.text in own else entry
            for entry in task.entries
        ]
    inputs = {entry.text: entry for task in tasks for entry in task.of("takes") if entry.text not in given}
    head.entries += inputs.values()
    head.keep(rest(root, "goal", "tasks"))
    return Imported(NAME, [head, *tasks])


def _task(task: Node) -> Record:
    record = Record(BlockType.TASK, task["id"], task["id"].name, task["name"].text, task["description"].text)
    record.set_status(task["status"].text, task["status"], unknown="blocked")
    record.set_priority(task["priority"].text, task["priority"], _LEVELS)
    for need in task["dependencies"].each():
        record.add("needs", need.name, need)
    _add_time(record, "estimate", task["estimatedDurationMs"])
    more = task["metadata"]
    keys = {"toolIds": "tools", "requiredMemory": "takes", "outputKey": "gives", "maxRetries": "retries"}
    for theirs, ours in keys.items():
        record.take(ours, more[theirs])
    _add_time(record, "timeout", more["timeoutMs"])
    record.keep([*rest(task, *_READ), *rest(more, *keys, "timeoutMs")])
    return record


def _add_time(record: Record, key: str, milliseconds: Node) -> None:
    if not (number := milliseconds.number):
        record.keep([milliseconds])
        return
    size, unit = next((pair for pair in ((3_600_000, "h"), (60_000, "m")) if number % pair[0] == 0), (1000, "s"))
    record.add(key, f"{number / size:.6f}".rstrip("0").rstrip(".") + unit, milliseconds)
