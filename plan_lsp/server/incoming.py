"""A client's positions and changes, in our coordinates."""

from collections.abc import Sequence

from lsprotocol import types

from plan_lsp.text import Edit, Encoding, Position, Span, clamp


def position_in(lines: Sequence[str], at: types.Position, encoding: Encoding) -> Position:
    return clamp(lines, at.line, encoding.column(lines[at.line], at.character) if at.line < len(lines) else 0)


def span_in(lines: Sequence[str], range: types.Range, encoding: Encoding) -> Span:
    return Span(*position_in(lines, range.start, encoding), *position_in(lines, range.end, encoding))


def edit_in(lines: Sequence[str], change: types.TextDocumentContentChangeEvent, encoding: Encoding) -> Edit:
    if isinstance(change, types.TextDocumentContentChangePartial):
        return Edit(span_in(lines, change.range, encoding), change.text)
    return Edit(Span.of_lines(0, len(lines)), change.text)
