"""One block's lines in, a tree and its problems out. Knows nothing of other blocks."""
