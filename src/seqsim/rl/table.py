"""What the three environments share: the table's options, its spaces, and their messages."""

import inspect
import operator
import secrets
from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete
from numpy.typing import NDArray
from rich.console import Console

from seqsim.arguments import switch, wrong_type
from seqsim.bots.limits import is_trusted
from seqsim.engine.outcome import PLAYING
from seqsim.engine.seeds import MAX_SEED
from seqsim.errors import InputError, suggest
from seqsim.games.rulebook import BoardSource, RulesSource, Settings
from seqsim.games.sequence.encoding import LARGEST_COUNT, sizes
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.spec import find_game
from seqsim.plans.options import TableOptions, deal_number, parse_seed
from seqsim.rules.cards import cell_name

RENDER_MODES = ["ansi", "human", "rgb_array"]
_CELL_PIXELS = 32
_SPACE, _FELT = (255, 253, 247), (20, 83, 45)
_CHIPS = (29, 95, 184), (23, 128, 61), (198, 40, 40), (224, 161, 0)
NOT_DEALT = "No game is in progress. Call reset() first."


class AnyLegalAction(np.int64):
    """A sample that was drawn without a mask. In another position, it stands for a legal action.

    Gymnasium's `check_env` draws its action before the `reset` of the game that it plays it in.
    """


class Actions(Discrete[np.int64]):
    """The actions at a table."""

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        """As Gymnasium has it, but a mask may be of booleans too."""
        is_boolean = isinstance(mask, np.ndarray) and mask.dtype == np.bool_
        return super().sample(mask.view(np.int8) if is_boolean else mask, probability)


class LegalActions(Actions):
    """The actions of one game. Its owner keeps `mask` up to date."""

    def __init__(self, mask: NDArray[np.bool_]) -> None:
        super().__init__(len(mask))
        self._mask = mask

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        """A legal action, unless the arguments say otherwise."""
        if mask is None and probability is None:
            return AnyLegalAction(super().sample(self._mask))
        return super().sample(mask, probability)

    def __reduce__(self) -> Any:
        """A copy, as in a saved model, belongs to no game."""
        return Discrete, (self.n,)


class LegalActionBatches(MultiDiscrete[np.int64]):
    """An action for each of several games. Its owner keeps `masks` up to date."""

    def __init__(self, masks: NDArray[np.bool_]) -> None:
        super().__init__(np.full(len(masks), masks.shape[1]))
        self._masks = masks

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.int64]:
        """A legal action for each game, or one that a mask allows. That has a row for each."""
        if probability is None:
            allowed = self._masks if mask is None else np.asarray(mask)
            draws = self.np_random.random(self._masks.shape) + allowed
            return np.asarray(draws.argmax(axis=1), np.int64)
        return super().sample(mask, probability)

    def __reduce__(self) -> Any:
        """A copy belongs to no games."""
        return MultiDiscrete, (self.nvec,)


