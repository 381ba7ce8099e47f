"""pygls's protocol, less the faults that would lose a response, leak memory or corrupt a document."""

import asyncio
import inspect
import logging
from concurrent.futures import Future
from typing import Any

from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from plan_lsp.server.refused import Refused

log = logging.getLogger(__name__)

# pygls's own handlers for these leak a future each, and its documents break lines at U+2028 and form feeds.
_OURS_ALONE = (
    types.INITIALIZED,
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.SET_TRACE,
)
_WATCH_SECONDS = 2


class PlanProtocol(LanguageServerProtocol):
    def __init__(self, server: LanguageServer, converter: Converter) -> None:
        super().__init__(server, converter)
        self.ended = asyncio.Event()
        self.refused: dict[str, Refused] = {}  # by URI
        for method in _OURS_ALONE:
            del self.fm.builtin_features[method]

    @property
    def was_shut_down(self) -> bool:
        return self._shutdown

    def receive(self, data: Any) -> None:
        """Handles one decoded message. Every request gets an answer, however malformed it is."""
        if not isinstance(data, dict) or not isinstance(data.get("id", 0), int | str | None):
            self._reject(None, types.ErrorCodes.InvalidRequest, "This is not a JSON-RPC message.")
        elif "method" not in data and ("result" in data or "error" in data):
            self._receive_response(data)
        elif not isinstance(data.get("method"), str):
            self._reject(data.get("id"), types.ErrorCodes.InvalidRequest, "The message has no method.")
        elif "id" in data:
            self._receive_request(data)
        else:
            self._receive_notification(data)

    def reject_unreadable(self) -> None:
        self._reject(None, types.ErrorCodes.ParseError, "The message is not JSON, or is too long.")

    def cancel(self, id: int | str | None) -> None:
        """Answers a request that is still waiting as cancelled. None stands for all, which pygls does at `shutdown`."""
        if id in self._request_futures:
            self._handle_cancel_notification(id)

    def leave_with(self, process_id: int) -> None:
        """Closed input is not enough to tell that the editor has died: a program that it started may hold the pipe."""

        def look() -> None:
            import psutil

            if psutil.pid_exists(process_id):
                self.leave_with(process_id)
            else:
                log.warning("The editor's process %d is gone, so the server leaves.", process_id)
                self.ended.set()

        asyncio.get_running_loop().call_later(_WATCH_SECONDS, look)

    def _receive_request(self, data: dict[str, Any]) -> None:
        id, method = data["id"], data["method"]
        if self._shutdown:
            self._reject(id, types.ErrorCodes.InvalidRequest, "The server has been shut down.")
        elif self._workspace is None and method != types.INITIALIZE:
            self._reject(id, types.ErrorCodes.ServerNotInitialized, "Send `initialize` first.")
        elif self._workspace is not None and method == types.INITIALIZE:
            self._reject(id, types.ErrorCodes.InvalidRequest, "`initialize` may be sent only once.")
        elif method not in self.fm.features and method not in self.fm.builtin_features:
            self._reject(id, types.ErrorCodes.MethodNotFound, f"Unknown method: {method}")
        else:
            try:
                params = self._params(data)
            except Exception:
                self._reject(id, types.ErrorCodes.InvalidParams, f"The parameters do not fit {method}.")
            else:
                self._dispatch(id, method, params)

    def _dispatch(self, id: int | str, method: str, params: Any) -> None:
        if method == types.SHUTDOWN:
            self.cancel(None)
        # An empty plan stands in for a buffer that is too large, and nothing but its diagnostic may come from that.
        uri = getattr(getattr(params, "text_document", None), "uri", None)
        if uri in self.refused and method != types.TEXT_DOCUMENT_DIAGNOSTIC:
            self._send_data({"jsonrpc": self.VERSION, "id": id, "result": None})
        elif isinstance(params, dict) and (refused := self.refused.get(params["uri"])):
            self._reject(id, types.LSPErrorCodes.RequestFailed, refused.message)
        else:
            self._handle_request(id, method, params)

    def _receive_notification(self, data: dict[str, Any]) -> None:
        method = data["method"]
        if method == types.EXIT:
            self.ended.set()
        elif self._workspace is not None and not self._shutdown:
            try:
                handler = self.fm.features.get(method)
                if handler and method not in self.fm.builtin_features and not inspect.iscoroutinefunction(handler):
                    handler(self._params(data))
                elif method == types.CANCEL_REQUEST:
                    self.cancel(self._params(data).id)
                elif handler or method in self.fm.builtin_features:
                    self._handle_notification(method, self._params(data))
            except Exception:
                log.exception("Could not handle %s", method)

    def _receive_response(self, data: dict[str, Any]) -> None:
        if data.get("id") is None:
            return
        try:
            response = self.structure_message({"jsonrpc": self.VERSION, **data})  # type: ignore[no-untyped-call,unused-ignore]
            result, error = getattr(response, "result", None), getattr(response, "error", None)
        except JsonRpcException:
            result, error = None, types.ResponseError(types.ErrorCodes.InvalidRequest, "The response is malformed.")
        self._handle_response(data["id"], result, error)

    def _params(self, data: dict[str, Any]) -> Any:
        """Those of our own methods stay plain JSON, and each names a document."""
        if message_type := self.get_message_type(data["method"]):
            return self._converter.structure(data, message_type).params
        if not isinstance(data["params"]["uri"], str):
            raise TypeError("`uri` is not a string.")
        return data["params"]

    def _send_handler_result(self, future: Future[Any], *, msg_id: int | str) -> None:
        """A refusal is an answer like any other, and pygls would log it with a traceback."""
        if not future.cancelled() and isinstance(refusal := future.exception(), JsonRpcException):
            self._request_futures.pop(msg_id, None)
            self._send_response(msg_id, error=refusal.to_response_error())
        else:
            super()._send_handler_result(future, msg_id=msg_id)

    def _reject(self, id: int | str | None, code: int, message: str) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": id, "error": {"code": code, "message": message}})

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> Any:  # type: ignore[override]
        """Awaits the command itself: pygls answers a cancelled command, but leaves it running."""
        handler = self.fm.commands.get(params.command)
        if handler is None:
            raise JsonRpcInvalidParams(f"Unknown command: {params.command}")
        result = handler(*(params.arguments or ()))
        return await result if inspect.isawaitable(result) else result
