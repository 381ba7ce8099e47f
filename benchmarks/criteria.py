#!/usr/bin/env python3
"""Compares ways to judge criteria on a file of labelled sentences (a header, then label, tab, text).

A hash of each sentence puts it in the half that may be studied or the half that is only reported.
The linear model learns from the project's own sentences alone.
"""

import argparse
import hashlib
import math
import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from plan_lsp.criteria.judge import has_concrete_part, is_given_when_then, judge
from plan_lsp.criteria.lexicon import observable_verbs, phrases, word_list
from plan_lsp.criteria.sentence import outcome_of, tokenize
from plan_lsp.criteria.soft import is_aside, soft_phrases

OWN_SENTENCES = Path(__file__).parents[1] / "tests/criteria/sentences.tsv"
Rows = Sequence[tuple[bool, str]]


def read(path: Path) -> Rows:
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n")[1:] if line]
    return [(row[0] == "untestable", row[1]) for row in rows]


def features(sentence: str) -> set[str]:
    outcome = outcome_of(tokenize(sentence))
    softs = list(soft_phrases(outcome, phrases((), ())))
    found = {"bias", f"length {min(3, len(outcome) // 4)}", *(token.type for token in outcome)}
    found |= {soft.kind.value for soft in softs}
    facts = {
        "soft": bool(softs),
        "aside": bool(softs) and is_aside(outcome, softs[0]),
        "concrete": bool(softs) and has_concrete_part(outcome, softs),
        "observable": any(token.text in observable_verbs() for token in outcome),
        "verb": any(token.text in word_list("verb") for token in outcome),
        "topic": bool(outcome) and outcome[-1].text in word_list("topic"),
    }
    return found | {name for name, holds in facts.items() if holds}


def linear_model(rows: Rows, seed: int) -> Callable[[str], bool]:
    """Logistic regression by stochastic gradient descent."""
    rng = random.Random(seed)
    examples = [(label, sorted(features(text))) for label, text in rows]
    weights: defaultdict[str, float] = defaultdict(float)
    for _ in range(200):
        for label, names in rng.sample(examples, len(examples)):
            error = label - 1 / (1 + math.exp(-sum(weights[name] for name in names)))
            for name in names:
                weights[name] += 0.05 * (error - 0.002 * weights[name])
    return lambda sentence: sum(weights[name] for name in sorted(features(sentence))) > 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=OWN_SENTENCES)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rows = read(arguments.file)
    judges: dict[str, Callable[[str], bool]] = {
        "demand Given/When/Then": lambda text: not is_given_when_then(text),
        "word lists alone": lambda text: any(soft_phrases(tokenize(text), phrases((), ()))),
        "linear model": linear_model(read(OWN_SENTENCES), arguments.seed),
        "clause rules": lambda text: judge(text) is not None,
    }
    for parity, half in enumerate(("studied", "held out")):
        chosen = [row for row in rows if hashlib.sha256(row[1].encode()).digest()[0] % 2 == parity]
        untestable = sum(label for label, _ in chosen)
        print(f"{half}: {len(chosen)} sentences, {untestable} untestable")
        for name, flags in judges.items():
            flagged = [label for label, text in chosen if flags(text)]
            precision, recall = sum(flagged) / max(1, len(flagged)), sum(flagged) / max(1, untestable)
            print(
                f"  {name:24} precision {precision:.2f}, recall {recall:.2f} ({sum(flagged)} of {len(flagged)} right)"
            )

    print(f"{milliseconds([text for _, text in rows]) / len(rows):.3f} ms a sentence")
    for unit in ("it works ", "'a \"b `c ", "a.b/c_", "(good, 1."):
        times = [milliseconds([unit * (size // len(unit))]) for size in (10_000, 100_000)]
        print(f"{unit!r:14} repeated to 10 and 100 kB: {times[0]:.1f} and {times[1]:.1f} ms")


def milliseconds(sentences: Sequence[str]) -> float:
    judge.cache_clear()
    began = time.process_time()
    for sentence in sentences:
        judge(sentence)
    return (time.process_time() - began) * 1000


if __name__ == "__main__":
    main()
