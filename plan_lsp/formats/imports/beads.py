"""The `issues.jsonl` that beads exports."""

import json

from plan_lsp.formats.imports.criteria import take_criteria
from plan_lsp.formats.imports.json_nodes import Node
from plan_lsp.formats.imports.records import Entry, Imported, Record, rest
from plan_lsp.syntax.tree import BlockType

NAME = "beads"
_LEVELS = {"0": "critical", "1": "high", "2": "medium", "3": "low", "4": "low"}
_WAITS = ("blocks", "conditional-blocks", "waits-for")
_READ = ("id", "title", "description", "status", "priority", "acceptance_criteria", "assignee", "issue_type", "_type")


def is_issue(node: Node) -> bool:
    is_plan = node.has("tasks") or node.has("implementation_tasks")
    return not is_plan and (node.has("_type") or (node.has("id") and node.has("title")))


def read(issues: list[Node]) -> Imported:
    return Imported(NAME, [_issue(issue) for issue in issues if issue["_type"].value != "memory"])


def _issue(issue: Node) -> Record:
    record = Record(BlockType.TASK, issue["id"], issue["id"].name, issue["title"].text)
    record.describe(issue["description"].text)
    record.take("owner", issue["assignee"])
    record.take("kind", issue["issue_type"])
    record.set_status(issue["status"].text, issue["status"], unknown="blocked")
    priority = issue["priority"]
    record.set_priority(priority.text, priority, _LEVELS)
    used = [*_READ, "dependencies"]
    if priority.text == "4":
        used.remove("priority")  # we have one level fewer
    if minutes := issue["estimated_minutes"].number:
        record.add("estimate", f"{minutes:.3f}".rstrip("0").rstrip(".") + "m", issue["estimated_minutes"])
        used.append("estimated_minutes")
    record.add("due", issue["due_at"].text[:10], issue["due_at"])
    record.add("start", issue["defer_until"].text[:10], issue["defer_until"])
    take_criteria(record, issue["acceptance_criteria"])
    for link in issue["dependencies"].items():
        _link(record, link, is_deleted=issue["status"].value == "tombstone")
    record.keep(rest(issue, *used))
    return record


def _link(record: Record, link: Node, is_deleted: bool) -> None:
    # `bd show --json` lists the issues themselves, not links to them.
    target = link["depends_on_id" if link.has("depends_on_id") or not link.has("id") else "id"]
    kind = link["type"].text or link["dependency_type"].text or "blocks"
    orders = not is_deleted and not target.name.startswith("external:")  # that is in another project
    if orders and kind in _WAITS:
        record.add("needs", target.name, target)
    elif orders and kind == "parent-child":
        record.parents.append(Entry("needs", target.name, target))
    more = {
        node.key: node.value
        for node in rest(link, "issue_id", "type", str(target.key))
        if node.value not in (None, "", "{}")
    }
    if more or not orders or kind != "blocks":
        record.add("x-link", f"{kind} {target.name} {json.dumps(more, ensure_ascii=False) if more else ''}", link)
