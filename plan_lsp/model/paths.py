"""The paths and globs in `context` and `touches`, and which of them can name the same file."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile
from unicodedata import normalize

Pattern = tuple[str, ...]  # the segments of a path, with no braces left

_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")
_PLACE = re.compile(r"(?::L?[0-9]+(?:[-:]L?[0-9]+)?|(?<=\w)#[\w-]+)$")
_MOST_ALTERNATIVES = 256


def is_url(text: str) -> bool:
    return _URL.match(text) is not None


def without_place(text: str) -> str:
    """`a.py` from `a.py:40-90` or `a.py#L40`."""
    return _PLACE.sub("", text)


@lru_cache(maxsize=4096)
def patterns(text: str) -> tuple[Pattern, ...]:
    """One pattern for each alternative in braces."""
    text = normalize("NFC", without_place(text)).replace("\\", "/")
    return tuple(
        tuple(path.split("/")) if (path := posixpath.normpath(one)) != "." else () for one in _alternatives(text)
    )


def _alternatives(text: str) -> list[str]:
    if "{" not in text:
        return [text]
    import bracex

    try:
        return bracex.expand(text, limit=_MOST_ALTERNATIVES)
    except (bracex.ExpansionLimitException, RecursionError):
        return [text]


def is_glob(segment: str) -> bool:
    """Square brackets are plain characters, as in `pages/[id].tsx`."""
    return "*" in segment or "?" in segment


def segment_matches(glob: str, name: str) -> bool:
    return fnmatchcase(name, glob.replace("[", "[[]")) if is_glob(glob) else glob == name


def covers(pattern: Pattern, other: Pattern) -> bool:
    """Whether `pattern` names all that `other` does. A plain path also names everything below it."""
    if not any(map(is_glob, pattern)):
        return other[: len(pattern)] == pattern
    matched = {0}  # how many of the other's segments the pattern so far can stand for
    for segment in pattern:
        if segment == "**":
            matched = set(range(min(matched), len(other) + 1))
        else:
            matched = {n + 1 for n in matched if n < len(other) and segment_matches(segment, other[n])}
        if not matched:
            return False
    return len(other) in matched


def _fixed_start(pattern: Pattern) -> Pattern:
    return tuple(takewhile(lambda segment: not is_glob(segment), pattern))


def overlaps(texts: Iterable[str]) -> dict[str, set[str]]:
    """For each path or glob, those that surely share a file with it, itself included."""
    written: defaultdict[Pattern, set[str]] = defaultdict(set)
    found: dict[str, set[str]] = {text: set() for text in texts}
    for text in found:
        for pattern in patterns(text):
            written[pattern].add(text)
    for wide, narrow in _covering_pairs(list(written)):
        for text in written[wide]:
            found[text] |= written[narrow]
        for text in written[narrow]:
            found[text] |= written[wide]
    return found


def _covering_pairs(all_patterns: Sequence[Pattern]) -> Iterator[tuple[Pattern, Pattern]]:
    # Only a pattern rooted in one of a path's own folders can cover it, which spares comparing every pair.
    rooted: defaultdict[Pattern, list[Pattern]] = defaultdict(list)
    for pattern in all_patterns:
        rooted[_fixed_start(pattern)].append(pattern)
    for narrow in all_patterns:
        for depth in range(len(_fixed_start(narrow)) + 1):
            yield from ((wide, narrow) for wide in rooted.get(narrow[:depth], ()) if covers(wide, narrow))
