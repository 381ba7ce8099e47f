"""Judges whether a sentence can be checked. Knows nothing of plans."""
