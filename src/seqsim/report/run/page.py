"""The report of one run: its findings, then every section that applies to its game."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from seqsim.bots.limits import DEFAULT_MEMORY, size_text
from seqsim.engine.seeds import is_secret
from seqsim.games.rulebook import editions, load_rules
from seqsim.plans.options import DEFAULT_TIME_LIMIT
from seqsim.plans.plan import Entrant, Plan, shown_members
from seqsim.report.formats import short_names, without_folders
from seqsim.report.page import Block, Bullets, Code, Fold, Note, Page, Paragraph, Section
from seqsim.report.run import sections
from seqsim.report.run.analysis import RunAnalysis
from seqsim.report.run.findings import findings
from seqsim.report.run.screen import games_on_deals
from seqsim.rules.model import Rules
from seqsim.rules.toml_file import to_toml, toml_value
from seqsim.runs.folder import RULES_FILE
from seqsim.runs.planning import notices
from seqsim.wording import command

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
    typed = _from_the_bots_folder(plan)
    field = [typed[name] for name in plan.names if name not in plan.against]
    options = [
        *(("--against", typed[name]) for name in plan.names if name in plan.against),
        ("--games", plan.games_per_pairing),
        ("--seed", "SECRET" if is_secret(plan.seed) else plan.seed),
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
    if any(entrant.startswith("-") for entrant in field):
        return command("tournament", *words, "--", *field)
    return command("tournament", *field, *words)


def _from_the_bots_folder(plan: Plan) -> dict[str, str]:
    """Each entrant as typed, but with absolute paths from the folder that they share."""
    paths = [it.path for it in plan.members if it.path and PurePath(it.path).is_absolute()]
    shared = (
        os.path.commonpath([PurePath(it).parent for it in paths])
        if len({PurePath(it).anchor for it in paths}) == 1
        else ""
    )
    start = os.path.join(shared, "")  # noqa: PTH118
    return {
        it.name: it.typed.replace(start, "./") if len(start) > 1 else without_folders(it.typed)
        for it in plan.entrants
    }


def reproduction_fold(plan: Plan) -> Fold:
    """The command, the versions, the rules and each strategy's definition."""
    blocks: list[Block] = [
        Paragraph(
            f"seqsim {plan.version} played these games with engine {plan.engine} of "
            f"{plan.game.title} and seed {plan.seed}. With the same engine and the same "
            "strategies, this command plays them again on any number of cores:"
        ),
        Code(reproduction_command(plan)),
        *[Note("The seed is secret. It is in the run's run.json.")] * is_secret(plan.seed),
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
            Code(without_folders(_without_comments(to_toml(plan.rules)))),
        ]
    return Fold("How to reproduce it", blocks)


def _is_edition(rules: Rules) -> bool:
    return rules.name in editions() and load_rules(rules.name) == rules


def _definitions(plan: Plan) -> Iterator[str]:
    shown = shown_members(plan)
    for entrant in plan.entrants:
        withdrawal = plan.withdrawn.get(entrant.name)
        if withdrawal and withdrawal.cause == "load":
            yield " ".join(
                [f"{shown[entrant.name]}: It did not load.", *map(_code, entrant.members)]
            )
        else:
            yield from (
                f"{shown[member.name]}: {_definition(member, plan)}" for member in entrant.members
            )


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
    return f"{description}. {settings}. {_code(entrant)}"


def _without_comments(toml: str) -> str:
    return "\n".join(line for line in toml.splitlines() if line and not line.startswith("#"))


def run_page(
    analysis: RunAnalysis, of_games: Sequence[Section | None] = (), odds: Section | None = None
) -> Page:
    """The whole report, with the sections that tell of single games, and that on the odds."""
    plan, results = analysis.plan, analysis.results
    warnings, lead = notices(plan), findings(analysis)
    parts = [
        unfinished_section(analysis),
        Section("", [Fold("Before you read on", [Bullets(warnings)])]) if warnings else None,
        sections.standings_section(analysis),
        sections.pairings_section(analysis),
        *of_games,
        sections.turn_order_section(analysis),
        sections.lengths_section(analysis),
        sections.luck_section(analysis),
        sections.board_section(analysis),
        odds,
        _method_section(analysis),
    ]
    return Page(
        title=f"{_title(analysis)}{' (unfinished)' if analysis.missing else ''}",
        subtitle=f"{games_on_deals(results)}. {plan.setup.describe()}",
        lead=lead,
        sections=[_without(lead, section) for section in parts if section],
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
        reading.append(sections.scores_chart(results))
    return Section("Method", [Fold("How to read the figures", reading), reproduction_fold(plan)])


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
