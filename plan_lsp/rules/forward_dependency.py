"""A block waits for one that stands further down the file.

A plan that reads from top to bottom in the order of the work is easier to follow, and cannot hold a
cycle. An edge that is part of a cycle is reported as `dependency-cycle` alone.

## Example

```plan
task panel
  needs: api
task api
```

## Use instead

```plan
task api
task panel
  needs: api
```
"""

from collections.abc import Iterator

from plan_lsp.model.order import tangles
from plan_lsp.model.settings import Severity
from plan_lsp.rules.rule import Context, Finding, Related, Rule, WholePlan


def check(context: Context) -> Iterator[Finding]:
    graph = context.plan.graph
    tangle_of = {block: tangle for tangle in tangles(context.plan) for block in tangle}
    for block in graph.forward:
        reported = set()
        for _, value, site, target in graph.references(block):
            if (
                target
                and target.line > block.line
                and target not in tangle_of.get(block, ())
                and target not in reported
            ):
                reported.add(target)
                yield Finding(
                    site,
                    value.span,
                    f"{block.label} waits for {target.label}, which comes later in the file.",
                    f"Move {block.label} below {target.label}.",
                    (Related(target, target.name_span, f"{target.label} is defined here."),),
                )


RULE = Rule("forward-dependency", Severity.WARNING, __doc__, WholePlan(check, ("edges",)))
