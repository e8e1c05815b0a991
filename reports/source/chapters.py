"""The chapters of the study. Every sentence with a figure in it is computed from the games."""

from functools import partial

from reports.source.changes import clear_signs
from reports.source.lab import Chapter, Lab, pairing_score
from reports.source.published import PLAYERS, SOURCE
from seqsim.plugins.finding import bundled
from seqsim.report.charts.scores import changes_chart, pairing_matrix, win_rates
from seqsim.report.formats import in_points, interval, percent, points
from seqsim.report.page import Block, Bullets, Chart, Code, Paragraph, Section, Table
from seqsim.report.run.findings import leader_finding, luck_finding
from seqsim.report.run.game_sections import luck_section
from seqsim.report.run.reproduction import reproduction_command
from seqsim.report.run.results_text import standings_blocks
from seqsim.stats.intervals import Interval
from seqsim.studies.measures import over_even
from seqsim.studies.sweep.page import sweep_sections
from seqsim.studies.sweep.text import sweep_sentences
from seqsim.studies.tips.page import tips_sections
from seqsim.studies.tips.text import pitfalls, tips_sentences
from seqsim.wording import counted, listed

_LINES = "Lines are 95% intervals."
_WIDENED = "A change is called clear only if it survives widening the intervals for their number."

LADDER_GAMES = 2_000
TIPS_GAMES = 30_000
TABLE_GAMES = 20_000
LUCK_GAMES = 60_000
SLIP_GAMES = 20_000

# What each slip needs in order to matter, and the chances to price it at.
SLIPS: tuple[tuple[str, str, str, int, dict[str, object], tuple[float, ...]], ...] = (
    ("Forgetting to draw", "slip.forget_draw", "turns", 2, {}, (0.01, 0.05)),
    ("Table talk, in teams of two", "slip.table_talk", "turns", 4, {}, (0.01, 0.05)),
    (
        "Forgetting to announce",
        "slip.forget_announce",
        "Sequences",
        2,
        {"announce": True},
        (0.25, 1),
    ),
)


def ladder(lab: Lab) -> Chapter:
    """Every bundled strategy against every other."""
    entrants = [*bundled("sequence"), f"mixed_save={PLAYERS['mixed_save']}"]
    analysis = lab.tournament(entrants, LADDER_GAMES)
    results = analysis.results
    leader = results.standings["entrant"][0]
    against = {
        name: interval(pairing_score(analysis, leader, name))
        for name in ("greedy", "mixed_save")
        if name != leader
    }
    lead = f"In {counted(analysis.plan.games_per_pairing, 'game')} each, {leader} scores " + listed(
        f"{score} against {name}" for name, score in against.items()
    )
    definitions = [
        f"{each.name}: {each.description.splitlines()[0]}"
        for each in analysis.plan.members
        if each.name != "mixed_save"
    ]
    definitions.append(f"mixed_save: {PLAYERS['mixed_save']}, a player from {SOURCE}.")
    blocks: list[Block] = [
        Chart(
            "ladder", partial(win_rates, results), "Each strategy's score, as in the table below."
        ),
        *standings_blocks(results, analysis.plan.withdrawal_reasons),
        Chart(
            "ladder-pairings",
            partial(pairing_matrix, results),
            "Each strategy's score against each.",
        ),
        Bullets(definitions),
        Code(reproduction_command(analysis.plan)),
    ]
    return Chapter([f"{leader_finding(results)} {lead}."], [Section("The ladder", blocks)])


def tips(lab: Lab) -> Chapter:
    """What the rules guide's advice is worth."""
    findings = lab.tips(TIPS_GAMES)
    glance, *details = tips_sections(findings, name_folders=False)
    faults = pitfalls(findings) or ["These games show no reading of a tip that clearly hurts."]
    wording = Paragraph(
        "The guide says to play towards the corners (tip 1), and to save a two-eyed Jack either "
        "to finish a Sequence or to block a four (tip 2). It does not say how firmly, so each "
        "result is about one exact reading, given below."
    )
    wrong = Section("Where the guide can lead you wrong", [wording, Bullets(faults)])
    return Chapter(tips_sentences(findings) + findings.cautions, [glance, wrong, *details])


