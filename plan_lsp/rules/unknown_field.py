"""A line looks like a field, but its key is not one that the block takes.

Read as prose, a mistyped `needs` would drop a dependency without a word. Start a key of your own
with `x-`. Start prose with a capital, as in `Note:`, or put `description:` in front of it. `Run:`
and `Verify:` with a capital could be a command or prose, so they must be written as one or the
other.

## Example

```plan
task api
task panel
  depends: api
```

## Use instead

```plan
task api
task panel
  needs: api
```
"""

from plan_lsp.model.settings import Severity
from plan_lsp.rules.rule import Rule, parser_problems

RULE = Rule("unknown-field", Severity.ERROR, __doc__, parser_problems("unknown-field"))
