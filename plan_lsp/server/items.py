"""A block as an entry of an outline, a symbol search or a call hierarchy."""

from lsprotocol import types

from plan_lsp.model.block import Block
from plan_lsp.model.plan import Plan
from plan_lsp.syntax.tree import BlockType
from plan_lsp.text import Span

SYMBOL_KINDS = {
    BlockType.PLAN: types.SymbolKind.File,
    BlockType.REQUIREMENTS: types.SymbolKind.Struct,
    BlockType.OWNER: types.SymbolKind.Class,
    BlockType.KIND: types.SymbolKind.Enum,
    BlockType.PHASE: types.SymbolKind.Namespace,
    BlockType.TASK: types.SymbolKind.Function,
    BlockType.QUESTION: types.SymbolKind.Boolean,
    BlockType.MILESTONE: types.SymbolKind.Event,
}


def whole_span(plan: Plan, block: Block) -> Span:
    """All its lines, relative to the first. VS Code drops a whole outline if one name lies outside its range."""
    last = max(block.tree.size - 1, 0)
    return Span(0, 0, *max((last, len(plan.lines[block.line + last].rstrip())), block.name_span.end))
