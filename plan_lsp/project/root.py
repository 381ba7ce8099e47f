"""The folder that a plan's paths start from."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from plan_lsp.errors import BadInput
from plan_lsp.formats.detect import SPEC_NAMES
from plan_lsp.model.paths import Pattern, is_glob
from plan_lsp.project.files import read_file

if TYPE_CHECKING:
    from plan_lsp.formats.markdown.citations import Cited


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
        self._requirements: dict[Path, dict[str, Cited]] = {}

    def lacks(self, pattern: Pattern) -> bool:
        if pattern not in self._lacks:
            self._lacks[pattern] = self._look(pattern)
        return self._lacks[pattern]

    def requirements(self, folder: Path) -> Mapping[str, "Cited"]:
        """What the spec files in a folder define. One that cannot be read, or links out of the project, is none."""
        if folder not in self._requirements:
            from plan_lsp.formats.markdown.citations import defined_in

            found = self._requirements[folder] = {}
            for path in (folder / name for name in SPEC_NAMES):
                with suppress(BadInput, OSError):
                    if path.is_file() and path.resolve().is_relative_to(self.root.resolve()):
                        found.update(defined_in(path, read_file(path).text))
        return self._requirements[folder]

    def forget(self) -> None:
        self._requirements.clear()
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
