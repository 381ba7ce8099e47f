"""What is on offer does something, and takes no more than it must."""

import pytest

from tests.support.fixes import on_offer


@pytest.mark.parametrize(
    ("text", "is_offered"),
    [
        ("task $0a\n  needs: b\ntask b\n", True),
        ("task $0a\n  needs: b\ntask b\n  needs: a\n", False),
        ("task $0a\n  needs: b\nphase Later\ntask b\n", False),
    ],
)
def test_sorting_is_offered_only_if_it_moves_something(text, is_offered):
    assert ("Sort by dependencies" in on_offer(text)) is is_offered


def test_pruning_is_not_offered_with_nothing_to_drop():
    assert on_offer("plan $0P\ntask a\ntask b\n  needs: a\n") == {}


def test_the_comment_that_opens_a_file_outlives_the_first_task():
    offers = on_offer("# Do not share.\ntask $0a\n\n# About b.\ntask b\n")
    assert offers["Delete a and hand on its needs"]() == "# Do not share.\n\n# About b.\ntask b\n"
