"""Reads the manual."""

import re
from typing import NamedTuple

from tests.support.marks import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
_FENCED = re.compile(r"(?ms)^(`{3,})(\w*) ?([^\n]*)\n(.*?)^\1$")


class Example(NamedTuple):
    language: str
    attributes: str
    text: str


def examples(page):
    return [Example(*match.groups()[1:]) for match in _FENCED.finditer(page.read_text(encoding="utf-8"))]


def prose(page):
    return _FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
