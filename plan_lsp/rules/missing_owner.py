"""Under `profile: team`, a task has no owner.

Work that is nobody's does not get done.

## Example

```plan
plan Export status
  profile: team
task api
  estimate: 4h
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

CHECK = required_field(("owner",), "owner", "Add `owner:` and who does it.")
RULE = Rule("missing-owner", Severity.WARNING, __doc__, CHECK, profile="team")
