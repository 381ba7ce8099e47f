"""Formats a whole document. The layout is fixed, so the client's tab settings are not read."""

from lsprotocol import types

from plan_lsp.edits.formatting import format_edits
from plan_lsp.server.applying import text_edits
from plan_lsp.server.server import PlanServer


def register(server: PlanServer) -> None:
    server.feature(types.TEXT_DOCUMENT_FORMATTING)(on_formatting)


def on_formatting(ls: PlanServer, params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    document = ls.documents.get(params.text_document.uri)
    return text_edits(document, format_edits(document.plan)) if document else None
