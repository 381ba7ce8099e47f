import os

import pytest

from tests.endurance.client import Client
from tests.endurance.soak import Soak

SEED = int(os.environ.get("SOAK_SEED", "1"))


@pytest.mark.parametrize(("pull", "encoding"), [(True, "utf-8"), (False, "utf-32")])
def test_a_short_soak(repo, pull, encoding):
    with Client(repo, pull, encoding) as client:
        soak = Soak(client, repo, SEED)
        soak.run(500)
    assert soak.outcomes["compared"] > 7


@pytest.mark.endurance
@pytest.mark.timeout(3600)
def test_100_000_edits_and_requests(repo):
    with Client(repo, pull=False) as client:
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
