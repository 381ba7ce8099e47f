"""Mermaid itself, in a browser, parses and draws what is exported."""

import pytest

from tests.exchange.samples import AWKWARD, AWKWARD_PLAN, CAPTIONS, exported
from tests.support import programs
from tests.support.browser import browser  # noqa: F401 - a fixture

pytestmark = [pytest.mark.editors, pytest.mark.timeout(900)]
OTHERS = "phase\nquestion end: Why?\nmilestone m\n  needs: end\ntask d\n  status: done\n  estimate: 1h\n"


@pytest.fixture
def draw(browser):  # noqa: F811
    page = browser.new_page()
    page.add_script_tag(
        path=programs.npm_packages("mermaid", "mermaid@11") / "node_modules/mermaid/dist/mermaid.min.js"
    )

    def draw(text):
        page.evaluate("async text => { document.body.innerHTML = (await mermaid.render('d', text)).svg }", text)
        return lambda selector: [text.replace("\u2060", "") for text in page.locator(selector).all_text_contents()]

    yield draw
    page.close()


def test_flowchart(draw):
    texts = draw(exported(AWKWARD_PLAN + OTHERS, "mermaid"))
    assert sorted(texts(".node")) == sorted([*(f"{each}1d" for each in CAPTIONS), "end: Why?", "m", "d1h · done"])
    assert AWKWARD[2] in texts(".cluster")
    assert len(texts(".flowchart-link")) == len(AWKWARD)
    assert texts("svg a, svg b, svg img, svg script, svg em, svg li") == []


def test_gantt(draw):
    texts = draw(exported(AWKWARD_PLAN + OTHERS, "gantt"))
    assert sorted(text.strip() for text in texts("text[id$=-text]")) == sorted([*CAPTIONS, "end: Why?", "m", "d"])
    assert texts(".titleText") == [AWKWARD[0]]
    assert AWKWARD[2] in texts(".sectionTitle")


@pytest.mark.parametrize("target", ["mermaid", "gantt"])
@pytest.mark.parametrize("text", ["", "task a\ntask b\n  needs: a"])
def test_a_bare_plan(draw, target, text):
    assert len(draw(exported(text, target))("svg")) == 1
