"""The few games of a run that its report offers to show: the shortest, the longest, an upset."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import polars as pl

from seqsim.plans.plan import shown_names
from seqsim.report.page import Block, Code, Fold, Link, Paragraph, Section
from seqsim.report.run.analysis import RunAnalysis
from seqsim.report.run.screen import short_entrants
from seqsim.stats.results import Results
from seqsim.wording import command, counted, listed

_NAME_WIDTH = 32


class TellingGame(NamedTuple):
    """A game's id, a word for why it was picked, and what happened in it."""

    game: int
    kind: str
    story: str

    @property
    def path(self) -> str:
        """Where its page is saved, from the run's folder."""
        return f"replays/{self.kind}.html"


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
    blocks: list[Block] = [Link(each.story, each.path) for each in games if each.game in replayed]
    if rest := [each for each in games if each.game not in replayed]:
        steps: list[Block] = [
            Paragraph("Each command writes a page for one game, with the run's folder for RUN.")
        ]
        for each in rest:
            replay = command("replay", "RUN", each.game, "--html", f"{each.kind}.html")
            steps += [Paragraph(f"{each.story}."), Code(replay)]
        blocks.append(Fold(f"How to see {counted(len(rest), 'telling game')}", steps))
    return Section("Games to step through", blocks) if blocks else None
