"""Prints a whole document that is meant to be saved."""

import sys

from plan_lsp.cli.output import printable


def print_document(text: str) -> None:
    """Byte for byte to a file or a pipe, where `click.echo` would strip what looks like a colour code."""
    if sys.stdout.isatty():
        text = printable(text.replace("\r\n", "\n"))
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "replace"))
    sys.stdout.buffer.flush()
