"""Proposals from a model or a pattern. They are typed data, which this package turns into checked edits."""
