"""Ties graph pages to the editor's buffers."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from plan_lsp.errors import Refusal
from plan_lsp.model.block import Block
from plan_lsp.rules.checker import Diagnostic
from plan_lsp.rules.rule import Context
from plan_lsp.server.applying import apply_edits
from plan_lsp.server.document import Document
from plan_lsp.server.server import PlanServer
from plan_lsp.text import Edit
from plan_lsp.view import PAGE
from plan_lsp.view.session import Session

if TYPE_CHECKING:
    from plan_lsp.view.web import Site

_ECHO_SECONDS = 2.0  # for the editor to report an edit that it has applied


class _Buffer:
    """A `Host`. It outlives its document: Neovim closes a buffer and opens it again each time a run writes the file."""

    def __init__(self, ls: PlanServer, document: Document, show: Callable[[types.Range], None]) -> None:
        self._ls, self._last, self._show = ls, document, show
        self._earlier_versions = 0  # each document counts its own from the start
        self.path = document.path

    @property
    def _document(self) -> Document:
        now = self._ls.documents.get(self._last.uri, self._last)
        if now is not self._last:
            self._earlier_versions += self._last.version + 1 - now.version
            self._last = now
        return now

    @property
    def fault(self) -> str:
        return "" if self._last.uri in self._ls.documents else "This plan is no longer open in the editor."

    @property
    def context(self) -> Context:
        return self._document.context

    @property
    def version(self) -> int:
        return self._document.version + self._earlier_versions

    def diagnostics(self) -> list[Diagnostic]:
        return self._document.checker.diagnostics()

    def reveal(self, block: Block) -> None:
        if not self.fault:
            self._show(self._document.range(block.place(block.name_span)))

    async def apply(self, edits: Sequence[Edit], label: str) -> None:
        if self.fault:
            raise Refusal(self.fault)
        version = self.version
        await apply_edits(self._ls, self._document, edits, label)
        # An editor may answer before it sends the change, and the next gesture must not be made on the old text.
        deadline = asyncio.get_running_loop().time() + _ECHO_SECONDS
        while self.version == version and asyncio.get_running_loop().time() < deadline:
            await asyncio.sleep(0.005)

    async def undo(self, redo: bool) -> None:
        raise Refusal(f"The editor keeps this plan's history, so {'redo' if redo else 'undo'} there.")

    async def propose(self, action: str, task: Block, instruction: str) -> str:
        argument = {"uri": self._document.uri, "line": task.line, "instruction": instruction, "preview": False}
        params = types.ExecuteCommandParams(f"plan.{action}Task", [argument])
        outcome = await self._ls.protocol.lsp_workspace__execute_command(params)
        if not outcome["applied"]:
            raise Refusal(outcome["message"])
        return str(outcome["message"])


class Views:
    def __init__(self, ls: PlanServer) -> None:
        self._ls = ls
        self._panels: dict[str, Session] = {}
        self._sites: dict[str, Site] = {}
        ls.on_change.append(self._changed)
        ls.on_close.append(self._changed)
        ls.on_disk_change.append(self._all_changed)

    def open_panel(self, uri: str) -> str:
        """Gives the folder that holds the page."""

        def send(message: object) -> None:
            self._ls.protocol.notify("plan/view/message", {"uri": uri, "message": message})

        # The panel shows the text itself: `window/showDocument` would open it on top of the panel.
        buffer = _Buffer(self._ls, self._document(uri), lambda at: send({"type": "reveal", "line": at.start.line}))
        self.close_panel(uri)
        self._panels[uri] = Session(buffer, send)
        return str(PAGE)

    def from_panel(self, uri: str, message: object) -> None:
        if session := self._panels.get(uri):
            session.receive(message)

    def close_panel(self, uri: str) -> None:
        if session := self._panels.pop(uri, None):
            session.close()

    async def serve(self, uri: str) -> dict[str, str]:
        """Gives the page's address, and one to hand to a browser. It is served for as long as the server runs."""
        from plan_lsp.view.web import Site

        def show(at: types.Range) -> None:
            if self._ls.capability("window.show_document.support"):
                self._ls.window_show_document(types.ShowDocumentParams(uri, take_focus=True, selection=at))

        if uri not in self._sites:
            site = Site(_Buffer(self._ls, self._document(uri), show))
            await site.start()
            self._sites[uri] = site
        return {"url": self._sites[uri].url, "ticket": self._sites[uri].ticket()}

    def _document(self, uri: str) -> Document:
        if document := self._ls.documents.get(uri):
            return document
        raise JsonRpcInvalidParams("That plan is not open.")

    def _changed(self, document: Document) -> None:
        for view in (self._panels.get(document.uri), self._sites.get(document.uri)):
            if view:
                view.changed()

    def _all_changed(self) -> None:
        for document in self._ls.documents.values():
            self._changed(document)
