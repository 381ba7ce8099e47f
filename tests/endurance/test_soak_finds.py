"""What the soak has found."""

import pytest

from plan_lsp.edits import tasks
from plan_lsp.edits.draft import drafted
from plan_lsp.errors import Refusal
from tests.markdown.samples import read


def test_a_new_task_that_would_swallow_a_heading_is_refused():
    plan = read("### Task 1.2: A\n- **Effort:** 1d\n\t### B\n")
    with pytest.raises(Refusal):
        drafted(plan, lambda draft: tasks.add(draft, "New", draft.plan.nodes[0]))
