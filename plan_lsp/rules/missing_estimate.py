"""Under `profile: team`, a task has no estimate.

The schedule cannot count it.

## Example

```plan
plan Export status
  profile: team
task api
  owner: backend
  verify: pytest tests/api
```

## Use instead

```plan
plan Export status
  profile: team
task api
  owner: backend
  estimate: 4h
  verify: pytest tests/api
```
"""

from plan_lsp.model.settings import Severity
from plan_lsp.rules.rule import Rule, required_field

CHECK = required_field(("estimate",), "estimate", "Add one, such as `estimate: 3h`.")
RULE = Rule("missing-estimate", Severity.WARNING, __doc__, CHECK, profile="team")
