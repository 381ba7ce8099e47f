"""`plan import`."""

from collections import Counter
from os.path import isdir, isfile, realpath
from pathlib import Path

import click

from plan_lsp.cli.output import complain
from plan_lsp.cli.printing import print_document
from plan_lsp.errors import BadInput
from plan_lsp.model.settings import Severity
from plan_lsp.project.backlog_folder import is_backlog
from plan_lsp.project.imported import imported_plan
from plan_lsp.project.source import STDIN, read_source
from plan_lsp.rules.checker import check
from plan_lsp.wording import counted, listed

_USUAL_PLACES = (".taskmaster/tasks/tasks.json", ".beads/issues.jsonl", "backlog", ".backlog")


@click.command("import")
@click.argument("path")
@click.option("--tag", help="Import only this Task Master tag.")
def command(path: str, tag: str | None) -> None:
    """Print another tool's plan as .plan text.

    PATH is a Task Master, beads, Dhenara or personaforge file, a Backlog.md folder, a Markdown plan, the JSON of
    `plan export`, or - for standard input. The format is recognised from the content.
    """
    name = _in_project(path)
    file = None if name == STDIN else Path(name)
    text = read_source(name).text
    plan = imported_plan(name, file, text, tag)
    if plan is None:
        raise BadInput(f"{path} is in no format that can be imported. If it is .plan text, use it as it is.")
    print_document(plan.text)
    counts = Counter(diagnostic.severity for diagnostic in check(plan))
    faults = [counted(counts[level], level) for level in (Severity.ERROR, Severity.WARNING) if counts[level]]
    found = f" `plan check` finds {listed(faults)} in them." if faults else ""
    complain(f"Imported {counted(len(plan.nodes), 'task')} from {plan.reader.name}.{found}")


def _in_project(path: str) -> str:
    """A project's folder stands for the one plan that a tool keeps in it."""
    folder = Path(path)
    if not isdir(path) or is_backlog(folder):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        return path
    inside = realpath(path)
    places = [place for name in _USUAL_PLACES if Path(realpath(place := folder / name)).is_relative_to(inside)]
    found = [str(place) for place in places if isfile(place) or is_backlog(place)]  # noqa: PTH113
    if len(found) != 1:
        holds = f"holds {listed(found)}. Name one" if found else "is a folder with no Backlog.md tasks. Name a file"
        raise BadInput(f"{path} {holds}.")
    return found[0]
