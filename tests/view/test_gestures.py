"""Each gesture, sent as the page sends it, and the text that it leaves."""

import json

from lsprotocol import types

from tests.support.page import SAMPLE

PLACE = {"x": 900, "y": 40, "width": 260, "height": 120}


async def test_each_gesture_makes_a_small_edit_that_can_be_undone(open_page):
    text = SAMPLE.replace("\n", "\r\n")
    page = await open_page(text)
    spec, build, docs, price = map(page.key, ("spec", "build", "docs", "price"))

    def setting(key, field, was, *values):
        return "set", {"key": key, "field": field, "was": was, "values": values}

    for (type, fields), old, new in [
        (("connect", {"need": docs, "key": build}), "guess\n  needs: spec", "guess\n  needs: spec, docs"),
        (("disconnect", {"need": spec, "key": docs}), "1h\n  needs: spec\n", "1h\n"),
        (("add", {"kind": "question", "title": "Who?"}), "build, docs\n", "build, docs\n\nquestion who: Who?\n"),
        (("add", {"kind": "task", "title": "Go", "after": price}), "cost?\n", "cost?\n\ntask go: Go\n  needs: price\n"),
        (("remove", {"key": price}), "question price: What does it cost?\n\n", ""),
        (setting(build, "estimate", ["4h"], "6h"), "4h  #", "6h  #"),
        (setting(build, "owner", ["bob"], "bob, cy"), "bob", "bob, cy"),
        (setting(build, "owner", ["bob"]), "  owner: bob\n", ""),
        (setting(build, "status", [], "doing"), "bob\n", "bob\n  status: doing\n"),
        (setting(spec, "accept", [], "One, two.", "Three."), "2h\n", "2h\n  accept: One, two.\n  accept: Three.\n"),
        (setting(build, "title", ["Build it"], "Make it"), "Build it", "Make it"),
        (setting(docs, "id", ["docs"], "manual"), "docs", "manual"),
        (setting(None, "title", ["Launch"], "Lift-off"), "Launch", "Lift-off"),
        (setting(None, "description", [], "In May."), "Launch\n", "Launch\n  In May.\n"),
    ]:
        assert await page.say(type, **fields) is None
        assert page.text() == SAMPLE.replace(old, new).replace("\n", "\r\n")
        assert await page.say("undo") is None
        assert page.text() == text
    assert await page.say("redo") is None
    assert "In May." in page.text()


async def test_a_plan_can_be_started_from_nothing(open_page):
    page = await open_page("")
    await page.say("add", kind="task", title="Begin")
    assert page.frame["details"]["title"] == "Begin"
    await page.say("set", key=None, field="title", was=[], values=["New"])
    assert page.text() == "plan New\n\ntask begin: Begin\n"


async def test_refusals_say_why_and_write_nothing(open_page):
    page = await open_page()
    spec, ship = page.key("spec"), page.key("ship")
    assert "spec → ship → build → spec" in await page.say("connect", need=ship, key=spec)
    assert "spec → build → spec" in await page.say("set", key=spec, field="needs", was=[], values=["build"])
    assert "nothing" in await page.say("set", key=spec, field="needs", was=[], values=["nothing"])
    assert "already exists" in await page.say("set", key=spec, field="id", was=["spec"], values=["docs"])
    assert "soon" in await page.say("set", key=spec, field="due", was=[], values=["soon"])
    assert "colour" in await page.say("set", key=spec, field="colour", was=[], values=["red"])
    assert "no longer" in await page.say("remove", key="b999")
    assert "no sense" in await page.say("remove")
    assert "nothing to undo" in await page.say("undo")
    assert page.text() == SAMPLE


