"""The two failures that users are told about, each in one line and with no traceback."""


class BadInput(Exception):
    """The work could not start: an unreadable file, a bad setting, a missing extra. Exit status 2."""


class Refusal(Exception):
    """The request was understood, but doing it would fail or damage the plan. Exit status 1."""
