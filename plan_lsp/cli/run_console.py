"""Shows a run: a line for each event and, on a terminal, a live line for each task under way."""

import shlex
import shutil
import sys
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from threading import Lock

import click

from plan_lsp.cli.excerpt import width
from plan_lsp.cli.output import printable, say
from plan_lsp.runner.assignment import State
from plan_lsp.runner.dispatch import NO_EXECUTOR
from plan_lsp.runner.run import Question, Report
from plan_lsp.runner.worker import Outcome, Worker
from plan_lsp.wording import counted

_COLOURS = {State.DONE: "green", State.FAILED: "red"}
_EXPLAINED = {
    State.SPLIT: "Its parts follow.",
    State.PAUSED: "It was given more to wait for.",
    State.TAKEN: "Someone else has set its status, which stands.",
    State.REMOVED: "It is no longer in the plan.",
}
_MOST_LEFT = 20
_MOST_LINES = 10


class RunConsole:
    def __init__(self, file: str) -> None:
        self._file = shlex.quote(file)
        self.can_ask = sys.stdin.isatty() and sys.stderr.isatty()
        self._is_live = sys.stderr.isatty()
        self._drawn = 0  # live lines on the screen
        self._lock = Lock()

    def note(self, text: str, colour: str | None = None) -> None:
        self._draw([click.style(printable(text), fg=colour)], [])

    def ended(self, label: str, outcome: Outcome) -> None:
        why = outcome.fault or _EXPLAINED.get(outcome.state, "")
        line = f"{outcome.state:7} {label} ({_clock(outcome.seconds)}){f': {why}' if why else ''}"
        self.note(line, _COLOURS.get(outcome.state, "yellow"))
        if outcome.fault:
            self._excerpt(outcome.result.replace(outcome.fault, "", 1))

    def progress(self, workers: Collection[Worker], done: int, total: int) -> None:
        if self._is_live:
            columns, rows = shutil.get_terminal_size()
            lines = [f"{done} of {total} done, {len(workers)} under way"]
            for each in islice(workers, max(1, rows - 3)):
                lines.append(f"  {each.assignment.label}  {_clock(each.seconds)}  {each.last_line()}")
            self._draw([], [click.style(_fitted(line, columns - 1), dim=True) for line in lines])

    def how_to_answer(self, question: Question) -> str:
        return f"To answer: plan set {self._file} {question.ref} answer='...'"

    def ask(self, question: Question) -> str:
        if not self.can_ask:
            return ""
        self.note(f"{question.text} (Enter leaves it open)", "cyan")
        return self._read("Answer: ")

    def show_commands(self, heading: str, commands: Mapping[str, Sequence[str]]) -> None:
        rows = [f"  {label}: $ " + text.replace("\n", "\n      ") for label in commands for text in commands[label]]
        self.note("\n".join([heading, *rows]))

    def agrees(self, commands: Mapping[str, Sequence[str]]) -> bool:
        self.show_commands("These commands came into the plan after the run began:", commands)
        return self.confirm()

    def confirm(self) -> bool:
        return self.can_ask and self._read("Run them? [y/N] ").lower() in ("y", "yes")

    def clear(self) -> None:
        self._draw([], [])

    def sum_up(self, report: Report) -> None:
        if report.verdict and report.verdict.fault:
            self._excerpt(report.verdict.output)
        lines = [f"  {ref} {reason}" for ref, reason in islice(report.left.items(), _MOST_LEFT)]
        lines += [f"  and {len(report.left) - _MOST_LEFT} more"] * (len(report.left) > _MOST_LEFT)
        lines += [f"The plan has an error at {error}" for error in report.errors]
        lines += [f"{question.text} {self.how_to_answer(question)}" for question in report.questions]
        lines += [f"To try again: plan set {self._file} {ref} status=todo" for ref in report.failed[:3]]
        if NO_EXECUTOR in report.left.values():
            lines.append(
                f"When a person has done one: plan set {self._file} ID status=done. Or use --exec NAME=COMMAND."
            )
        if report.left:
            lines.append("Run the same command again to resume.")
        if report.verdict:
            lines.append(
                f"The plan's verify {f'failed. {report.verdict.fault}' if report.verdict.fault else 'passed.'}"
            )
        done = sum(outcome.state is State.DONE for outcome in report.outcomes)
        start = "Interrupted. " * report.is_interrupted
        say("\n".join([f"{start}{counted(done, 'task')} done, {len(report.left) or 'none'} left.", *lines]))

    def _excerpt(self, output: str) -> None:
        if lines := output.strip().splitlines()[-_MOST_LINES:]:
            self.note("\n".join(f"        | {line[:200]}" for line in lines))

    def _read(self, prompt: str) -> str:
        click.echo(prompt, err=True, nl=False)
        return sys.stdin.readline().strip()

    def _draw(self, lasting: list[str], live: list[str]) -> None:
        with self._lock:
            erase = f"\x1b[{self._drawn}F\x1b[J" if self._drawn else ""
            self._drawn = len(live)
            try:
                click.echo(erase + "".join(line + "\n" for line in (*lasting, *live)), err=True, nl=False)
            except OSError:  # the terminal has closed, and the tasks must still be given back
                self._is_live = False


def _clock(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 60 else f"{int(seconds // 60)} min {int(seconds % 60)} s"


def _fitted(line: str, columns: int) -> str:
    """A line that wrapped would not be erased."""
    line = printable(line.expandtabs(1))[:columns]
    while width(line) > columns:
        line = line[:-1]
    return line
