"""Writes a hover as Markdown or plain text, so that a user's words are never read as markup."""

import re
from collections.abc import Iterable

_SPECIAL = re.compile(r"[\\`*\[\]<>&~|$]|(?<!\w)_|_(?!\w)|^[#+=-]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


class Markup:
    def __init__(self, markdown: bool) -> None:
        self._markdown = markdown
        self._paragraphs: list[str] = []

    def __str__(self) -> str:
        return "\n\n".join(self._paragraphs)

    def heading(self, text: str, after: str = "") -> None:
        bold = f"**{self._escaped(text)}**" if self._markdown else self._escaped(text)
        self._paragraphs.append(f"{bold} {self._escaped(after)}".rstrip())

    def line(self, *parts: str) -> None:
        if text := " · ".join(filter(None, parts)):
            self._paragraphs.append(self._escaped(text))

    def bullets(self, items: Iterable[str]) -> None:
        if text := "\n".join(f"- {self._escaped(item)}" for item in items):
            self._paragraphs.append(text)

    def own(self, markdown: str) -> None:
        """Our own words, which may hold code spans."""
        self._paragraphs.append(markdown)

    def _escaped(self, text: str) -> str:
        text = " ".join(text.split())
        return _SPECIAL.sub(lambda match: "\\" + match[0], text) if self._markdown else text
