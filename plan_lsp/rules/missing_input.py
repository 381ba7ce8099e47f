"""A task takes something that no task gives and the plan does not take.

What the plan is given from outside goes in the `takes` of its `plan` block. A dropped task gives
nothing.

## Example

```plan
task write
  takes: groups
```

## Use instead

```plan
task group
  gives: groups
task write
  takes: groups
```
"""

from collections.abc import Iterator

from plan_lsp.model.settings import Severity
from plan_lsp.rules.rule import Context, Finding, Rule, WholePlan
from plan_lsp.wording import did_you_mean, near_miss


def check(context: Context) -> Iterator[Finding]:
    graph = context.plan.graph
    for block in graph.unresolved:
        for key, value, site, target in graph.references(block):
            if key == "takes" and target is None and block.status != "dropped":
                name = value.text
                given = {known.casefold(): known for known in sorted(graph.inputs)}
                meant = graph.outputs.nearest(name) or given.get(near_miss(name, given.keys()) or "")
                meant = None if meant in block.texts("gives") else meant
                hint = f"Add `gives: {name}` to a task that is not dropped, or `takes: {name}` to the plan."
                message = f"{block.label} takes `{name}`, but no task gives it."
                yield Finding(site, value.span, message, did_you_mean(meant, hint), suggestion=meant)


RULE = Rule(
    "missing-input", Severity.ERROR, __doc__, WholePlan(check, ("takes", "gives", "status", "plan", "plan.takes"))
)
