"""A page for each author: how their bot did, and why. It shows nothing of anyone else's code."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import polars as pl

from seqsim.errors import InputError
from seqsim.games.sequence.rules import SequenceRules
from seqsim.plans.plan import file_stems, shown_names
from seqsim.progress import Progress
from seqsim.report.formats import duration, share_cells, signed, signed_bounds
from seqsim.report.page import INTERVAL, Block, Link, Note, Page, Paragraph, Section, TextTable
from seqsim.report.run.telling_games import Fault, fault_blocks, faults
from seqsim.report.viewer import game_in_report
from seqsim.runs.looking import MovesNotStoredError, StoredGame
from seqsim.stats.intervals import Interval
from seqsim.stats.results import ELO
from seqsim.studies.replay import GameReader
from seqsim.studies.review.game import review_game
from seqsim.studies.review.mistakes import Findings, MistakeFinder
from seqsim.studies.review.page import diagnosis_table
from seqsim.studies.review.story import Story, better_move, deed
from seqsim.wording import counted, listed

if TYPE_CHECKING:
    from seqsim.studies.run import Run

FOLDER = "feedback"
_GAMES_JUDGED = 100  # Of each entrant: its latest.
_WORST_MOVES = 3
_MOST_RIVALS = 12


def feedback_pages(run: "Run", reader: GameReader, with_games: bool) -> Iterator[tuple[str, Page]]:
    """The path and the page of each entrant that is not bundled."""
    plan = reader.folder.plan
    authors = [it.name for it in plan.field if any(member.path for member in it.members)]
    if not authors:
        return
    rows, stems = run.scan(), file_stems(plan)
    recent = {name: _latest(rows, name, plan.sides) for name in authors} if with_games else {}
    judged, found = _judged(reader, recent), faults(plan, rows)
    for row in run.standings.filter(pl.col("entrant").is_in(authors)).to_dicts():
        name = row["entrant"]
        own_faults = [it for it in found if it.entrant == shown_names(plan)[name]]
        author = _Author(run, reader, row, with_games)
        yield (
            f"{FOLDER}/{stems[name]}.html",
            author.page(judged.get(name), own_faults, recent.get(name)),
        )


def _latest(rows: pl.LazyFrame, name: str, sides: int) -> pl.DataFrame:
    """Its last games that nobody forfeited, with its `score`."""
    is_its = [pl.col(f"side{side}") == name for side in range(sides)]
    score = pl.max_horizontal(it * pl.col(f"score{side}") for side, it in enumerate(is_its))
    own = rows.filter(pl.any_horizontal(is_its), pl.col("cause").is_null())
    return own.select("game", score=score).tail(_GAMES_JUDGED).collect()


def _judged(reader: GameReader, recent: Mapping[str, pl.DataFrame]) -> dict[str, Findings]:
    """From one pass over the games, if they can be read and judged."""
    if not isinstance(reader.folder.plan.rules, SequenceRules):
        return {}
    wanted = {name: set(games["game"]) for name, games in recent.items()}
    finders = {name: MistakeFinder([name], _WORST_MOVES, 1) for name in wanted}
    ids, progress = sorted(set().union(*wanted.values())), Progress()
    try:
        with progress.counting(len(ids), "Reviewing"), progress.explaining_compiles():
            for stored in reader.looker.games([range(it, it + 1) for it in ids], None):
                for name in set(stored.entrants).intersection(wanted):
                    if stored.game in wanted[name]:
                        finders[name].add(stored)
                progress.add(1)
                progress.show()
    except (MovesNotStoredError, InputError):  # The report itself says what is wrong with the run.
        return {}
    return {name: finder.findings() for name, finder in finders.items() if wanted[name]}


class _Author:
    def __init__(
        self, run: "Run", reader: GameReader, row: dict[str, Any], with_games: bool
    ) -> None:
        self._run, self._reader, self._row, self._with_games = run, reader, row, with_games
        self._plan, self._name = reader.folder.plan, row["entrant"]
        self._shown, self._games = shown_names(self._plan), dict[int, StoredGame]()

    def page(
        self, judged: Findings | None, found: Sequence[Fault], recent: pl.DataFrame | None
    ) -> Page:
        name, record = self._shown[self._name], judged and judged.records[self._name]
        details = {
            it.game: game.transcript()["detail"] for it in found if (game := self._game(it.game))
        }
        reason = self._plan.withdrawal_reasons.get(self._name)
        lead = [*self._place(), *([f"It was withdrawn: {reason}"] if reason else [])]
        lead += [f"It forfeited {counted(sum(it.games for it in found), 'game')}."] if found else []
        if warnings := self._row.get("warnings"):
            lead += [
                f"It had {counted(warnings, 'warning')}, each for a move that failed or was late."
            ]
        lead += [f"It {record.diagnosis()}"] if record else []
        sections = {
            "Faults": [block for fault in found for block in fault_blocks(fault, details)],
            "Where it gives up its chances": self._diagnosis(judged) if judged else [],
            "Its worst moves": self._worst_moves(judged) if judged else [],
            "Games to step through": self._last_games(recent) if recent is not None else [],
            "Whom it beats and loses to": self._rivals(),
            "Time": self._time(),
        }
        return Page(
            f"How {name} did",
            lead,
            [Section(title, blocks) for title, blocks in sections.items() if blocks],
            f"{self._plan.game.title}, under the rules {self._plan.rules.name}.",
            games=[self._viewer(game, bool(judged)) for game in self._games.values()],
        )

    def _place(self) -> list[str]:
        row, name, field = self._row, self._shown[self._name], len(self._run.standings)
        if row["elo"] is None:
            return [f"{name} has no place{'' if row['games'] else ', and has finished no game'}."]
        elo = Interval(*map(row.__getitem__, ELO))
        place = f"{name} is in place {row['rank']} of {field}"
        if tied := row.get("tied_with"):
            place += f", too close to call with {counted(len(tied), 'other')}"
        if row.get("rank_low") != row.get("rank_high"):
            place += f", and could be anywhere from {row['rank_low']} to {row['rank_high']}"
        before = f" Last time it was in place {row['last_rank']}." if row.get("last_rank") else ""
        return [
            f"{place}.{before}",
            f"Its Elo is {signed(elo.value)} ({signed_bounds(elo)}) after "
            f"{counted(row['games'], 'game')}, where the field's mean is 0.",
        ]

    def _game(self, game: int) -> StoredGame | None:
        """It is then put into the page."""
        with suppress(MovesNotStoredError, InputError):
            if self._with_games and game not in self._games:
                (self._games[game],) = self._reader.looker.games([range(game, game + 1)], None)
        return self._games.get(game)

    def _viewer(self, game: StoredGame, is_reviewed: bool) -> str:
        side = game.entrants.index(self._name)
        commentary = Story(review_game(game), side).commentary() if is_reviewed else None
        return game_in_report(game, commentary, self._name)

    def _diagnosis(self, judged: Findings) -> list[Block]:
        games = counted(judged.records[self._name].games, "game")
        reading = (
            f"Each move of its last {games} is compared with the best, by what it could see. "
            "A point is one game in a hundred, and these are the points that it gave up a game."
        )
        return [Note(reading), diagnosis_table(judged, self._name)]

    def _worst_moves(self, judged: Findings) -> list[Block]:
        blocks: list[Block] = []
        for bad in filter(lambda it: self._game(it.game), judged.worst_moves):
            turn = bad.turn.turn + 1
            blocks += [
                Link(
                    f"Game {bad.game}, turn {turn}: it {deed(bad.turn.played)}",
                    bad.game,
                    turn,
                    True,
                ),
                Note(better_move(bad.turn)),
            ]
        return blocks

    def _last_games(self, recent: pl.DataFrame) -> list[Block]:
        blocks: list[Block] = []
        for kind, score in (("defeat", 0), ("win", 1)):
            for game in filter(None, map(self._game, recent.filter(score=score)["game"].tail(1))):
                rivals = listed(
                    self._shown[it] for it in dict.fromkeys(game.entrants) if it != self._name
                )
                blocks.append(Link(f"Its last {kind}, against {rivals or 'itself'}", game.game))
        return blocks

    def _rivals(self) -> list[Block]:
        met = self._run.pairings.filter(entrant=self._name)
        most = met.sort("games", descending=True, maintain_order=True).head(_MOST_RIVALS * 2)
        rows, even = [], 1 / self._plan.sides
        for _, opponents, games, *estimate in most.sort("score", descending=True).rows():
            score = Interval(*estimate)
            verdict = (
                "beats it"
                if score.low > even
                else "loses to it"
                if score.high < even
                else "too close"
            )
            rows.append(
                (
                    listed(map(self._shown.get, opponents)),
                    verdict,
                    *share_cells(score),
                    f"{games:,}",
                )
            )
        cut = [Note(f"These are the {len(rows)} of {len(met)} that it met most.")] * (
            len(met) > len(rows)
        )
        return (
            [TextTable(("Against", "So far", "Score", INTERVAL, "Games"), rows, left=(0, 1)), *cut]
            if rows
            else []
        )

    def _time(self) -> list[Block]:
        if not (mean := self._row.get("seconds_per_move")):
            return []
        slowest, limit = duration(self._row["slowest_move"]), duration(self._plan.time_limit)
        taken = f"It takes {duration(mean)} a move, and its slowest took {slowest}."
        return [Paragraph(f"{taken} The limit is {limit}.")]
