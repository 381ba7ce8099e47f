"""The CPU time of `plan ready`, `handoff`, `set` and `claim` on a generated plan, beside that of `plan check`."""

import argparse
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from genplan import FORMATS, generate


def cpu_seconds(arguments: list[str]) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([Path(sys.executable).with_name("plan"), *arguments], capture_output=True, check=True)
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--format", choices=["plan", "speckit"], default="plan")
    args = parser.parse_args()
    tasks = generate(args.tasks, 7)
    text = FORMATS[args.format](tasks)
    first, last = (tasks[0].id, tasks[-1].id) if args.format == "plan" else ("T001", f"T{args.tasks:03}")
    commands = {"check": [], "ready": [], "handoff": [last], "set": [first, "status=done"], "claim": []}
    best = dict.fromkeys(commands, float("inf"))
    for _ in range(args.rounds):
        for name, more in commands.items():
            with TemporaryDirectory() as folder:
                path = Path(folder, "a.plan" if args.format == "plan" else "tasks.md")
                path.write_text(text, encoding="utf-8")
                best[name] = min(best[name], cpu_seconds([name, str(path), *more]))
    for name, seconds in best.items():
        print(f"{name:8} {seconds:6.2f} s  {seconds / best['check']:.2f} times check")


if __name__ == "__main__":
    main()
