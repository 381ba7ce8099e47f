"""A plan as blocks and one graph, kept consistent with its text through every edit. It does no I/O."""
