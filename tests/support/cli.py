"""Runs `plan`."""

import json
import subprocess
from typing import NamedTuple

from click.testing import CliRunner

from plan_lsp.cli.main import plan as commands


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def plan(*arguments, stdin=None):
    """In this process, which is quick. An exception that would be a traceback fails the test."""
    result = CliRunner().invoke(commands, [str(each) for each in arguments], input=stdin, catch_exceptions=False)
    return Outcome(result.exit_code, result.stdout, result.stderr)


def plan_process(*arguments, stdin=None, **options):
    """As the installed command."""
    done = subprocess.run(["plan", *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8", **options)
    assert "Traceback" not in done.stderr
    return Outcome(done.returncode, done.stdout, done.stderr)
