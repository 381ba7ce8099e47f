"""Timeouts, signals and terminals. Only processes that a test has started get a signal."""

import os
import pty
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.support.waiting import eventually

SLOW_B = 'echo "$PLAN_TASK" >> log; if [ "$PLAN_TASK" = b ]; then sleep 60 & echo $! > pid; wait; fi'


def sleeper_has_ended():
    try:
        return psutil.Process(int(Path("pid").read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def start_run():
    started = []

    def start(*flags, **options):
        started.append(subprocess.Popen(["plan", "run", "a.plan", *flags], **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_timeout_ends_the_whole_group(file):
    file.write("task a\n  timeout: 0.5s\n")
    assert file.run(executor="(trap '' TERM; exec sleep 60) & echo $! > pid; wait").status == 1
    assert file.task("a").text("result") == "The executor timed out."
    eventually(sleeper_has_ended)


def test_a_server_lives_for_the_verify_and_no_longer(file):
    file.write('task a\n  run: sleep 60 & echo $! > pid\n  verify: kill -0 "$(cat pid)"\n')
    assert file.run().status == 0
    eventually(sleeper_has_ended)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_next_run_takes_back_only_what_a_dead_run_left(file, start_run, number):
    file.write("task a\ntask b\ntask mine\n  status: doing\n  claimed-by: ann\n")
    # A shell that starts the tests in the background has them ignore SIGINT.
    run = start_run("--exec", f"*={SLOW_B}", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    eventually(lambda: Path("pid").exists() and Path("pid").read_text())
    assert f"pid {run.pid} " in file.task("b").text("claimed-by")
    file.run()
    assert file.log == ["a", "b"]  # that run is alive
    run.send_signal(number)
    assert run.wait() == (-number if number == signal.SIGKILL else 130)
    assert file.statuses["b"] == ("doing" if number == signal.SIGKILL else "todo")
    eventually(sleeper_has_ended)
    file.run()
    assert (file.log, file.statuses) == (["a", "b", "b"], {"a": "done", "b": "done", "mine": "doing"})


def test_a_claim_from_another_machine_stands(file):
    file.write("task a\n  status: doing\n  claimed-by: plan run (pid 999999999 on far, job 1, 2027-01-01T00:00:00Z)\n")
    assert (file.run().status, file.log) == (0, [])


def test_a_terminal_is_asked_for_consent_and_answers_and_shows_progress(file, start_run):
    file.write("question q: Which one?\ntask a\n  needs: q\n  verify: true\n")
    ours, theirs = pty.openpty()
    run = start_run("--exec", "*=grep This; sleep 0.3", "--pause", stdin=theirs, stdout=theirs, stderr=theirs)
    screen = b""
    for prompt, reply in [(b"[y/N]", b"y\n"), (b"Answer:", b"This one.\n"), (b"any key", b"")]:
        while prompt not in screen:
            screen += os.read(ours, 4096)
        os.write(ours, reply)
    eventually(lambda: os.write(ours, b"x") and run.poll() is not None)
    os.close(ours)
    os.close(theirs)
    assert (run.returncode, file.task("a").text("result")) == (0, "> This one.")
    assert b"0 of 1 done, 1 under way" in screen
