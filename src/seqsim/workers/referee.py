"""Inside a worker: keeps the real tables of games whose bots play in processes of their own."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from seqsim.bots.player import StrategyFailedError
from seqsim.bots.python.guest import Guest
from seqsim.bots.running_bot import RunningBot, keep
from seqsim.engine import parallel_games
from seqsim.engine.heartbeat import NOBODY, SEAT
from seqsim.engine.outcome import END_ROW, FORFEIT, PLAYING, forfeit_winners
from seqsim.engine.parallel_games import ALL_OVER, BAD_ANSWER, MOST_GAMES, NOTATION_ROOM, Games
from seqsim.engine.table import NONE
from seqsim.games.stepper import Stepper, Tables
from seqsim.plans.played import GRAVE_CAUSES, Clock, Fault, Numbers, Print
from seqsim.workers.messages import Job
from seqsim.workers.seating import SeatApart, loading, stepper_of

MOST_ON_A_MOVE = 10_000  # Characters of prints.
CUT_SHORT = "(too much was printed; the rest is left out)"
_ENTRIES = "number_of_move", "is_open", "hide_cards"


class _Room:
    """The tables of one stepper's games. The first is the stepper's own."""

    def __init__(self, stepper: Stepper[Any, Any]) -> None:
        self._stepper, self.tables = stepper, [stepper.table]
        self._memory: list[Tables[Any]] = []
        self.games = Games(routines=stepper.routines_with(*_ENTRIES).address)
        self.games.tables[0] = stepper.table.address
        self.notation = np.empty(MOST_GAMES * NOTATION_ROOM, np.uint8)

    def seat_alike(self, count: int) -> None:
        """Seats whoever sits at the first table at so many."""
        for game in range(len(self.tables), count):
            self._memory.append(self._stepper.more_tables())
            self.tables.append(self._memory[-1].real)
            self.games.tables[game] = self.tables[game].address
        first, players = self.tables[0], self.tables[0].players
        for table in self.tables[1:count]:
            table.choosers[:], table.habits[:] = first.choosers, first.habits
            table.parameters[:players] = first.parameters[:players]


_room_of = lru_cache(maxsize=2)(_Room)


def load_code(stepper: Stepper[Any, Any]) -> None:
    """Compiles what a referee needs, while the bots are being compiled elsewhere."""
    _ = _room_of(stepper), parallel_games.advance.native


class Referee:
    """For some deals of one seating, which is seated at the job's table."""

    def __init__(
        self, job: Job, seats: dict[int, SeatApart], seating: int, deals: range, heartbeat: Numbers
    ) -> None:
        self._job, self._seats, self._seating, self._deals = job, seats, seating, deals
        self._stepper, self._heartbeat = stepper_of(job), heartbeat
        self._room = _room_of(self._stepper)
        self._games, self._tables = self._room.games, self._room.tables
        self._games.inboxes[:] = 0
        self._bots: dict[int, RunningBot] = {}
        self._times = {seat: [0, 0.0, 0.0, 0] for seat in seats}  # As in a Clock.
        self._most_games = 0
        self.seconds_starting = 0.0
        self.prints: list[Print] = []
        # Under a seed that is typed, bots of a kind draw in turn on the same global generators.
        kinds = {
            seat: each.player.definition.compiled
            for seat, each in seats.items()
            if each.player.uses_generators and not self._stepper.routines.secret
        }
        self._sharing = {seat: it for seat, it in kinds.items() if [*kinds.values()].count(it) > 1}

    def play(
        self, deals: range, outcomes: Numbers
    ) -> tuple[list[bytes], list[tuple[int, int, Fault]]]:
        """Plays the first few side by side. Gives their moves, and each fault's place and side.

        It gives none if a strategy within the worker has failed, as the heartbeat then shows.
        """
        self._start_bots()
        if not self._most_games:
            self._most_games = min(len(deals), *(bot.most_games for bot in self._bots.values()))
            self._room.seat_alike(self._most_games)
        games, places = self._games, min(len(deals), self._most_games)
        # Bots that play one game at a time are told as each begins and ends.
        games.count = min(len(deals), MOST_GAMES) if self._most_games > 1 else 1
        games.first_deal = self._stepper.deal_number = deals.start
        games.places, games.dealt, games.seat, games.asked = places, 0, NOBODY, 0
        self._emptied, self._given_up = defaultdict[int, bytes](bytes), list[int]()
        self._faults: list[tuple[int, int, Fault]] = []
        self._warned: Counter[tuple[int, int]] = Counter()
        self._generators: dict[bool, Any] = {}
        prints_before = len(self.prints)
        for seat, bot in self._bots.items():
            bot.begin(self._stepper, seat, self._id_of(0))
        try:
            self._play_out(outcomes)
        except Exception:
            if self._heartbeat[SEAT] == NOBODY:
                raise
            del self.prints[prints_before:]
            outcomes[END_ROW, : games.dealt] = PLAYING
            return [], []
        outcomes[END_ROW, self._given_up] = PLAYING
        moves = self._notation_of(range(games.count))
        for game, start in self._emptied.items():
            moves[game] = start + moves[game]
        for seat, bot in self._bots.items():
            bot.finish(self._stepper, seat)
        return moves, self._faults

    def leave(self) -> None:
        """Gives up its processes, which may play other deals."""
        for bot in self._bots.values():
            keep(bot)

    def clocks(self) -> Iterator[tuple[int, Clock]]:
        """The entrant in each seat, and the time that it has taken there."""
        for seat, (moves, seconds, slowest, warnings) in self._times.items():
            yield self._seats[seat].entrant, Clock(int(moves), seconds, slowest, int(warnings))

    def _id_of(self, game: int) -> int:
        return self._job.numbering.game(self._games.first_deal + game, self._seating)

    def _start_bots(self) -> list[int]:
        """Finds a process for each seat that lacks one, and gives those seats."""
        lacking = [
            it for it in self._seats if it not in self._bots or self._bots[it].process.is_over
        ]
        for seat in lacking:
            (entrant, place, player), started = self._seats[seat], time.perf_counter()
            with loading(self._job, entrant, place):
                bot = self._bots[seat] = player.take(self._job.seed, self._deals)
            self._games.inboxes[seat], self._games.known[seat] = bot.inbox_address, NONE
            if isinstance(bot, Guest):
                bot.inbox.shares_generators = seat in self._sharing
            self.seconds_starting += time.perf_counter() - started
        return lacking

    def _play_out(self, outcomes: Numbers) -> None:
        games, advance, given = self._games, parallel_games.advance.native, self._games.given
        notation, heartbeat, stepper = self._room.notation, self._heartbeat, self._stepper
        while (seat := advance(games, notation, outcomes, heartbeat)) != ALL_OVER:
            if seat < 0:
                self._attend_to(seat)
                continue
            bot, count, times = self._bots[seat], games.asked, self._times[seat]
            process = bot.process
            try:
                if seat in self._sharing:
                    self._ask_sharing(seat, count)
                elif move := bot.answer(stepper, count):
                    given[0] = move
            except StrategyFailedError as failure:
                self._judge(int(games.shown[bot.answered()]), failure)
            else:
                if printed := process.printed.news():
                    self._note_print(int(games.shown[0]), printed)
            seconds = process.seconds
            times[0] += count
            times[1] += seconds
            if seconds > times[2] * count:
                times[2] = seconds / count

    def _attend_to(self, trouble: int) -> None:
        if trouble == BAD_ANSWER:
            process = self._bots[self._games.seat].process
            self._judge(
                self._games.current, process.fault("illegal-move", "it picked an illegal move")
            )
        else:
            game = int(self._games.game_at[self._games.current])
            self._emptied[game] += self._notation_of(range(game, game + 1))[0]
            self._games.written[game] = 0

    def _ask_sharing(self, seat: int, count: int) -> None:
        bot, kind = self._bots[seat], self._sharing[seat]
        assert isinstance(bot, Guest)
        bot.inbox.has_generators = kind in self._generators
        bot.inbox.generators[:] = self._generators.get(kind, 0)
        bot.answer(self._stepper, count)
        self._generators[kind] = np.array(bot.inbox.generators)

    def _notation_of(self, games: range) -> list[bytes]:
        starts = range(0, len(games) * NOTATION_ROOM, NOTATION_ROOM)
        text = self._room.notation[games.start * NOTATION_ROOM :][: starts.stop].tobytes()
        lengths = np.asarray(self._games.written)[games.start : games.stop].tolist()
        return [text[start : start + length] for start, length in zip(starts, lengths, strict=True)]

    def _note_print(self, at: int, text: str, is_last: bool = False, warning: str = "") -> None:
        table, entrant = self._tables[at], self._seats[self._games.seat].entrant
        if len(text) > MOST_ON_A_MOVE:
            text = f"{text[:MOST_ON_A_MOVE]}\n{CUT_SHORT}"
        if text.strip() or warning:
            game = self._id_of(int(self._games.game_at[at]))
            place = game, entrant, table.turns, table.event_count
            self.prints.append(Print(*place, text.removesuffix("\n"), is_last, warning))

    def _judge(self, at: int, failure: StrategyFailedError) -> None:
        """A bot has given no move at a table. Its other answers will be asked for again."""
        games, table, game = self._games, self._tables[at], int(self._games.game_at[at])
        seat, (entrant, place, _) = games.seat, self._seats[games.seat]
        printed, games.asked = self._bots[seat].process.printed.news(), 0
        games.known[seat] = NONE
        games.count = games.dealt  # The run may stop here.
        self._warned[game, seat] += 1
        if (warnings := self._warned[game, seat]) < self._job.warnings:
            self._times[seat][3] += 1
            warning = f"Warning {warnings} ({failure.cause}): {failure.detail}"
            self._note_print(at, printed, warning=f"{warning}\nA random move was made for it.")
            list_moves = self._stepper.entries.list_moves.address
            games.given[at] = parallel_games.substitute_move(table, list_moves)
        else:
            self._note_print(at, printed, is_last=True)
            table.end, table.winners = FORFEIT, forfeit_winners([table.side], table.sides)
            detail = self._job.entrants[entrant].blamed(place, failure.detail)
            fault = Fault(failure.cause, detail, entrant, self._id_of(game))
            self._faults.append((game, table.side, fault))
            if failure.cause in GRAVE_CAUSES:  # It may be withdrawn before it can do that again.
                self._give_up()
        if any(each.end == PLAYING for each in self._tables[: games.places]):
            for started in self._start_bots():
                self._bots[started].begin(self._stepper, started, self._id_of(0))

    def _give_up(self) -> None:
        for at, table in enumerate(self._tables[: self._games.places]):
            if table.end == PLAYING:
                table.end = FORFEIT
                self._given_up.append(int(self._games.game_at[at]))
        unplayed = set(map(self._id_of, self._given_up))
        self.prints = [each for each in self.prints if each.game not in unplayed]
