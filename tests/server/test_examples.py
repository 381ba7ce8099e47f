import pytest

from tests.support.marks import EXAMPLES


@pytest.mark.parametrize("pull", [False, True])
async def test_the_known_answers(start_editor, pull):
    editor = await start_editor(pull=pull)
    good, faulty, digest = (
        editor.open((EXAMPLES / name).read_text(), name)
        for name in ("export-status.plan", "export-status-faulty.plan", "weekly-digest.plan")
    )
    assert await good.faults() == []
    assert [code for code, _ in await faulty.faults()] == [
        *("untestable-criterion", "owner-rule", "untestable-criterion", "owner-rule", "vague-estimate")
    ]
    assert await digest.faults() == [*[("assumption", "assumed")] * 3, ("open-question", "ties")]

    broken = (await faulty.diagnostics())[1]
    assert broken.message == "panel (frontend) must wait for a planner task. Add `needs: contract`."
    assert [faulty.text_of(each.location.range) for each in broken.related_information] == ["planner", "contract"]
    assert bool(editor.published) is not pull, "pushed or pulled, never both"
