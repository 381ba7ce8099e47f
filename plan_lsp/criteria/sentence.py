"""Cuts a criterion into words, finds its outcome, and cuts that into clauses."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from plan_lsp.criteria.lexicon import word_list

# Quotations are bounded in length, so that a stray quote mark cannot make the scan quadratic.
_TOKEN = re.compile(
    r"""(?P<literal>`[^`]{1,300}`|"[^"]{0,300}"|“[^”]{0,300}”|‘[^’]{0,300}’|(?<!\w)'[^']{1,300}'(?!\w)
        |(?<![\w-])--?[a-zA-Z][\w-]*|(?<!\w)[/~$@.][\w/][^\s,;)]*|\w++(?:://|=|\(\)|(?<=\w\w)\.(?=\w\w))[^\s,;)]*+(?<!\d\.\d\d))
      |(?P<number>(?<![\w#-])\d[\w.,%]*+)
      |(?P<word>n/a\b|\w++(?:['’-]\w++)*+)
      |(?P<mark>\.{3}|[…,;:()—–]|\.(?!\S)|(?<!\S)-(?!\S))""",
    re.VERBOSE | re.IGNORECASE,
)
_CONDITIONS = frozenset({"given", "when", "whenever", "while", "where", "if", "after", "once"})
_MODALS = frozenset({"shall", "must", "should"})
_NUMBERS = frozenset(
    {"zero", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twice", "exactly"}
)
DETAILS = frozenset(
    {"explaining", "indicating", "stating", "naming", "listing", "containing", "including", "showing", "saying"}
    | {"identifying", "describing", "specifying", "mentioning", "suggesting", "pointing", "instead", "rather"}
)
_JOINS = DETAILS | {
    "and",
    "but",
    "or",
    "with",
    "without",
    "that",
    "which",
    "so",
    "by",
    "when",
    "if",
    "while",
    "because",
}


class Token(NamedTuple):
    text: str  # in lower case
    type: str  # word, number, literal (quoted, code, a path) or mark
    start: int
    end: int
    capital: bool


def tokenize(sentence: str) -> list[Token]:
    found = []
    for match in _TOKEN.finditer(sentence):
        written = match[0]
        text, type = written.lower(), match.lastgroup or ""
        if type == "word":
            type = "number" if text in _NUMBERS else "literal" if "_" in text.strip("_") else type
        found.append(Token(text.strip("_"), type, match.start(), match.end(), written[0].isupper()))
    return found


def is_english(tokens: Sequence[Token]) -> bool:
    words = [token.text for token in tokens if token.type == "word"]
    english, foreign = word_list("english"), word_list("foreign")
    others = [word for word in words if word in foreign or not word.isascii()]
    return not others or len(others) <= sum(word in english for word in words)


def outcome_of(tokens: Sequence[Token]) -> Sequence[Token]:
    """What follows `then`, else the main clause. Empty when the sentence stops at its conditions."""
    if len(tokens) > 3 and tokens[1].type == "number" and tokens[2].text == ":":
        tokens = tokens[3:]  # the number in a label such as `Step 2:` is no measure
    texts = [token.text for token in tokens]
    conditional = bool(texts) and texts[0] in _CONDITIONS
    if "then" in texts and (texts[0] == "then" or not _CONDITIONS.isdisjoint(texts[: texts.index("then")])):
        return tokens[texts.index("then") + 1 :]
    if not conditional:
        return tokens
    modal = next((n for n, text in enumerate(texts) if text in _MODALS), None)
    if modal is not None:
        comma = max((n for n in range(modal) if texts[n] == ","), default=None)
        return tokens[modal if comma is None else comma + 1 :]
    main = next((n + 1 for n, text in enumerate(texts[:-1]) if text == "," and texts[n + 1] not in _CONDITIONS), None)
    if main is not None:
        return tokens[main:]
    return tokens[:0] if texts[0] == "given" and "when" in texts and len(texts) - texts.index("when") < 7 else tokens


def clauses(tokens: Sequence[Token]) -> list[range]:
    """A joining word or a mark starts the next one."""
    starts = [n for n, token in enumerate(tokens) if not n or token.type == "mark" or token.text in _JOINS]
    return [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(tokens)], strict=False)]
