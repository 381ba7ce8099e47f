"""Finds the words in a criterion on which two people could disagree."""

import re
from typing import NamedTuple


class Flaw(NamedTuple):
    start: int
    end: int
    message: str
    hint: str


_OPINIONS = ("works", "nice", "good", "fast", "quickly", "intuitive", "easy", "properly", "correctly", "user-friendly")
_THEN = re.compile(r"\bthen\b", re.IGNORECASE)
_CONCRETE = re.compile(r"[0-9\"`]")
_FORM = re.compile(r"\b(?:given|when|then)\b", re.IGNORECASE)


def judge(sentence: str, vague_words: tuple[str, ...] = ()) -> Flaw | None:
    """None when the sentence can be checked."""
    outcome = then.end() if (then := _THEN.search(sentence)) else 0
    if _CONCRETE.search(sentence, outcome):
        return None
    words = "|".join(map(re.escape, _OPINIONS + vague_words))
    match = re.compile(rf"(?<![\w-])(?:{words})(?![\w-])", re.IGNORECASE).search(sentence, outcome)
    if match is None:
        return None
    return Flaw(*match.span(), f'"{match[0]}" is an opinion.', "Say what someone would see or measure.")


def is_given_when_then(sentence: str) -> bool:
    words = iter(word.lower() for word in _FORM.findall(sentence))
    return all(word in words for word in ("given", "when", "then"))
