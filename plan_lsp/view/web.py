"""Serves one plan's page to this machine, to whoever has the address with its token."""

import asyncio
import json
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp import WSMsgType, web

from plan_lsp.errors import BadInput
from plan_lsp.view import PAGE
from plan_lsp.view.details import Json
from plan_lsp.view.host import Host
from plan_lsp.view.session import Session

_ADDRESS = "127.0.0.1"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


class Site:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._token = secrets.token_urlsafe(24)
        self._tickets: set[str] = set()
        self._files = {path.name: path for path in PAGE.iterdir() if path.suffix in _TYPES}
        self._sessions: set[Session] = set()
        self._port = 0
        app = web.Application(middlewares=[self._guard])
        app.router.add_get("/{token}/socket", self._socket)
        app.router.add_get("/{token}/{name:[^/]*}", self._file)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)

    @property
    def url(self) -> str:
        return f"http://{_ADDRESS}:{self._port}/{self._token}/"

    def ticket(self) -> str:
        """An address that leads to the page once. It is for a browser's command line, which other users can read."""
        self._tickets.add(ticket := secrets.token_urlsafe(24))
        return f"http://{_ADDRESS}:{self._port}/{ticket}/"

    async def start(self, port: int = 0) -> None:
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, _ADDRESS, port).start()
        except OSError as error:
            await self.stop()
            raise BadInput(f"Could not listen on port {port}: {error.strerror}.") from error
        self._port = self._runner.addresses[0][1]

    async def stop(self) -> None:
        await self._runner.cleanup()

    def changed(self) -> None:
        for session in self._sessions:
            session.changed()

    @web.middleware
    async def _guard(self, request: web.Request, handler: _Handler) -> web.StreamResponse:
        """Host stops a name that has been pointed at this machine; Origin stops another site's scripts."""
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        token = request.match_info.get("token", "")
        if host in (f"{_ADDRESS}:{self._port}", f"localhost:{self._port}") and origin in (None, f"http://{host}"):
            if secrets.compare_digest(token.encode(errors="replace"), self._token.encode()):
                return await handler(request)
            if token in self._tickets:
                self._tickets.remove(token)
                return web.Response(status=303, headers={**_HEADERS, "Location": self.url})
        return web.Response(status=403, text="Open the whole address that you were given.", headers=_HEADERS)

    async def _file(self, request: web.Request) -> web.Response:
        path = self._files.get(request.match_info["name"] or "index.html")
        if path is None:
            return web.Response(status=404, text="There is no such file.", headers=_HEADERS)
        return web.Response(text=path.read_text("utf-8"), content_type=_TYPES[path.suffix], headers=_HEADERS)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        outbox: asyncio.Queue[Json] = asyncio.Queue()

        async def deliver() -> None:
            with suppress(ConnectionError):
                while True:
                    await socket.send_json(await outbox.get())

        session, sender = Session(self._host, outbox.put_nowait), asyncio.create_task(deliver())
        self._sessions.add(session)
        try:
            async for message in socket:
                session.receive(_decoded(message.data) if message.type is WSMsgType.TEXT else None)
        finally:
            self._sessions.discard(session)
            session.close()
            sender.cancel()
        return socket


def _decoded(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
