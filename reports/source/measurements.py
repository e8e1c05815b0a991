"""The games behind the article. Each function gives the figures on one of its questions."""

import polars as pl

from reports.source.figure import Figure
from reports.source.lab import Lab, pairing_score
from seqsim.report.run.analysis import RunAnalysis
from seqsim.stats.intervals import wilson
from seqsim.stats.luck import Luck
from seqsim.studies.measures import over_even
from seqsim.studies.tips.findings import TipsFindings

TIPS_GAMES = 30_000
EQUALS_GAMES = 30_000
GAMES = 10_000

_OPPONENTS = {
    "random": "a random player",
    "beginner": "a beginner",
    "greedy": "a builder",
    "blocking": "a blocker",
}
_HANDS = range(1, 7)
_TABLES = ((3, 3), (4, 2), (6, 2), (6, 3))


def tips(findings: TipsFindings) -> dict[str, dict[str, Figure]]:
    """What each reading of a tip is worth, by the player and then by the reading's name."""
    return {
        player: {
            each.trial.name: Figure(f"{each.trial.name} ({player})", each.effect, each.games)
            for each in findings.of(player)
        }
        for player in ("beginner", "expert")
    }


def slips(lab: Lab) -> dict[str, Figure]:
    """What a careless expert loses to a careful one."""

    def cost(slip: str, chance: float, label: str, **table: object) -> Figure:
        careless = f"expert:slip.{slip}={chance}"
        run = lab.tournament(slip, [careless, "expert"], GAMES, (), **table)
        return Figure(label, over_even(pairing_score(run, careless, "expert"), 2), run.plan.games)

    return {
        "draw": cost("forget_draw", 0.05, "Forgetting to draw in one turn of 20 (expert)"),
        "talk": cost("table_talk", 0.05, "Table talk in one turn of 20 (experts)", players=4),
    }


def skill(lab: Lab) -> dict[str, Figure]:
    """The expert's score against weaker players."""
    run = lab.tournament("skill", list(_OPPONENTS), GAMES, ["expert"])
    return {
        name: _score(f"An expert against {words}", run, "expert", name)
        for name, words in _OPPONENTS.items()
    }


def equals(lab: Lab) -> RunAnalysis:
    """Two experts, whom only the cards and the order of play set apart."""
    return lab.tournament("equals", ["expert"], EQUALS_GAMES)


def jacks_dealt(luck: Luck) -> dict[int, Figure]:
    """A side's score by the Jacks in its opening hand. Each of a game's two hands is counted."""
    return {
        group.number: Figure(f"A hand dealt with Jacks: {group.label}", group.score, group.sides)
        for group in luck.groups
    }


def first_move(lab: Lab, two: RunAnalysis) -> dict[tuple[int, int], Figure]:
    """The first side's score among experts, by the numbers of players and of sides."""
    runs = {(2, 2): two} | {
        (players, sides): lab.tournament(
            f"first-of-{players}-in-{sides}", ["expert"], GAMES, players=players, sides=sides
        )
        for players, sides in _TABLES
    }
    return {
        (players, sides): Figure(
            f"Moving first, of {players} experts in {sides} sides",
            run.results.first_mover,
            run.results.games,
        )
        for (players, sides), run in runs.items()
    }


def partners(lab: Lab) -> dict[str, Figure]:
    """Teams of two against two beginners, and a mixed team against two experts."""
    teams = ["beginners=beginner", "experts=expert", "leading=expert+beginner"]
    run = lab.tournament("partners", [*teams, "following=beginner+expert"], GAMES, players=4)
    return {
        "leading": _score(
            "Expert, then beginner, against two beginners", run, "leading", "beginners"
        ),
        "following": _score(
            "Beginner, then expert, against two beginners", run, "following", "beginners"
        ),
        "experts": _score("Two experts against two beginners", run, "experts", "beginners"),
        "outmatched": _score("Expert and beginner against two experts", run, "leading", "experts"),
    }


def handicaps(lab: Lab, opponent: str) -> dict[str, Figure]:
    """A handicapped expert's score against one opponent, by the handicap in words."""
    entrants = {
        f"{cards} card{'s' * (cards > 1)}": f"expert:handicap.hand={cards}"
        for cards in reversed(_HANDS)
    }
    entrants["3 Sequences to make"] = "expert:handicap.goal=3"
    run = lab.tournament(f"handicaps-{opponent}", list(entrants.values()), GAMES, [opponent])
    return {
        words: _score(f"An expert with {words}, against {_OPPONENTS[opponent]}", run, it, opponent)
        for words, it in entrants.items()
    }


def corner_rules(lab: Lab) -> dict[str, Figure]:
    """The expert's score against the builder under two house rules."""
    return {
        rule: _score(
            f"An expert against a builder, with {rule} corners",
            lab.tournament(rule, ["expert", "greedy"], GAMES, settings={"corners": rule}),
            "expert",
            "greedy",
        )
        for rule in ("claimed", "blocked")
    }


def draft_rules(lab: Lab) -> dict[str, dict[str, Figure]]:
    """The first move and skill in the draft game, with its draft and its heart on and off."""
    variants = {
        "neither": {"draft": 0, "heart": False},
        "the draft": {"heart": False},
        "the heart": {"draft": 0},
        "both": {},
    }
    found = {}
    for name, settings in variants.items():
        table, stem = {"rules": "draft", "settings": settings}, f"draft-{name.split()[-1]}"
        same = lab.tournament(f"{stem}-equals", ["expert"], GAMES, (), **table).results
        unequal = lab.tournament(f"{stem}-skill", ["expert", "greedy"], GAMES, (), **table)
        found[name.split()[-1]] = {
            "first": Figure(
                f"Moving first, of two experts, with {name}", same.first_mover, same.games
            ),
            "skill": _score(
                f"An expert against a builder, with {name}", unequal, "expert", "greedy"
            ),
        }
    return found


def turning_points(moves: pl.DataFrame) -> dict[str, Figure]:
    """What goes with winning, in two-sided self-play, where each game has a deal of its own."""

    def of_side(column: str, side: pl.Expr) -> pl.Expr:
        return pl.when(side == 0).then(f"{column}0").otherwise(f"{column}1")

    def share(label: str, games: pl.DataFrame, happened: pl.Expr) -> Figure:
        hits = games.select(happened.sum()).item()
        return Figure(label, wilson(hits / games.height, games.height), games.height)

    mover, other, won = pl.col("side"), 1 - pl.col("side"), pl.col("score") == 1
    made = moves.filter(pl.col("sequences0") + pl.col("sequences1") > 0)
    last = moves.group_by("game").last().filter(won)
    fours = moves.filter(of_side("fours", mover) > 0)
    one_away = (of_side("sequences", other) == 1) & (of_side("fours", other) > 0)
    played = pl.when(won).then(1).otherwise(-1).filter("is_jack").sum()
    jacks = moves.group_by("game").agg(lead=played).filter(pl.col("lead") != 0)
    return {
        "first_four": share("The first to four in a row wins", fours.group_by("game").first(), won),
        "first_sequence": share("The first to a Sequence wins", made.group_by("game").first(), won),
        "more_jacks": share("The side that plays more Jacks wins", jacks, pl.col("lead") > 0),
        "jack_finish": share("The winning card is a two-eyed Jack", last, pl.col("is_jack")),
        "one_away": share("The loser is one chip from winning", last, one_away),
    }


def _score(label: str, run: RunAnalysis, entrant: str, opponent: str) -> Figure:
    return Figure(label, pairing_score(run, entrant, opponent), run.plan.games_per_pairing)
