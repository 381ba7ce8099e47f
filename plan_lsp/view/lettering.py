"""Fits a user's text into a width, and makes it safe in XML. SVG wraps nothing by itself."""

import html
import re
from unicodedata import category, east_asian_width

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Widths in ems, rounded up from those of Helvetica and Arial at their boldest.
_WIDTHS = {
    char: width
    for chars, width in {" .,'ijlI/|": 0.28, "ft:;!()[]-`": 0.34, "r": 0.39, "acesvxykz": 0.56, "mwMW@%": 0.9}.items()
    for char in chars
}


def escape(text: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", text))


def _ems(char: str) -> float:
    if char in _WIDTHS:
        return _WIDTHS[char]
    if category(char) in ("Mn", "Cf"):
        return 0
    if east_asian_width(char) in "WF":
        return 1.25 if category(char) == "So" else 1
    return 0.73 if char.isupper() else 0.61


def width_of(text: str, size: float) -> float:
    return sum(map(_ems, text)) * size


def _fitting(text: str, width: float, size: float) -> int:
    """How many characters fit, and at least one."""
    for n, char in enumerate(text):
        width -= _ems(char) * size
        if width < 0:
            return max(n, 1)
    return len(text)


def clipped(text: str, width: float, size: float) -> str:
    if _fitting(text, width, size) == len(text):
        return text
    return text[: _fitting(text, width - size, size)].rstrip() + "…"


def wrapped(text: str, width: float, size: float, most: int) -> list[str]:
    """Breaks at spaces, else inside a word. The last line is clipped."""
    lines: list[str] = []
    while len(lines) < most - 1 and (fit := _fitting(text, width, size)) < len(text):
        space = text.rfind(" ", 0, fit + 1)
        end = space if space > fit // 3 else fit
        lines.append(text[:end])
        text = text[end:].lstrip()
    return [*lines, clipped(text, width, size)]
