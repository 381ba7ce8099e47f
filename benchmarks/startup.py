"""From starting a server to its first diagnostics, beside a pygls server that does nothing."""

import sys
import time
from collections import defaultdict
from pathlib import Path

from buffer import saved
from lspclient import Client
from shapes import Sample

_SERVERS = {"plan-lsp": ["plan-lsp"], "idle pygls": [sys.executable, str(Path(__file__).with_name("idle_server.py"))]}


def measure(sample: Sample, rounds: int) -> dict[str, list[float]]:
    """In ms."""
    times = defaultdict(list)
    with saved(sample) as (root, path):
        for _ in range(rounds):
            for name, command in _SERVERS.items():
                began = time.perf_counter()
                with Client(command, root) as client:
                    client.open(path.as_uri(), "plan", sample.text)
                    client.diagnostics(path.as_uri())
                    times[name].append((time.perf_counter() - began) * 1000)
    return times
