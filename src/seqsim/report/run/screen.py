"""A run's results in brief, for the terminal, in tables and sentences that its report shares."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import median

from seqsim.plans.plan import Plan, shown_names, shown_withdrawals
from seqsim.report import formats
from seqsim.report.formats import COULD_BE_EVEN, crosstable_cell, interval, meeting, percent
from seqsim.report.page import (
    Block,
    Bullets,
    Crosstable,
    Note,
    Page,
    Paragraph,
    Section,
    TextTable,
    Tone,
)
from seqsim.stats.luck import Luck
from seqsim.stats.results import (
    ELO,
    RANKING_MARGIN,
    Results,
    cycles,
    intervals_in,
    length_quantile,
    score_matrix,
)
from seqsim.wording import counted, listed

_MOST_LISTED = 5
_WIDE_INTERVAL = 0.025  # Its bounds need no decimals.
_MOST_COLUMNS = 40


def standings_blocks(results: Results, withdrawn: Mapping[str, str]) -> list[Block]:
    """The standings of two or more entrants, and how to read them."""
    rows = results.standings.to_dicts()
    holders = Counter(row["rank"] for row in rows)
    scores = intervals_in(results.standings)
    decimals = min(max(formats.decimals_for(score) for score in scores), 2)
    marks = dict.fromkeys(withdrawn, " (withdrawn)")
    columns = [
        ("#", [f"{'=' if holders[row['rank']] > 1 else ''}{row['rank']}" for row in rows]),
        ("Entrant", [row["entrant"] + marks.get(row["entrant"], "") for row in rows]),
        ("Score", [formats.percent(score.value, decimals) for score in scores]),
        ("95% interval", [formats.bounds(score, decimals) for score in scores]),
    ]
    ratings = zip(rows, intervals_in(results.standings, ELO), strict=True)
    elo_cells = [
        ("·", "·")
        if row["elo"] is None
        else (formats.signed(elo.value), formats.signed_bounds(elo))
        for row, elo in ratings
    ]
    columns.append(("Elo", [value for value, _ in elo_cells]))
    columns.append(("95% interval", [bounds for _, bounds in elo_cells]))
    if "elo_with_forfeits" in results.standings:
        columns.append(
            ("With forfeits", [formats.signed(row["elo_with_forfeits"]) for row in rows])
        )
    if results.gauntlet:
        columns.insert(2, ("Games", [f"{row['games']:,}" for row in rows]))
    headers, cells = zip(*columns, strict=True)
    table = TextTable(headers, list(zip(*cells, strict=True)), left=[1])
    return [table, *map(Note, _standings_notes(results))]


def time_blocks(results: Results) -> list[Block]:
    """The time a move of each entrant that has had a process."""
    has_warnings = "warnings" in results.standings
    rows = [
        (
            row["entrant"],
            *(formats.duration(row[key]) for key in ("seconds_per_move", "slowest_move")),
            *[f"{row.get('warnings', 0):,}"] * has_warnings,
        )
        for row in results.standings.to_dicts()
        if row.get("seconds_per_move") is not None
    ]
    headings = "Entrant", "Mean", "Slowest", *["Warnings"] * has_warnings
    return [TextTable(headings, rows, left=[0])] if rows else []


def repeat_notes(plan: Plan) -> list[str]:
    """A sentence on the bots whose reused games a fresh run would not have played."""
    if not (names := [shown_names(plan).get(name, name) for name in plan.not_repeating]):
        return []
    return [
        f"{listed(names)} {'does' if len(names) == 1 else 'do'} not repeat, so a run without "
        "--reuse could come out otherwise."
    ]


def _standings_notes(results: Results) -> list[str]:
    rows = results.standings.to_dicts()
    even = formats.percent(results.even)
    baseline = "" if results.dropouts else f"; equals would score {even}"
    notes = [f"Score is the share of the points won{baseline}."]
    if results.gauntlet:
        column = "Elo with forfeits" if results.forfeited else "Elo"
        notes.append(
            f"Ranked by {column}: in a gauntlet, not all scores are against the same field."
        )
    if results.forfeited:
        notes.append("Scores and ranks count a forfeit as a loss. Elo rests on played games alone.")
    if results.dropouts:
        notes.append(
            "An entrant that was withdrawn, or never finished a game, comes last and gets no "
            "points from the forfeits of others."
        )
    if results.standings["rank"].is_duplicated().any():
        notes.append("= marks entrants that these games cannot tell apart.")
    short = short_entrants(results, formats.SHORT_NAME_WIDTH)
    close = [
        f"{short[above['entrant']]} and {short[below['entrant']]}"
        for above, below in combinations(rows, 2)
        if above["rank"] != below["rank"] and below["entrant"] in above["tied_with"]
    ]
    if close:
        notes.append(f"Ranked apart, but too close to call: {first_few(close)}.")
    return notes


def forfeits_blocks(results: Results, withdrawn: Mapping[str, str]) -> list[Block]:
    """Who forfeited how many games, and who was withdrawn."""
    blocks: list[Block] = []
    if rows := [(name, cause, f"{games:,}") for name, cause, games in results.forfeits.rows()]:
        blocks.append(TextTable(("Entrant", "Cause", "Games"), rows, left=(0, 1)))
    if reasons := sorted(withdrawn.items()):
        blocks.append(Bullets([f"{name} was withdrawn: {reason}" for name, reason in reasons]))
    return blocks


def short_entrants(results: Results, width: int) -> dict[str, str]:
    """Each entrant's name, cut to a width."""
    return dict(zip(results.entrants, formats.short_names(results.entrants, width), strict=True))


