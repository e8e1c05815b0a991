"""Plays the published tournament again, and sets the two side by side."""

from reports.source.lab import Lab, pairing_score
from reports.source.published import FIRST_PLAYER, MEDIAN_TURNS, PLAYERS, SOURCE, WIN_RATES
from seqsim.report.formats import interval
from seqsim.report.page import Fold, Page, Paragraph, Section, TextTable

GAMES = 100_000


def comparison(lab: Lab) -> tuple[Page, float]:
    """The whole comparison, and the most by which a win rate differs, in percentage points."""
    entrants = {name: f"{name}={typed}" for name, typed in PLAYERS.items()}
    field = lab.tournament("published", list(entrants.values()), GAMES)
    ours = {pair: pairing_score(field, *pair) for pair in WIN_RATES}
    alone = {name: lab.tournament(name, [typed], GAMES).results for name, typed in entrants.items()}

    rate_gap = max(abs(100 * ours[pair].value - WIN_RATES[pair]) for pair in ours)
    first_gap = max(abs(100 * alone[name].first_mover.value - FIRST_PLAYER[name]) for name in alone)
    turn_gap = max(abs((alone[name].median_turns or 0) - MEDIAN_TURNS[name]) for name in alone)
    pairings = TextTable(
        ["Player", "Against", "Published", "seqsim"],
        [[*pair, f"{WIN_RATES[pair]}%", interval(ours[pair])] for pair in ours],
        left=(0, 1),
    )
    self_play = TextTable(
        ["Player", "First player wins: published", "seqsim", "Median turns: published", "seqsim"],
        [
            [
                name,
                f"{FIRST_PLAYER[name]}%",
                interval(results.first_mover),
                str(MEDIAN_TURNS[name]),
                f"{results.median_turns:g}",
            ]
            for name, results in alone.items()
        ],
    )
    players = TextTable(["The study's name", "In seqsim"], list(PLAYERS.items()), left=(0, 1))
    differences = (
        "The study has no limit on chips, calls a draw at 500 turns, and counts nine in a line as "
        "two Sequences only where the first five lay at one end. Its figures for self-play and "
        "for random rest on 10,000 games each, so they are themselves uncertain by up to a point."
    )
    page = Page(
        title="A published tournament, played again",
        subtitle=f"The five players of {SOURCE}, over {lab.games(GAMES):,} games a pairing. "
        f"{field.plan.setup.describe()} Ranges in brackets are 95% intervals.",
        lead=[
            f"The {len(ours)} win rates differ from the study's by up to {rate_gap:.1f} points.",
            f"The first player's win rates differ by up to {first_gap:.1f} points.",
            f"The largest difference in a game's median number of turns is {turn_gap:g}."
            if turn_gap
            else "Every median game length is the same.",
        ],
        sections=[
            Section("Win rates", [pairings]),
            Section("Each against itself", [self_play]),
            Section(
                "Method",
                [Fold("The players, and how the rules differ", [players, Paragraph(differences)])],
            ),
        ],
    )
    return page, rate_gap
