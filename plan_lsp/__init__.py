"""Makes a plan behave like code in an IDE."""

__version__ = "0.1.0"
