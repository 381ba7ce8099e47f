"""The verdict on a criterion rests on opinion, or the criterion names no outcome.

The test is whether two people would reach the same verdict, not the form of the sentence: "All 12
tests pass" is fine, and "Given a user, when it loads, then it feels fast" is not. It reads
`accept`, and `done` in the requirements.

## Example

```plan
task panel
  accept: It looks nice.
```

## Use instead

```plan
task panel
  accept: A failed export shows a Retry button.
```
"""

from collections.abc import Iterator

from plan_lsp.criteria.judge import judge
from plan_lsp.model.block import Block
from plan_lsp.model.settings import Severity
from plan_lsp.rules.rule import Context, EachBlock, Finding, Rule
from plan_lsp.syntax.tree import BlockType


def check(context: Context, block: Block) -> Iterator[Finding]:
    if block.is_task and not block.is_open_task:
        return
    for value in block.values("done" if block.type is BlockType.REQUIREMENTS else "accept"):
        if flaw := judge(value.text, context.settings.vague_words):
            yield Finding(block, value.locate(flaw.start, flaw.end), flaw.message, flaw.hint)


RULE = Rule("untestable-criterion", Severity.WARNING, __doc__, EachBlock(check))
