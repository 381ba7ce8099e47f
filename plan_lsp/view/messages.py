"""What a page may say. Cards are named by the keys that it was sent."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from plan_lsp.view.layout import Direction
from plan_lsp.view.positions import Place


class Look(BaseModel):
    """How the user is looking at the plan."""

    tab: Literal["graph", "timeline"] = "graph"
    direction: Direction = "LR"
    near: bool = False  # only the neighbourhood of the selected card
    query: str = ""
    owner: str = ""
    state: str = ""


class Show(Look):
    type: Literal["show"]


class Select(BaseModel):
    type: Literal["select"]
    key: str | None


class Move(BaseModel):
    type: Literal["move"]
    key: str
    place: Place


class Plain(BaseModel):
    type: Literal["hello", "next", "reset", "undo", "redo", "cancel"]


class Gesture(BaseModel):
    """A change to the text, made while the page showed this version of it."""

    version: int


class Add(Gesture):
    type: Literal["add"]
    kind: Literal["task", "question", "milestone"]
    title: str
    after: str | None = None  # the card that the new one waits for


class Remove(Gesture):
    type: Literal["remove"]
    key: str


class Link(Gesture):
    type: Literal["connect", "disconnect"]
    need: str
    key: str


class Set(Gesture):
    type: Literal["set"]
    key: str | None  # None for the plan itself
    field: str
    values: list[str]
    was: list[str]  # what the box held when the user began to type in it


class Propose(Gesture):
    type: Literal["split", "expand"]
    key: str
    instruction: str = ""


Edit = Add | Remove | Link | Set
Message = Show | Select | Move | Plain | Edit | Propose
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])
