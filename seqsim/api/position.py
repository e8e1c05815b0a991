"""A game that is stepped from Python, for tests and training loops."""

import io
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from rich.console import Console

from seqsim.engine.outcome import PLAYING
from seqsim.errors import InputError, RunError
from seqsim.files import PathLike
from seqsim.games.spec import Drawn, find_game
from seqsim.games.stepper import new_stepper
from seqsim.plugins.entrant_text import entrant_texts
from seqsim.plugins.in_process import function_player, load_player
from seqsim.plugins.player import Player, StrategyFailedError
from seqsim.runs.options import TableOptions


class Position:
    """One game of any kind, on the engine that plays the tournaments.

    The arguments are those of `play_tournament`, and `deal` picks one of the seed's deals. Dead
    cards are turned in at once unless `keep_dead` is set.
    """

    def __init__(
        self,
        rules: PathLike = "classic",
        *,
        players: int | None = None,
        sides: int | None = None,
        board: PathLike | None = None,
        settings: Mapping[str, object] | None = None,
        seed: int = 0,
        deal: int = 0,
        keep_dead: bool = False,
    ) -> None:
        setup = TableOptions(seed, players, sides, rules, board, settings).setup()
        self._stepper = new_stepper(setup.rules, setup.players, setup.sides, setup.seed)
        self._game = setup.rules.game
        self._players: dict[object, Player] = {}
        if keep_dead:
            self._stepper.set_habit("hand.keep_dead", True)
        self.restart(deal)

    @classmethod
    def from_drawing(
        cls,
        drawing: str,
        hand: str | Iterable[str],
        *,
        discards: str | Iterable[str] = (),
        seat: int = 0,
        **options: Any,
    ) -> Self:
        """A position of Sequence in which `seat` is to move, holding `hand`.

        The drawing has a line for each row: `.` for no chip, and `b`, `g` or `r` for a chip of
        side 0, 1 or 2. Finished Sequences are locked; capitals say which five, where there is a
        choice. The other hands are dealt at random. `options` are those of `Position`.
        """
        position = cls(**options)
        drawn = Drawn(drawing, hand, discards, seat, options.get("deal", 0))
        find_game(position._game).set_up(position._stepper, drawn)
        return position

    def restart(self, deal: int) -> None:
        """Starts again with one of the seed's deals. It is far quicker than a new Position."""
        if not 0 <= deal < 2**63:
            raise InputError(f"Deals are numbered from 0, so there is no deal {deal}.")
        stepper = self._stepper
        stepper.shuffle(deal)
        stepper.deal()
        stepper.start()

    @property
    def view(self) -> Any:
        """What the seat to move may know. It follows the game as moves are played."""
        return self._stepper.view

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return int(self._stepper.table.seat)

    @property
    def side(self) -> int:
        """The side of that seat."""
        return int(self._stepper.table.side)

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return bool(self._stepper.table.end != PLAYING)

    @property
    def winner(self) -> int | None:
        """The side that has won, if one has."""
        winner: int | None = self._stepper.result()["winner"]
        return winner

    def legal_moves(self) -> list[Any]:
        """The moves that are open now: only a pass if there is no other, and none at the end."""
        return self._stepper.legal_moves()

    def describe(self, move: Any) -> str:
        """A move in words, such as `place 7H at I5`."""
        return self._stepper.describe(move)

    def choose(self, strategy: PathLike | Callable[..., Any]) -> Any:
        """The move that a strategy makes here: a typed entrant, or a `@strategy` function.

        A function runs as plain Python, and what it raises is not caught.
        """
        if self.is_over:
            raise InputError("The game is over, so there is no move to choose.")
        stepper = self._stepper
        if strategy not in self._players:
            self._players[strategy] = (
                function_player(strategy, self._game)
                if callable(strategy)
                else load_player(entrant_texts(strategy)[0], stepper)
            )
        player = self._players[strategy]
        player.give_parameters(stepper, self.seat)
        try:
            return stepper.move_of(stepper.table.forced or player.choose(stepper))
        except StrategyFailedError as failure:
            if callable(strategy) and failure.__cause__:
                raise failure.__cause__ from None
            raise RunError(f"The strategy gave no move: {failure.detail}") from None

    def play(self, move: Any) -> None:
        """Makes a move, and goes on to the next decision."""
        code = self._stepper.code_of(move)
        if code is None:
            raise InputError(f"'{self.describe(move)}' is not legal here. See legal_moves().")
        self._stepper.play(code)

    def __str__(self) -> str:
        text = io.StringIO()
        Console(file=text, width=200, color_system=None).print(self._stepper.picture())
        return text.getvalue().rstrip()