class LearningTable:
    """The options of `Position`, checked. Without a seed, one is drawn, as Gymnasium expects."""

    def __init__(
        self,
        *,
        rules: RulesSource = "classic",
        players: int | None = None,
        sides: int | None = None,
        board: BoardSource | None = None,
        settings: Settings | None = None,
        seed: int | None = None,
        deal: int = 0,
        keep_dead: bool = False,
        trust: bool | None = None,
        illegal_action: str = "raise",
    ) -> None:
        setup = TableOptions(0, players, sides, rules, board, settings).setup()
        if not isinstance(setup.rules, SequenceRules):
            raise InputError(
                f"seqsim.rl is for Sequence, not {find_game(setup.rules.game).title}. "
                "Choose an edition such as classic or kids, or step that game with Position."
            )
        self.rules, self.players, self.sides = setup.rules, setup.players, setup.sides
        self.seed = secrets.randbelow(MAX_SEED) if seed is None else whole_seed(seed)
        if illegal_action not in ("raise", "lose"):
            raise InputError(f"illegal_action must be 'raise' or 'lose', not {illegal_action!r}.")
        self.illegal_loses = illegal_action == "lose"
        self.trust = is_trusted(trust)
        self.first_deal = deal_number(deal)
        self._habits = {"hand.keep_dead": switch(keep_dead, "keep_dead")}
        rows, self._columns = len(self.rules.board), len(self.rules.board[0])
        stepper = self.new_stepper()  # Its table points into it, so it must outlive the call.
        planes, self.actions = sizes(stepper.table)
        self.shape, self.cells = (planes, rows, self._columns), rows * self._columns

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """The table for the keywords that an environment was given."""
        known = list(inspect.signature(cls).parameters)
        for name in options:
            if name not in known:
                raise InputError(f"This environment has no option '{name}'. {suggest(name, known)}")
        return cls(**options)

    def new_stepper(self) -> SequenceStepper:
        """A table with a learner in every seat."""
        stepper = SequenceStepper(self.rules, self.players, self.sides, engine_seed(self.seed))
        for seat in range(self.players):
            stepper.set_habits(seat, self._habits)
        return stepper

    def observation_space(self) -> Box[np.int8]:
        """The space of the planes."""
        return Box(0, LARGEST_COUNT, self.shape, np.int8)

    def action_number(self, action: Any) -> int:
        """An action as an integer, if it is one of this table's."""
        try:
            number = operator.index(action)
        except TypeError:
            raise wrong_type("action", "a whole number", action) from None
        if not 0 <= number < self.actions:
            raise self.illegal(number)
        return number

    def illegal(self, action: int, where: str = "here") -> InputError:
        """The refusal of an action."""
        if not 0 <= action < self.actions:
            return InputError(
                f"Action {action} is not legal {where}: actions run from 0 to {self.actions - 1}."
            )
        cells = [cell_name(*divmod(cell, self._columns)) for cell in range(self.cells)]
        meaning = [*cells, "pass", "turn in a dead card", *map("take {}".format, self.rules.deck)][
            action
        ]
        return InputError(
            f"Action {action} ({meaning}) is not legal {where}. "
            "Choose one that the action mask allows, or give illegal_action='lose'."
        )


def whole_seed(given: Any) -> int:
    """A seed as Gymnasium takes it, of any size."""
    return (
        int(given)
        if isinstance(given, Integral) and int(given) > MAX_SEED
        else parse_seed(given, "seed", False)
    )


def engine_seed(seed: int) -> int:
    """The seed itself, unless it is too large for the engine."""
    return seed if seed <= MAX_SEED else int(np.random.default_rng(seed).integers(MAX_SEED))


def seen_from(stepper: SequenceStepper, seat: int) -> SequenceStepper:
    """Turns a finished game to a seat. It ends facing whoever moved last, with their hand."""
    table = stepper.table
    if table.end != PLAYING:
        table.seat, table.side = seat, seat % table.sides
    return stepper


def checked_render_mode(mode: str | None) -> str | None:
    """Refuses a mode that `draw` does not have."""
    if mode not in (None, *RENDER_MODES):
        raise InputError(f"render_mode must be {', '.join(RENDER_MODES)}, or None, not {mode!r}.")
    return mode


def draw(stepper: SequenceStepper, mode: str | None) -> Any:
    """The table as the seat to move sees it: printed for `human`, as pixels, or else as text."""
    if mode == "human":
        Console().print(stepper.picture())
        return None
    return _pixels(stepper) if mode == "rgb_array" else stepper.picture_as_text()


def _pixels(stepper: SequenceStepper) -> NDArray[np.uint8]:
    """The chips on the board. One in a Sequence fills its space."""
    offsets = np.abs(np.arange(_CELL_PIXELS) + 0.5 - _CELL_PIXELS / 2) / _CELL_PIXELS
    space, chip = np.maximum.outer(offsets, offsets) < 0.47, np.hypot.outer(offsets, offsets) < 0.38
    cells = np.full((stepper.layout.cells, _CELL_PIXELS, _CELL_PIXELS, 3), _FELT, np.uint8)
    cells[:, space] = _SPACE
    for cell, side in stepper.chips().items():
        cells[cell, space if stepper.in_capitals(cell) else chip] = _CHIPS[side]
    return np.vstack([np.hstack(list(row)) for row in np.split(cells, len(stepper.rules.board))])
