"""What every importer makes: blocks in our terms, whose values are still the source's own text."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

from plan_lsp.formats.imports.json_nodes import Node
from plan_lsp.formats.imports.places import Place
from plan_lsp.syntax.schema import PRIORITIES, STATUSES
from plan_lsp.syntax.tree import BlockType
from plan_lsp.syntax.values import _CHOICE_SYNONYMS


class Entry(NamedTuple):
    """One value of one field."""

    key: str
    text: str
    place: Place
    origin: str | None = None
    is_implied: bool = False  # a need that follows from a list, a phase or a parent


@dataclass(slots=True, eq=False)
class Record:
    type: BlockType
    place: Place
    id: str | None = None
    title: str = ""
    description: str = ""
    entries: list[Entry] = field(default_factory=list)
    parents: list[Entry] = field(default_factory=list)
    ref: str | None = None  # how implied needs name it while it has no id

    def of(self, key: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.key == key]

    def text(self, key: str) -> str:
        return next((entry.text for entry in self.entries if entry.key == key), "")

    def add(self, key: str, text: str, place: Place | None = None) -> None:
        if text.strip():
            self.entries.append(Entry(key, text, place or self.place))

    def take(self, key: str, node: Node) -> None:
        """Each value of the node, under one of our keys."""
        for item in node.each():
            self.add(key, item.text, item)

    def keep(self, nodes: Iterable[Node], prefix: str = "") -> None:
        """What has no field of ours, under `x-` keys."""
        for node in nodes:
            if node.value != {}:
                self.take(own_key(f"{prefix}{node.key}"), node)

    def describe(self, *texts: str) -> None:
        self.description = "\n\n".join(text.strip() for text in (self.description, *texts) if text.strip())

    def set_status(self, written: str, place: Place, unknown: str) -> None:
        """The source's word is kept as well, unless ours says the same."""
        word = "-".join(normalize("NFKC", written).lower().strip(". ").replace("_", " ").split())
        same = _chosen(STATUSES, word) if word else "todo"
        status = same or _NEAR_STATUSES.get(word, unknown)
        if status != "todo":
            self.add("status", status, place)
        if not same:
            self.add("x-status", written, place)

    def set_priority(self, written: str, place: Place, levels: Mapping[str, str] | None = None) -> None:
        level = (levels or {}).get(written) or _chosen(PRIORITIES, written.strip())
        self.add("priority" if level else "x-priority", level or written, place)


class Imported(NamedTuple):
    format: str
    records: list[Record]
    order_is_meant: bool = False
    is_ours: bool = False  # so nothing is renamed, and a value that we cannot take is an error


_NEAR_STATUSES = {
    word: status
    for status, words in {
        "todo": "backlog ready planned not-started",
        "doing": "review in-review testing hooked running",
        "done": "resolved",
        "blocked": "deferred on-hold waiting draft pinned",
        "dropped": "tombstone won't-do wont-do wontfix rejected duplicate",
    }.items()
    for word in words.split()
}


def _chosen(choices: tuple[str, ...], word: str) -> str | None:
    word = _CHOICE_SYNONYMS.get(word.lower(), word.lower())
    return word if word in choices else None


def own_key(key: str) -> str:
    """`x-test-strategy` for `testStrategy`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", key).lower())
    return "x-" + ("-".join(words[words[:1] == ["x"] :])[:80].rstrip("-") or "field")


def rest(node: Node, *used: str) -> list[Node]:
    return [member for key, member in node.members().items() if key not in used]
