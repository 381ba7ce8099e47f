"""Plans that are large in one way each. `n` is the number of tasks, items or lines."""


def _each(n, line, joint=""):
    return joint.join(line(i) for i in range(n))


def _tasks(n, fields=lambda i: ""):
    return _each(n, lambda i: f"task t{i}: Do part {i}\n{fields(i)}")


def chain(n):
    return _tasks(n, lambda i: f"  owner: dev\n  estimate: 1h\n{f'  needs: t{i - 1}' * bool(i)}\n")


def markdown_chain(n):
    return _each(n, lambda i: f"- [ ] T{i + 1:03} Do part {i}{f' (depends on T{i:03})' * bool(i)}\n")


PLANS = {
    "a chain": chain,
    "a chain that points down": lambda n: _tasks(n, lambda i: f"  needs: t{i + 1}\n" * (i + 1 < n)),
    "one long cycle": lambda n: _tasks(n, lambda i: f"  needs: t{(i + 1) % n}\n"),
    "many cycles": lambda n: _tasks(n, lambda i: f"  needs: t{i ^ 1}\n"),
    "one long needs line": lambda n: _tasks(n) + "task z\n  needs: " + _each(n, lambda i: f"t{i}", ", "),
    "one long line of faults": lambda n: "task z\n  needs: " + _each(n, lambda i: f"é{i}", ", "),
    "many needs lines": lambda n: _tasks(n) + "task z\n" + _each(n, lambda i: f"  needs: t{i}\n"),
    "one block of criteria": lambda n: "task z\n" + _each(n, lambda i: f"  accept: Page {i} looks nice.\n"),
    "one long criterion": lambda n: "task z\n  accept: " + "it is nice and (fast) " * n,
    "one block of prose": lambda n: "task z\n" + _each(n, lambda i: f"  Line {i}\n  {'`' * (3 + i % 50)}x\n"),
    "one block of faults": lambda n: "task z\n" + "  ownr: a\n  estimate: 1h\n    status: done\n" * n,
    "missing dependencies": lambda n: _tasks(n, lambda i: f"  needs: u{i}\n"),
    "one id for all": lambda n: "task a\n  needs: a\n  gives: x\n  takes: x\n" * n,
    "bad headers": lambda n: _each(n, lambda i: f"taks t{i}: T\nword{i}\n"),
    "one file for all": lambda n: _tasks(n, lambda i: "  touches: src/a.py\n"),
    "globs": lambda n: _tasks(n, lambda i: f"  touches: **/m{i}*.py\n  context: **/m{i}*.md\n"),
    "many owners": lambda n: _each(n, lambda i: f"owner o{i}\n  after: o{i - 1}\ntask t{i}\n  owner: o{i}\n"),
    "unknown owners": lambda n: _each(n, lambda i: f"owner o{i}\ntask t{i}\n  owner: p{i}\n"),
    "started behind a dropped row": lambda n: _each(
        n, lambda i: f"task t{i}\n" + f"  needs: t{i - 1}\n  status: dropped\n" * bool(i) + _STARTED.format(i)
    ),
    "many phases": lambda n: _each(n, lambda i: f"phase P{i}\ntask t{i}\n  estimate: 1h\n"),
    "huge numbers and dates": lambda n: (
        "plan P\n  start: 0001-01-01\n  due: 9999-12-31\n  limit: 999999999w\nowner dev\n  capacity: 999999999\n"
        + _tasks(n, lambda i: _HUGE + f"  needs: t{i - 1}\n" * bool(i))
    ),
}
_STARTED = "task s{0}\n  needs: t{0}\n  status: doing\n"
_HUGE = (
    "  owner: dev\n  estimate: 999999999w\n  wait: 999999999w\n  start: 9999-12-31\n  due: 0001-01-01\n"
    "  cost: 999999999.999999999 USD\n  retries: 999999999\n  timeout: 999999999w\n"
)

MARKDOWN = {
    "a Markdown chain": markdown_chain,
    "one Markdown task": lambda n: "- [ ] T001 A\n" + _each(n, lambda i: f"  - Note {i}, depends on T{i + 2:03}\n"),
    "one Markdown paragraph": lambda n: markdown_chain(2) + "\n" + _each(n, lambda i: f"T001 blocks T{i + 3:03}.\n"),
    "one Markdown line": lambda n: "- [ ] T001 A " + _each(n, lambda i: f"`src/m{i}.py` [P] FR-{i} (after T{i}) "),
    "Markdown quotes": lambda n: "> " * n + "- [ ] T001 A\n",
    "Markdown nesting": lambda n: "- " * n + "[ ] T001 A\n",
    "parallel phases": lambda n: _each(n, lambda i: "## Phase\n" * (i in (0, n // 2)) + f"- [ ] T{i:03} [P] A\n"),
    "Kiro parts": lambda n: "- [ ] 1. A\n" + _each(n, lambda i: f"  - [ ] 1.{i} B\n    - _Requirements: {i}.1_\n"),
}
