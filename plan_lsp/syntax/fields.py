"""One field, from its key to its last continued line."""

from collections.abc import Sequence
from functools import lru_cache

from plan_lsp.syntax.keys import Head, parse_head
from plan_lsp.syntax.passages import Piece, bulleted, dedented, joined
from plan_lsp.syntax.schema import LISTS, ORIGINS, REQUIREMENTS, TEXTS, Key, Shape, key_of
from plan_lsp.syntax.tree import BlockType, Field, Problem, Value
from plan_lsp.syntax.values import choose, parse_list, parse_single
from plan_lsp.text import Span

Parsed = tuple[Field | None, tuple[Problem, ...]]


def parse_field(block: BlockType, head: Head, first: Piece, continued: tuple[Piece, ...]) -> Parsed:
    is_short = len(first.text) < 1000 and (not continued or sum(len(piece.text) + 1 for piece in continued) < 1000)
    return (_parse_short if is_short else _parse_long)(block, head, first, continued)


def _parse(block: BlockType, head: Head, first: Piece, continued: tuple[Piece, ...]) -> Parsed:
    key_span = Span(first.line, head.start, first.line, head.end)
    key = key_of(block, head.key)
    if head.mistake or key is None:
        assert head.mistake
        message, hint, meant = head.mistake
        return None, (Problem("unknown-field", key_span, message, hint, meant, meant),)

    last = continued[-1] if continued else first
    span = Span(first.line, head.start, last.line, len(last.text))
    problems = [] if key.verbatim else _swallowed(block, head.key, continued)
    if problems and key.shape not in TEXTS:
        continued = tuple(piece for piece in continued if piece.line < problems[0].span.line)
    rest = first.text[head.value_start :].lstrip()
    pieces = [Piece(first.line, len(first.text) - len(rest), rest), *(dedented(continued) if continued else ())]

    found = _values(head.key, key, pieces)
    if not found and not problems and not key.may_be_empty:
        hint = "Write one after the colon, or on lines indented deeper than the key."
        problems.append(Problem("invalid-value", key_span, f"`{head.key}` has no value.", hint, key=head.key))
    problems += [item for item in found if isinstance(item, Problem)]
    origin = _origin(block, head, first.line)
    if isinstance(origin, Problem):
        problems.append(origin)
        origin = None
    values = tuple(item for item in found if isinstance(item, Value))
    return Field(head.key, key_span, span, values, origin), tuple(problems)


# `owner: backend` recurs all over a plan, and its blocks then share one Field.
_parse_short = lru_cache(maxsize=512)(_parse)
# A long field is spared while its neighbours are typed in, but each letter typed in it would keep a whole copy.
_parse_long = lru_cache(maxsize=4)(_parse)


def _values(name: str, key: Key, pieces: list[Piece]) -> Sequence[Value | Problem]:
    if key.shape in LISTS:
        return [item for line, column, text in pieces if text for item in parse_list(name, key, text, line, column)]
    if key.shape is Shape.ITEMS:
        return bulleted(pieces)
    if key.shape not in TEXTS:
        pieces = [piece for piece in pieces if not is_comment(piece.text)]
    value = joined(pieces)
    if value is None:
        return []
    return [value if key.shape in TEXTS else parse_single(name, key, value)]


def is_comment(indented: str) -> bool:
    text = indented.lstrip()
    return text[:1] == "#" and not text[1:2].strip()


def _swallowed(block: BlockType, name: str, continued: Sequence[Piece]) -> list[Problem]:
    return [
        Problem(
            "swallowed-field",
            Span(line, head.start, line, head.end),
            f"`{head.key}` is indented deeper than `{name}`, so it is read as part of that value.",
            f"Line it up with `{name}`.",
            key=head.key,
        )
        for line, _, text in continued
        if (head := parse_head(block, text)) and not head.mistake
    ]


def _origin(block: BlockType, head: Head, line: int) -> Value | Problem | None:
    if head.origin is None:
        return None
    word, start, end = head.origin
    span = Span(line, start, line, end)
    if block is BlockType.REQUIREMENTS and head.key in REQUIREMENTS:
        return choose("origin", ORIGINS, Value(word, span))
    return Problem(
        "invalid-value", span, f"`{head.key}` takes no origin.", "Only requirements do. Delete the brackets."
    )
