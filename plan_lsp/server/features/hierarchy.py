"""The call hierarchy: outgoing calls are what a task waits for, and incoming calls are what waits for it."""

from itertools import chain

from lsprotocol import types

from plan_lsp.ide.hierarchy import waited_for_by, waits_for
from plan_lsp.ide.outline import detail_of, name_of
from plan_lsp.ide.symbols import node_at
from plan_lsp.model.block import Block
from plan_lsp.server.document import Document
from plan_lsp.server.items import SYMBOL_KINDS, whole_span
from plan_lsp.server.server import PlanServer


def register(server: PlanServer) -> None:
    server.feature(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)(prepare)
    server.feature(types.CALL_HIERARCHY_INCOMING_CALLS)(incoming)
    server.feature(types.CALL_HIERARCHY_OUTGOING_CALLS)(outgoing)


def prepare(ls: PlanServer, params: types.CallHierarchyPrepareParams) -> list[types.CallHierarchyItem] | None:
    document = ls.documents.get(params.text_document.uri)
    block = node_at(document.plan, document.position(params.position)) if document else None
    return [_item(document, block)] if document and block else None


def incoming(ls: PlanServer, params: types.CallHierarchyIncomingCallsParams) -> list[types.CallHierarchyIncomingCall]:
    document = ls.documents.get(params.item.uri)
    if not document or not (block := _block(document, params.item)):
        return []
    return [
        types.CallHierarchyIncomingCall(_item(document, other), [document.range(span) for span in spans])
        for other, spans in waited_for_by(document.plan, block)
    ]


def outgoing(ls: PlanServer, params: types.CallHierarchyOutgoingCallsParams) -> list[types.CallHierarchyOutgoingCall]:
    document = ls.documents.get(params.item.uri)
    if not document or not (block := _block(document, params.item)):
        return []
    return [
        types.CallHierarchyOutgoingCall(_item(document, other), [document.range(span) for span in spans])
        for other, spans in waits_for(document.plan, block)
    ]


def _item(document: Document, block: Block) -> types.CallHierarchyItem:
    return types.CallHierarchyItem(
        name=name_of(block),
        kind=SYMBOL_KINDS[block.type],
        detail=detail_of(block),
        uri=document.uri,
        range=document.range(block.place(whole_span(document.plan, block))),
        selection_range=document.range(block.place(block.name_span)),
    )


def _block(document: Document, item: types.CallHierarchyItem) -> Block | None:
    """The tree stays open while the user types, so the block may have moved."""
    there = document.plan.block_at(item.range.start.line)
    return next((b for b in chain([there], document.plan.nodes) if b and b.is_node and name_of(b) == item.name), None)
