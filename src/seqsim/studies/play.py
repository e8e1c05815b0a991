"""One game between a person and strategies: who sits where, and what the person has seen."""

import random
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from seqsim.bots.by_hand import load_player, typed_habits
from seqsim.bots.entrants import parse_entrant
from seqsim.bots.limits import is_trusted
from seqsim.bots.player import StrategyFailedError
from seqsim.engine.outcome import PLAYING
from seqsim.engine.table import pack_move
from seqsim.errors import InputError, RunError
from seqsim.files import out_folder
from seqsim.games.display.board_picture import COLOURS, BoardPicture, Cell
from seqsim.games.notation import written_move
from seqsim.games.sequence.helpers import exchanges
from seqsim.games.sequence.play.state import Move
from seqsim.games.sequence.rules import SequenceRules, check_handicaps
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.plans.options import TableOptions, TableSetup, make_setup
from seqsim.rules.cards import PLAYING_CARDS, RANKS
from seqsim.runs.folder import check_unused
from seqsim.studies.advise.adviser import Advice, Adviser
from seqsim.studies.advise.asking import sequence_rules
from seqsim.studies.arguments import settle_seed
from seqsim.wording import counted, listed

_ACES_HIGH = (*RANKS[1:], RANKS[0])

DEFAULT_ENTRANT = "expert"
KEEP_DEAD = "hand.keep_dead"


class Cut(NamedTuple):
    """How a cut came out. Places are counted round the table to the left."""

    cards: list[str]  # The card cut at each place.
    dealer: int  # The place that cut the lowest.

    def seat_of(self, place: int) -> int:
        """Seat 0 is on the dealer's left, and starts."""
        return (place - self.dealer - 1) % len(self.cards)


def cut_for_deal(players: int, seed: int) -> Cut:
    """Everyone cuts a pack of playing cards, and all cut again until one card is the lowest."""
    chance = random.Random(seed)
    while True:
        cards = chance.sample(PLAYING_CARDS, players)
        ranks = [_ACES_HIGH.index(card[:-1]) for card in cards]
        if ranks.count(min(ranks)) == 1:
            return Cut(cards, ranks.index(min(ranks)))


class Turn(NamedTuple):
    """What one seat did in a row, as transcript events."""

    seat: int
    events: list[dict[str, Any]]


class Lineup(NamedTuple):
    """A table of Sequence, with an entrant for each other seat, starting on the person's left."""

    setup: TableSetup
    rules: SequenceRules
    others: list[str]
    trust: bool = False
    out: Path | None = None  # Where the finished game is to be saved.

    @property
    def is_uneven(self) -> bool:
        """Whether the rules give some side another hand or goal."""
        players, sides = self.setup.players, self.setup.sides
        terms = zip(self.rules.hands_for(players, sides), self.rules.goals_for(sides), strict=True)
        return len(set(terms)) > 1


def line_up(
    entrants: Sequence[str], out: Path | None = None, trust: bool | None = None, **options: Any
) -> Lineup:
    """Seats one entrant in all the other seats, or one in each. None is loaded yet."""
    table = TableOptions(**options)
    rules, players = sequence_rules("play", table), table.players
    everyone = len(entrants) + 1
    fits = everyone in rules.player_counts and table.sides in (None, *rules.sides_for(everyone))
    if players is None and len(entrants) > 1 and fits:
        players = everyone
    setup = make_setup(
        rules, players, table.sides, settle_seed(table.seed, entrants, is_trusted(trust))
    )
    check_unused(out := out_folder(out))
    return Lineup(setup, rules, _by_place(entrants, setup), is_trusted(trust), out)


def _by_place(entrants: Sequence[str], setup: TableSetup) -> list[str]:
    others = setup.players - 1
    if len(entrants) not in (0, 1, others):
        raise InputError(
            f"A table of {setup.players} has {counted(others, 'seat')} besides yours, not "
            f"{len(entrants)}. Name one entrant for all or one for each, or change --players."
        )
    return list(entrants) if len(entrants) == others else [*entrants, DEFAULT_ENTRANT][:1] * others


