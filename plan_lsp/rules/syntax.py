"""A line at column 0 does not start a block.

Only keywords and comments stand at column 0. Any other line there starts a block that cannot be
read, so the fields under it never leak into the block above. Merge conflict markers are reported
here too.

## Example

```plan
taks api: Add the endpoint
```

## Use instead

```plan
task api: Add the endpoint
```
"""

from plan_lsp.model.settings import Severity
from plan_lsp.rules.rule import Rule, parser_problems

RULE = Rule("syntax", Severity.ERROR, __doc__, parser_problems("syntax"), can_be_ignored=False)
