"""Finds the listed phrases in an outcome, less those that are used as a verb, a noun or a name."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from plan_lsp.criteria.lexicon import Kind, Phrase, observable_verbs, word_list
from plan_lsp.criteria.sentence import Token

_DETERMINERS = frozenset({"a", "an", "the", "all", "any", "its", "their", "this", "each", "every", "my", "no"})
_BEFORE_VERBS = frozenset({"shall", "must", "should", "will", "can", "to", "not", "users", "user"})
_BEFORE_NOUNS = _DETERMINERS | {"of", "for", "in", "future", "remaining", "unsaved", "pending"}
_SUBJECTS = frozenset(
    {"performance", "error", "functionality", "stability", "reliability", "efficiency", "usability", "readability"}
    | {"improvement", "improvements", "insights", "ux", "degradation"}
)
_DOCUMENTS = frozenset({"guide", "tips", "notes", "section", "page", "chart", "report", "tests", "test", "baselines"})
_LINKS = frozenset({"is", "are", "be", "stay", "stays", "remain", "remains", "kept"})
# After one of these, the last word is a condition or the value of a setting.
_STATES = frozenset({"when", "if", "while", "unless", "until", "default", "mode", "level", "view", "set", "says"})
_CHANGES = frozenset({"lower", "higher", "smaller", "shorter"})
_SIZES = _CHANGES | {"low", "high", "small", "short", "tiny", "modest"}
_PURPOSES = frozenset({"for", "to", "ensuring", "allowing", "enabling", "so", "because"})


class Soft(NamedTuple):
    kind: Kind
    first: int  # token indexes
    stop: int


def soft_phrases(tokens: Sequence[Token], index: Mapping[str, list[tuple[Phrase, Kind]]]) -> Iterator[Soft]:
    texts = [token.text for token in tokens]
    if index.keys().isdisjoint(texts):
        return
    # Where most words have capitals, a capital does not mark a name.
    capitals_mark_names = sum(token.capital for token in tokens) * 3 < len(tokens) * 2
    stop = 0
    for at in [at for at, text in enumerate(texts) if text in index]:
        if at < stop:
            continue
        candidates = index[texts[at]]
        phrase, kind = next((c for c in candidates if tuple(texts[at : at + len(c[0])]) == c[0]), ((), Kind.NAME))
        stop = at + len(phrase)
        if kind is not Kind.NAME:
            named = capitals_mark_names and at > 0 and tokens[at].capital and texts[at - 1] not in (".", ":")
            soft = Soft(kind, at, stop)
            if kind is Kind.PLACEHOLDER or not (named or _has_another_sense(texts, at) or _names_subject(texts, soft)):
                yield soft


def _names_subject(texts: Sequence[str], soft: Soft) -> bool:
    """In "the quick filter hides closed tickets", it only says which filter."""
    if soft.first != 1 or texts[0] != "the" or soft.kind not in (Kind.OPINION, Kind.QUALITY, Kind.COMPARISON):
        return False
    after = texts[soft.stop : soft.stop + 5]
    return _LINKS.isdisjoint(after[:1]) and any(_is_main_verb(word, before) for before, word in pairwise(after))


def _is_main_verb(word: str, before: str) -> bool:
    if before in _LINKS:
        return word.endswith("ed") or word in observable_verbs()
    return word.endswith("s") and word in observable_verbs()


def last_word(tokens: Sequence[Token]) -> Soft | None:
    """A plain word that is soft only where the outcome ends on it: "setup is simple", "the overhead stays small"."""
    texts = [token.text for token in tokens]
    at = len(texts) - 1 - (texts[-1:] == ["."])
    if at < 1 or tokens[at].capital or not _STATES.isdisjoint(texts):
        return None
    word, before = texts[at], texts[max(0, at - 3) : at]
    is_said_of = not _LINKS.isdisjoint(before)
    if word in word_list("how-often") or (is_said_of and word in word_list("verdict")):
        return Soft(Kind.QUALITY if word in word_list("how-often") else Kind.OPINION, at, at + 1)
    if word in _SIZES and is_said_of and not word_list("measure").isdisjoint(texts[:at]):
        return Soft(Kind.COMPARISON if word in _CHANGES else Kind.QUALITY, at, at + 1)
    return None


def _has_another_sense(texts: Sequence[str], at: int) -> bool:
    before = texts[at - 1] if at else ""
    after = texts[at + 1] if at + 1 < len(texts) else ""
    if texts[at] in ("clear", "clean", "secure", "smooth"):
        return before in _BEFORE_VERBS or after in _DETERMINERS
    if texts[at] in _SUBJECTS:
        # "shows the performance of each model", "error handling guide"
        shown = not observable_verbs().isdisjoint(texts[max(0, at - 3) : at])
        return shown or not _DOCUMENTS.isdisjoint(texts[at + 1 : at + 3])
    if texts[at] in ("work", "working"):
        return before in _BEFORE_NOUNS or (not before and texts[at] == "work")
    return texts[at] == "well" and after in ("under", "below", "above", "within", "known", "formed")


def is_aside(tokens: Sequence[Token], soft: Soft) -> bool:
    """Whether the phrase only decorates a claim that stands without it."""
    verbs = observable_verbs()
    rest = [token.text for token in tokens[soft.stop : soft.stop + 3] if token.type != "mark"]
    # "correctly rejects an empty name": the verb and its object are the outcome.
    if soft.kind is Kind.MANNER and tokens[soft.first].text.endswith("ly") and len(rest) == 3 and rest[0] in verbs:
        return True
    # "... shows a spinner for a better experience": a reason is not an outcome.
    for at in range(max(0, soft.first - 3), soft.first):
        if tokens[at].text in _PURPOSES and tokens[at - 1].text not in ("able", "continue", "continues"):
            return at >= 4 and (at >= 8 or any(token.text in verbs for token in tokens[:at]))
    return False
