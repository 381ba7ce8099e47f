"""What is drawn."""

import threading
from xml.etree import ElementTree

from plan_lsp.view.layout import Graphviz
from tests.support.cli import plan
from tests.support.page import SAMPLE


def classes(page, id):
    return set(page.cards[id].get("class").split())


async def test_cards_selection_search_and_timeline(open_page):
    page = await open_page(SAMPLE.replace("task build", "phase Make\n\ntask build").replace("1h", "soon"))
    assert page.says("spec") == "Write the spec Ready ann · 2h"
    assert page.says("docs").endswith("1 warning")
    assert "Open question" in page.says("price")
    assert {id for id in page.cards if "critical" in classes(page, id)} == {"spec", "build", "ship"}
    assert ["".join(phase.itertext()) for phase in page.having("phase")] == ["MakeMake0/2"]
    assert page.box("spec")[0] < page.box("build")[0] < page.box("ship")[0]

    await page.say("select", key=page.key("build"))
    assert not page.frame["changed"]
    assert set(page.frame["details"]["upstream"]) == {page.key("spec"), page.key("build")}
    assert set(page.frame["details"]["downstream"]) == {page.key("build"), page.key("ship")}

    await page.say("show", direction="TB", query="WRITE", owner="ann", state="ready")
    assert page.frame["matches"] == [page.key("spec")]
    assert page.box("spec")[1] < page.box("build")[1] < page.box("ship")[1]

    await page.say("show", tab="timeline")
    assert ["".join(lane.itertext()) for lane in page.having("owner")] == ["ann", "bob", "Checkpoints"]
    (x, _, width, _), (next_x, _, next_width, _) = page.box("spec"), page.box("build")
    assert (next_x, next_width) == (x + width, 2 * width)


async def test_a_timeline_without_estimates_shows_the_order(open_page):
    page = await open_page("task a\n  status: done\ntask b\n  needs: a\ntask c\ntask d\n  needs: b\n")
    await page.say("show", tab="timeline")
    assert "".join(page.parts["axis"].itertext()) == "Step 1Step 2"
    assert page.box("b")[0] == page.box("c")[0] == page.box("d")[0] - page.box("b")[2]


async def test_a_parent_has_one_arrow_from_its_chain_of_subtasks(open_page):
    page = await open_page("# Plan\n\n- [ ] 1. All\n  - [ ] 1.1 One\n  - [ ] 1.2 Two\n  - [ ] 1.3 Three\n", "tasks.md")
    assert (len(page.cards), len(page.having("edge"))) == (4, 3)


async def test_nothing_moves_while_the_text_is_broken(open_page):
    page = await open_page()
    boxes = {id: page.box(id) for id in page.cards}
    page.path.write_text(SAMPLE.replace("task docs", "t docs"))
    await page.until(lambda: "docs" not in page.cards)
    assert all(page.box(id) == boxes[id] for id in page.cards)
    assert "`t` does not start a block" in page.frame["heading"]["problems"][0]["message"]

    page.path.write_text(SAMPLE.replace("2h\n", "2h\n  needs: build\n"))
    await page.until(lambda: len(page.having("cycle")) == 2)
    await page.say("show", tab="timeline")
    assert "cycle" in page.frame["notes"][0]

    await page.say("show")
    page.path.unlink()
    await page.until(lambda: page.frame["notes"])
    assert len(page.cards) == 5


async def test_a_change_is_shown_before_its_layout_is_ready(open_page, monkeypatch):
    page, ready, lay_out = await open_page(), threading.Event(), Graphviz.lay_out
    monkeypatch.setattr(Graphviz, "lay_out", lambda *arguments: ready.wait(60) and lay_out(*arguments))
    before = page.box("ship")
    page.path.write_text(f"{SAMPLE}task party\n  needs: ship\n")
    while "party" not in page.cards:
        await page.receive()
    assert (page.box("ship"), len(page.having("edge")), page.frame["isSettled"]) == (before, 5, False)
    ready.set()
    await page.until(lambda: page.box("party")[0] > page.box("ship")[0] + 208)


async def test_a_failure_that_is_kept_beside_a_markdown_plan_is_shown(open_page):
    page = await open_page("# Tasks\n\n- [ ] T001 Start\n- [ ] T002 End\n", "tasks.md")
    plan("set", "tasks.md", "T001", "status=failed")
    await page.until(lambda: "Failed" in page.says("T001"))


async def test_a_large_plan_opens_on_a_neighbourhood_that_a_search_moves(open_page):
    page = await open_page("task t0\n" + "".join(f"task t{n}\n  needs: t{n - 1}\n" for n in range(1, 1500)))
    assert "40 of 1,500" in page.frame["notes"][0]
    assert "t0" in page.cards
    await page.say("show", query="t1400")
    await page.say("next")
    assert {"t1399", "t1400", "t1401"} <= set(page.cards)


async def test_a_layout_that_takes_too_long_is_ended(open_page, monkeypatch):
    monkeypatch.setattr("plan_lsp.view.frames.LAYOUT_SECONDS", 0.2)
    tangled = (f"task t{n}\n  needs: t{n // 2}, t{n // 3}, t{n * 7919 % 1009 % n}, t{n - 1}\n" for n in range(1, 600))
    page = await open_page("task t0\n" + "".join(tangled))
    assert "too large or dense" in page.frame["notes"][0]
    assert 1 < len(page.cards) <= 40


def test_an_exported_picture_is_plain_svg_in_which_text_stays_text(repo):
    title = '<script>&"\x01'
    (repo / "a.plan").write_text(f"plan {title}\nphase {title}\ntask a: {title}\ntask b: {'長' * 99}\n  needs: a\n")
    svg = plan("export", "a.plan", "--to", "svg").out
    texts = [each.text for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]
    assert texts.count('<script>&"\ufffd') == 3
    assert "長" * 14 in texts
    assert "var(" not in svg
