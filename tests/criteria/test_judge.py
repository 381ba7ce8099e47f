from pathlib import Path

import pytest

from plan_lsp.criteria.judge import judge

ROWS = [line.split("\t") for line in Path(__file__).with_name("sentences.tsv").read_text("utf-8").splitlines()[1:]]


def test_no_false_alarm_on_our_own_sentences():
    assert [text for label, text in ROWS if label == "testable" and judge(text)] == []


def test_few_misses_on_our_own_sentences():
    untestable = [text for label, text in ROWS if label == "untestable"]
    assert len([text for text in untestable if not judge(text)]) <= len(untestable) // 10


@pytest.mark.parametrize(
    ("sentence", "words", "kind"),
    [
        ("The page looks good", "looks good", "an opinion"),
        ("Given 500 rows, when it loads, then it is fast.", "fast", "no measure"),
        ("Setup is simple.", "simple", "an opinion"),
        ("The overhead stays small", "small", "no measure"),
        ("Latency is lower", "lower", "no baseline"),
        ("Search is faster", "faster", "no baseline"),
        ("It reads CSV, TSV, etc.", "etc", "list open"),
        ("Rows are cached for 5 s where possible", "where possible", "loophole"),
        ("Where possible, rows are cached", "Where possible", "loophole"),
        ("The limit is TBD", "TBD", "placeholder"),
        ("The API works.", "works", "no outcome"),
        ("Session handling", "Session handling", "no outcome"),
        ("Given a user, when it loads", "Given a user, when it loads", "no outcome"),
        ("**When** it loads **Then** it works _correctly_", "_correctly_", "the right result"),
    ],
)
def test_the_words_at_fault_and_their_kind(sentence, words, kind):
    flaw = judge(sentence)
    assert (sentence[flaw.start : flaw.end], kind in flaw.message) == (words, True)


def test_a_project_extends_and_trims_the_lists():
    assert judge("The sauce is zesty") is None
    assert judge("The sauce is zesty", vague=("Zesty",)).message == '"zesty" is an opinion.'
    assert judge("The interest is simple", allowed=("simple",)) is None
    assert judge("The layout is responsive") is not None
    assert judge("The layout is responsive", allowed=("responsive",)) is None
