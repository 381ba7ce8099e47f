"""Advice for Markdown, where a rule's own hint speaks of `.plan` syntax."""

from plan_lsp.rules.rule import Finding

_HINTS = {
    "write-conflict": "Take `[P]` off one of them, or say that it depends on the other.",
    "premature-status": "Tick what it waits for, or remove the dependency.",
}


def in_markdown(rule: str, finding: Finding) -> Finding:
    return finding._replace(hint=_HINTS[rule]) if rule in _HINTS else finding
