"""A field's value is missing or does not have the form that its key takes.

The field then counts as not set; in a list, only the bad item is left out. A plan uses one
currency, and `ignore` takes the names of rules.

## Example

```plan
task api
  due: 31/03/2027
```

## Use instead

```plan
task api
  due: 2027-03-31
```
"""

from collections.abc import Iterator

from plan_lsp.edits.action import Action
from plan_lsp.model.block import Block
from plan_lsp.model.settings import Severity
from plan_lsp.rules.fixes import field_at, replacing, setting, suggested, written
from plan_lsp.rules.rule import Context, EachBlock, Finding, Related, Rule, WholePlan, parser_problems
from plan_lsp.rules.vague_estimate import with_units
from plan_lsp.syntax.schema import Shape, key_of
from plan_lsp.syntax.tree import Money
from plan_lsp.wording import did_you_mean, near_miss


def check_ignored(_: Context, block: Block) -> Iterator[Finding]:
    for value in block.values("ignore"):
        from plan_lsp.rules.catalog import BY_NAME  # the catalog imports this module

        if value.text not in BY_NAME:
            meant = near_miss(value.text, BY_NAME.keys())
            hint = did_you_mean(meant, "`plan explain` lists the rules.")
            yield Finding(block, value.span, f"There is no rule called `{value.text}`.", hint, suggestion=meant)


def check_currency(context: Context) -> Iterator[Finding]:
    amounts = [
        (block, value.span, value.data.currency)
        for facet, key in (("requirements.budget", "budget"), ("cost", "cost"))
        for block in context.plan.having(facet)
        if (value := block.value(key)) and isinstance(value.data, Money)
    ]
    for block, span, currency in amounts:
        first, first_span, expected = amounts[0]
        if currency != expected:
            related = (Related(first, first_span, f"{expected} is used here."),)
            message = f"This is in {currency}, but the plan's money is in {expected}."
            yield Finding(block, span, message, f"Convert it to {expected}.", related)


def fixes(context: Context, finding: Finding) -> Iterator[Action]:
    plan, block, field = context.plan, finding.block, field_at(finding)
    yield from suggested(context, finding)
    key = field and key_of(block.type, field.key)
    if field is None or key is None:
        return
    text = written(plan, finding)
    if finding.span == field.key_span:
        if not block.values(field.key):
            yield setting(f"Remove the empty `{field.key}`", plan, block, field.key, [])
    elif key.shape in (Shape.WORK_TIME, Shape.CLOCK_TIME):
        yield from with_units(finding, text)
    elif key.shape is Shape.IDS and len(words := text.split()) > 1 and all(map(plan.graph.ids.get, words)):
        yield replacing("Put commas between the ids", block, finding.span, ", ".join(words))
    elif key.shape is Shape.CHOICE and not finding.suggestion and finding.span.end == field.span.end:
        yield from (replacing(f"Change to `{choice}`", block, finding.span, choice) for choice in key.choices)


RULE = Rule(
    "invalid-value",
    Severity.ERROR,
    __doc__,
    parser_problems("invalid-value"),
    EachBlock(check_ignored),
    WholePlan(check_currency, ("cost", "requirements.budget")),
    fixes=fixes,
)