def _colours_by_side(own: str, side: int, sides: int) -> list[str]:
    """Turns go round in the order of COLOURS, as `advise` takes them to in a pasted board."""
    others = [colour for colour in COLOURS if colour != own][: sides - 1]
    in_order = sorted([own, *others], key=COLOURS.index)
    first = (in_order.index(own) - side) % sides
    return in_order[first:] + in_order[:first]


def _take_seat(lineup: Lineup, colour: str | None) -> tuple[Cut | None, int, list[str]]:
    """The cut, the person's seat and each side's colour.

    Where the sides differ, each has the colour that `advise` gives it, so a colour chooses a side.
    """
    setup, cut = lineup.setup, cut_for_deal(lineup.setup.players, lineup.setup.seed)
    if not lineup.is_uneven:
        side = cut.seat_of(0) % setup.sides
        return cut, cut.seat_of(0), _colours_by_side(colour or COLOURS[0], side, setup.sides)
    colours = list(COLOURS[: setup.sides])
    if colour is None:
        return cut, cut.seat_of(0), colours
    if colour not in colours:
        raise InputError(
            f"These rules treat the sides differently, and they are {listed(colours)}, in that "
            "order. Give --colour one of them."
        )
    return None, colours.index(colour), colours


class Opening(NamedTuple):
    """A game that others began, in which the person takes a seat."""

    deal: int
    seat: int
    colours: list[str]  # By side.
    handicaps: list[dict[str, Any]]  # By seat.
    moves: list[int]  # Packed, with the forced ones and every exchange that could be declined.
    turns: int


def first_exchange(stepper: SequenceStepper) -> int:
    """The packed move that the engine would make for a seat that keeps no dead cards, or 0."""
    return next((pack_move.function(*move) for move in exchanges(stepper.view)), 0)


def board_of(
    stepper: SequenceStepper, colours: Sequence[str], marks: Mapping[Cell, str]
) -> BoardPicture:
    """The board as it stands, with each side's chips in its colour."""
    width, chips = stepper.layout.width, stepper.chips()
    return BoardPicture(
        stepper.rules.faces(),
        {divmod(cell, width): colours[side] for cell, side in chips.items()},
        frozenset(divmod(cell, width) for cell in chips if stepper.in_capitals(cell)),
        marks,
    )


class PersonsGame:
    """A game of Sequence from one person's seat. `turns` never holds another seat's draw."""

    setup: TableSetup
    stepper: SequenceStepper
    seat: int
    colours: list[str]  # By side.
    turns: list[Turn]

    @property
    def side(self) -> int:
        """The person's."""
        return self.seat % self.setup.sides

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return bool(self.stepper.table.end != PLAYING)

    def name_of(self, seat: int) -> str:
        """'you', 'green', or 'green 2' in a team."""
        if seat == self.seat:
            return "you"
        number, side = divmod(seat, self.setup.sides)
        is_team = self.setup.players > self.setup.sides
        return f"{self.colours[side]} {number + 1}" if is_team else self.colours[side]

    def ending(self) -> str:
        """How the game ended, in a sentence."""
        result = self.stepper.result()
        turns = counted(result["turns"], "turn")
        if result["end"] == "tie":
            return f"A tie: the cards ran out after {turns}."
        if result["winner"] is None:
            return f"A draw: nobody has won after {turns}."
        if result["winner"] == self.side:
            is_team = self.setup.players > self.setup.sides
            return f"{'Your team wins' if is_team else 'You win'} after {turns}!"
        return f"{self.colours[result['winner']].title()} wins after {turns}."

    def advise(self, top: int) -> Advice:
        """The person's `top` best moves."""
        return self._adviser.advise(None, top)

    @cached_property
    def _adviser(self) -> Adviser:
        return Adviser(self.stepper, self.colours)

    def _tell(self, events: list[dict[str, Any]]) -> None:
        for event in events:
            if event["seat"] != self.seat:
                event.pop("draw", None)
            if not self.turns or self.turns[-1].seat != event["seat"]:
                self.turns.append(Turn(event["seat"], []))
            self.turns[-1].events.append(event)


