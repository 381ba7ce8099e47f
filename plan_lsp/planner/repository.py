"""What a prompt may hold of the files around a plan: nothing ignored, secret or outside the repository."""

import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from pathspec import GitIgnoreSpec

from plan_lsp.errors import BadInput
from plan_lsp.model.paths import covers, is_glob, is_url, patterns, without_place
from plan_lsp.project.files import read_file
from plan_lsp.project.walk import Ignores, walk

_KEY_FILES = GitIgnoreSpec.from_lines(
    """.env .env.* .envrc *.env .dev.vars *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx *.gpg *.asc
    id_rsa* id_dsa* id_ecdsa* id_ed25519* .ssh .aws .azure .gnupg .kube .docker .config .netrc _netrc .npmrc .pypirc
    .pgpass .htpasswd .git-credentials .vault-token .*_history kubeconfig *.tfvars *.tfstate* credentials secrets
    .secrets *credentials*.json *secret*.json secrets.y*ml secrets.toml credentials.y*ml credentials.toml
    service*account*.json auth.json token.json *api?key*.txt *apikey*.txt""".split()  # noqa: SIM905 - easier to scan
)
_KEY_TEXT = re.compile(
    r"PRIVATE KEY-----|\b(?:sk-[\w-]{32}|AKIA[0-9A-Z]{16}|gh[pousr]_\w{36}|xox[bp]-\d|AIza[\w-]{35})"
)
_LINES = re.compile(r"[:#]L?([0-9]{1,9})(?:-L?([0-9]{1,9}))?$")
_DEPTH = 3
_MOST_IN_FOLDER = 30
_MOST_SEARCHED = 20_000  # files looked at for one glob


def is_key_file(path: Path) -> bool:
    return _KEY_FILES.match_file(path.as_posix().lower())


def holds_key(text: str) -> bool:
    return _KEY_TEXT.search(text) is not None


class Repository:
    def __init__(self, root: Path | None) -> None:
        self._root = root.resolve() if root else None
        self._ignores = Ignores(self._root or Path())

    def allows(self, path: Path) -> bool:
        """By the name that it is asked for and by the name that it has once links are followed."""
        try:
            return all(map(self._is_open, {path, Path(os.path.realpath(path))}))
        except (OSError, ValueError):
            return False

    def may_name(self, entry: str) -> bool:
        """Whether a model may point a task's doer at this path or glob, which need not exist yet."""
        root = self._root or Path.cwd()
        if is_url(entry):
            return True
        return all(
            parts and parts[0] not in ("", "..", "~") and not is_key_file(Path(*parts))
            and (self._root is None or self.allows(root.joinpath(*parts)))
            for parts in patterns(entry)
        )  # fmt: skip

    def outline(self, budget: int) -> str:
        """A line for each folder, three levels deep, the shallowest first."""
        if self._root is None:
            return ""
        lines: list[str] = []
        folders = deque([self._root])
        while folders and budget > 0:
            folder = folders.popleft()
            entries = list(islice(self._entries(folder), _MOST_IN_FOLDER + 1))
            names = [each.name + "/" * each.is_dir() for each in entries[:_MOST_IN_FOLDER]]
            place = folder.relative_to(self._root)
            if len(place.parts) < _DEPTH - 1:
                folders.extend(each for each in entries if each.is_dir() and not each.is_symlink())
            if names:
                lines.append(f"{place.as_posix()}/: {' '.join(names)}{' …' * (len(entries) > len(names))}"[:budget])
                budget -= len(lines[-1]) + 1
        return "\n".join(lines)

    def texts(self, entry: str) -> Iterator[tuple[str, str]]:
        """The name and the text of each file that a `context` entry stands for and that may be read."""
        if self._root is None:
            return
        for path in self._files(self._root, entry):
            if not self.allows(path) or not os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, never raises
                continue
            with suppress(BadInput):  # binary, unreadable or huge
                text = read_file(path).text
                if holds_key(text):
                    continue
                place = entry[len(without_place(entry)) :]
                if lines := _LINES.match(place):
                    first = max(1, int(lines[1]))
                    text = "\n".join(text.split("\n")[first - 1 : int(lines[2]) if lines[2] else None])
                yield path.relative_to(self._root).as_posix() + place, text

    def _files(self, root: Path, entry: str) -> Iterator[Path]:
        for pattern in () if is_url(entry) else patterns(entry):
            fixed = next((n for n, segment in enumerate(pattern) if is_glob(segment)), len(pattern))
            start = root.joinpath(*pattern[:fixed])
            if pattern[:1] == ("",) or not self.allows(start):
                continue
            if os.path.isdir(start):  # noqa: PTH112 - unlike Path.is_dir, it never raises
                found = islice(walk(start), _MOST_SEARCHED)
                yield from (path for path in found if covers(pattern, path.relative_to(root).parts))
            elif fixed == len(pattern):
                yield start

    def _entries(self, folder: Path) -> Iterator[Path]:
        """Folders first. Hidden files are a tool's, and say little about the work."""
        with suppress(OSError), os.scandir(folder) as found:
            entries = sorted((not each.is_dir(), each.name) for each in found if not each.name.startswith("."))
            yield from filter(self.allows, (folder / name for _, name in entries if name.isprintable()))

    def _is_open(self, path: Path) -> bool:
        root = self._root
        if root is None or not path.is_relative_to(root) or ".." in (inner := path.relative_to(root)).parts:
            return False
        if is_key_file(inner) or self._excluded.match_file(inner.as_posix() + "/" * path.is_dir()):
            return False
        steps = [root / each for each in (inner, *inner.parents) if each.parts]
        return not any(self._ignores.hides(each, each.is_dir()) for each in steps)

    @cached_property
    def _excluded(self) -> GitIgnoreSpec:
        """What git ignores for this user alone."""
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        valid: list[str] = []
        for path in (config / "git/ignore", (self._root or Path()) / ".git/info/exclude"):
            with suppress(BadInput):
                for line in read_file(path).text.splitlines():
                    with suppress(ValueError):  # git passes over a malformed pattern
                        GitIgnoreSpec.from_lines([line])
                        valid.append(line)
        return GitIgnoreSpec.from_lines(valid)
