"""A plan's tasks as a table for a spreadsheet."""

import csv
import io
from typing import Any

from plan_lsp.formats.json_export import task_object
from plan_lsp.model.plan import Plan

_FIRST = ("id", "type", "title", "status", "owners", "estimate_hours", "needs", "accept", "phase", "waits_for")
_NAMES = frozenset({"owners", "needs", "waits_for", "takes", "gives", "tools", "ignore"})


def csv_text(plan: Plan) -> str:
    """After the columns that are always there comes one for each other field that some task has."""
    tasks = [task_object(plan, block) for block in plan.nodes]
    columns = dict.fromkeys([*_FIRST, *(key for task in tasks for key in task if key != "line")])
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)  # quoted, for spreadsheets that split at `;` or tabs too
    writer.writerow(columns)
    writer.writerows([_cell(key, task.get(key)) for key in columns] for task in tasks)
    return out.getvalue()


def _cell(key: str, value: Any) -> str | float:
    if isinstance(value, int | float):
        return round(value, 4)
    text: str = (", " if key in _NAMES else "\n").join(value) if isinstance(value, list) else value or ""
    # A spreadsheet would run this as a formula, quoted or not.
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
