import random

from plan_lsp.model.paths import covers, overlaps, patterns


def test_overlaps_are_what_comparing_every_pair_gives():
    rng = random.Random(0)
    segments = ["a", "b", "a", "b", "x.py", "*", "**", "*.py", "{a,b}", ".", "?"]
    for _ in range(300):
        texts = {"/".join(rng.choices(segments, k=rng.randint(1, 3))) for _ in range(8)}
        expected = {
            one: {
                other
                for other in texts - {one}
                if any(covers(a, b) or covers(b, a) for a in patterns(one) for b in patterns(other))
            }
            for one in texts
        }
        assert overlaps(texts) == {text: others for text, others in expected.items() if others}
