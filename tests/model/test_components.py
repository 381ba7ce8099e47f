import random

import networkx

from plan_lsp.model.components import strong_components


def test_they_are_those_of_networkx_and_follow_what_they_lead_to():
    rng = random.Random(0)
    for seed in range(300):
        count = rng.randint(1, 30)
        graph = networkx.gnm_random_graph(count, rng.randint(0, 2 * count), seed=seed, directed=True)
        found = list(strong_components(graph, graph.successors))
        assert sorted(map(sorted, found)) == sorted(map(sorted, networkx.strongly_connected_components(graph)))
        place = {node: n for n, group in enumerate(found) for node in group}
        assert all(place[start] >= place[end] for start, end in graph.edges)


def test_a_long_ring_needs_no_recursion():
    (ring,) = strong_components([0], lambda n: [(n + 1) % 50_000])
    assert len(ring) == 50_000
