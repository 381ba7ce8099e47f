"""A plan opened from a file or standard input, with its project."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from plan_lsp.edits.writer import writer_for
from plan_lsp.errors import Refusal
from plan_lsp.formats.detect import reader_for
from plan_lsp.model.block import Block
from plan_lsp.model.plan import Plan
from plan_lsp.project.backlog_folder import is_backlog
from plan_lsp.project.config import settings_for
from plan_lsp.project.files import FileText, read_file, read_stream, write_file
from plan_lsp.project.imported import imported_plan
from plan_lsp.project.root import Folder, root_of
from plan_lsp.rules.checker import Diagnostic, check
from plan_lsp.rules.rule import Context

STDIN = "-"


@dataclass(slots=True)
class Source:
    name: str  # as the user gave it
    path: Path | None  # None for standard input
    root: Path
    context: Context
    saved: FileText  # as last read or written

    @property
    def plan(self) -> Plan:
        return self.context.plan

    def diagnostics(self) -> list[Diagnostic]:
        return check(self.plan, self.context.settings, self.context.disk)

    def set_field(self, block: Block, key: str, values: Sequence[str]) -> None:
        """Records progress or any other field, for `save` to write."""
        self.plan.apply(writer_for(self.plan).set_field(block, key, values))

    def save(self) -> None:
        """Writes the plan as it is now, unless someone else has changed the file since it was read."""
        writer_for(self.plan)  # refuses another tool's file, whose text is not the plan's
        if self.path is None:
            raise Refusal("Standard input cannot be written to. Name a file.")
        content = FileText(self.plan.text, self.saved.has_bom)
        if content == self.saved:
            return
        if read_file(self.path, self.name) != self.saved:
            raise Refusal(f"{self.name} changed in the meantime, so nothing was written. Try again.")
        write_file(self.path, content)
        self.saved = content


def read_source(name: str) -> FileText:
    """A Backlog.md folder has no text of its own."""
    if name == STDIN:
        return read_stream(sys.stdin.buffer, "standard input")
    return FileText("", False) if is_backlog(Path(name)) else read_file(Path(name), name)


def open_source(name: str) -> Source:
    path = None if name == STDIN else Path(name)
    content = read_source(name)
    folder = path.absolute().parent.resolve() if path else Path.cwd()
    root = root_of(folder)
    plan = imported_plan(name, path, content.text) or Plan(content.text, reader_for(path, content.text))
    return Source(name, path, root, Context(plan, settings_for(folder), Folder(root)), content)
