"""Finds and reads the task files of a Backlog.md project."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from plan_lsp.errors import BadInput
from plan_lsp.formats.imports.front_matter import looks_like_task
from plan_lsp.formats.imports.places import File
from plan_lsp.project.files import read_file

_SHELVES = ("tasks", "completed", "drafts", "archive", "archive/tasks", "archive/drafts")
_MOST_SAMPLED = 5


def is_backlog(path: Path) -> bool:
    """Whether it is a folder that holds `tasks/` with task files in it, or is that `tasks/`."""
    return os.path.isdir(path) and backlog_of(path) is not None  # noqa: PTH112 - unlike Path.is_dir, it never raises


def backlog_of(path: Path) -> Path | None:
    """The top folder of the backlog that a folder is, or that a task's file or a shelf of tasks belongs to."""
    folder = path if os.path.isdir(path) else path.parent  # noqa: PTH112
    names = folder.absolute().parts
    above = [len(parts) for shelf in _SHELVES if names[-len(parts := tuple(shelf.split("/"))) :] == parts]
    tops = [Path(os.path.normpath(folder.joinpath(*[os.pardir] * levels))) for levels in sorted(above, reverse=True)]
    for top in [*tops, *[folder] * (folder is path)]:
        for shelf in ("tasks", "completed"):
            for file in islice(_task_files(top, shelf), _MOST_SAMPLED):
                with suppress(BadInput):
                    if looks_like_task(read_file(file).text):
                        return top
    return None


def backlog_files(top: Path) -> list[tuple[File, bool]]:
    """Each with whether it is archived."""
    return [
        (File(str(path), read_file(path).text), shelf.startswith("archive"))
        for shelf in _SHELVES
        for path in _task_files(top, shelf)
    ]


def _task_files(top: Path, shelf: str) -> Iterator[Path]:
    """A link is not followed out of the backlog."""
    inside = os.path.realpath(top)
    with suppress(OSError):
        for path in sorted((top / shelf).iterdir()):
            is_task = path.suffix.lower() == ".md" and path.name.lower() != "readme.md" and path.name[0] != "."
            if is_task and Path(os.path.realpath(path)).is_relative_to(inside) and path.is_file():
                yield path
