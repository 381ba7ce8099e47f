"""Decides whether two people would reach the same verdict on a criterion.

It finds the outcome, looks there for words that rest on judgement, and lets them pass beside anything concrete.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from plan_lsp.criteria.lexicon import Kind, observable_verbs, phrases, word_list
from plan_lsp.criteria.sentence import DETAILS, Token, clauses, is_english, outcome_of, tokenize
from plan_lsp.criteria.soft import Soft, is_aside, last_word, soft_phrases
from plan_lsp.wording import shortened

_SAYINGS = {
    Kind.OPINION: ('"{}" is an opinion.', "Say what someone would see or measure."),
    Kind.MANNER: ('"{}" is an opinion about the right result.', "Say what the right result is."),
    Kind.QUALITY: (
        '"{}" is a quality with no measure.',
        "Give a number and its conditions: how much, under what load?",
    ),
    Kind.COMPARISON: ('"{}" is a comparison with no baseline.', "Say than what, and by how much."),
    Kind.OPEN_END: ('"{}" leaves the list open.', "Name every item."),
    Kind.LOOPHOLE: ('"{}" is a loophole that any result can pass through.', "Say when it applies, or delete it."),
    Kind.PLACEHOLDER: ('"{}" is a placeholder.', "Write the outcome that would show that the work is done."),
    Kind.EMPTY: ('"{}" names no outcome.', "Say what happens, so that someone could watch for it."),
}
_PREPOSITIONS = frozenset({"for", "of", "in", "on", "across", "to", "between", "during"})
_SPECIFICS = frozenset({"with", "from", "via", "using", "(", ":"})
_SUBORDINATE = frozenset({"when", "if", "while", "with", "without", "by"})
_LONGEST_FRAGMENT = 8


class Flaw(NamedTuple):
    start: int
    end: int
    message: str
    hint: str


@lru_cache(maxsize=256)  # typing in a block judges its other criteria again
def judge(sentence: str, vague: tuple[str, ...] = (), allowed: tuple[str, ...] = ()) -> Flaw | None:
    """None when the sentence can be checked, or is not in English."""
    tokens = tokenize(sentence)
    if not is_english(tokens):
        return None
    said = " ".join(token.text for token in tokens if token.type != "mark")
    if said in word_list("filler") or not sentence.strip(" .?…-"):
        return _flaw(Kind.PLACEHOLDER, sentence, 0, len(sentence))
    outcome = outcome_of(tokens)
    if tokens and all(token.type == "mark" for token in outcome):
        return Flaw(0, len(sentence), "This sets a scene and names no outcome.", 'Add "then" and what must be true.')
    index = phrases(vague, allowed)
    opening = next(soft_phrases(tokens[:4], index), None)
    if opening and opening.kind is Kind.LOOPHOLE and opening.first == 0:  # the one condition that is judged
        return _flaw(opening.kind, sentence, tokens[0].start, tokens[opening.stop - 1].end)
    softs = list(soft_phrases(outcome, index))
    if not softs and (last := last_word(outcome)) and outcome[last.first].text not in map(str.lower, allowed):
        softs = [last]
    if soft := _at_fault(outcome, softs):
        return _flaw(soft.kind, sentence, outcome[soft.first].start, outcome[soft.stop - 1].end)
    if len(outcome) == len(tokens) and _is_topic(tokens) and said not in map(str.lower, allowed):
        return Flaw(0, len(sentence), "This names a topic and no outcome.", _SAYINGS[Kind.EMPTY][1])
    return None


def _flaw(kind: Kind, sentence: str, start: int, end: int) -> Flaw:
    message, hint = _SAYINGS[kind]
    return Flaw(start, end, message.format(shortened(sentence[start:end])), hint)


def _at_fault(outcome: Sequence[Token], softs: Sequence[Soft]) -> Soft | None:
    if not softs:
        return None
    in_brackets = _bracketed(outcome)
    softs = [soft for soft in softs if soft.kind is Kind.PLACEHOLDER or soft.first not in in_brackets]
    # Nothing concrete beside them makes up for these: they undo it.
    for soft in softs:
        if soft.kind in (Kind.PLACEHOLDER, Kind.LOOPHOLE, Kind.OPEN_END):
            return soft
    if not softs or is_aside(outcome, softs[0]) or has_concrete_part(outcome, softs):
        return None
    # "works correctly" is best told by its second word.
    return next((soft for soft in softs if soft.kind is not Kind.EMPTY), softs[0])


def _bracketed(tokens: Sequence[Token]) -> set[int]:
    inside, depth = set(), 0
    for n, token in enumerate(tokens):
        depth = max(0, depth + (token.text == "(") - (token.text == ")"))
        if depth:
            inside.add(n)
    return inside


def has_concrete_part(outcome: Sequence[Token], softs: Sequence[Soft]) -> bool:
    """A measure, a quoted result, a baseline, or a clause that reports something observable."""
    if any(token.type == "number" or token.text == "than" for token in outcome):
        return True
    # A name before the soft word is only its subject ("`sync` is intuitive"), though a named command can be run.
    only_empty = all(soft.kind is Kind.EMPTY for soft in softs)
    if any(token.type == "literal" for token in outcome[0 if only_empty else softs[0].stop :]):
        return True
    if only_empty and sum(token.capital and token.text != "shall" for token in outcome[softs[0].stop :]) > 1:
        return True  # "works in Firefox and Safari"
    if sum(token.text == "," for token in outcome[softs[-1].stop :]) > 1:
        return True  # a list that spells the soft word out
    marked = {n for soft in softs for n in range(soft.first, soft.stop)}
    if _says_much_else(outcome, marked):
        return True
    plain = (clause for clause in clauses(outcome) if marked.isdisjoint(clause))
    return any(_reports([outcome[n].text for n in clause if outcome[n].type != "mark"]) for clause in plain)


def _says_much_else(outcome: Sequence[Token], marked: set[int]) -> bool:
    """The more that an outcome names, the less it rests on one soft word; sooner so if it has an observable verb."""
    texts = [token.text for token in outcome]
    start = texts.index("shall") if "shall" in texts else 0  # "THE Billing Service SHALL" says nothing yet
    rest = [texts[n] for n in range(start, len(texts)) if n not in marked and len(texts[n]) > 2]
    content = [text for text in rest if text not in word_list("english") and text not in word_list("verb")]
    return len(content) >= (9 if observable_verbs().isdisjoint(content) else 6)


def _reports(words: Sequence[str]) -> bool:
    """Whether a clause tells of something observable."""
    if len(words) < 3 or words[0] in _SUBORDINATE:
        return False
    verbs = observable_verbs()
    # A verb in last place is more likely a noun ("and status updates"), unless another verb leads up to it.
    ends_in_verb = words[-1] in verbs and not word_list("verb").isdisjoint(words)
    return words[0] in DETAILS or ends_in_verb or not verbs.isdisjoint(words[:-1])


def _is_topic(tokens: Sequence[Token]) -> bool:
    """A short phrase with no verb, about a subject of work: "Error handling for uploads"."""
    if not tokens or len(tokens) > _LONGEST_FRAGMENT or any(token.type in ("number", "literal") for token in tokens):
        return False
    texts = [token.text for token in tokens if token.text != "."]
    if not _SPECIFICS.isdisjoint(texts):
        return False
    head = next((n for n, text in enumerate(texts) if text in _PREPOSITIONS), len(texts)) - 1
    if head < 0 or texts[head] not in word_list("topic") or not word_list("verb").isdisjoint(texts):
        return False
    verbs = observable_verbs()
    claims = (text.endswith("ed") or (text in verbs and (not n or text.endswith("s"))) for n, text in enumerate(texts))
    return not any(claims)


def is_given_when_then(sentence: str) -> bool:
    words = (token.text for token in tokenize(sentence))
    return all(word in words for word in ("given", "when", "then"))
