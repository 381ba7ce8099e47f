"""The language in a page, for an agent. The fields come from the schema, so they cannot fall behind it."""

from plan_lsp.syntax.schema import KEYS
from plan_lsp.syntax.tree import BlockType

EXAMPLE = """\
plan Export status on the ticket page
  request: Support staff cannot see whether an export is still running.
  verify: make test

question interval: How often may the page poll?

task api: Serve the export's status
  owner: backend
  estimate: 2-4h
  touches: src/exports.py
  verify: pytest tests/test_exports.py

task panel: Show the status on the ticket page
  Poll while the export is queued or running.
  owner: frontend
  estimate: 5h
  needs: api, interval
  accept: Given a failed export, when the ticket page opens,
    then a Retry button is visible.
"""

_RULES = """\
- A block starts at column 0: `plan TITLE`, `requirements`, `owner NAME`, `kind NAME`, `phase TITLE`,
  `task ID: TITLE`, `question ID: TEXT` or `milestone ID: TITLE`. `#` starts a comment.
- Its indented lines are `key: value` fields, or prose, which is its description. A value continues on deeper lines.
- An id is letters and digits, with `-`, `_` or `.` inside. Write each block below those that it needs.
- Lists take commas. A field marked * may be repeated. `x-anything:` is a field of your own.
- Durations: `45m`, `3h`, `1.5d`, `2-4h`. Keep a task to a day. Dates: `2027-03-31`. Money: `0.40 USD`.
- Paths and commands start from the repository's root.
- A criterion names an outcome that someone can see or measure, with no words of opinion.
- Work that needs a question waits for its answer. A milestone is done when all that it needs is done."""


def guide() -> str:
    """Gives the plan language in one page: an example, the rules and every field. Read it before you write a plan."""
    parts = ["# The plan language", f"```plan\n{EXAMPLE}```", _RULES]
    common = KEYS[BlockType.OTHER]
    for block, keys in KEYS.items():
        own = {name: key for name, key in keys.items() if name not in common or block is BlockType.OTHER}
        if own:
            lines = [f"- `{name}`{'*' * key.repeats}: {key.meaning}" for name, key in own.items()]
            heading = "every block" if block is BlockType.OTHER else f"`{block}`"
            parts.append("\n".join([f"## Fields of {heading}", *lines]))
    return "\n\n".join(parts) + "\n"
