"""Where a page's plan lives: in an editor's buffer, or in a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from plan_lsp.model.block import Block
from plan_lsp.rules.checker import Diagnostic
from plan_lsp.rules.rule import Context
from plan_lsp.text import Edit

STALE = "The text has changed in the meantime, so nothing was written. Try again."


class Stamp(NamedTuple):
    inode: int
    time: int
    size: int


def stamp_of(path: Path, follow_links: bool = True) -> Stamp | None:
    """Changes when the file does. None if there is no such file."""
    try:
        stat = path.stat(follow_symlinks=follow_links)
    except OSError:
        return None
    return Stamp(stat.st_ino, stat.st_mtime_ns, stat.st_size)


class Host(Protocol):
    @property
    def path(self) -> Path | None: ...

    @property
    def context(self) -> Context:
        """Its plan is edited in place, so blocks outlive edits. Only a reload in the editor makes another."""

    @property
    def version(self) -> int: ...

    @property
    def fault(self) -> str:
        """Why the plan may be behind its file, if it may."""

    def diagnostics(self) -> list[Diagnostic]: ...

    def reveal(self, block: Block) -> None: ...

    async def apply(self, edits: Sequence[Edit], label: str) -> None:
        """One undoable step. Refuses if the text is no longer that of `context`."""

    async def undo(self, redo: bool) -> None: ...

    async def propose(self, action: str, task: Block, instruction: str) -> str:
        """Has the planner `split` or `expand` a task, applies that, and gives its notes."""
