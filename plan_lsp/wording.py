"""Phrases that messages share."""

from collections.abc import Collection, Sequence


def listed(words: Sequence[str], last: str = "and", most: int = 8) -> str:
    """`a, b and c`, cut short when there are many."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeio' else 'a'} {noun}"


def shortened(text: str, most: int = 60) -> str:
    """The start of a user's text, on one line."""
    line = " ".join(text[: most * 4].split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def in_hours(hours: float) -> str:
    if 0 < hours < 1 / 60:
        return f"{hours * 3600:.3g} s"
    if 0 < hours < 1:
        return f"{hours * 60:.3g} min"
    return f"{hours:,.2f}".rstrip("0").rstrip(".") + " h"


def did_you_mean(suggestion: str | None, otherwise: str = "") -> str:
    return f"Did you mean `{suggestion}`?" if suggestion else otherwise


MOST_TYPOS = 2


def within_typos(word: str, known: Collection[str], typos: int) -> list[tuple[str, int]]:
    """Each of `known` that is at most so many typos from `word`, with their number. A swap is one typo."""
    from rapidfuzz import distance, process  # a clean plan never pays for this import

    found = process.extract(word, known, scorer=distance.OSA.distance, score_cutoff=typos, limit=None)
    return [(match, int(count)) for match, count, _ in found]


def near_miss(word: str, known: Collection[str]) -> str | None:
    """The one of `known` (all case-folded) that `word` is most likely a typo of."""
    typos = 0 if len(word) < 2 else 1 if len(word) < 7 else MOST_TYPOS
    found = within_typos(word.casefold(), known, typos)
    return min(found, key=lambda pair: (pair[1], pair[0]))[0] if found else None
