"""`needs` names no task, question or milestone.

The work would start without waiting for what its author meant.

## Example

```plan
task contract
task api
  needs: contrct
```

## Use instead

```plan
task contract
task api
  needs: contract
```
"""

from collections.abc import Iterator

from plan_lsp.model.settings import Severity
from plan_lsp.rules.rule import Context, Finding, Rule, WholePlan
from plan_lsp.wording import did_you_mean


def check(context: Context) -> Iterator[Finding]:
    graph = context.plan.graph
    for block in graph.unresolved:
        for key, value, site, target in graph.references(block):
            if key == "needs" and target is None:
                meant = graph.ids.nearest(value.text)
                meant = None if meant == block.id else meant
                message = f"{block.label} needs `{value.text}`, but nothing has that id."
                hint = did_you_mean(meant, _hint(context, value.text))
                yield Finding(site, value.span, message, hint, suggestion=meant)


def _hint(context: Context, name: str) -> str:
    if name.lower() in ("none", "nothing"):
        return "Leave the field out when there is nothing to wait for."
    if context.plan.graph.outputs.get(name):
        return f"A task gives `{name}`: write `takes: {name}` to wait for it."
    return "Add that task, or remove it from the list."


READS = ("id", "needs", "gives", "status")
RULE = Rule("missing-dependency", Severity.ERROR, __doc__, WholePlan(check, READS), can_be_ignored=False)
