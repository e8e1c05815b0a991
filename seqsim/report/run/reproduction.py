"""How to play a run again. Nothing here depends on where its folder lies."""

from collections.abc import Iterator

from seqsim.games.rulebook import editions, load_rules
from seqsim.plugins.limits import DEFAULT_MEMORY, size_text
from seqsim.report.page import Block, Bullets, Code, Fold, Paragraph
from seqsim.rules.model import Rules
from seqsim.rules.toml_file import to_toml, toml_value
from seqsim.runs.folder import RULES_FILE
from seqsim.runs.options import DEFAULT_TIME_LIMIT
from seqsim.runs.plan import Entrant, Plan
from seqsim.shell import command


def reproduction_command(plan: Plan) -> str:
    """The `seqsim tournament` command that plays the same games."""
    field = [each.typed for each in plan.entrants if each.name not in plan.against]
    options = [
        *(("--against", each.typed) for each in plan.entrants if each.name in plan.against),
        ("--games", plan.games_per_pairing),
        ("--seed", plan.seed),
        ("--players", plan.players),
        ("--sides", plan.sides),
        ("--rules", plan.rules.name if _is_edition(plan.rules) else RULES_FILE),
    ]
    if plan.on_error != "stop":
        options.append(("--on-error", plan.on_error))
    if plan.time_limit != DEFAULT_TIME_LIMIT:
        options.append(("--time-limit", plan.time_limit))
    if plan.start_limit:
        options.append(("--start-limit", plan.start_limit))
    if plan.memory_limit != DEFAULT_MEMORY:
        options.append(("--memory-limit", size_text(plan.memory_limit)))
    if plan.warnings > 1:
        options.append(("--warnings", plan.warnings))
    words = [word for option in options for word in option]
    if any(typed.startswith("-") for typed in field):
        return command("tournament", *words, "--", *field)
    return command("tournament", *field, *words)


def reproduction_fold(plan: Plan) -> Fold:
    """The command, the versions, the rules and each strategy's definition."""
    blocks: list[Block] = [
        Paragraph(
            f"seqsim {plan.version} played these games with engine {plan.engine} of "
            f"{plan.game.title} and seed {plan.seed}. With the same engine and the same "
            "strategies, this command plays them again on any number of cores:"
        ),
        Code(reproduction_command(plan)),
    ]
    if plan.withdrawn or plan.on_error == "forfeit":
        blocks.append(
            Paragraph("Games lost to the time limit, or to a withdrawal, may fall differently.")
        )
    blocks += [
        Paragraph(
            "The run's folder keeps a copy of each strategy's code under entrants/, named by its "
            "hash. The strategies are:"
        ),
        Bullets(list(dict.fromkeys(_definitions(plan)))),
        Paragraph(f"The rules are {plan.rules.name}. {plan.rules.about}"),
    ]
    if not _is_edition(plan.rules):
        blocks += [
            Paragraph(
                f"They are not an edition's, so the command needs this file as {RULES_FILE}. "
                "The run's folder has it too."
            ),
            Code(_without_comments(to_toml(plan.rules))),
        ]
    return Fold("How to reproduce it", blocks)


def _is_edition(rules: Rules) -> bool:
    return rules.name in editions() and load_rules(rules.name) == rules


def _definitions(plan: Plan) -> Iterator[str]:
    for entrant in plan.entrants:
        withdrawal = plan.withdrawn.get(entrant.name)
        if withdrawal and withdrawal.cause == "load":
            yield " ".join([f"{entrant.name}: It did not load.", *map(_code, entrant.members)])
        else:
            yield from (_definition(member, plan) for member in entrant.members)


def _code(entrant: Entrant) -> str:
    return f"Code: {entrant.file}, hash {entrant.hash}."


def _definition(entrant: Entrant, plan: Plan) -> str:
    """Habits that any entrant takes are named only where they were changed."""
    usual = {name: habit.default for name, habit in plan.game.habits.items()}
    parameters = [
        f"{name}={toml_value(value)}"
        for name, value in entrant.parameters.items()
        if name not in usual or value != usual[name]
    ]
    description = entrant.description.strip().rstrip(".") or "No description"
    settings = f"Parameters: {', '.join(parameters)}" if parameters else "No parameters"
    return f"{entrant.name}: {description}. {settings}. {_code(entrant)}"


def _without_comments(toml: str) -> str:
    return "\n".join(line for line in toml.splitlines() if line and not line.startswith("#"))