def games_on_deals(results: Results) -> str:
    """'2,000 games on 1,000 deals'."""
    forfeits = f" ({results.forfeited:,} forfeited)" if results.forfeited else ""
    return f"{counted(results.games, 'game')} on {counted(results.deals, 'deal')}{forfeits}"


def first_few(items: Sequence[str]) -> str:
    """A list that ends in a count if it would be long."""
    more = len(items) - _MOST_LISTED
    return "; ".join(items[:_MOST_LISTED]) + (f"; and {more:,} more" if more > 0 else "")


def too_short_to_rank(results: Results, plan: Plan) -> str:
    """If vague scores leave the leader level with most of the field, how many games would do."""
    rivals = len(results.entrants) - len(results.dropouts) - 1
    margin = median(score.high - score.low for score in intervals_in(results.standings)) / 2
    is_level = 2 * len(results.standings["tied_with"][0]) > rivals
    if (
        rivals < 1
        or not is_level
        or margin < 2 * RANKING_MARGIN
        or results.deals_to_rank <= plan.deals
    ):
        return ""
    games = results.deals_to_rank * len(plan.seatings) // plan.pairings
    step = 10 ** (len(str(games)) - 1)
    return (
        f"This run is too short to rank its entrants: after {counted(results.deals, 'deal')}, a "
        f"score is known only to about {100 * margin:.0f} points either way. Resuming it with "
        f"--games {math.ceil(games / step) * step} would make that "
        f"{100 * RANKING_MARGIN:.0f} points."
    )


def usual_lengths(results: Results) -> tuple[int, int]:
    """The whole numbers of turns between which nine games in ten lie."""
    short, long = (length_quantile(results.lengths, share) or 0 for share in (0.05, 0.95))
    return math.floor(short), math.ceil(long)


def first_move_sentence(results: Results) -> str:
    """What the first side scores, and whether that could be chance."""
    if results.median_turns is None:
        return "Every game was forfeited, so there are no figures for turn order or length."
    first = results.first_mover
    effect = "no clear advantage"
    if first.excludes(results.even):
        effect = "an advantage" if first.value > results.even else "a disadvantage"
    return f"Moving first scores {formats.interval(first)}, which is {effect}."


def luck_is_clear(luck: Luck) -> bool:
    """Whether the sides with the lowest count clearly differ from all the others."""
    lowest, rest = luck.groups[0].score, luck.rest.score
    return lowest.high < rest.low or rest.high < lowest.low


