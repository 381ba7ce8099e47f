"""Feeds messages from a stream to the protocol."""

import asyncio
import threading
from contextlib import suppress
from typing import Any, BinaryIO, cast

from pygls.io_ import StdoutWriter, run
from pygls.protocol import JsonRPCProtocol

from plan_lsp.server.protocol import PlanProtocol


class _Relay:
    """Stands in for the protocol in pygls's blocking read loop, and hands each message to the event loop.

    pygls's own asynchronous loop crosses threads three times for a message, and this crosses once.
    """

    structure_message = None  # the protocol does that itself, where it can answer a malformed request

    def __init__(self, protocol: PlanProtocol, loop: asyncio.AbstractEventLoop) -> None:
        self._protocol, self._loop = protocol, loop

    def handle_message(self, data: Any) -> None:
        self._loop.call_soon_threadsafe(self._protocol.receive, data)

    def read(self, stream: BinaryIO) -> None:
        with suppress(RuntimeError):  # the loop has closed
            try:
                run(threading.Event(), stream, cast(JsonRPCProtocol, self), error_handler=self._not_json)
            finally:
                self._loop.call_soon_threadsafe(self._protocol.ended.set)

    def _not_json(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._protocol.reject_unreadable)


def serve(protocol: PlanProtocol, reader: BinaryIO, writer: BinaryIO) -> int:
    """Runs until the client says `exit` or goes away, and gives the exit status."""
    loop = asyncio.new_event_loop()
    protocol.set_writer(StdoutWriter(writer))
    threading.Thread(target=_Relay(protocol, loop).read, args=(reader,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        loop.run_until_complete(protocol.ended.wait())
    return 0 if protocol.was_shut_down else 1
