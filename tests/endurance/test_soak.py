import os

import pytest

from tests.endurance.client import Client, between, position
from tests.endurance.shapes import PLANS
from tests.endurance.soak import Soak

SEED = int(os.environ.get("SOAK_SEED", "1"))


@pytest.mark.parametrize(("pull", "encoding"), [(True, "utf-8"), (False, "utf-32")])
def test_a_short_soak(repo, pull, encoding):
    with Client(repo, pull, encoding) as client:
        soak = Soak(client, repo, SEED)
        soak.run(500)
    assert soak.outcomes["compared"] > 7


def sort_a_plan(client):
    """That imports networkx, whose 11 MiB would look like a leak at whichever step first needed it."""
    uri, at = "untitled:backwards", position(1, 9)
    client.open(uri, "task b\n  needs: a\ntask a\n")
    place = {"textDocument": {"uri": uri}, "range": between(at, at), "context": {"diagnostics": []}}
    sort = next(each for each in client.ask("textDocument/codeAction", place) if each["title"].startswith("Sort"))
    assert client.ask("codeAction/resolve", sort)["edit"]
    client.close(uri)


@pytest.mark.endurance
@pytest.mark.timeout(3600)
def test_100_000_edits_and_requests(repo):
    with Client(repo, pull=False) as client:
        sort_a_plan(client)
        soak, megabytes = Soak(client, repo, SEED), []
        for _ in range(10):
            soak.run(10_000)
            megabytes.append(round(client.megabytes, 1))
        assert client.ask("shutdown", None) is None
        client.notify("exit", None)
        client.flush()
        assert (client.process.wait(), client.log) == (0, "")
    print(f"\nSent: {dict(soak.sent)}\nOutcomes: {dict(soak.outcomes)}\nMiB after each tenth: {megabytes}")
    assert megabytes[-1] < megabytes[2] * 1.1  # the first tenths fill the bounded caches


@pytest.mark.endurance
def test_reopening_a_large_plan_and_typing_in_a_long_line_keep_memory_flat(repo):
    uri, text = "untitled:a", PLANS["one long needs line"](5000)
    end = position(2**30)
    with Client(repo) as client:

        def reopen():
            client.close(uri)
            client.open(uri, text)

        def type_a_letter():
            client.change(uri, {"range": between(end, end), "text": "x"})

        for step in (reopen, type_a_letter):
            megabytes = []
            for _ in range(40):
                step()
                client.diagnostics(uri)
                megabytes.append(client.megabytes)
            assert megabytes[-1] < megabytes[5] * 1.2, step.__name__
