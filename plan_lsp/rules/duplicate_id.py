"""Two blocks share an id, or their ids differ only in letter case.

References go to the first. Tasks, questions and milestones share one set of ids; owners and kinds
each have their own. A file holds at most one `plan` and one `requirements` block.

## Example

```plan
task api: Add the endpoint
task api: Document the endpoint
```

## Use instead

```plan
task api: Add the endpoint
task api-docs: Document the endpoint
```
"""

from collections.abc import Iterator

from plan_lsp.model.settings import Severity
from plan_lsp.rules.rule import Context, Finding, Related, Rule, WholePlan
from plan_lsp.syntax.tree import BlockType


def check(context: Context) -> Iterator[Finding]:
    graph = context.plan.graph
    for index in (graph.ids, graph.owners, graph.kinds):
        for (first, first_name), *others in index.clashes():
            related = (Related(first, first.name_span, f"`{first_name}` is first defined here."),)
            for block, name in others:
                fault = "is defined twice" if name == first_name else f"differs from `{first_name}` only in case"
                yield Finding(block, block.name_span, f"`{name}` {fault}.", "Rename one of them.", related)
    for single in (BlockType.PLAN, BlockType.REQUIREMENTS):
        blocks = context.plan.of_type(single)
        for block in blocks[1:]:
            related = (Related(blocks[0], blocks[0].tree.header, "The first is here."),)
            yield Finding(block, block.tree.header, f"This is a second `{single}` block.", "Merge the two.", related)


READS = ("id", "owner.id", "kind.id", "plan", "requirements")
RULE = Rule("duplicate-id", Severity.ERROR, __doc__, WholePlan(check, READS), can_be_ignored=False)