async def test_newer_text_is_never_written_over(open_page, monkeypatch):
    page = await open_page()
    build, old = page.key("build"), page.frame["version"]
    await page.say("set", key=build, field="estimate", was=["4h"], values=["5h"])
    page.path.write_text(newer := SAMPLE.replace("4h", "7h"))
    await page.until(lambda: "7h" in page.says("build"))
    assert "has changed" in await page.say("remove", key=build, version=old)
    assert "has changed" in await page.say("set", key=build, field="estimate", was=["5h"], values=["6h"])
    assert "would be lost" in await page.say("undo")
    assert page.text() == newer

    monkeypatch.setattr("plan_lsp.view.file_host._POLL_SECONDS", 3600)  # so the change below goes unseen
    unaware = await open_page(name="b.plan")
    unaware.path.write_text(newer)
    assert "has changed" in await unaware.say("remove", key=unaware.key("build"))
    assert unaware.text() == newer


async def test_positions_are_kept_beside_the_plan_and_follow_a_rename(open_page, repo):
    page, stored = await open_page(), repo / "a.plan.layout.json"
    laid_out = page.box("docs")
    await page.say("select", key=page.key("docs"))
    assert not stored.exists()
    await page.say("move", key=page.key("docs"), place=PLACE)
    await page.say("set", key=page.key("docs"), field="id", was=["docs"], values=["manual"])
    card = {"id": "manual", "title": "Write the manual", "direction": "LR", **PLACE}
    assert json.loads(stored.read_text()) == {"version": 1, "cards": [card]}

    later = await open_page(SAMPLE.replace("docs", "guide"))  # renamed again, as if with no page open
    assert later.box("guide") == list(PLACE.values())
    await later.say("reset")
    assert later.box("guide") == laid_out
    assert not stored.exists()


async def test_a_layout_file_that_is_not_ours_is_left_alone(open_page, repo):
    stored, other = repo / "a.plan.layout.json", repo / "other.json"
    stored.write_text(unknown := '{"version": 2, "cards": []}')
    page = await open_page()
    assert "version 1" in page.frame["notes"][0]
    assert "version 1" in await page.say("move", key=page.key("docs"), place=PLACE)
    assert stored.read_text() == unknown

    other.write_text(sound := '{"version": 1, "cards": []}')
    stored.unlink()
    stored.symlink_to(other)
    assert await page.say("move", key=page.key("docs"), place=PLACE)
    assert other.read_text() == sound


async def test_the_page_follows_an_editor_and_edits_through_it(editor, connect_page, repo):
    buffer = editor.open(SAMPLE)
    served = await editor.client.protocol.send_request_async("plan/view/serve", {"uri": buffer.uri})
    page = await connect_page(served.url)
    buffer.replace("Build it", "Build 😀 it")
    await page.until(lambda: "😀" in page.says("build"))
    await page.say("connect", need=page.key("price"), key=page.key("ship"))
    assert buffer.text == SAMPLE.replace("Build it", "Build 😀 it").replace("build, docs", "build, docs, price")
    assert "No model" in await page.say("split", key=page.key("docs"))
    assert len(editor.applied) == 1
    assert not (repo / "a.plan").exists()


async def test_the_page_outlives_a_reload_of_its_buffer(editor, connect_page):
    buffer = editor.open(SAMPLE)
    served = await editor.client.protocol.send_request_async("plan/view/serve", {"uri": buffer.uri})
    page = await connect_page(served.url)
    docs, old = page.key("docs"), page.frame["version"]
    await page.say("select", key=docs)
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(buffer.id))
    await page.until(lambda: page.frame["notes"])
    assert "no longer open" in await page.say("remove", key=docs)

    buffer = editor.open(text := SAMPLE.replace("task spec", "task new\n\ntask spec"))
    await page.until(lambda: "new" in page.cards)
    assert page.frame["details"]["key"] == page.key("docs") == docs
    assert "has changed" in await page.say("remove", key=docs, version=old)
    await page.say("set", key=docs, field="estimate", was=["1h"], values=["3h"])
    assert buffer.text == text.replace("1h", "3h")
