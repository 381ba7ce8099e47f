"""The plan's file as a run's only state."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from plan_lsp.errors import BadInput, Refusal
from plan_lsp.project.files import read_file
from plan_lsp.project.locking import locked
from plan_lsp.project.source import Source, open_source
from plan_lsp.rules.checker import Checker, Diagnostic
from plan_lsp.runner.changes import errors_among

T = TypeVar("T")

_PAUSES = (0.1, 0.3, 1.0)  # seconds between tries


class Ledger:
    def __init__(self, name: str) -> None:
        self.name = name
        self.path = Path(name).absolute()
        self._source: Source | None = None
        self._checker: Checker | None = None

    def update(self, step: Callable[[Source], T]) -> T:
        """Runs `step` on the file as it is now, under the lock, and saves what it changed.

        An editor takes no lock, and may be half-way through a save, so `step` can be run again.
        """
        for pause in _PAUSES:
            try:
                return self.once(step)
            except (BadInput, Refusal):
                time.sleep(pause)
        return self.once(step)

    def once(self, step: Callable[[Source], T]) -> T:
        with locked(Path(self.name)):  # it keeps this process's threads apart too
            source = self._read()
            answer = step(source)
            source.save()
            self._source = source  # not kept after a failure, when it may differ from the file
            return answer

    def start_from(self, source: Source) -> None:
        """Spares a second parse, unless the plan has been changed in memory."""
        if source.plan.text == source.saved.text:
            self._source = source

    def errors(self, source: Source) -> list[Diagnostic]:
        """Once there are workers, call it only from a step."""
        if self._checker is None or self._checker.context is not source.context:
            self._checker = Checker(source.context)
        return errors_among(self._checker.diagnostics())

    def _read(self) -> Source:
        source, self._source = self._source, None
        if source is None or source.plan.reader.name != "plan":  # other formats keep state in a second file
            return open_source(self.name)
        content = read_file(self.path, self.name)
        if content != source.saved:
            source.plan.set_text(content.text)
            source.saved = content
        return source
