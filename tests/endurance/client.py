"""A client that sends plain JSON to the real server, without waiting, and accounts for every request."""

import json
import subprocess
import tempfile

import psutil

CAPABILITIES = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "completion": {"completionItem": {"snippetSupport": True}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {"resolveSupport": {"properties": ["edit"]}},
    },
    "workspace": {
        "applyEdit": True,
        "workspaceEdit": {"documentChanges": True},
        "didChangeWatchedFiles": {"dynamicRegistration": True},
    },
    "experimental": {"commands": ["plan.showReferences"]},
}


def framed(message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def position(line, character=0):
    return {"line": line, "character": character}


def between(start, end):
    return {"start": start, "end": end}


class Client:
    def __init__(self, root, pull=True, encoding="utf-16", process_id=None, **options):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed in __exit__
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._log}
        self.process = subprocess.Popen(["plan-lsp"], cwd=root, **pipes, **options)
        self.pull, self.versions, self.published, self.unanswered, self.replies = pull, {}, {}, set(), {}
        self.asked_of_us = []
        self._last_id, self._unsent = 0, b""
        text_document = CAPABILITIES["textDocument"] | ({"diagnostic": {}} if pull else {})
        capabilities = CAPABILITIES | {"textDocument": text_document, "general": {"positionEncodings": [encoding]}}
        params = {"processId": process_id, "rootUri": root.as_uri(), "capabilities": capabilities}
        self.capabilities = self.ask("initialize", params)["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process, self._log:
            self.process.kill()

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode(errors="replace")

    @property
    def megabytes(self):
        return psutil.Process(self.process.pid).memory_info().rss / 2**20

    def notify(self, method, params):
        self._send({"method": method, "params": params})

    def request(self, method, params):
        self._last_id += 1
        self.unanswered.add(self._last_id)
        self._send({"id": self._last_id, "method": method, "params": params})
        return self._last_id

    def reply(self, id):
        while id not in self.replies:
            self._receive()
        return self.replies.pop(id)

    def ask(self, method, params):
        reply = self.reply(self.request(method, params))
        assert "result" in reply, (method, reply)
        return reply["result"]

    def open(self, uri, text):
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        item = {"uri": uri, "languageId": "plan", "version": version, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def change(self, uri, *changes):
        self.versions[uri] += 1
        target = {"uri": uri, "version": self.versions[uri]}
        self.notify("textDocument/didChange", {"textDocument": target, "contentChanges": changes})

    def close(self, uri):
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def diagnostics(self, uri):
        if self.pull:
            return self.ask("textDocument/diagnostic", {"textDocument": {"uri": uri}})["items"]
        while self.published.get(uri, {}).get("version") != self.versions[uri]:
            self._receive()
        return self.published[uri]["diagnostics"]

    def _send(self, message):
        self._unsent += framed(message)

    def flush(self):
        """Messages go together, when an answer is wanted."""
        self.process.stdin.write(self._unsent)
        self.process.stdin.flush()
        self._unsent = b""

    def _receive(self):
        self.flush()
        header = self.process.stdout.readline()
        assert header, f"The server ended.\n{self.log}"
        while self.process.stdout.readline().strip():
            pass
        message = json.loads(self.process.stdout.read(int(header.split(b":")[1])).decode())
        if "method" not in message:
            self.unanswered.remove(message["id"])  # so a second answer fails too
            self.replies[message["id"]] = message
        elif "id" in message:
            self.asked_of_us.append(message)
            declined = {"applied": False} if message["method"] == "workspace/applyEdit" else None
            self._send({"id": message["id"], "result": declined})
        elif message["method"] == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
