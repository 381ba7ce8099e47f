"""Cuts rows into blocks. What a checkbox is depends on what stands above it, and a `Scope` carries that down."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plan_lsp.formats.markdown.ids import ANY, CODED, LETTERED, NUMBERED, STEP_WORD, TASK_WORD
from plan_lsp.formats.markdown.labels import BOX, key_named, labels_in
from plan_lsp.formats.markdown.rows import Kind, Row
from plan_lsp.syntax.tree import BlockType

_TAG = r"(?:\[(?:P|US ?[0-9][^\[\]]{0,20}+)\]\s*+)*+"
_ITEM = re.compile(
    rf"{BOX}(?:{_TAG}(?:~~)?(?P<open>[*_`]{{0,2}}+)\[?(?:"
    rf"(?P<lettered>{LETTERED})(?![-–,/]\s?T[0-9])"
    rf"|{TASK_WORD}(?P<worded>{ANY})(?=[*_]{{0,2}}(?:[:：.]|\s[-–—A-Z]))"
    rf"|(?P<coded>{CODED})(?=[*_`\]]{{0,2}}[:：]|\*\*|\s[-–—]\s)"
    rf"|(?P<numbered>{NUMBERED})(?:(?=[.)](?:[\s*_]|$))|(?<=[0-9a-z])(?P<dotless>)(?=[\s*_:]|$|[^\x00-\x7f]))"
    r")\]?)?"
)
_UNIT = re.compile(r" (?:hours|days|weeks|months|minutes|seconds|ms|[kKMGT]B)\b")
_PLAIN_ITEM = re.compile(BOX)
_HEADING = re.compile(
    rf"(?:{BOX})?[^\w*\[]{{0,6}}+(?P<open>[*_]{{0,2}}+)\[?"
    rf"(?:(?P<lettered>{LETTERED})(?!\s?[-–,/]\s?T[0-9])|(?!(?i:tasks)){TASK_WORD}(?P<worded>{ANY})(?![-–][0-9]|\s[a-z]))\]?"
)
_MAYBE_TASK = re.compile(
    rf"(?:{BOX})?[^\w*\[]{{0,6}}+[*_]{{0,2}}+\[?(?:{STEP_WORD})?(?P<id>(?<![\w-]){CODED}|(?<=[pP][ ]){NUMBERED})\]?"
)
_CHECKLIST = re.compile(
    r"\b(?:criteria|definition of done|success metrics|prerequisites|out[ -]of[ -]scope|non-?goals|"
    r"(?:validation|verification|review|quality|acceptance) checklist)\b",
    re.IGNORECASE,
)
_REQUIREMENT = re.compile(
    r"[*_]{0,2}(?:(?i:requirement|req|anforderung|exigence|requisito|требование)|要件|需求|요구사항)\s?"
    r"(?P<number>[0-9]{1,4}+(?:\.[0-9]{1,4}+)?+)"
)


class Scope(NamedTuple):
    titled: bool = False
    named: bool = False  # a task above is `T014` or a heading, so a bare checkbox is more likely a checklist
    numbered: bool = False  # a task above is the item `2.1`, so a heading "Task 2" only speaks of one
    whole: bool = False  # a task above is `2`, so "Task 3" is one too, and no group such as `## 3. Tests`
    listed: int = 0  # the depth of the last task under this heading, if there is one
    task_level: int = 0  # of the task heading that holds this place
    task_id: str = ""
    checklist_level: int = 0  # of the heading over criteria that holds this place
    criteria_depth: int | None = None  # items deeper than this belong to a label over criteria
    requirement: str = ""  # the number in a spec's heading that holds this place
    requirement_level: int = 0
    first: str = ""  # `1` or `1.1`, once a task above has been that
    recount: int = 0  # the count has started again, so from this depth on a number is no id


class Cut(NamedTuple):
    line: int
    type: BlockType
    scope: Scope  # as it is above this line
    id: tuple[int, int] | None = None  # columns
    rest: int = 0  # the column after the checkbox and the id
    is_recounted: bool = False  # its numbers may mean more than one task


def cuts(rows: Sequence[Row], scope: Scope, is_spec: bool) -> Iterator[Cut]:
    for line, row in enumerate(rows):
        cut = None
        if row.kind is Kind.HEADING:
            cut, after = _heading(line, row, scope, is_spec)
        elif row.kind is Kind.ITEM and not is_spec and (found := _item(line, row, scope)):
            cut, after = found
        else:
            after = _past_text(row, scope)
        if cut:
            cut, after = _counted(cut, row, after)
        if cut or not line:
            yield cut or Cut(0, BlockType.OTHER, scope)
        scope = after


def _counted(cut: Cut, row: Row, after: Scope) -> tuple[Cut, Scope]:
    """Notices a count that starts again under a new heading, or in a list inside a task."""
    scope, depth = cut.scope, max(row.depth, 1)
    recount = scope.recount if depth >= scope.recount else 0
    task = cut if cut.type is BlockType.TASK else _as_step(cut, row)
    id = row.text[slice(*task.id)] if task and task.id else ""
    if id in ("1", "1.1") and not scope.first:
        after = after._replace(first=id)
    elif id and id == scope.first and not recount and (row.depth > scope.listed or not (row.depth or scope.task_level)):
        recount = depth
    if recount != after.recount:
        after = after._replace(recount=recount)
    return cut._replace(is_recounted=True) if recount else cut, after


def _as_step(cut: Cut, row: Row) -> Cut | None:
    match = _MAYBE_TASK.match(row.text, row.start) if cut.type is BlockType.PHASE and not cut.scope.named else None
    return cut._replace(type=BlockType.TASK, id=match.span("id"), rest=match.end()) if match else None


def as_labelled_task(cut: Cut, rows: Sequence[Row]) -> Cut | None:
    """`## Step 2` and `### AUTH-2` often only group others, so they are tasks only if they have a task's labels."""
    if not (task := _as_step(cut, rows[0])):
        return None
    texts = (row.text[row.start :] for row in rows[1:] if row.kind is not Kind.CODE)
    if any(label.key in ("status", "needs", "estimate", "owner") for text in texts for label in labels_in(text)):
        return task
    return None


