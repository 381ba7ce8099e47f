"""Gathers the code actions that the features offer."""

from lsprotocol import types

from plan_lsp.server.server import PlanServer

KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.Refactor, types.CodeActionKind.RefactorRewrite]


def register(server: PlanServer) -> None:
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=KINDS))(on_code_action)


def on_code_action(ls: PlanServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = ls.documents.get(params.text_document.uri)
    if document is None:
        return []
    actions = [action for source in ls.action_sources for action in source(ls, document, params)]
    only = params.context.only
    return [action for action in actions if not only or any(_is_a(action.kind or "", kind) for kind in only)]


def _is_a(kind: str, wanted: str) -> bool:
    return kind == wanted or kind.startswith(wanted + ".")