def first_move(lab: Lab) -> Chapter:
    """What it is worth to start, at every table size."""
    tables = [(2, 2), (3, 3), (4, 2), (6, 2), (6, 3), (8, 2), (9, 3), (10, 2), (12, 2), (12, 3)]
    results = {
        f"{players} players, {sides} sides": lab.tournament(
            ["expert"], TABLE_GAMES, players=players, sides=sides
        ).results
        for players, sides in tables
    }
    edges = {table: over_even(each.first_mover, each.sides) for table, each in results.items()}
    gains, losses = clear_signs(edges)
    least, most = (pick(edges, key=lambda table: edges[table].value) for pick in (min, max))
    finding = (
        f"Between experts, moving first is a clear advantage at {len(gains)} of the {len(edges)} "
        f"tables. Over an even share it measures from {in_points(edges[least])} with {least} to "
        f"{in_points(edges[most])} with {most}."
    )
    if losses:
        finding += f" It is a clear handicap with {'; '.join(losses)}."
    note = f"expert against itself, {counted(results[most].games, 'game')} at each table"
    unit = "Percentage points above an even share"
    chart = partial(
        changes_chart, edges, "What it is worth to move first", f"{note}. {_LINES}", unit
    )
    rows = [
        [table, interval(each.first_mover), percent(each.even), f"{each.median_turns:g}"]
        for table, each in results.items()
    ]
    blocks: list[Block] = [
        Chart("first-move", chart, "The first side's edge at each table, as in the table below."),
        Table(["Table", "The first side scores", "Even", "Median turns"], rows),
        Paragraph(_WIDENED),
    ]
    return Chapter([finding], [Section("Moving first", blocks)])


def luck(lab: Lab) -> Chapter:
    """How much the cards decide."""
    equals = lab.tournament(["expert"], LUCK_GAMES)
    underdogs = ["random", "beginner", "greedy"]
    gauntlet = lab.tournament(underdogs, LUCK_GAMES // 5, against=["expert"])
    scores = {name: pairing_score(gauntlet, name, "expert") for name in underdogs}
    upsets = listed(f"{name} scores {interval(score)}" for name, score in scores.items())
    games = counted(gauntlet.plan.games_per_pairing, "game")
    findings = [
        f"If luck were all, anyone would score 50% against expert. In {games} each, {upsets}.",
        *(f"Between experts: {luck_finding(each)}" for each in equals.luck if each.is_dealt),
    ]
    section = luck_section(equals)
    opening = Paragraph(
        f"What follows is from {counted(equals.results.games, 'game')} of expert against itself, "
        "so nothing but the cards and the order of play sets the two sides apart."
    )
    blocks = [Paragraph(findings[0]), opening, *(section.blocks if section else [])]
    return Chapter(findings, [Section("How much is luck", blocks)])


def slips(lab: Lab) -> Chapter:
    """What a careless expert loses to a careful one."""
    costs: dict[str, Interval] = {}
    for title, slip, occasions, players, settings, chances in SLIPS:
        careless = {
            f"{title}, in {chance:.0%} of {occasions}": f"expert:{slip}={chance}"
            for chance in chances
        }
        analysis = lab.tournament(
            list(careless.values()), SLIP_GAMES, ["expert"], players, settings
        )
        for label, entrant in careless.items():
            costs[label] = over_even(pairing_score(analysis, entrant, "expert"), 2)
    largest = max(costs, key=lambda label: abs(costs[label].value))
    gains, losses = clear_signs(costs)
    finding = (
        f"The cost to an expert is clear for {len(losses)} of {len(costs)} ways to be careless. "
        f"The largest change measured is {in_points(costs[largest])}, for "
        f"{largest[0].lower()}{largest[1:]}."
    )
    if gains:
        finding += f" It clearly gains by: {'; '.join(gains)}."
    games = counted(lab.games(SLIP_GAMES), "game")
    note = f"expert with the slip against expert without, {games} each"
    chart = partial(
        changes_chart,
        costs,
        "What each slip costs",
        f"{note}. {_LINES}",
        "Percentage points of score",
    )
    blocks: list[Block] = [
        Chart("slips", chart, "The cost of each slip, as in the table below."),
        Table(
            ["Slip", "Change in points", "95% interval"],
            [[label, *points(cost)] for label, cost in costs.items()],
        ),
        Paragraph(_WIDENED),
        Paragraph(
            "A player who forgets to draw is a card short for the rest of the game. Table talk "
            "costs each player of the team a card, and both of them may be guilty of it. Under "
            "the announcing variation, a Sequence that is not called out does not count until its "
            "maker's next turn, so the variation costs nothing unless somebody forgets."
        ),
    ]
    return Chapter([finding], [Section("Slips, and the announcing variation", blocks)])


def corners(lab: Lab) -> Chapter:
    """How the game changes when the corners are not free."""
    findings = lab.sweep("corners=free,claimed,blocked", ["expert", "greedy"], SLIP_GAMES)
    sentences = sweep_sentences(findings)
    blocks = [block for section in sweep_sections(findings, "corners-") for block in section.blocks]
    opening = Paragraph(
        "expert plays greedy on the same deals with free, claimed and blocked corners. A side "
        "claims a corner by giving up a turn, and nobody can use a blocked one."
    )
    summary = f"Variations on the corners, with expert against greedy. {' '.join(sentences)}"
    return Chapter(
        [summary, *findings.cautions],
        [Section("Variations on the corners", [opening, Bullets(sentences), *blocks])],
    )


CHAPTERS = (ladder, tips, first_move, luck, slips, corners)