def requirement_number(row: Row) -> re.Match[str] | None:
    return _REQUIREMENT.match(row.text, row.start)


def _heading(line: int, row: Row, scope: Scope, is_spec: bool) -> tuple[Cut | None, Scope]:
    level, title = row.level, row.text[row.start :]
    after = scope._replace(titled=True, listed=0, criteria_depth=None)
    if level <= scope.checklist_level:
        after = after._replace(checklist_level=0)
    if level <= scope.task_level:
        after = after._replace(task_level=0, task_id="")
    if level <= scope.requirement_level:
        after = after._replace(requirement_level=0, requirement="")

    if is_spec and (number := requirement_number(row)):
        after = after._replace(requirement_level=level, requirement=number["number"])
    elif not is_spec and (scope.named or not scope.numbered) and (match := _HEADING.match(row.text, row.start)):
        group = "lettered" if match["lettered"] else "worded"
        if match[group] == after.task_id and not scope.listed:
            return None, after  # "Task 2 notes", under that task
        after = after._replace(named=True, task_level=level, task_id=match[group], checklist_level=0)
        after = after._replace(whole=True) if match[group].isdigit() else after
        return Cut(line, BlockType.TASK, scope, match.span(group), match.end()), after
    if level > 1 and not after.checklist_level and (_CHECKLIST.search(title) or key_named(title) == "accept"):
        after = after._replace(checklist_level=level)
    if after.task_level and not scope.listed:
        return None, after  # a part of that task
    is_title = level == 1 and not scope.titled
    return Cut(line, BlockType.PLAN if is_title else BlockType.PHASE, scope, None, row.start), after


def _item(line: int, row: Row, scope: Scope) -> tuple[Cut, Scope] | None:
    match = _ITEM.match(row.text, row.start)
    if match is None:
        return None
    group = next((name for name in ("lettered", "worded", "coded", "numbered") if match[name]), None)
    if match["dotless"] is not None and ("." not in match["numbered"] or _UNIT.match(row.text, match.end())):
        group = None  # "3 retries are made", "1.5 hours of review"
    labelled = scope.criteria_depth is not None and row.depth > scope.criteria_depth
    is_sure = group == "lettered" and len(match[group]) > 2  # "T5" is the name of many things
    if group and match[group] == scope.task_id:
        is_task = False  # the box of the task that the heading declares
    elif is_sure:
        is_task = True
    elif scope.task_level:
        is_task = group is not None and not labelled and match[group].startswith(f"{scope.task_id}.")
    elif scope.named:
        is_task = not labelled and row.depth <= scope.listed
    elif group and "." in match[group]:
        is_task = not (labelled and scope.criteria_depth)
    else:
        is_task = not labelled and not scope.checklist_level
    if not is_task:
        return None
    after = scope._replace(listed=row.depth, criteria_depth=None, named=scope.named or is_sure)
    if group:
        if match[group][0].isdigit():
            after = after._replace(numbered=True, whole=scope.whole or match[group].isdigit())
        return Cut(line, BlockType.TASK, scope, match.span(group), match.end()), after
    box = _PLAIN_ITEM.match(row.text, row.start)
    assert box
    return Cut(line, BlockType.TASK, scope, None, box.end()), after


def _past_text(row: Row, scope: Scope) -> Scope:
    if row.kind is Kind.CODE or not row.text:
        return scope
    depth = scope.criteria_depth
    if depth is not None and row.depth > depth:
        return scope
    text = row.text[row.start :]
    is_label = text.endswith((":", "：", "**", "__")) and len(text) < 80
    opens = is_label and (key_named(text) == "accept" or _CHECKLIST.search(text) is not None)
    return scope._replace(criteria_depth=row.depth if opens else None) if opens or depth is not None else scope
