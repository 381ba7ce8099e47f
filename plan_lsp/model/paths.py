"""The paths and globs in `context` and `touches`, and which of them can name the same file."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain, product, takewhile
from unicodedata import normalize

Pattern = tuple[str, ...]  # the segments of a path, with no braces left

_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")
_PLACE = re.compile(r"(?::L?[0-9]+(?:[-:]L?[0-9]+)?|(?<=\w)#[\w-]+)$")
_MOST_ALTERNATIVES = 256
_MOST_GLOBS = 50  # that start in one folder and are matched against its paths, which keeps the comparing linear
_MOST_REMEMBERED = 1 << 16  # more than a large plan has, since an edit of one path has all compared again


def is_url(text: str) -> bool:
    return _URL.match(text) is not None


def without_place(text: str) -> str:
    """`a.py` from `a.py:40-90` or `a.py#L40`."""
    return _PLACE.sub("", text)


@lru_cache(maxsize=_MOST_REMEMBERED)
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


def overlaps(texts: Iterable[str]) -> dict[str, set[str]]:
    """For each path or glob that surely shares a file with another of them, those others."""
    written: dict[Pattern, tuple[str, ...]] = {}
    globs: set[Pattern] = set()
    for text in set(texts):
        for pattern in patterns(text):
            written[pattern] = (*written[pattern], text) if pattern in written else (text,)
        if is_glob(text):
            globs.update(patterns(text))
    found: defaultdict[str, set[str]] = defaultdict(set)
    alike = [(pattern, pattern) for pattern, spellings in written.items() if len(spellings) > 1]
    for wide, narrow in chain(alike, _covering_pairs(written.keys(), globs)):
        for one, other in product(written[wide], written[narrow]):
            if one != other:
                found[one].add(other)
                found[other].add(one)
    return dict(found)


def _covering_pairs(all_patterns: Set[Pattern], globs: Set[Pattern]) -> Iterator[tuple[Pattern, Pattern]]:
    # Only a pattern rooted in one of a path's own folders can cover it, which spares comparing every pair.
    rooted: defaultdict[Pattern, list[Pattern]] = defaultdict(list)
    for glob in sorted(globs, key=lambda glob: (sum(map(len, glob)), glob)):  # the widest first
        root = tuple(takewhile(lambda segment: not is_glob(segment), glob))
        if len(rooted[root]) < _MOST_GLOBS:
            rooted[root].append(glob)
    in_folder: defaultdict[Pattern, list[Pattern]] = defaultdict(list)
    for pattern in all_patterns:
        in_folder[pattern[:-1]].append(pattern)
    for folder, narrows in in_folder.items():
        for above in [folder[:depth] for depth in range(len(folder) + 1)]:
            wides = rooted.get(above, []) + ([above] if above in all_patterns else [])
            yield from (pair for pair in product(wides, narrows) if covers(*pair))
    for root in rooted.keys() & all_patterns:  # `src/**` covers `src` too
        yield from ((wide, root) for wide in rooted[root] if covers(wide, root))
