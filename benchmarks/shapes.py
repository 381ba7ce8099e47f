"""Plans of the shapes that strain a server in different ways."""

import random
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from genplan import NOUNS, OWNERS, Task, as_json, as_plan, as_speckit, generate

_START = date(2027, 1, 4)
_FAULTS = 300


class Sample(NamedTuple):
    tasks: list[Task]
    file: str
    text: str


def _plan(tasks: list[Task], head: str = "") -> Sample:
    return Sample(tasks, "big.plan", as_plan(tasks, head))


def _rewired(needs: Callable[[int, int], list[int]], count: int, seed: int) -> Sample:
    tasks = generate(count, seed)
    return _plan([replace(task, needs=[f"t{m}" for m in needs(n, count)]) for n, task in enumerate(tasks)])


def _chain(n: int, _: int) -> list[int]:
    return [n - 1] if n else []


def _fan(n: int, count: int) -> list[int]:
    """All wait for the first, and the last waits for all."""
    return list(range(1, n)) if n == count - 1 else [0] if n else []


def _dense(n: int, _: int) -> list[int]:
    earlier = range(max(0, n - 100), n)
    return sorted(random.Random(n).sample(earlier, min(len(earlier), 20)))


def _ruled(days_a_task: float, count: int, seed: int) -> Sample:
    """Owner rules, a file for each task, a glob for one in 50 and a due date for one in 20."""
    rng, tasks = random.Random(seed), generate(count, seed)
    tasks[0] = replace(tasks[0], owner="design")
    for n, task in enumerate(tasks):
        task.more["touches"] = f"src/{rng.choice(NOUNS)}/part{n // 100}/{'*' if n % 50 == 49 else f'm{n}'}.py"
        if n % 20 == 19:
            task.more["due"] = str(_START + timedelta(days=int((n + 50) * days_a_task)))
    rules = {"backend": "design", "frontend": "design", "testing": "backend", "review": "testing"}
    owners = "".join(f"\nowner {name}\n" + (f"  after: {rules[name]}\n" if name in rules else "") for name in OWNERS)
    return _plan(tasks, f"  start: {_START}\n{owners}")


def _faulty(count: int, seed: int) -> Sample:
    """Up to 300 standing diagnostics, of four kinds."""
    tasks = generate(count, seed)
    for turn, n in enumerate(random.Random(seed).sample(range(1, count - 1), min(_FAULTS, count // 2))):
        task = tasks[n]
        tasks[n] = (
            replace(task, accept="The page looks nice."),
            replace(task, estimate="a while"),
            replace(task, needs=[*task.needs, f"gone{n}"]),
            replace(task, needs=[*task.needs, f"t{count - 1}"]),
        )[turn % 4]
    tasks[-1] = replace(tasks[-1], needs=["t0"])
    return _plan(tasks)


def _markdown(count: int, seed: int) -> Sample:
    tasks = generate(count, seed)
    return Sample(tasks, "specs/001-big/tasks.md", as_speckit(tasks))


def json_sample(count: int, seed: int) -> Sample:
    """The `mixed` plan, for the JSON server."""
    tasks = generate(count, seed)
    return Sample(tasks, "big.json", as_json(tasks))


SHAPES: dict[str, Callable[[int, int], Sample]] = {
    "mixed": lambda count, seed: _plan(generate(count, seed)),
    "chain": partial(_rewired, _chain),
    "fan": partial(_rewired, _fan),
    "dense": partial(_rewired, _dense),
    "rules": partial(_ruled, 0.5),  # every date can be kept
    "late": partial(_ruled, 0.1),  # most cannot
    "faulty": _faulty,
    "markdown": _markdown,
}
