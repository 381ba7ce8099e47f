from tests.support.editor import until


async def test_quoted_text_makes_no_link_in_a_notification(editor):
    (editor.root / "plan.toml").write_text('"[x](command:y)" = 1\n')
    editor.open("task a\n")
    await until(lambda: editor.messages)
    assert "[x] (command:y)" in editor.messages[0]
