"""Takes ids out of a written list, and keeps the ranges and remarks of those that stay."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from plan_lsp.model.block import Block
from plan_lsp.model.plan import Plan
from plan_lsp.syntax.tree import Value
from plan_lsp.text import Edit, Span, text_in

_REMARK = re.compile(r" ?\([^()\n]*+\)")


def relisted(plan: Plan, task: Block, ids: Sequence[Value], wanted: set[str], new: Sequence[str], comma: str) -> Edit:
    """Its text is empty if nothing is left."""
    items = _items(ids)
    spans = [task.place(item[0].span.to(item[-1].span)) for item in items]
    whole = spans[0].to(spans[-1])
    if last_remark := _REMARK.match(plan.lines[whole.end_line], whole.end_column):
        whole = whole._replace(end_column=last_remark.end())
    ends = [*(span.start for span in spans[1:]), whole.end]
    kept = [
        (text, text_in(plan.lines, Span(*span.end, *end)))
        for item, span, end in zip(items, spans, ends, strict=True)
        if (text := _written(plan, item, span, wanted, comma))
    ]
    listed = "".join(text + between for text, between in kept[:-1])
    for text, between in kept[-1:]:
        listed += text + (remark[0] if (remark := _REMARK.match(between)) else "")
    return Edit(whole, comma.join(filter(None, [listed, *new])))


def _items(ids: Sequence[Value]) -> list[list[Value]]:
    """Each id alone, or a range with all that it stands for."""
    items: list[list[Value]] = []
    for id in ids:
        if items and (id.implicit or items[-1][-1].implicit):
            items[-1].append(id)
        else:
            items.append([id])
    return items


def _written(plan: Plan, item: list[Value], span: Span, wanted: set[str], comma: str) -> str:
    present = [id.text for id in item if not id.implicit or plan.graph.ids.get(id.text)]
    if wanted.issuperset(present):
        return text_in(plan.lines, span)
    return comma.join(_runs(present, wanted))


def _runs(ids: list[str], wanted: set[str]) -> Iterator[str]:
    for stays, group in groupby(ids, wanted.__contains__):
        if stays:
            run = list(group)
            yield from [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
