"""Ids, lists, durations, dates and the other values that have a form."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from unicodedata import normalize

from lark import Token, Tree

from plan_lsp.syntax.grammar import columns, parse, tokens
from plan_lsp.syntax.schema import Key, Shape
from plan_lsp.syntax.tree import Data, Duration, Money, Problem, Value
from plan_lsp.text import Span
from plan_lsp.wording import did_you_mean, listed, near_miss, shortened

_WORK_HOURS = {"s": 1 / 3600, "m": 1 / 60, "h": 1.0, "d": 8.0, "w": 40.0}
_CLOCK_HOURS = _WORK_HOURS | {"d": 24.0, "w": 168.0}


def is_id(text: str) -> bool:
    found = tokens(text, "word")
    return found is not None and found[0] == text


def id_hint(text: str) -> str:
    if "/" in text:
        return "`/` is reserved for references to other files. Use `-`, `_` or `.`."
    if len(text.split()) > 1:
        return "An id has no spaces. Join its words with `-`, and put commas between the ids of a list."
    return "An id is letters and digits, with `-`, `_` or `.` inside."


def parse_duration(text: str, clock: bool = False) -> Duration | None:
    """In working time, where a day is 8 hours, unless `clock`."""
    tree = parse(text, "duration")
    return None if tree is None else _duration(tree, _CLOCK_HOURS if clock else _WORK_HOURS)


def _duration(tree: Tree[Token], hours_in: dict[str, float]) -> Duration | None:
    written = [child.children for child in tree.children if isinstance(child, Tree)]
    amounts = [[str(t) for t in tokens if isinstance(t, Token) and t.type != "WORKING"] for tokens in written]
    if hours_in is _CLOCK_HOURS and amounts != written:
        return None  # working days are no clock time
    if isinstance(first := tree.children[0], Token):
        amounts.insert(0, [first, amounts[0][1]])  # in `2-4h` the 2 takes the unit of the 4
    ends = [
        sum(float(_number(number)) * hours_in[unit.casefold()[0]] for number, unit in zip(a[::2], a[1::2], strict=True))
        for a in amounts
    ]
    return Duration(ends[0], ends[-1]) if ends[0] <= ends[-1] else None


def _number(text: str) -> Decimal:
    return Decimal(text.replace(",", "."))


def _date(tree: Tree[Token]) -> date | None:
    try:
        return date.fromisoformat(str(tree.children[0]))
    except ValueError:
        return None


def _money(tree: Tree[Token]) -> Money:
    parts = {token.type: token.value for token in tree.children if isinstance(token, Token)}
    return Money(_number(parts["NUMBER"]), parts["CURRENCY"].upper())


_DURATION_HINT = "Write a number and a unit, such as `45m`, `3h` or `1.5d`, or a range such as `2-4h`."
# Each shape's start rule, how its tree becomes data, what it is called, and how to write it.
_FORMS: dict[Shape, tuple[str, Callable[[Tree[Token]], Data], str, str]] = {
    Shape.INTEGER: ("integer", lambda tree: int(str(tree.children[0])), "a whole number", "Write it in digits."),
    Shape.DATE: ("date", _date, "a date", "Write year, month and day, as in `2027-03-31`."),
    Shape.MONEY: ("money", _money, "an amount of money", "Write it like `0.40 USD`, with no thousands separator."),
    Shape.WORK_TIME: ("duration", lambda tree: _duration(tree, _WORK_HOURS), "a duration", _DURATION_HINT),
    Shape.CLOCK_TIME: ("duration", lambda tree: _duration(tree, _CLOCK_HOURS), "a duration", _DURATION_HINT),
}


def parse_single(name: str, key: Key, written: Value) -> Value | Problem:
    """The value of a field that holds one id, choice, number, date, amount or duration."""
    text = written.text.replace("\n", " ")
    if key.shape in (Shape.ID, Shape.CHOICE):
        return _word(name, key, written, text)
    start, convert, noun, hint = _FORMS[key.shape]
    tree = parse(text, start)
    data = None if tree is None else convert(tree)
    value = _less_comment(written, tree)
    if isinstance(data, int) and not key.bounds[0] <= data <= key.bounds[1]:
        allowed = f"from {key.bounds[0]} to {key.bounds[1]}" if data > key.bounds[1] else f"at least {key.bounds[0]}"
        return Problem("invalid-value", value.span, f"`{name}` cannot be {data}.", f"It must be {allowed}.", key=name)
    if data is None and name != "estimate":  # a vague estimate is kept, for the rule of that name
        return Problem("invalid-value", value.span, f"`{shortened(value.text)}` is not {noun}.", hint, key=name)
    return Value(value.text, value.span, data, value.starts)


def _less_comment(written: Value, tree: Tree[Token] | None) -> Value:
    if tree is None:
        end = written.text.find(" # ")
    else:
        last = tree.children[-1]
        end = columns(last)[0] if isinstance(last, Token) and last.type == "COMMENT" else -1
    if end < 0:
        return written
    text = written.text[:end].rstrip()
    return Value(text, written.locate(0, len(text)), None, written.starts)


def _word(name: str, key: Key, written: Value, text: str) -> Value | Problem:
    tree = parse(text, "word")
    value = _less_comment(written, tree)
    word = normalize("NFC", value.text if tree is None else str(tree.children[0]))
    if key.shape is Shape.CHOICE:
        return choose(name, key.choices, Value(word, value.span))
    if tree is None:
        return Problem("invalid-value", value.span, f"`{shortened(word)}` is not one id.", id_hint(word), key=name)
    return Value(word, written.locate(0, len(str(tree.children[0]))))


_CHOICE_SYNONYMS = {
    word: choice
    for choice, words in {
        "todo": "to-do open pending new",
        "doing": "in-progress wip started active",
        "done": "complete completed finished closed",
        "dropped": "cancelled canceled skipped",
        "critical": "urgent",
        "medium": "normal",
    }.items()
    for word in words.split()
}


def choose(name: str, choices: tuple[str, ...], value: Value) -> Value | Problem:
    word = value.text.lower()
    if word in choices:
        return Value(word, value.span)
    synonym = _CHOICE_SYNONYMS.get(word.replace(" ", "-").replace("_", "-"))
    meant = synonym if synonym in choices else near_miss(word, choices)
    hint = did_you_mean(meant, f"Use {listed([f'`{choice}`' for choice in choices], 'or')}.")
    return Problem("invalid-value", value.span, f"`{shortened(value.text)}` is not a known {name}.", hint, meant, name)


def parse_list(name: str, key: Key, text: str, line: int, column: int) -> list[Value | Problem]:
    """The items on one line of a list. A bad item costs only itself."""
    ids = key.shape is Shape.IDS
    found = tokens(text, "ids" if ids else "paths")
    if found is None:
        span = Span(line, column, line, column + len(text))
        return [Problem("invalid-value", span, "This is not a list.", "Put commas between the items.", key=name)]
    items: list[Value | Problem] = []
    for token in found:
        start, end = columns(token)
        span = Span(line, column + start, line, column + end)
        item = token.value[1:-1] if token.type == "QUOTED" else token.value
        if token.type == "COMMENT" or not item:
            continue
        if not ids:
            items.append(Value(item, span))
        elif token.type == "ID_ITEM" or is_id(item):
            items.append(Value(normalize("NFC", item), span))
        else:
            meant = core if is_id(core := item.strip("@#[]().;")) else None
            hint = did_you_mean(meant, id_hint(item))
            items.append(Problem("invalid-value", span, f"`{shortened(item)}` is not an id.", hint, meant, name))
    return items
