"""Diagnostics, pulled by a client that can and pushed to one that cannot."""

import asyncio

from lsprotocol import types

from plan_lsp.model.settings import Severity
from plan_lsp.rules.checker import Diagnostic
from plan_lsp.server.document import Document
from plan_lsp.server.server import PlanServer

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFO: types.DiagnosticSeverity.Information,
    Severity.HINT: types.DiagnosticSeverity.Hint,
}


def register(server: PlanServer) -> None:
    def choose() -> None:
        if server.capability("text_document.diagnostic") is None:
            _Pusher(server)
            return
        options = types.DiagnosticOptions(inter_file_dependencies=False, workspace_diagnostics=False)
        server.feature(types.TEXT_DOCUMENT_DIAGNOSTIC, options)(pull)
        if server.capability("workspace.diagnostics.refresh_support"):
            server.on_disk_change.append(lambda: _ask_to_pull(server))

    server.on_initialize.append(choose)


def pull(ls: PlanServer, params: types.DocumentDiagnosticParams) -> types.RelatedFullDocumentDiagnosticReport:
    document = ls.documents.get(params.text_document.uri)
    return types.RelatedFullDocumentDiagnosticReport(items=_all(ls, document) if document else [])


def _ask_to_pull(server: PlanServer) -> None:
    server.workspace_diagnostic_refresh(None)


class _Pusher:
    """Publishes once the messages that have already arrived are handled, so a burst of edits is checked once."""

    def __init__(self, server: PlanServer) -> None:
        self._server = server
        self._due: set[str] = set()
        server.on_change.append(self._soon)
        server.on_close.append(self._soon)
        server.on_disk_change.append(self._all_soon)

    def _all_soon(self) -> None:
        for document in self._server.documents.values():
            self._soon(document)

    def _soon(self, document: Document) -> None:
        if document.uri not in self._due:
            self._due.add(document.uri)
            asyncio.get_running_loop().call_soon(self._publish, document.uri)

    def _publish(self, uri: str) -> None:
        self._due.discard(uri)
        document = self._server.documents.get(uri)
        found, version = (_all(self._server, document), document.version) if document else ([], None)
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))


def _all(ls: PlanServer, document: Document) -> list[types.Diagnostic]:
    found = [lsp_diagnostic(document, diagnostic) for diagnostic in document.checker.diagnostics()]
    return found + [diagnostic for source in ls.diagnostic_sources for diagnostic in source(document)]


def lsp_diagnostic(document: Document, diagnostic: Diagnostic) -> types.Diagnostic:
    related = [types.DiagnosticRelatedInformation(document.location(span), text) for span, text in diagnostic.related]
    return types.Diagnostic(
        range=document.range(diagnostic.span),
        message=diagnostic.message,
        severity=_SEVERITIES[diagnostic.severity],
        code=diagnostic.rule.name,
        source="plan",
        related_information=related or None,
    )
