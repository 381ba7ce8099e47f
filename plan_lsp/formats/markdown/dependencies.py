"""The sentences and labels by which a Markdown plan says what waits for what."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from plan_lsp.formats.markdown.ids import ANY, LETTERED, NUMBERED, TASK_WORD, IdList, id_list
from plan_lsp.formats.markdown.passage import Passage
from plan_lsp.syntax.tree import Link, Value

_LETTERED, _NUMBERED, _ANY = (re.compile(shape) for shape in (LETTERED, NUMBERED, ANY))
_START = re.compile(rf"(?<![0-9A-Za-z./-])(?:(?P<word>{TASK_WORD})(?={ANY})|(?={LETTERED}))")
_WORD = re.compile(rf"[*`\[]{{0,2}}+(?P<word>{TASK_WORD})?")
_NEEDS = r"depends?\s++(?:up)?on|dependent\s++on|blocked\s++by|依赖于?|依賴"
_BOLD = r"[*_]{0,2}+"
_VERB = re.compile(
    rf"\)?(?:\s*+(?:tasks?|all|both|each|also|is|are)\b)*+[\s:]*+{_BOLD}(?:"
    rf"(?P<needs>{_NEEDS}|requires?|needs?|←|(?:(?:must|can|runs?|comes?|starts?|in|parallel|sequential|only)\s++)*+after)"
    r"|(?P<blocks>blocks?|(?:must\s++(?:be\s++)?(?:completed?|done|finish|come|run)\s++)?before|must\s++precede|precedes?)"
    rf"|(?P<arrow>→|-{{1,2}}>|⟶)){_BOLD}:?\s*+",
    re.IGNORECASE,
)
_CLAUSE = re.compile(
    rf"(?<![A-Za-z])(?:(?P<sure>{_NEEDS}|depends(?=:)|deps?(?=:)|dependenc(?:y|ies)(?=:))"
    rf"|(?<=\()(?:(?P<loose>after|requires|needs)|(?P<blocks>blocks))|(?<=[,;] )(?P<also>blocks))[:：]?\s*+",
    re.IGNORECASE,
)
_DENIED = re.compile(r"(?:\bnot|n't|\bno longer|\bnever|\bnothing|不)\s*$", re.IGNORECASE)
# "QA depends on T5" is about something else than the task whose text it is.
_OPENS_CLAUSE = re.compile(r"(?:^|[^\w\s]|\b(?:it|this|task|and|also|but|which))\s*$|\n$", re.IGNORECASE)
_ANY_ID = re.compile(r"T-?[0-9]|(?i:task)|任务|任務|タスク")
_ANY_CLAUSE = re.compile(r"dep|block|依|\((?:after|requires|needs)", re.IGNORECASE)
_NAMED = re.compile(r"(?:[\w-]++ ){1,3}\(")  # "services (T003)"
_MOST_PAIRS = 100_000


class Clause(NamedTuple):
    """ "depends on T012, T013" in a task's own text."""

    start: int
    verb_end: int
    end: int
    values: tuple[Value, ...]
    blocks: bool  # the listed tasks wait for this one


def statements(passage: Passage, at: int = 0) -> Iterator[tuple[Link, range]]:
    """Those that name both sides, each with its offsets."""
    text = passage.text
    if not _ANY_ID.search(text, at):
        return
    while start := _START.search(text, at):
        shape = _ANY if start["word"] else _LETTERED
        chain = [id_list(passage, start.end(), shape)]
        kind = None
        while chain[-1].values and (verb := _VERB.match(text, chain[-1].after)):
            if kind not in (None, verb.lastgroup) or (kind == "needs" and "←" not in verb[0]):
                break
            other = _ids_at(passage, verb.end(), len(text), bare=bool(start["word"]))
            if not other.values and (named := _NAMED.match(text, verb.end())):
                other = id_list(passage, named.end(), _LETTERED)
            if not other.values:
                break
            kind = verb.lastgroup
            chain.append(other)
        for left, right in pairwise(chain):
            if len(left.values) * len(right.values) <= _MOST_PAIRS:
                sides = (left.values, right.values) if kind == "needs" else (right.values, left.values)
                yield Link(*sides), range(start.start(), right.end)
        at = max(chain[-1].end, start.end() + 1)


def clauses(passage: Passage, at: int, taken: list[range]) -> Iterator[Clause]:
    """Those whose subject is the task itself. `taken` holds the statements, which have their own."""
    text = passage.text
    if not _ANY_CLAUSE.search(text, at):
        return
    spoken_for = {offset for offsets in taken for offset in offsets}
    for verb in _CLAUSE.finditer(text, at):
        before = text[max(0, verb.start() - 12) : verb.start()]
        if verb.start() in spoken_for or _DENIED.search(before):
            continue
        found = _ids_at(passage, verb.end(), len(text), bare=bool(verb["sure"] and _OPENS_CLAUSE.search(before)))
        if found.values:
            yield Clause(verb.start(), verb.end(), found.end, found.values, bool(verb["blocks"] or verb["also"]))


def listed_ids(passage: Passage, start: int, end: int) -> tuple[Value, ...]:
    """In the value of a label. "None", a phase and prose hold none, and that is no fault."""
    if passage.text[start : start + 4].lower() in ("none", "n/a"):
        return ()
    found = _ids_at(passage, start, end, bare=True)
    values, at = list(found.values), found.after if found.values else start
    while match := _START.search(passage.text, at, end):
        found = id_list(passage, match.end(), _ANY if match["word"] else _LETTERED, end)
        values += found.values
        at = max(found.after, match.end() + 1)
    return tuple(values)


def _ids_at(passage: Passage, at: int, end: int, bare: bool) -> IdList:
    """`bare` lets a number with no word before it be an id."""
    word = _WORD.match(passage.text, at, end)
    assert word
    if word["word"]:
        return id_list(passage, word.end(), _ANY, end)
    found = id_list(passage, word.end(), _LETTERED, end)
    return found if found.values or not bare else id_list(passage, word.end(), _NUMBERED, end)
