"""Lists the files of a folder as git would see them."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from plan_lsp.project.root import root_of

_NEVER = frozenset({".git", ".hg", ".jj", ".venv", "node_modules", "__pycache__"})


class Ignores:
    """The `.gitignore` files of one project."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._specs: dict[Path, list[tuple[Path, GitIgnoreSpec]]] = {}

    def hides(self, path: Path, is_folder: bool = False) -> bool:
        """By the path's own name; whether a folder above it is hidden is the caller's to ask."""
        if path.name in _NEVER:
            return True
        for base, spec in self._applying(path.parent):
            verdict = spec.check_file(path.relative_to(base).as_posix() + "/" * is_folder).include
            if verdict is not None:
                return verdict
        return False

    def _applying(self, folder: Path) -> list[tuple[Path, GitIgnoreSpec]]:
        """Innermost first."""
        if folder not in self._specs:
            inside = folder != self.root and folder.is_relative_to(self.root)
            self._specs[folder] = self._own(folder) + (self._applying(folder.parent) if inside else [])
        return self._specs[folder]

    def _own(self, folder: Path) -> list[tuple[Path, GitIgnoreSpec]]:
        path = folder / ".gitignore"
        try:
            if path.is_symlink():  # git does not follow one either
                return []
            lines = path.read_text("utf-8-sig", errors="replace").splitlines()
        except OSError:
            return []
        return [(folder, GitIgnoreSpec.from_lines(filter(_is_valid, lines)))]


def _is_valid(line: str) -> bool:
    """Git passes over a malformed pattern, and pathspec raises."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def walk(folder: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    """In name order, less what is ignored. Links to folders, and links out of the project, are not followed."""
    top = folder.resolve()
    ignores = Ignores(root_of(top))
    for parent, folders, files in os.walk(top, onerror=on_error):
        here = Path(parent)
        folders[:] = sorted(name for name in folders if not ignores.hides(here / name, is_folder=True))
        for name in sorted(files):
            path = here / name
            leaves = path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(ignores.root)
            if not leaves and not ignores.hides(path):
                yield folder / path.relative_to(top)
