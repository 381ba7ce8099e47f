"""References, highlights and rename."""

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from plan_lsp.errors import BadInput, Refusal
from plan_lsp.ide.symbols import symbol_at
from plan_lsp.model.symbols import Symbol, occurrences
from plan_lsp.server.applying import workspace_edit
from plan_lsp.server.citing import requirement_references
from plan_lsp.server.document import Document
from plan_lsp.server.server import PlanServer
from plan_lsp.text import text_in

_MOST_HIGHLIGHTS = 400  # the nearest; they are asked for at every move of the cursor


def register(server: PlanServer) -> None:
    server.feature(types.TEXT_DOCUMENT_REFERENCES)(references)
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)(highlights)
    server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)(prepare_rename)
    server.feature(types.TEXT_DOCUMENT_RENAME)(on_rename)


def _at(ls: PlanServer, id: types.TextDocumentIdentifier, position: types.Position) -> tuple[Document, Symbol] | None:
    document = ls.documents.get(id.uri)
    symbol = symbol_at(document.plan, document.position(position)) if document else None
    return (document, symbol) if document and symbol else None


def references(ls: PlanServer, params: types.ReferenceParams) -> list[types.Location] | None:
    if not (found := _at(ls, params.text_document, params.position)):
        return requirement_references(ls, params)
    document, symbol = found
    wanted = params.context.include_declaration
    return [
        document.location(each.span) for _, each in occurrences(document.plan, symbol) if wanted or not each.declares
    ]


def highlights(ls: PlanServer, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
    if not (found := _at(ls, params.text_document, params.position)):
        return None
    document, symbol = found
    places = [each for _, each in occurrences(document.plan, symbol)]
    nearest = sorted(places, key=lambda each: abs(each.span.line - symbol.span.line))[:_MOST_HIGHLIGHTS]
    kinds = {True: types.DocumentHighlightKind.Write, False: types.DocumentHighlightKind.Read}
    return [types.DocumentHighlight(document.range(each.span), kinds[each.declares]) for each in sorted(nearest)]


def prepare_rename(ls: PlanServer, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    if not (found := _at(ls, params.text_document, params.position)):
        return None
    document, symbol = found
    return types.PrepareRenamePlaceholder(document.range(symbol.span), text_in(document.plan.lines, symbol.span))


def on_rename(ls: PlanServer, params: types.RenameParams) -> types.WorkspaceEdit | None:
    from plan_lsp.edits.rename import rename

    if not (found := _at(ls, params.text_document, params.position)):
        return None
    document, symbol = found
    try:
        return workspace_edit(ls, document, rename(document.plan, symbol, params.new_name))
    except (BadInput, Refusal) as error:
        raise JsonRpcException(str(error), code=types.LSPErrorCodes.RequestFailed) from None
