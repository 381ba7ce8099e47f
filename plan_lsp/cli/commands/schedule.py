"""`plan schedule`."""

import click

from plan_lsp.cli.faults import MISREADINGS, show_errors
from plan_lsp.cli.output import format_option, say, say_json
from plan_lsp.errors import Refusal
from plan_lsp.model.progress import totals
from plan_lsp.model.schedule import schedule
from plan_lsp.project.source import open_source
from plan_lsp.wording import counted, in_hours


@click.command("schedule")
@click.argument("file")
@format_option()
def command(file: str, form: str) -> None:
    """Show the total work, the critical path and the waves."""
    source = open_source(file)
    faulty = show_errors(source, (*MISREADINGS, "dependency-cycle"))
    times, work = schedule(source.plan), totals(source.plan.nodes)
    if times is None:
        raise Refusal("A plan with a cycle has no schedule.")
    if form == "json":
        say_json(
            {
                "total_hours": work.hours,
                "critical_path": [block.ref for block in times.critical_path],
                "critical_path_hours": times.hours,
                "waves": [[block.ref for block in wave] for wave in times.waves],
                "unestimated": [block.ref for block in work.unestimated],
            }
        )
    else:
        say(f"Total work:     {in_hours(work.hours)} in {counted(work.tasks, 'task')}")
        say(f"Critical path:  {' → '.join(block.label for block in times.critical_path)} ({in_hours(times.hours)})")
        for number, wave in enumerate(times.waves, 1):
            say(f"{f'Wave {number}:':15} {', '.join(block.label for block in wave)}")
        if work.unestimated:
            say(f"No estimate:    {', '.join(block.label for block in work.unestimated)}")
    raise SystemExit(int(faulty))
