"""An OpenAI-compatible server on loopback that gives scripted replies."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest


class Cut(NamedTuple):
    """A reply that ran into the token limit."""

    text: str


class Failure(NamedTuple):
    """An HTTP error. Like real ones, it echoes the key."""

    status: int


class ModelServer(ThreadingHTTPServer):
    """Clear `gate` to hold replies back, and set it to let them go."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.requests = [""], []
        self.gate = threading.Event()
        self.gate.set()
        self.on_request = lambda: None
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.env = {"PLAN_MODEL": "openai/scripted", "PLAN_API_BASE": self.url}

    def says(self, *replies):
        """Each is text, JSON data, a `Cut` or a `Failure`. The last one repeats."""
        self.replies, self.requests = list(replies), []

    @property
    def prompt(self):
        """All the text of the latest request."""
        return "\n".join(message["content"] for message in self.requests[-1]["messages"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        server.on_request()
        server.gate.wait()
        if isinstance(reply, Failure):
            return self._send(reply.status, {"error": {"message": f"No luck with {self.headers['Authorization'][7:]}"}})
        text = reply.text if isinstance(reply, Cut) else reply if isinstance(reply, str) else json.dumps(reply)
        choice = {
            "index": 0,
            "message": {"role": "assistant", "content": text},
            "finish_reason": "length" if isinstance(reply, Cut) else "stop",
        }
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        head = {"id": "1", "object": "chat.completion", "created": 1, "model": "scripted"}
        return self._send(200, {**head, "choices": [choice], "usage": usage})

    def _send(self, status, data):
        body = json.dumps(data).encode()
        with suppress(ConnectionError):  # the caller gave up
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch, own_user_settings):
    """A running `ModelServer`, set as the user's model for this process and those that it starts."""
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server
        server.gate.set()
        server.shutdown()


# A reply to "Split task" that suits any task of up to two days.
TWO_PARTS = {
    "parts": [
        {"title": "Write the query", "hours": 1, "accept": ["The query returns 3 rows."], "after": []},
        {"title": "Wire the route", "hours": 1, "accept": ["The route returns status 200."], "after": [1]},
    ]
}
