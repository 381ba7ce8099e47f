"""Shows edits as a unified diff."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal

from plan_lsp.text import Edit, bare, line_change

Opcode = tuple[Literal["replace", "delete", "insert", "equal"], int, int, int, int]


class _Known(SequenceMatcher[str]):
    """The edits already say which lines differ, and difflib's own search for them is quadratic."""

    def __init__(self, opcodes: list[Opcode]) -> None:
        super().__init__()
        self._known = opcodes

    def get_opcodes(self) -> list[Opcode]:
        return self._known


def unified(name: str, old: Sequence[str], edits: Sequence[Edit]) -> str:
    """No two of the edits share a line, as with those of a `Draft`."""
    new: list[str] = []
    opcodes: list[Opcode] = []
    at = 0
    for first, stop, lines in [*(line_change(old, edit) for edit in sorted(edits)), (len(old), len(old), [])]:
        for tag, end, taken in (("equal", first, old[at:first]), ("replace", stop, lines)):
            if end > at or taken:
                opcodes.append(("equal" if tag == "equal" else "replace", at, end, len(new), len(new) + len(taken)))
            at = end
            new += taken
    out = [f"--- {name}", f"+++ {name}"] if edits else []
    for hunk in _Known(opcodes).get_grouped_opcodes():
        signed = []
        for tag, a, b, c, d in hunk:
            sides = [(" ", old[a:b])] if tag == "equal" else [("-", old[a:b]), ("+", new[c:d])]
            signed += [sign + bare(line) for sign, side in sides for line in side if line]
        before, after = (sum(line[0] != sign for line in signed) for sign in "+-")
        out += [f"@@ -{hunk[0][1] + bool(before)},{before} +{hunk[0][3] + bool(after)},{after} @@", *signed]
    return "".join(line + "\n" for line in out)
