"""The folder that a plan's paths start from."""

from pathlib import Path

from plan_lsp.model.paths import Pattern, is_glob


def root_of(folder: Path) -> Path:
    """The repository's root, else the folder itself."""
    return next((each for each in (folder, *folder.parents) if _is_repository(each)), folder)


def _is_repository(folder: Path) -> bool:
    try:
        return any((folder / marker).exists() for marker in (".git", ".hg", ".jj"))
    except OSError:
        return False


class Folder:
    """Answers the rules' questions about what exists, and remembers the answers until told to forget."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._lacks: dict[Pattern, bool] = {}

    def lacks(self, pattern: Pattern) -> bool:
        if pattern not in self._lacks:
            self._lacks[pattern] = self._look(pattern)
        return self._lacks[pattern]

    def forget(self) -> None:
        self._lacks.clear()

    def _look(self, pattern: Pattern) -> bool:
        if not pattern or pattern[0] in ("", "..", "~") or pattern[0].endswith(":"):
            return False  # outside the project, so not ours to look at
        try:
            if not any(map(is_glob, pattern)):
                return not self.root.joinpath(*pattern).exists()
            return next(self.root.glob("/".join(pattern).replace("[", "[[]")), None) is None
        except (OSError, ValueError, RecursionError):
            return False
