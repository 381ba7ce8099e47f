"""Quick fixes, refactorings and "Fix all", with the code actions that other features offer.

A small fix is listed with its edit. The rest are worked out when one is chosen: by `codeAction/resolve` where the
client has it, else by a command that sends the edit. Both refuse if the text has changed since the listing.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from plan_lsp.errors import Refusal
from plan_lsp.ide.actions import Kind, edits_of, offers
from plan_lsp.server.applying import apply_edits, workspace_edit
from plan_lsp.server.document import Document
from plan_lsp.server.reports import lsp_diagnostic
from plan_lsp.server.server import PlanServer
from plan_lsp.text import Edit, Span

APPLY = "plan.applyAction"


def register(server: PlanServer) -> None:
    options = types.CodeActionOptions([types.CodeActionKind.Refactor, *map(str, Kind)], resolve_provider=True)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)(on_code_action)
    server.feature(types.CODE_ACTION_RESOLVE)(on_resolve)
    server.command(APPLY)(on_apply)


def on_code_action(ls: PlanServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = ls.documents.get(params.text_document.uri)
    if document is None:
        return []

    def is_wanted(kind: str) -> bool:
        only = params.context.only
        return not only or any(not wanted or kind == wanted or kind.startswith(wanted + ".") for wanted in only)

    own = list(_listed(ls, document, document.span(params.range), [kind for kind in Kind if is_wanted(kind)]))
    others = [
        each for source in ls.action_sources for each in source(ls, document, params) if is_wanted(each.kind or "")
    ]
    return sorted(own + others, key=_rank)


def _rank(action: types.CodeAction) -> tuple[bool, ...]:
    """Neovim shows them in this order: what mends a fault, what silences it, and then the rest."""
    return action.kind == Kind.FIX_ALL, action.kind != Kind.FIX, action.title.startswith("Ignore ")


def _listed(ls: PlanServer, document: Document, span: Span, kinds: Sequence[Kind]) -> Iterator[types.CodeAction]:
    resolves = "edit" in (ls.capability("text_document.code_action.resolve_support.properties") or ())
    place = {"uri": document.uri, "version": document.version, "span": list(span), "kinds": list(map(str, kinds))}
    for kind, action, cures in offers(document.context, document.checker.diagnostics(), span, kinds):
        listed = types.CodeAction(action.title, str(kind), is_preferred=action.preferred or None)
        listed.diagnostics = [lsp_diagnostic(ls, document, cures)] if cures else None
        choice = place | {"title": action.title}
        if not action.slow:
            try:
                listed.edit = workspace_edit(ls, document, action.edits())
            except Refusal:  # this file has no way to say it
                continue
        elif resolves:
            listed.data = choice
        else:
            listed.command = types.Command(title=action.title, command=APPLY, arguments=[choice])
        yield listed


def on_resolve(ls: PlanServer, action: types.CodeAction) -> types.CodeAction:
    if action.data is not None:
        try:
            action.edit = workspace_edit(ls, *_chosen(ls, action.data))
        except Refusal:
            # VS Code resolves an action that is merely in focus, so the reason is told only if it is then run.
            action.command = types.Command(title=action.title, command=APPLY, arguments=[action.data])
    return action


async def on_apply(ls: PlanServer, choice: Any = None) -> dict[str, Any]:
    try:
        await apply_edits(ls, *_chosen(ls, choice), choice["title"])
    except Refusal as refusal:
        ls.tell(str(refusal), types.MessageType.Warning)
        return {"applied": False, "message": str(refusal)}
    return {"applied": True}


def _chosen(ls: PlanServer, choice: Any) -> tuple[Document, list[Edit]]:
    try:
        document, version, title = ls.documents.get(choice["uri"]), choice["version"], choice["title"]
        span, kinds = Span(*map(int, choice["span"])), list(map(Kind, choice["kinds"]))
    except (KeyError, TypeError, ValueError):
        raise JsonRpcInvalidParams("This is not one of the server's code actions.") from None
    if document and document.version == version:
        context, diagnostics = document.context, document.checker.diagnostics()
        for offer in offers(context, diagnostics, span, kinds):
            if offer.action.title == title:
                edits = edits_of(context, diagnostics, offer)
                if not edits and offer.kind is not Kind.FIX_ALL:
                    raise Refusal("There is nothing to change.")
                return document, edits
    raise Refusal("The plan has changed since this action was offered. Choose it again.")
