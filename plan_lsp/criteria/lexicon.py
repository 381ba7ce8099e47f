"""The word lists in `words/`, and what a project adds to them or takes away."""

from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path


class Kind(StrEnum):
    """What a listed phrase is. Each is the name of its file."""

    OPINION = "opinion"
    MANNER = "manner"
    QUALITY = "quality"
    COMPARISON = "comparison"
    OPEN_END = "open-end"
    LOOPHOLE = "loophole"
    PLACEHOLDER = "placeholder"
    EMPTY = "empty"
    NAME = "names"


Phrase = tuple[str, ...]


@cache
def word_list(name: str) -> frozenset[str]:
    lines = (Path(__file__).with_name("words") / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word.strip() for line in lines if not line.startswith("#") for word in line.split(",") if word)


@cache
def observable_verbs() -> frozenset[str]:
    """In all their regular forms. A form that is no word does no harm."""
    return frozenset(
        form
        for verb in word_list("observable")
        for stem in (verb, verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i")
        for form in (verb, verb + "s", stem + "es", stem + "ed", stem + "ing")
    )


@lru_cache(maxsize=8)
def phrases(vague: tuple[str, ...], allowed: tuple[str, ...]) -> dict[str, list[tuple[Phrase, Kind]]]:
    """By first word, longest first."""
    kinds = {entry: kind for kind in Kind for entry in word_list(kind)}
    kinds |= {entry.lower(): Kind.OPINION for entry in vague} | {entry.lower(): Kind.NAME for entry in allowed}
    index: dict[str, list[tuple[Phrase, Kind]]] = {}
    for entry in sorted(kinds, key=len, reverse=True):
        if phrase := tuple(entry.split()):
            index.setdefault(phrase[0], []).append((phrase, kinds[entry]))
    return index
