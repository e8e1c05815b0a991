"""The report of one run: its findings, then every section that applies to its game."""

from collections.abc import Iterator
from dataclasses import replace

from seqsim.bots.limits import DEFAULT_MEMORY, size_text
from seqsim.games.rulebook import editions, load_rules
from seqsim.plans.options import DEFAULT_TIME_LIMIT
from seqsim.plans.plan import Entrant, Plan
from seqsim.report.formats import short_names
from seqsim.report.page import Block, Bullets, Code, Fold, Page, Paragraph, Section
from seqsim.report.run import sections as field_sections
from seqsim.report.run import sections as game_sections
from seqsim.report.run.analysis import RunAnalysis
from seqsim.report.run.findings import findings
from seqsim.report.run.odds_sections import odds_fold
from seqsim.report.run.screen import games_on_deals
from seqsim.rules.model import Rules
from seqsim.rules.toml_file import to_toml, toml_value
from seqsim.runs.folder import RULES_FILE
from seqsim.runs.planning import notices
from seqsim.wording import command

_MOST_FILES_NAMED = 20
_NAME_WIDTH = 32
_INTERVALS = (
    "A score is a share of the points: a win earns one point, and a draw shares it. The range in "
    "brackets after a figure is its 95% interval, which shows how far other deals might move it. "
    "A difference is called clear only if the intervals rule out chance."
)
_SEATINGS = (
    "Every entrant plays the same deals, and takes every place in the order of play equally often."
)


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


def run_page(analysis: RunAnalysis, games: Section | None = None) -> Page:
    """The whole report, with a section of `games` to step through if there is one."""
    plan, results = analysis.plan, analysis.results
    warnings, lead = notices(plan), findings(analysis)
    sections = [
        unfinished_section(analysis),
        Section("", [Fold("Before you read on", [Bullets(warnings)])]) if warnings else None,
        field_sections.standings_section(analysis),
        field_sections.pairings_section(analysis),
        field_sections.forfeits_section(analysis),
        games,
        game_sections.turn_order_section(analysis),
        game_sections.lengths_section(analysis),
        game_sections.luck_section(analysis),
        game_sections.board_section(analysis),
        _method_section(analysis),
    ]
    return Page(
        title=f"{_title(analysis)}{' (unfinished)' if analysis.missing else ''}",
        subtitle=f"{games_on_deals(results)}. {plan.setup.describe()}",
        lead=lead,
        sections=[_without(lead, section) for section in sections if section],
    )


def _title(analysis: RunAnalysis) -> str:
    game, names = analysis.plan.game.title, short_names(analysis.results.entrants, _NAME_WIDTH)
    if len(names) <= 2:
        return f"{game}: {names[0]} against {names[1] if names[1:] else 'itself'}"
    return f"{game}: a {'gauntlet' if analysis.plan.against else 'tournament'} of {len(names)}"


def _without(lead: list[str], section: Section) -> Section:
    """A section, less the sentences that the report opened with."""
    said = [Paragraph(sentence) for sentence in lead]
    return replace(section, blocks=[block for block in section.blocks if block not in said])


def _method_section(analysis: RunAnalysis) -> Section:
    plan, results = analysis.plan, analysis.results
    reading: list[Block] = [Paragraph(_INTERVALS)]
    if len(results.entrants) > 1:
        reading.append(Paragraph(_SEATINGS))
    else:
        reading.append(field_sections.scores_chart(results))
    odds = odds_fold(plan.rules, plan.players, plan.sides)
    return Section(
        "Method", [Fold("How to read the figures", reading), odds, reproduction_fold(plan)]
    )


def unfinished_section(analysis: RunAnalysis) -> Section | None:
    """What is missing, and how to play it."""
    if not analysis.missing:
        return None
    blocks: list[Block] = [
        Bullets(analysis.missing),
        Paragraph("To play the rest, with the run's folder for RUN:"),
        Code(command("resume", "RUN")),
    ]
    return Section("What is missing", blocks)