def luck_verdict(luck: Luck) -> tuple[str, list[int]]:
    """A title, and the groups that it is about. Only what was dealt is called a cause."""
    lowest, rest = luck.groups[0], luck.rest
    if not luck_is_clear(luck):
        return f"No clear gap between {lowest.number} {luck.title} and {rest.label}", []
    scores = [group.score for group in luck.groups]
    rises = rest.score.value > lowest.score.value
    turns_back = any(
        more.high < fewer.low if rises else more.low > fewer.high
        for fewer, more in combinations(scores, 2)
    )
    if turns_back:
        best = scores.index(max(scores))
        return f"{luck.title}: sides with {luck.groups[best].label} won most often", [best]
    outcome = "more wins" if rises else "fewer wins"
    return f"More {luck.title} {'mean' if luck.is_dealt else 'go with'} {outcome}", [
        len(scores) - 1
    ]


def run_screen(results: Results, plan: Plan) -> Page:
    """The whole screen, for results under the names that are shown."""
    withdrawn = shown_withdrawals(plan)
    played, facts = games_on_deals(results), [Bullets(_game_facts(results))]
    if len(results.entrants) == 1:
        sections = [Section(f"{results.entrants[0]} against itself: {played}", facts)]
    else:
        pairings = f"Pairings: the row's score {meeting(results.sides)}, in %"
        sections = [
            Section("", [Paragraph(it) for it in [too_short_to_rank(results, plan)] if it]),
            Section(f"Standings after {played}", standings_blocks(results, withdrawn)),
            Section(pairings, _pairings(results)),
            Section("The games", facts),
        ]
    sections.append(Section("Time a move", time_blocks(results)))
    sections.append(Section("Forfeits", forfeits_blocks(results, withdrawn)))
    sections.append(Section("Reused games", list(map(Paragraph, repeat_notes(plan)))))
    return Page("Results", [], sections, plan.setup.describe())


def _pairings(results: Results) -> list[Block]:
    blocks: list[Block] = pairings_blocks(results)
    if len(score_matrix(results).columns) > _MOST_COLUMNS:
        blocks = [Paragraph("Too many to show here: see the report, or use --json.")]
    if chains := [" > ".join((*cycle, cycle[0])) for cycle in cycles(results)]:
        blocks.append(Paragraph(f"Rock, paper, scissors: {first_few(chains)}."))
    return blocks


def pairings_blocks(results: Results) -> list[Block]:
    """Each entrant's score against each other, and what its mark means."""
    matrix, even = score_matrix(results), results.even
    rows = [[entrant] for entrant in matrix.rows]
    tones: dict[tuple[int, int], Tone] = {}
    details = {}
    for row, entrant in enumerate(matrix.rows):
        for column, opponent in enumerate(matrix.columns, start=1):
            score = matrix.cells.get((entrant, opponent))
            rows[row].append(crosstable_cell(score, even, len(matrix.columns)) if score else "·")
            if score is None:
                tones[row, column] = "faint"
                continue
            lead = (score.value - even) / (1 - even if score.value > even else even)
            decimals = int(score.high - score.low < _WIDE_INTERVAL)
            details[row, column] = formats.bounds(score, decimals).removesuffix("%"), lead
            if score.excludes(even):
                tones[row, column] = "good" if lead > 0 else "bad"
    table = Crosstable(["", *matrix.columns], rows, tones=tones, details=details)
    is_marked = any(not score.excludes(even) for score in matrix.cells.values())
    return [table, *[Note(COULD_BE_EVEN)] * is_marked]


def _game_facts(results: Results) -> list[str]:
    if results.median_turns is None:
        return [first_move_sentence(results)]
    mean, low, high = results.mean_turns
    short, long = usual_lengths(results)
    facts = [
        first_move_sentence(results),
        f"Turns: median {results.median_turns:g}, mean {mean:.1f} ({low:.1f}–{high:.1f}); "
        f"nine games in ten take {short:,} to {long:,}.",
    ]
    if results.sides > 2:
        scores = [percent(score) for score in results.turn_order["score"]]
        facts.insert(1, f"In turn order, the sides score {listed(scores)}.")
    if results.draws:
        draws = counted(results.draws, "game")
        facts.append(f"Draws: {draws} reached the turn limit, {interval(results.draw_rate)}.")
    if not results.forfeits.is_empty():
        facts.append("Turn order and turns leave out the forfeited games.")
    return facts
