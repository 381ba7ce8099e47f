"""A buffer that is past a limit. Its text is followed but not parsed, until it is small enough again."""

from lsprotocol import types

from plan_lsp.limits import Size, TooLarge
from plan_lsp.server.incoming import edit_in
from plan_lsp.text import Encoding, line_change


class Refused:
    def __init__(self, lines: list[str], size: Size, encoding: Encoding) -> None:
        self.lines, self.size, self._encoding = lines, size, encoding

    def change(self, change: types.TextDocumentContentChangeEvent) -> None:
        first, stop, new = line_change(self.lines, edit_in(self.lines, change, self._encoding))
        self.size = self.size.replacing("".join(self.lines[first:stop]), "".join(new))
        self.lines[first:stop] = new

    @property
    def message(self) -> str:
        return f"{TooLarge(self.size)} It is not checked until it is smaller."

    def diagnostic(self) -> types.Diagnostic:
        start = types.Range(types.Position(0, 0), types.Position(0, 0))
        return types.Diagnostic(start, self.message, types.DiagnosticSeverity.Error, "too-large", source="plan")
