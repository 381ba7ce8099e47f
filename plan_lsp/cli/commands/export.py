"""`plan export`."""

import click

from plan_lsp.cli.faults import show_errors
from plan_lsp.cli.output import say_json
from plan_lsp.formats.json_export import plan_object
from plan_lsp.project.source import open_source


@click.command("export")
@click.argument("file")
@click.option("--to", "target", type=click.Choice(["json"]), required=True, help="The form to print.")
def command(file: str, target: str) -> None:
    """Print a plan in another form.

    Lines that cannot be read are left out and shown on stderr, and the exit status is then 1.
    """
    source = open_source(file)
    say_json(plan_object(source.plan))
    raise SystemExit(int(show_errors(source, ("syntax", "unknown-field", "invalid-value", "duplicate-field"))))
