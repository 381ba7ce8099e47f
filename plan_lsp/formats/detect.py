"""Which files are plans, and which reader reads each."""

from pathlib import Path

from plan_lsp.model.reader import PlanReader, Reader

# Both editors carry a copy.
MARKDOWN_GLOBS = (
    "**/*.plan.md",
    "**/specs/*/tasks.md",
    "**/specs/*/spec.md",
    "**/.kiro/specs/*/requirements.md",
    "**/openspec/changes/*/tasks.md",
)


def reader_for(path: Path | None, text: str) -> Reader:
    """`path` is None for standard input and for an untitled buffer."""
    return PlanReader()
