"""`plan check`."""

import click

from plan_lsp.cli.output import format_option
from plan_lsp.cli.reports import REPORTERS, Report
from plan_lsp.cli.sources import Sources
from plan_lsp.model.settings import Severity


@click.command("check")
@click.argument("paths", nargs=-1)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@format_option("github", "sarif")
def command(paths: tuple[str, ...], strict: bool, form: str) -> None:
    """Report the faults in plans.

    PATHS are files, folders, or - for standard input. The default is the current folder.
    """
    sources = Sources(paths)
    reports = [Report(source.name, source.plan.lines, source.diagnostics()) for source in sources]
    if reports or form != "text" or not sources.failures:
        REPORTERS[form](reports)
    failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
    faulty = any(diagnostic.severity in failing for report in reports for diagnostic in report.diagnostics)
    raise SystemExit(2 if sources.failures else int(faulty))
