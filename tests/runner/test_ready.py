from tests.support.cli import plan

HELD = """
    task later
    task soon
      due: 2030-01-01
    task first: Mend the build
      owner: ann
      priority: critical
    question which: Which database?
    task store
      needs: which, first
    task broken
      status: failed
    task gone
      status: dropped
      needs: broken
    task after
      needs: gone
    task future
      start: 2999-01-01
    task taken
      status: doing
      claimed-by: bob
"""


def ids(*more):
    return [task["id"] for task in plan("ready", "a.plan", "--format", "json", *more).json]


def test_the_most_urgent_comes_first_and_the_rest_is_explained(file):
    file.write(HELD)
    assert ids() == ["first", "soon", "later"]
    assert ids("--owner", "ann") == ["first"]
    assert plan("ready", "a.plan").out.split("Questions:\n")[1].splitlines() == [
        "  which  Which database?",
        "Held:",
        "  store   waits for first and which (unanswered)",
        "  broken  is failed",
        "  after   waits for broken (failed)",
        "  future  starts on 2999-01-01",
        "  taken   is doing, claimed by bob",
    ]


def test_a_misread_dependency_is_shown(file):
    file.write("task a\ntask b\n  Depends: a\n")
    outcome = plan("ready", "a.plan")
    assert outcome.status == 1
    assert "unknown-field" in outcome.err


def test_a_long_list_of_held_tasks_is_cut_unless_all_is_asked_for(file):
    file.write("task a\n" + "".join(f"task t{n}\n  needs: a\n" for n in range(30)))
    assert "and 10 more" in plan("ready", "a.plan").out
    assert "t29" in plan("ready", "a.plan", "--all").out
