"""JSON values that can say where they stand. The standard parser reads them; places are found on demand."""

import json
import re
from collections.abc import Iterator
from typing import Any

from plan_lsp.errors import BadInput
from plan_lsp.formats.imports.places import File, Stretch, malformed
from plan_lsp.wording import shortened

_BLANKS = re.compile(r"[ \t\r\n]*")
_SEPARATOR = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_SKIPPER = json.JSONDecoder()
_MARKERS = ("<<<<<<<", "=======", ">>>>>>>")


class _Number(float):
    """Keeps its spelling: as ids, 3.1 and 3.10 differ, though 3.0 is 3."""

    written: str

    def __new__(cls, written: str) -> "_Number":
        number = super().__new__(cls, written)
        number.written = written.removesuffix(".0")
        return number


class Node:
    """A key that is absent gives a node whose value is None, and which stands where its parent does."""

    __slots__ = ("_children", "_parent", "key", "value")

    def __init__(self, value: Any, parent: "Node | Stretch", key: str | int = "") -> None:
        self.value = value
        self.key = key
        self._parent = parent
        self._children: dict[str | int, Stretch] | None = None

    def __getitem__(self, key: str) -> "Node":
        return Node(self._object().get(key), self, key)

    def has(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def members(self) -> dict[str, "Node"]:
        return {key: Node(value, self, key) for key, value in self._object().items()}

    def items(self) -> list["Node"]:
        if self.value is not None and not isinstance(self.value, list):
            raise self.wrong("a list")
        return [Node(value, self, n) for n, value in enumerate(self.value or ())]

    def each(self) -> list["Node"]:
        """A list's items, or the one value that was written in place of a list."""
        nodes = self.items() if isinstance(self.value, list) else [self]
        return [node for node in nodes if node.value not in (None, "")]

    @property
    def text(self) -> str:
        """Any value as text: a string as it is, null as nothing, the rest as JSON."""
        if self.value is None or isinstance(self.value, str):
            return self.value or ""
        return self.value.written if isinstance(self.value, _Number) else json.dumps(self.value, ensure_ascii=False)

    @property
    def name(self) -> str:
        """An id, which must be there."""
        if isinstance(self.value, bool | list | dict) or not self.text.strip():
            raise self.wrong("a name or a number")
        return self.text.strip()

    @property
    def number(self) -> float | None:
        """None unless it is a number of a likely size, perhaps in quotes."""
        try:
            number = float(self.text)
        except ValueError:
            return None
        return number if 0 <= number < 1e12 else None

    def wrong(self, expected: str) -> BadInput:
        what = self._called()
        if self.value is None and isinstance(self.key, str) and self.key:
            return malformed(self, f"{what} is missing.")
        return malformed(self, f"{what} must be {expected}, not `{shortened(json.dumps(self.value), 30)}`.")

    def _called(self) -> str:
        if isinstance(self._parent, Stretch):
            return "This"
        if isinstance(self.key, str):
            return f"`{shortened(self.key)}`"
        return f"An item of `{shortened(str(self._parent.key))}`" if self._parent.key else "An item"

    def _object(self) -> dict[str, Any]:
        if isinstance(self.value, dict):
            return self.value
        if self.value is None and isinstance(self.key, str):
            return {}
        raise self.wrong("an object")

    def stretch(self) -> Stretch:
        parent = self._parent
        if isinstance(parent, Stretch):
            return parent
        if parent._children is None:
            parent._children = dict(_children(parent.stretch())) if isinstance(parent.value, dict | list) else {}
        return parent._children.get(self.key) or parent.stretch()


def _children(container: Stretch) -> Iterator[tuple[str | int, Stretch]]:
    file, start, end = container
    text = file.text
    at = _past(_BLANKS, text, start + 1)
    index = 0
    while at < end - 1:
        key: str | int = index
        if text[start] == "{":
            key, at = _SKIPPER.raw_decode(text, at)
            at = _past(_SEPARATOR, text, at)
        stop = _SKIPPER.raw_decode(text, at)[1]
        yield key, Stretch(file, at, stop)
        at, index = _past(_SEPARATOR, text, stop), index + 1


def _past(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def read_json(file: File) -> list[Node]:
    """Each value in the file: one for JSON, one a line for JSON Lines."""
    repeating: set[int] = set()
    kept = []  # so that no later object takes the identity of one that was overwritten

    def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            repeating.add(id(found))
            kept.append(found)
        return found

    decoder = json.JSONDecoder(object_pairs_hook=as_object, parse_float=_Number)
    nodes = []
    at = _past(_BLANKS, file.text, 0)
    while at < len(file.text):
        try:
            value, end = decoder.raw_decode(file.text, at)
        except json.JSONDecodeError as error:
            raise file.malformed(_offset(error), _cause(error)) from error
        except (RecursionError, ValueError) as error:
            raise file.malformed(at, "This JSON is nested too deeply, or holds too long a number.") from error
        nodes.append(Node(value, Stretch(file, at, end)))
        if repeating:
            _refuse_repeated_key(nodes[-1], repeating)
        at = _past(_BLANKS, file.text, end)
    return nodes


def _offset(error: json.JSONDecodeError) -> int:
    """A missing comma, or a line of JSON Lines that was cut short, is noticed only on the next line."""
    is_late = "delimiter" in error.msg or (error.colno == 1 and error.doc.startswith("{", error.pos))
    is_marker = error.doc.startswith(_MARKERS, error.pos)
    return len(error.doc[: error.pos].rstrip()) if is_late and not is_marker else error.pos


def _cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 7]
    if rest.startswith(_MARKERS):
        return "This is a merge conflict marker. Finish the merge."
    if not error.doc[error.pos :].strip():
        return "Not valid JSON: the file ends too early."
    if rest.startswith(("//", "/*")):
        return "Not valid JSON: it cannot hold comments."
    if rest.startswith("```"):
        return "Not valid JSON: it is inside a Markdown code fence. Delete the fence."
    if rest[0] in "]}" and error.doc[: error.pos].rstrip().endswith(","):
        return f"Not valid JSON: a comma stands before this `{rest[0]}`."
    message = error.msg.removesuffix(" at").removesuffix(" starting")
    return f"Not valid JSON: {message[0].lower()}{message[1:]}."


def _refuse_repeated_key(root: Node, repeating: set[int]) -> None:
    """The parser keeps only the last value, and the first might be a dependency."""
    stack = [root]
    while stack:
        node = stack.pop()
        if id(node.value) in repeating:
            seen = set()
            for key, stretch in _children(node.stretch()):
                if key in seen:
                    raise malformed(stretch, f"`{shortened(str(key))}` is given twice in one object. Keep one.")
                seen.add(key)
        if isinstance(node.value, dict | list):
            node.stretch()  # from the top down, so that finding a deep place does not recurse
            stack += node.members().values() if isinstance(node.value, dict) else node.items()
