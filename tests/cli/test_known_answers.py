from tests.support.cli import plan
from tests.support.marks import EXAMPLES


def test_the_schedule():
    found = plan("schedule", EXAMPLES / "export-status.plan", "--format", "json").json
    assert (found["total_hours"], found["critical_path_hours"]) == (18, 12)
    assert found["critical_path"] == ["design", "panel", "tests", "review"]
    assert found["waves"] == [["contract", "design"], ["api", "panel"], ["tests"], ["review"]]


def test_a_cycle_has_no_schedule():
    outcome = plan("schedule", "-", stdin="task a\n  needs: a\n")
    assert (outcome.status, outcome.out) == (1, "")
    assert "dependency-cycle" in outcome.err


def test_write_waits_for_group_and_for_the_answer():
    tasks = {task["id"]: task for task in plan("export", EXAMPLES / "weekly-digest.plan", "--to", "json").json["tasks"]}
    assert sorted(tasks["write"]["waits_for"]) == ["group", "ties"]
    assert tasks["ties"]["type"] == "question"
