"""A small real model, served by llama.cpp on loopback. Both are installed under .tools/ on first use."""

import socket
import subprocess
import sys
import time
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import pytest

from tests.support.programs import ROOT, TOOLS, _from_conda, run

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
SLOTS = 5  # replies made at once, which on one thread is quicker than one after another


def _weights(programs):
    path = TOOLS / f"{MODEL.partition('/')[2]}-q8.gguf"
    if not path.exists():
        with TemporaryDirectory(dir=TOOLS) as folder:
            python = f"{folder}/bin/python"
            run(sys.executable, "-m", "venv", folder)
            run(python, "-m", "pip", "install", "gguf", "safetensors", "ml_dtypes", "huggingface_hub")
            run(python, "-I", ROOT / "tests/support/to_gguf.py", MODEL, f"{folder}/f16.gguf")
            run(programs / "llama-quantize", f"{folder}/f16.gguf", f"{folder}/q8.gguf", "Q8_0")
            (TOOLS / folder / "q8.gguf").rename(path)
    return path


@pytest.fixture(scope="session")
def real_model(tmp_path_factory):
    """The flags that make `plan` use it."""
    programs = _from_conda("llama.cpp", "=*=cpu*", "llama-server") / "bin"
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [programs / "llama-server", "-m", _weights(programs), "--host", "127.0.0.1", "--port", port]
    command += ["--offline", "--no-ui", "-t", 1, "-np", SLOTS, "-c", 4096 * SLOTS]
    log = tmp_path_factory.mktemp("llama") / "log"
    with log.open("w") as stream, subprocess.Popen(list(map(str, command)), stdout=stream, stderr=stream) as server:
        try:
            while not _is_up(port):
                assert server.poll() is None, log.read_text()
                time.sleep(0.5)
            yield ["--model", "openai/local", "--api-base", f"http://127.0.0.1:{port}/v1", "--timeout", 1200]
        finally:
            server.kill()


def _is_up(port):
    try:
        urlopen(f"http://127.0.0.1:{port}/health").close()
    except OSError:
        return False
    return True
