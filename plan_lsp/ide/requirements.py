"""The requirement that a Markdown task cites under the cursor, in the spec beside the plan."""

from typing import TYPE_CHECKING

from plan_lsp.ide.hover import Hover
from plan_lsp.ide.markup import Markup
from plan_lsp.rules.rule import Context
from plan_lsp.syntax.tree import CITES, Value
from plan_lsp.text import Position

if TYPE_CHECKING:
    from plan_lsp.formats.markdown.citations import Cited


def requirement_at(context: Context, position: Position) -> "Cited | None":
    if (citation := _citation_at(context, position)) is None:
        return None
    from plan_lsp.formats.markdown.citations import key, requirements_of

    return requirements_of(context.plan, context.disk).get(key(citation.text))


def requirement_hover(context: Context, position: Position, markdown: bool) -> Hover | None:
    citation, cited = _citation_at(context, position), requirement_at(context, position)
    if citation is None or cited is None:
        return None
    out = Markup(markdown)
    out.heading(f"{cited.name} in {cited.path.name}")
    out.line(cited.text.replace("**", ""))
    return Hover(citation.span, str(out))


def _citation_at(context: Context, position: Position) -> Value | None:
    """With its span in the file."""
    if block := context.plan.block_at(position.line):
        for kind, value in block.tree.marks:
            if kind == CITES and not value.implicit and (span := block.place(value.span)).holds(position):
                return value._replace(span=span)
    return None
