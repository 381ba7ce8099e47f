"""Printing: results to stdout, messages to stderr, and a plan's text never as terminal commands."""

import json
import re
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Control characters become U+FFFD, one for one, so columns hold."""
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "") -> None:
    click.echo(printable(text))


def complain(text: str) -> None:
    click.echo(f"plan: {printable(text)}", err=True)


def say_json(data: object) -> None:
    """Indented on a terminal; on one line, which is several times faster to write, for a program."""
    on_terminal = sys.stdout.isatty()
    click.echo(json.dumps(data, indent=2 if on_terminal else None, ensure_ascii=False))


def format_option(*others: str) -> Callable[[F], F]:
    choices = click.Choice(["text", "json", *others])
    return click.option("--format", "form", type=choices, default="text", show_default=True, help="The output's form.")
