"""`plan explain`."""

import click

from plan_lsp.cli.output import format_option, say, say_json
from plan_lsp.errors import BadInput
from plan_lsp.rules.catalog import BY_NAME, RULES
from plan_lsp.rules.rule import Rule
from plan_lsp.wording import did_you_mean, near_miss


@click.command("explain")
@click.argument("name", metavar="[RULE]", required=False)
@format_option()
def command(name: str | None, form: str) -> None:
    """Show a rule's page, or list the rules."""
    if name is None:
        if form == "json":
            say_json([_described(rule) for rule in RULES])
        else:
            say("\n".join(f"{rule.name:21} {rule.severity:8} {rule.summary}" for rule in RULES))
    elif (rule := BY_NAME.get(name.lower())) is None:
        hint = did_you_mean(near_miss(name, BY_NAME.keys()), "`plan explain` lists the rules.")
        raise BadInput(f"There is no rule called `{name}`. {hint}")
    elif form == "json":
        say_json(_described(rule))
    else:
        say(page(rule))


def page(rule: Rule) -> str:
    return f"# {rule.name}\n\nDefault: {rule.severity}.\n\n{rule.page}"


def _described(rule: Rule) -> dict[str, str]:
    return {"name": rule.name, "severity": rule.severity, "summary": rule.summary, "page": rule.page}
