"""Keeps each open buffer's plan in step with the editor."""

from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from plan_lsp.errors import BadInput
from plan_lsp.model.settings import Settings
from plan_lsp.project.config import settings_for
from plan_lsp.server.document import Document
from plan_lsp.server.server import PlanServer
from plan_lsp.text import ENCODINGS


def register(server: PlanServer) -> None:
    server.feature(types.INITIALIZE)(initialize)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(did_change)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(did_close)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(disk_changed)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(disk_changed)


def initialize(ls: PlanServer, params: types.InitializeParams) -> None:
    if isinstance(params.initialization_options, dict):
        ls.options = params.initialization_options
    for listener in ls.on_initialize:
        listener()


def did_open(ls: PlanServer, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    path = path_of(item.uri)
    encoding = ENCODINGS[ls.workspace.position_encoding or "utf-16"]
    document = ls.documents[item.uri] = Document(item, path, _settings(ls, path), encoding)
    for listener in ls.on_change:
        listener(document)


def did_change(ls: PlanServer, params: types.DidChangeTextDocumentParams) -> None:
    if document := ls.documents.get(params.text_document.uri):
        document.change(params.text_document.version, params.content_changes)
        for listener in ls.on_change:
            listener(document)


def did_close(ls: PlanServer, params: types.DidCloseTextDocumentParams) -> None:
    if document := ls.documents.pop(params.text_document.uri, None):
        for listener in ls.on_close:
            listener(document)


def disk_changed(ls: PlanServer, _: object) -> None:
    for document in ls.documents.values():
        document.disk_changed(_settings(ls, document.path))
    for listener in ls.on_disk_change:
        listener()


def path_of(uri: str) -> Path | None:
    """With its folder resolved, as the CLI has it."""
    name = to_fs_path(uri) if uri.startswith("file:") else None
    if not name or not (path := Path(name)).name:
        return None
    return path.parent.resolve() / path.name


def _settings(ls: PlanServer, path: Path | None) -> Settings:
    """An untitled buffer follows the workspace's settings."""
    root = ls.workspace.root_path
    folder = path.parent if path else Path(root).resolve() if root else None
    try:
        return settings_for(folder) if folder else Settings()
    except BadInput as error:
        ls.warn_once(f"{error} The default settings are in use.")
        return Settings()
