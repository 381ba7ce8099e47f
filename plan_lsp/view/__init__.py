"""The plan as a picture: one renderer, the page that shows it, and the gestures that come back."""

from pathlib import Path

PAGE = Path(__file__).with_name("page")
