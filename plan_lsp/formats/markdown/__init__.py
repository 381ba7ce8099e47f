"""Reads Spec Kit, Kiro, OpenSpec and free-form Markdown into the same blocks as `.plan` text."""