class InteractiveGame(PersonsGame):
    """One against strategies, which is dealt when this is made."""

    def __init__(self, lineup: Lineup, colour: str | None, opening: Opening | None = None) -> None:
        setup, rules, others, trust, self.out = lineup
        self.setup, self.opening, self.deal = setup, opening, opening.deal if opening else 0
        self.cut, self.seat, self.colours = (
            (None, opening.seat, opening.colours) if opening else _take_seat(lineup, colour)
        )
        typed = {(self.seat + place) % setup.players: it for place, it in enumerate(others, 1)}
        self.stepper = SequenceStepper(rules, setup.players, setup.sides, setup.seed)
        loaded = {
            entrant: load_player(entrant, self.stepper, trust) for entrant in dict.fromkeys(others)
        }
        self._players = {seat: loaded[entrant] for seat, entrant in typed.items()}
        habits = {seat: typed_habits(entrant, rules.game, trust) for seat, entrant in typed.items()}
        check_handicaps(rules, setup.sides, [habits.get(seat, {}) for seat in range(setup.players)])
        self.entrants = {seat: parse_entrant(entrant).name for seat, entrant in typed.items()}
        self.stepper.set_habits(self.seat, {KEEP_DEAD: True})
        for seat, player in self._players.items():
            player.sit(self.stepper, seat)
        self._exchanging = set[int]()  # Seats whose dead cards are turned in for them.
        for seat, handicaps in enumerate(opening.handicaps if opening else ()):
            self._exchanging |= set() if self.stepper.habits_of(seat)[KEEP_DEAD] else {seat}
            self.stepper.set_habits(seat, handicaps | {KEEP_DEAD: True})
        self.replay(opening.moves if opening else [])

    @property
    def can_undo(self) -> bool:
        """Whether the person has made a choice."""
        return bool(self._choices)

    def play(self, move: Move) -> None:
        """Makes a legal move for the person."""
        code = self.stepper.code_of(move)
        assert code is not None
        self._step(code)

    def play_others(self) -> None:
        """Plays on until the person has a choice, or the game is over."""
        table = self.stepper.table
        while not self.is_over and (table.forced or table.seat != self.seat):
            dead = table.seat in self._exchanging and first_exchange(self.stepper)
            try:
                self._step(table.forced or dead or self._players[table.seat].choose(self.stepper))
            except StrategyFailedError as failure:
                entrant = self.entrants[table.seat]
                raise RunError(f"{entrant} gave no move: {failure.detail}") from None

    def undo(self) -> None:
        """Goes back to the person's last choice. The same cards will come again."""
        if not self._choices:
            raise InputError("There is no move of yours to take back.")
        self.replay(self.moves[: self._choices[-1]])

    def replay(self, moves: Sequence[int]) -> None:
        """Deals again, and makes these packed moves for everyone."""
        self.turns, self.moves, self._choices = [], list[int](), list[int]()
        self.notation = b""  # The moves as they are stored.
        self.stepper.begin(self.deal)
        self._tell(self.stepper.news())
        for move in moves:
            if self.stepper.code_of(self.stepper.move_of(move)) != move:
                raise InputError("The game's moves are not legal, so its file has been changed.")
            self._step(move)

    def _step(self, code: int) -> None:
        table, inherited = self.stepper.table, len(self.opening.moves) if self.opening else 0
        if not table.forced:
            self.notation += written_move(self.stepper, code)
            if table.seat == self.seat and len(self.moves) >= inherited:
                self._choices.append(len(self.moves))
        self.moves.append(code)
        self.stepper.play(code)
        self._tell(self.stepper.news())
