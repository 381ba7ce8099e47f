"""Keystroke to diagnostics, for each kind of edit."""

import random
import re
import time
from collections import defaultdict
from collections.abc import Callable

from buffer import Typed, opened
from genplan import OWNERS, as_plan, as_speckit, generate
from shapes import Sample

_PASTED = 20


class Typist:
    """Makes up edits of a plan, each at a task of its own choice. None means that the format has no such field."""

    def __init__(self, sample: Sample, seed: int) -> None:
        self._rng = random.Random(seed)
        self._tasks, self._lines = sample.tasks, sample.text.split("\n")
        self._markdown = sample.file.endswith(".md")
        self._headers = [n for n, line in enumerate(self._lines) if line.startswith(("task ", "- [ ] "))]
        self._dependants = defaultdict(list)
        for n, task in enumerate(sample.tasks):
            for need in task.needs:
                self._dependants[need].append(n)

    def prose(self) -> Typed:
        return self._at(self._any(), r" the ()", "x")

    def estimate(self) -> Typed | None:
        return None if self._markdown else self._at(self._any(), r"estimate: ()", "1")

    def owner(self) -> Typed | None:
        n = self._any()
        other = self._rng.choice([name for name in OWNERS if name != self._tasks[n].owner])
        return None if self._markdown else self._at(n, r"owner: (\w+)", other)

    def dependency(self) -> Typed:
        n = self._any()
        return self._need(n, self._rng.randrange(n))

    def id(self) -> Typed:
        return self._at(self._any(), r"^(?:task |- \[ \] )\w+()", "00000")

    def line_at_the_top(self) -> Typed:
        return Typed(1, 0, "", "\n")

    def new_task(self) -> Typed:
        return self._insert(1)

    def paste(self) -> Typed:
        return self._insert(_PASTED)

    def cycle(self) -> Typed:
        """A task comes to need the end of a chain that starts with it."""
        while not self._dependants[self._tasks[first := self._any()].id]:
            pass
        last, seen = first, {first}
        while later := [n for n in self._dependants[self._tasks[last].id] if n not in seen]:
            seen.add(last := self._rng.choice(later))
        return self._need(first, last)

    def _any(self) -> int:
        return self._rng.randrange(1, len(self._tasks) - 1)

    def _need(self, waiter: int, need: int) -> Typed:
        name = f"T{need + 1:03}" if self._markdown else f"t{need}"
        return self._at(waiter, r"(?:needs:|depends on) ()", f"{name}, ")

    def _at(self, task: int, pattern: str, new: str) -> Typed:
        for line in range(self._headers[task], len(self._lines)):
            if found := re.search(pattern, self._lines[line]):
                return Typed(line, found.start(1), found[1], new)
        raise LookupError(pattern)

    def _insert(self, count: int) -> Typed:
        tasks = generate(count, self._rng.randrange(1000))
        if self._markdown:
            text = re.sub(r"\bT(?=\d)", "T900", as_speckit(tasks).split("\n", 4)[4])
        else:
            text = re.sub(r"\bt(?=\d)", "new", as_plan(tasks).split("\n", 2)[2]) + "\n"
        return Typed(self._headers[self._any()], 0, "", text)


KINDS: dict[str, Callable[[Typist], Typed | None]] = {
    "prose": Typist.prose,
    "estimate": Typist.estimate,
    "owner": Typist.owner,
    "dependency": Typist.dependency,
    "id": Typist.id,
    "top line": Typist.line_at_the_top,
    "new task": Typist.new_task,
    "paste": Typist.paste,
    "cycle": Typist.cycle,
}


def measure(sample: Sample, rounds: int, seed: int) -> dict[str, list[float]]:
    """In ms. Each edit is taken back off the clock, so that all meet the same plan."""
    typist, times = Typist(sample, seed), defaultdict(list)
    with opened(sample) as buffer:
        for kind, make in KINDS.items():
            for typed in filter(None, (make(typist) for _ in range(rounds))):
                began = time.perf_counter()
                buffer.type(typed)
                found = buffer.client.diagnostics(buffer.uri)
                times[kind].append((time.perf_counter() - began) * 1000)
                if kind == "cycle" and not any(each["code"] == "dependency-cycle" for each in found):
                    raise RuntimeError("The cycle was not reported.")
                buffer.type(typed.undone())
                buffer.client.diagnostics(buffer.uri)
    return times
