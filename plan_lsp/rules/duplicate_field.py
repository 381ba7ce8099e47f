"""A field that holds one value is given twice.

Only the first counts. Lists, criteria and commands may repeat.

## Example

```plan
task api
  estimate: 2h
  estimate: 3h
```

## Use instead

```plan
task api
  estimate: 3h
```
"""

from plan_lsp.model.settings import Severity
from plan_lsp.rules.rule import Rule, parser_problems

RULE = Rule("duplicate-field", Severity.ERROR, __doc__, parser_problems("duplicate-field"))
