"""The games that a report offers to show: the shortest, the longest, an upset, each fault."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import polars as pl

from seqsim.plans.plan import Plan, shown_names, shown_withdrawals
from seqsim.plans.played import NOT_PLAYED
from seqsim.report.page import Block, Code, Fold, Link, Paragraph, Section
from seqsim.report.run.analysis import RunAnalysis
from seqsim.report.run.screen import short_entrants
from seqsim.rules.model import MAX_TURN_LIMIT
from seqsim.stats.results import Results
from seqsim.wording import command, counted, listed

_NAME_WIDTH = 32
_END = MAX_TURN_LIMIT


class TellingGame(NamedTuple):
    """A game's id, a word for why it was picked, and what happened in it."""

    game: int
    kind: str
    story: str


def telling_games(analysis: RunAnalysis, rows: pl.LazyFrame) -> list[TellingGame]:
    """The first game of each kind, and no game twice. Rows are read only as far as those."""
    results, shown = analysis.results, shown_names(analysis.plan)
    if results.lengths.is_empty():
        return []
    short = short_entrants(results, _NAME_WIDTH)
    names = {typed: short[name] for typed, name in shown.items()}
    turns = results.lengths["turns"]
    wanted = {
        ("shortest", "The shortest game"): pl.col("turns") == turns[0],
        ("longest", "The longest game"): pl.col("turns") == turns[-1],
    }
    if upset := _upset(results):
        typed = {name: typed for typed, name in shown.items()}
        sides = [pl.col(f"side{side}") for side in range(results.sides)]
        underdog, leader = (typed[name] for name in upset)
        wins = ((it == underdog) & (pl.col("winner") == side) for side, it in enumerate(sides))
        meets = pl.any_horizontal(side == leader for side in sides)
        wanted["upset", "An upset"] = pl.any_horizontal(wins) & meets
    games: list[TellingGame] = []
    for (kind, title), condition in wanted.items():
        is_new = ~pl.col("game").is_in([each.game for each in games])
        found = rows.filter(condition, is_new, pl.col("end") != "forfeit").head(1)
        for row in found.collect(engine="streaming").to_dicts():
            seated = [names[row[f"side{side}"]] for side in range(results.sides)]
            story = f"{title}: {_outcome(seated, row['winner'])} {counted(row['turns'], 'turn')}"
            games.append(TellingGame(row["game"], kind, story))
    return games


def _upset(results: Results) -> tuple[str, str] | None:
    """The lowest entrant that is clearly behind the leader and yet scored, and the leader."""
    leader, tied = results.standings.select("entrant", "tied_with").row(0)
    scorers = results.pairings.filter(
        pl.col("opponents").list.contains(leader), pl.col("score") > 0
    )["entrant"]
    behind = [name for name in scorers if name != leader and name not in tied]
    return (behind[-1], leader) if behind else None


def _outcome(seated: Sequence[str], winner: int | None) -> str:
    if winner is None:
        return "nobody has won after"
    if len(set(seated)) == 1:
        return "won in"
    losers = dict.fromkeys(name for name in seated if name != seated[winner])
    return f"{seated[winner]} beats {listed(losers)} in"


def games_section(games: Sequence[TellingGame], replayed: Collection[int]) -> Section | None:
    """A link to each game that has a page, and the command that would make one for the rest."""
    blocks: list[Block] = [Link(each.story, each.game) for each in games if each.game in replayed]
    if rest := [each for each in games if each.game not in replayed]:
        steps: list[Block] = [
            Paragraph("Each command writes a page for one game, with the run's folder for RUN.")
        ]
        for each in rest:
            replay = command("replay", "RUN", each.game, "--html", f"{each.kind}.html")
            steps += [Paragraph(f"{each.story}."), Code(replay)]
        blocks.append(Fold(f"How to see {counted(len(rest), 'telling game')}", steps))
    return Section("Games to step through", blocks) if blocks else None


class Fault(NamedTuple):
    """An entrant's forfeits of one cause, and the first of them."""

    entrant: str
    cause: str
    games: int
    game: int


def faults(plan: Plan, rows: pl.LazyFrame) -> list[Fault]:
    """Those of games that were begun, by entrant."""
    sides = pl.concat_list(pl.col(f"side{side}").cast(pl.String) for side in range(plan.sides))
    found = (
        rows.filter(~pl.col("cause").is_in(NOT_PLAYED))
        .group_by(sides.list.get("forfeiter").replace(shown_names(plan)), "cause")
        .agg(pl.len(), pl.col("game").min())
    )
    return sorted(map(Fault._make, found.collect(engine="streaming").rows()))


def fault_blocks(fault: Fault, details: Mapping[int, str]) -> list[Block]:
    """`details` has the message of each game that can be opened."""
    name, cause, games, game = fault
    told = f"{name} forfeited {counted(games, 'game')} ({cause})"
    if game not in details:
        return [Paragraph(f"{told}, first in game {game}.")]
    return [Paragraph(f"{told}: {details[game]}"), Link(f"See game {game}, to its end", game, _END)]


def forfeits_section(
    plan: Plan, found: Sequence[Fault], details: Mapping[int, str]
) -> Section | None:
    """Who failed, how often and why."""
    blocks: list[Block] = []
    withdrawn = shown_withdrawals(plan)
    for name in sorted({*withdrawn, *(fault.entrant for fault in found)}):
        blocks += [
            block for it in found if it.entrant == name for block in fault_blocks(it, details)
        ]
        if name in withdrawn:
            blocks.append(Paragraph(f"{name} was withdrawn: {withdrawn[name]}"))
    return Section("Forfeits", blocks) if blocks else None
