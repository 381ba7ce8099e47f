"""Seeded random edits and requests against the real server."""

import json
import random
import re
from collections import Counter

from tests.endurance.asking import WHOLE, commands, edits_in, follow_ups, requests
from tests.endurance.client import between, position
from tests.markdown.samples import ALL
from tests.markdown.test_incremental import PIECES
from tests.support.plans import random_line, random_plan

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_KEYS = [*'abtT019 ,:#-.*`[](){}"/\\\t\n\r', "\r\n", "é", "😀", "\u2028", "\x0c", "\ufeff", "：", "\u0301", "İ", ""]
_REFUSALS = {-32800: "cancelled", -32801: "out of date", -32803: "refused"}
_MOST_CHARACTERS = 6000
_NAMES = ("a b.plan", "é/ü.plan", "specs/1/tasks.md", "specs/1/spec.md", ".kiro/specs/a/tasks.md", "b.plan.md")


class Buffer:
    """Keeps its own text and does its own position arithmetic."""

    def __init__(self, uri, rng, encoding):
        self.uri, self._rng, (self._codec, self._size) = uri, rng, _UNITS[encoding]
        self.is_markdown = uri.endswith(".md")
        self.text = self.sample()

    def sample(self):
        return self._rng.choice(list(ALL.values())) if self.is_markdown else random_plan(self._rng, 80)

    def place(self):
        """Now and then past the end of its line or of the text."""
        rng, lines = self._rng, re.split(r"\r\n|\r|\n", self.text)
        line = rng.randrange(len(lines))
        column = rng.choice((0, len(lines[line]), *rng.choices(range(len(lines[line]) + 1), k=3)))
        units = len(lines[line][:column].encode(self._codec)) // self._size
        beyond = [position(line, 2**31 - 1), position(len(lines) + rng.choice((0, 2**30)), units)]
        return rng.choice(beyond) if rng.random() < 0.05 else position(line, units)

    def stretch(self):
        start = self.place()
        line, units = start["line"], start["character"]
        ends = [start, start, position(line, 2**31 - 1), position(line + 1), self.place()]
        end = self._rng.choices(ends, (10, 10, 4, 4, 1))[0]
        return (start, end) if (line, units) <= (end["line"], end["character"]) else (end, start)

    def edit(self):
        rng = self._rng
        if len(self.text) > _MOST_CHARACTERS or rng.random() < 0.01:
            self.text = self.sample()
            return {"text": self.text}
        start = rng.randrange(len(self.text) + 1)
        line = rng.choice(PIECES).replace("\ud800", "") if self.is_markdown else f"\n{random_line(rng)}\n"
        text = rng.choice((rng.choice(_KEYS), line, line, self.text[start : start + rng.choice((3, 30, 200))]))
        return self.replace(between(*self.stretch()), text)

    def replace(self, range, text):
        self.text = self.text[: self._offset(range["start"])] + text + self.text[self._offset(range["end"]) :]
        return {"range": range, "text": text}

    def _offset(self, at):
        parts = re.split(r"(\r\n|\r|\n)", self.text)
        before = "".join(parts[: 2 * at["line"]])
        line = "".join(parts[2 * at["line"] :][:1])
        return len(before) + len(line.encode(self._codec)[: at["character"] * self._size].decode(self._codec))


class Soak:
    def __init__(self, client, root, seed):
        self._client, self._rng = client, random.Random(seed)
        uris = [*((root / name).as_uri() for name in _NAMES), "file:///c%3A/My%20Plans/a.plan"]
        self._buffers = [Buffer(uri, self._rng, client.capabilities["positionEncoding"]) for uri in uris]
        self.sent, self.outcomes = Counter(), Counter()
        for buffer in self._buffers:
            client.open(buffer.uri, buffer.text)

    def run(self, steps):
        """A step is one change or one request."""
        goal = self.sent.total() + steps
        while self.sent.total() < goal:
            buffer = self._rng.choice(self._buffers)
            try:
                self._burst(buffer)
                if self._rng.random() < 0.1:
                    self._compare(buffer)
                assert not self._client.log
            except AssertionError as error:
                error.add_note(f"After {self.sent.total()} steps, {buffer.uri} holds {buffer.text!r}")
                raise
        for buffer in self._buffers:
            self._compare(buffer)
        assert not self._client.unanswered

    def _burst(self, buffer):
        """Several messages with no wait between them, so that some requests are out of date when their turn comes."""
        client, rng, asked = self._client, self._rng, []
        for _ in range(rng.randint(1, 12)):
            if (chance := rng.random()) < 0.45:
                self._change(buffer, [buffer.edit() for _ in range(rng.choice((1, 1, 1, 3)))])
            elif chance < 0.46:
                client.notify("textDocument/didSave", {"textDocument": {"uri": buffer.uri}})
            elif chance < 0.465:
                client.close(buffer.uri)
                client.open(buffer.uri, buffer.text)
            else:
                at, to = buffer.stretch()
                name = rng.choice(("new", "T077", "a", "4.2", "no id", ""))
                known = commands(buffer.uri, at) if chance < 0.48 else requests(buffer.uri, at, to, name)
                asked.append(self._request(buffer, *rng.choice(known)))
                if rng.random() < 0.05:
                    client.notify("$/cancelRequest", {"id": rng.choice(asked)[0]})
        while asked:
            id, method, version = asked.pop()
            if result := self._result(id, method):
                asked += [self._request(buffer, *each) for each in follow_ups(method, result)[:6]]
                offered = edits_in(method, result) if version == client.versions[buffer.uri] else []
                if offered and rng.random() < 0.3:
                    edits = sorted(rng.choice(offered), key=lambda edit: _order(edit["range"]))[::-1]
                    self._change(buffer, [buffer.replace(edit["range"], edit["newText"]) for edit in edits])

    def _change(self, buffer, changes):
        self.sent["textDocument/didChange"] += 1
        self._client.change(buffer.uri, *changes)

    def _request(self, buffer, method, params):
        self.sent[method] += 1
        return self._client.request(method, params), method, self._client.versions[buffer.uri]

    def _result(self, id, method):
        reply = self._client.reply(id)
        code = reply.get("error", {}).get("code")
        assert code is None or code in _REFUSALS, (method, reply)
        self.outcomes[_REFUSALS.get(code, "answered")] += 1
        return reply.get("result")

    def _compare(self, buffer):
        """With a fresh open of the same text, under another spelling of its URI."""
        twin = buffer.uri.replace("file:///", "file:/")
        self._client.open(twin, buffer.text)
        for (method, kept), (_, fresh) in zip(self._seen(buffer.uri), self._seen(twin), strict=True):
            assert kept == fresh.replace(twin, buffer.uri), (method, kept, fresh)
        self._client.close(twin)
        self.outcomes["compared"] += 1

    def _seen(self, uri):
        yield "diagnostics", json.dumps(self._client.diagnostics(uri))
        for method in WHOLE:
            yield method, json.dumps(self._client.ask(f"textDocument/{method}", {"textDocument": {"uri": uri}}))


def _order(range):
    return [(range[end]["line"], range[end]["character"]) for end in ("start", "end")]
