"""Backlog.md: one Markdown file for each task."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from plan_lsp.formats.imports.criteria import add_criteria
from plan_lsp.formats.imports.front_matter import FrontMatter, front_matter, is_task_name
from plan_lsp.formats.imports.places import File, Stretch
from plan_lsp.formats.imports.records import Entry, Imported, Record, own_key
from plan_lsp.syntax.tree import BlockType

NAME = "Backlog.md"
_ID = re.compile(r"(?:([^\W\d][\w-]*?)-)?([0-9]+(?:\.[0-9]+)*)")
_MARKER = re.compile(r"<!-- (?:SECTION:\w+|AC|DOD|COMMENTS):(?:BEGIN|END) -->")
_KEYS = {"assignee": "owner", "type": "kind", "due_date": "due"}


def read(files: Iterable[tuple[File, bool]]) -> Imported:
    """Each file comes with whether it is archived."""
    tasks = [(task, is_archived) for file, is_archived in files if (task := _task(file, is_archived))]
    ids: dict[str, str] = {}
    archived = set()
    for task, is_archived in sorted(tasks, key=lambda pair: pair[1]):
        assert task.id
        key = _identity(task.id)
        if is_archived and key in ids:
            task.add("x-id", task.id)  # the number of an archived task is given out again
            while task.id in archived or task.id == task.text("x-id"):
                task.id += "-archived"
            archived.add(task.id)
        else:
            task.id = ids.setdefault(key, task.id)
    for task, _ in tasks:
        task.entries = [_resolved(entry, ids) if entry.key == "needs" else entry for entry in task.entries]
        task.parents = [_resolved(entry, ids) for entry in task.parents]
    return Imported(NAME, sorted((task for task, _ in tasks), key=lambda task: _by_number(task.id or "")))


def _identity(id: str) -> str:
    """The same for `task-24`, `BACK-24` and `BACK-024`. Drafts are numbered apart."""
    if not (match := _ID.fullmatch(id)):
        return id.casefold()
    number = ".".join(part.lstrip("0") for part in match[2].split("."))
    return f"draft {number}" if (match[1] or "").lower() == "draft" else number


def _by_number(id: str) -> list[str]:
    return [digits.zfill(12) for digits in re.findall("[0-9]+", id)]


def _resolved(entry: Entry, ids: dict[str, str]) -> Entry:
    return entry._replace(text=ids.get(_identity(entry.text), entry.text))


def _task(file: File, is_archived: bool) -> Record | None:
    matter = front_matter(file)
    if matter is None:
        if is_task_name(PurePath(file.name).name):
            raise file.malformed(0, "This task has no front matter. It starts with a `---` line.")
        return None
    if not (id := matter.one("id")):
        raise file.malformed(0, "The front matter has no `id`.")
    task = Record(BlockType.TASK, id.place, id.text.strip())
    task.title = ", ".join(part.text for part in matter.values.get("title", ()))
    for key, values in matter.values.items():
        for n, (text, place) in enumerate(values):
            if key == "status" and not n:
                task.set_status(text, place, unknown="todo")
            elif key == "priority" and not n:
                task.set_priority(text, place)
            elif key == "dependencies" and not is_archived:
                for name in text.split(","):
                    task.add("needs", name.strip(), place.narrowed(name.strip()))
            elif key != "title" and (key != "id" or n):
                task.add(_KEYS.get(key) or own_key(key), text, place)
            if key == "parent_task_id" and not is_archived:
                task.parents.append(Entry("needs", text.strip(), place))
    if is_archived and task.text("status") != "done":
        task.entries = [entry._replace(key="x-status") if entry.key == "status" else entry for entry in task.entries]
        task.add("status", "dropped")
    _read_body(task, file, matter)
    return task


def _read_body(task: Record, file: File, matter: FrontMatter) -> None:
    # Blanks take the place of the tool's markers, so that every offset holds.
    body = _MARKER.sub(lambda marker: " " * len(marker[0]), file.text[matter.end :])
    headings = _headings(file.text[matter.end :])
    task.describe(body[: headings[0][0] if headings else None])
    for (start, end), (stop, _) in zip(headings, [*headings[1:], (len(body), 0)], strict=False):
        title = body[start:end].strip().strip("#: ").lower()
        if title.startswith("acceptance criteria"):
            add_criteria(task, body[end:stop], Stretch(file, matter.end + end, matter.end + stop))
        else:
            task.describe("" if title == "description" else body[start:end], body[end:stop])


def _headings(body: str) -> list[tuple[int, int]]:
    """Where each heading of the first two levels starts and ends."""
    import pyromark

    data = body.encode()
    found, byte, offset = [], 0, 0
    for event, place in pyromark.events_with_range(body):
        tag = event.get("Start") if isinstance(event, dict) else None
        heading = tag.get("Heading") if isinstance(tag, dict) else None
        # Underlined text is no heading here: the tool puts `---` under the head of a comment.
        if isinstance(heading, dict) and heading["level"] in ("H1", "H2") and data.startswith(b"#", place["start"]):
            offset += len(data[byte : place["start"]].decode())
            byte = place["start"]
            found.append((offset, offset + len(data[byte : place["end"]].decode())))
    return found
