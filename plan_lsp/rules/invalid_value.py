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

from plan_lsp.model.block import Block
from plan_lsp.model.settings import Severity
from plan_lsp.rules.rule import Context, EachBlock, Finding, Related, Rule, WholePlan, parser_problems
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


RULE = Rule(
    "invalid-value",
    Severity.ERROR,
    __doc__,
    parser_problems("invalid-value"),
    EachBlock(check_ignored),
    WholePlan(check_currency, ("cost", "requirements.budget")),
)
