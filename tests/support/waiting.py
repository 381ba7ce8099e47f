"""Waits for a real program to get somewhere."""

import time


def eventually(check, seconds=60):
    """The first true result of `check`. A failed assertion in it counts as false until time runs out."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            result = check()
            assert result, f"Still {result!r} after {seconds} s."
            return result
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.05)


def becomes(read, expected):
    def check():
        assert read() == expected
        return True

    eventually(check)
