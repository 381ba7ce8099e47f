"""A line at column 0 does not start a block.

Only keywords and comments stand at column 0. Any other line there starts a block that cannot be
read, so the fields under it never leak into the block above. Merge conflict markers are reported
here too.

## Example

```plan
taks api: Add the endpoint
```

## Use instead

```plan
task api: Add the endpoint
```
"""

from collections.abc import Iterator

from plan_lsp.edits.action import Action
from plan_lsp.edits.layout import is_plan_text, shallowest_indent
from plan_lsp.edits.tasks import above
from plan_lsp.model.settings import Severity
from plan_lsp.rules.fixes import replacing, suggested
from plan_lsp.rules.rule import Context, Finding, Rule, parser_problems
from plan_lsp.syntax.header import starts_block
from plan_lsp.syntax.keys import parse_head
from plan_lsp.syntax.tree import BlockType
from plan_lsp.text import Span


def fixes(context: Context, finding: Finding) -> Iterator[Action]:
    plan, block = context.plan, finding.block
    yield from suggested(context, finding)
    if not is_plan_text(plan) or finding.span.line or not starts_block(line := plan.lines[block.line]):
        return
    start, owner = Span.at(*block.tree.header.start), above(plan, block)
    if block.type is not BlockType.OTHER or not any(map(str.isalnum, line[:7])):
        return  # a conflict marker, for one, is the author's to resolve
    if owner and owner.type is not BlockType.OTHER:
        is_field = (head := parse_head(owner.type, f" {line}")) is not None and not head.mistake
        action = replacing(f"Indent it under {owner.label}", block, start, shallowest_indent(plan, owner))
        yield action._replace(preferred=is_field)
    if block.tree.size == 1:  # the lines under it would join the block above
        yield replacing("Make it a comment", block, start, "# ")


RULE = Rule("syntax", Severity.ERROR, __doc__, parser_problems("syntax"), can_be_ignored=False, fixes=fixes)
