"""A field is indented deeper than the one above it, and so continues that one's value.

It is usually one space too many. The lines of a `description`, `request`, `result`, command or `x-`
field may hold anything.

## Example

```plan
task api
task panel
  goal: Show the status
   needs: api
```

## Use instead

```plan
task api
task panel
  goal: Show the status
  needs: api
```
"""

from plan_lsp.model.settings import Severity
from plan_lsp.rules.rule import Rule, parser_problems

RULE = Rule("swallowed-field", Severity.WARNING, __doc__, parser_problems("swallowed-field"))
