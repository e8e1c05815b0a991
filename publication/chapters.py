"""The chapters of the study. Every sentence with a figure in it is computed from the games."""

from publication.lab import Chapter, Lab, pairing_score
from publication.published import PLAYERS
from seqsim.plugins.finding import bundled
from seqsim.report.charts import dot_chart, pairing_matrix, win_rates
from seqsim.report.field_sections import standings_section
from seqsim.report.findings import leader_finding, luck_finding
from seqsim.report.formats import interval, percent
from seqsim.report.game_sections import luck_section
from seqsim.report.page import Block, Bullets, Chart, Code, Paragraph, Section, Table
from seqsim.report.reproduction import reproduction_command
from seqsim.report.sweep_page import sweep_sections
from seqsim.report.sweep_text import sweep_sentences
from seqsim.report.tips_page import tips_sections
from seqsim.report.tips_text import points, tips_sentences
from seqsim.stats.intervals import Interval
from seqsim.studies.study import over_even
from seqsim.wording import counted, listed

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
    survey = lab.tournament(entrants, LADDER_GAMES)
    results = survey.results
    leader = results.standings["entrant"][0]
    against = {
        name: interval(pairing_score(survey, leader, name))
        for name in ("greedy", "mixed_save")
        if name != leader
    }
    lead = f"In {counted(survey.plan.games_per_pairing, 'game')} each, it scores " + listed(
        f"{score} against {name}" for name, score in against.items()
    )
    standings = [
        block for block in standings_section(survey).blocks if not isinstance(block, Chart)
    ]
    definitions = [
        f"{each.name}: {each.description.splitlines()[0]}" for each in survey.plan.entrants
    ]
    blocks: list[Block] = [
        Chart("ladder", win_rates(results), "Each strategy's score, as in the table below."),
        *standings,
        Chart("ladder-pairings", pairing_matrix(results), "Each strategy's score against each."),
        Bullets(definitions),
        Code(reproduction_command(survey.plan)),
    ]
    return Chapter([f"{leader_finding(results)} {lead}."], [Section("The ladder", blocks)])


def tips(lab: Lab) -> Chapter:
    """What the rules guide's advice is worth."""
    findings = lab.tips(TIPS_GAMES)
    return Chapter(tips_sentences(findings), tips_sections(findings))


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
    clear = [table for table, edge in edges.items() if edge.low > 0]
    least, most = (pick(edges, key=lambda table: edges[table].value) for pick in (min, max))
    finding = (
        f"Between experts, moving first is a clear advantage at {len(clear)} of the {len(edges)} "
        f"tables. Over an even share it is worth from {_points(edges[least])} with {least} to "
        f"{_points(edges[most])} with {most}."
    )
    note = f"expert against itself, {counted(lab.games(TABLE_GAMES), 'game')} at each table"
    chart = dot_chart(
        list(edges),
        list(edges.values()),
        title="What it is worth to move first",
        note=note,
        unit="The first side's score, less an even share",
        reference=0,
    )
    rows = [
        [table, interval(each.first_mover), percent(each.even), f"{each.median_turns:g}"]
        for table, each in results.items()
    ]
    blocks: list[Block] = [
        Chart("first-move", chart, "The first side's edge at each table, as in the table below."),
        Table(["Table", "The first side scores", "Even", "Median turns"], rows),
    ]
    return Chapter([finding], [Section("Moving first", blocks)])


def luck(lab: Lab) -> Chapter:
    """How much the cards decide."""
    equals = lab.tournament(["expert"], LUCK_GAMES)
    underdogs = ["random", "beginner", "greedy"]
    gauntlet = lab.tournament(underdogs, LUCK_GAMES // 5, against=["expert"])
    upsets = listed(
        f"{name} {interval(pairing_score(gauntlet, name, 'expert'))}" for name in underdogs
    )
    findings = [
        f"Luck leaves room for upsets. Of {counted(gauntlet.plan.games_per_pairing, 'game')} "
        f"against expert, the weaker player still takes this share: {upsets}.",
        *(f"Between experts: {luck_finding(each)}" for each in equals.luck if each.is_dealt),
    ]
    section = luck_section(equals)
    opening = Paragraph(
        f"These are {counted(equals.results.games, 'game')} of expert against itself, so nothing "
        "but the cards and the order of play sets the two sides apart."
    )
    return Chapter(
        findings, [Section("How much is luck", [opening, *(section.blocks if section else [])])]
    )


def slips(lab: Lab) -> Chapter:
    """What a careless expert loses to a careful one."""
    costs: dict[str, Interval] = {}
    for title, slip, occasions, players, settings, chances in SLIPS:
        careless = {
            f"{title}, in {chance:.0%} of {occasions}": f"expert:{slip}={chance}"
            for chance in chances
        }
        survey = lab.tournament(list(careless.values()), SLIP_GAMES, ["expert"], players, settings)
        for label, entrant in careless.items():
            costs[label] = over_even(pairing_score(survey, entrant, "expert"), 2)
    worst = min(costs, key=lambda label: costs[label].value)
    clear = sum(cost.high < 0 for cost in costs.values())
    finding = (
        f"Of {len(costs)} ways to be careless, {clear} clearly cost an expert games. The largest "
        f"change measured is {_points(costs[worst])}, for {worst[0].lower()}{worst[1:]}."
    )
    games = counted(lab.games(SLIP_GAMES), "game")
    note = f"expert with the slip against expert without, {games} each"
    chart = dot_chart(
        list(costs),
        list(costs.values()),
        title="What each slip costs",
        note=note,
        unit="Change in score",
        reference=0,
    )
    blocks: list[Block] = [
        Chart("slips", chart, "The cost of each slip, as in the table below."),
        Table(
            ["Slip", "Change in points", "95% interval"],
            [[label, *points(cost)] for label, cost in costs.items()],
        ),
        Paragraph("The announcing variation changes nothing unless somebody forgets."),
    ]
    return Chapter([finding], [Section("Slips", blocks)])


def corners(lab: Lab) -> Chapter:
    """How the game changes when the corners are not free."""
    findings = lab.sweep("corners=free,claimed,blocked", ["expert", "greedy"], SLIP_GAMES)
    sentences = sweep_sentences(findings)
    blocks = [block for section in sweep_sections(findings, "corners-") for block in section.blocks]
    opening = Paragraph(
        "expert plays greedy on the same deals with free, claimed and blocked corners."
    )
    return Chapter(
        sentences[:1],
        [Section("Variations on the corners", [opening, Bullets(sentences), *blocks])],
    )


def _points(change: Interval) -> str:
    value, bounds = points(change)
    return f"{value} points ({bounds})"


CHAPTERS = (ladder, tips, first_move, luck, slips, corners)
