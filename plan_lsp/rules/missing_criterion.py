"""Under `profile: team`, a task has neither `accept` nor `verify`.

Nobody can tell when it is done.

## Example

```plan
plan Export status
  profile: team
task api
  owner: backend
  estimate: 4h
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

CHECK = required_field(("accept", "verify"), "criterion", "Add an `accept:` sentence or a `verify:` command.")
RULE = Rule("missing-criterion", Severity.WARNING, __doc__, CHECK, profile="team")
