"""A generated plan, open in a server as it would be in an editor."""

import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from keystroke import SERVERS
from lspclient import Client, Message
from shapes import Sample

_LANGUAGES = {".plan": "plan", ".md": "markdown", ".json": "json"}


class Typed(NamedTuple):
    """`new` in place of `old`, which starts here."""

    line: int
    column: int
    old: str
    new: str

    def undone(self) -> "Typed":
        return self._replace(old=self.new, new=self.old)


class Buffer:
    def __init__(self, client: Client, uri: str) -> None:
        self.client, self.uri = client, uri
        self._version = 0

    def type(self, typed: Typed) -> None:
        line, column, old, new = typed
        *above, last = old.split("\n")
        end = position(line + len(above), len(last) + (0 if above else column))
        self._version += 1
        change = {"range": {"start": position(line, column), "end": end}, "text": new}
        document = {"uri": self.uri, "version": self._version}
        self.client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})


def position(line: int, column: int) -> Message:
    return {"line": line, "character": column}


@contextmanager
def saved(sample: Sample) -> Iterator[tuple[Path, Path]]:
    """A new repository, and the plan in it."""
    with TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        subprocess.run(["git", "init", "-q", folder], check=True)
        path = root / sample.file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(sample.text, encoding="utf-8")
        yield root, path


@contextmanager
def opened(sample: Sample, server: str = "plan-lsp") -> Iterator[Buffer]:
    """Diagnostics are pulled, as VS Code and Neovim do."""
    with saved(sample) as (root, path), Client(shlex.split(SERVERS[server].command), root, pull=True) as client:
        client.open(path.as_uri(), _LANGUAGES[path.suffix], sample.text)
        client.diagnostics(path.as_uri())
        yield Buffer(client, path.as_uri())
