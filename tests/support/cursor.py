"""Says where to put a real editor's cursor, so that nobody counts columns."""


def lines_before(text, marked):
    """The lines up to the `$0` in a stretch of the text, or up to the stretch's start."""
    return text[: text.index(marked.replace("$0", "")) + max(0, marked.find("$0"))].split("\n")
