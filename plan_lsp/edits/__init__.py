"""Every change to a plan: the model in, text edits out. Nothing here writes a file."""
