"""The entry point of `plan`."""

import atexit
import gc
import io
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from plan_lsp import __version__
from plan_lsp.cli.output import complain
from plan_lsp.errors import BadInput, Refusal


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).with_name("commands").glob("[!_]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        known = cmd_name in self.list_commands(ctx)
        return import_module(f"plan_lsp.cli.commands.{cmd_name}").command if known else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BadInput, Refusal) as error:
            complain(str(error))
            ctx.exit(2 if isinstance(error, BadInput) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="plan")
def plan() -> None:
    """Check plans and work with them.

    Exit status: 0 fine; 1 errors found, or the work failed; 2 could not start.
    """


def main() -> None:
    gc.set_threshold(200_000)  # parsing makes many objects and no garbage
    atexit.register(gc.freeze)  # taking a large plan apart would be a tenth of the run
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    plan()
