"""The small changes from which all others are made. Each file format has one writer."""

from collections.abc import Sequence
from typing import Protocol

from plan_lsp.edits.plan_writer import PlanWriter
from plan_lsp.edits.render import NewBlock
from plan_lsp.errors import Refusal
from plan_lsp.model.block import Block
from plan_lsp.model.plan import Plan
from plan_lsp.model.reader import reads_markdown
from plan_lsp.text import Edit


class Writer(Protocol):
    """Each call gives edits to the text as it is now, or raises `Refusal`. A `Draft` strings several together."""

    def set_field(self, block: Block, key: str, values: Sequence[str], origin: str | None = None) -> list[Edit]:
        """Makes these the field's values. Those that it already has stay as written; none removes the field."""

    def set_title(self, block: Block, title: str) -> list[Edit]: ...

    def set_id(self, block: Block, id: str) -> list[Edit]:
        """In the header alone; references are the caller's to change."""

    def set_description(self, block: Block, text: str) -> list[Edit]: ...

    def insert(self, blocks: Sequence[NewBlock], after: Block | None, before: Block | None = None) -> list[Edit]:
        """Below `after`, or above the first block. Where tasks nest, they take the level of `before`, the next one."""

    def remove(self, block: Block) -> list[Edit]:
        """With the comments that belong to it, but for those that open the file."""

    def new_ids(self, titles: Sequence[str], after: Block | None = None, before: Block | None = None) -> list[str]:
        """Ids that nothing has yet, in the file's own style, for new tasks below `after`."""


def writer_for(plan: Plan) -> Writer:
    if plan.reader.name == "plan":
        return PlanWriter(plan)
    if reads_markdown(plan.reader):
        from plan_lsp.edits.markdown_writer import MarkdownWriter

        return MarkdownWriter(plan)
    raise Refusal(f"{plan.reader.name} files are only read. Make a plan that can be changed with `plan import`.")
