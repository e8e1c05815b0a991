"""Some games between a learner and an opponent, as both Gymnasium environments step them."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from seqsim.games.sequence import encoding
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.kernels.records import CACHE_LINE
from seqsim.rl.loop import (
    DEAL,
    DEALT,
    LEDGER_ROWS,
    NEXT_DEAL,
    OBSERVE,
    SEED,
    SIDE,
    LoopState,
    step_games,
)
from seqsim.rl.opponent import Opponent, OpponentSource, PythonState
from seqsim.rl.table import NOT_DEALT, LearningTable, engine_seed


class Batch:
    """Owns the games' memory. Each has a seed of its own, and plays that seed's deals in order."""

    def __init__(self, count: int, opponent: OpponentSource, table: LearningTable) -> None:
        self._table = table
        self._steppers = [table.new_stepper() for _ in range(table.sides)]
        self._opponent = Opponent(opponent, self._steppers, table.trust)
        loop = self._loop = LoopState(
            sides=table.sides,
            **{
                name: getattr(encoding, name).for_shape(self._steppers[0].shape).address
                for name in ("write_planes", "write_mask", "packed_move")
            },
        )
        for side, stepper in enumerate(self._steppers):
            stepper.shuffle(0)  # Tells the table which of its bytes are in use.
            loop.tables[side] = stepper.table.address
            loop.routines[side] = stepper.routines.address
        state = self._steppers[0].table
        size = sum(int(state.spans[span, 1]) for span in range(state.span_count))
        room = np.zeros(count * size + CACHE_LINE, np.uint8)
        self._stored = room[-room.ctypes.data % CACHE_LINE :][: count * size].reshape(count, size)
        loop.stored, loop.stored_size = self._stored.ctypes.data, self._stored.shape[1]
        rows, slots = state.fields["memory"].dtype.shape
        self._memories = np.zeros((rows, count, slots))
        self._python_states: dict[int, tuple[int, PythonState]] = {}
        self.ledger = np.zeros((LEDGER_ROWS, count), np.int64)
        self.masks = np.zeros((count, table.actions), np.bool_)
        self.is_ready = False  # Until the first reset, and after a step that was cut short.
        for game in range(count):
            self.seed(game, table.seed + game)

    def seed(self, game: int, seed: int) -> None:
        """Makes a game's next deal the first of a seed."""
        self.ledger[SEED, game] = engine_seed(seed)
        self.ledger[NEXT_DEAL, game] = self._table.first_deal

    def saved(self) -> tuple[Any, ...]:
        """All that a copy needs to go on with the same games."""
        return self._stored, self._memories, self.ledger, self._python_states, self.is_ready

    def restore(self, saved: tuple[Any, ...]) -> None:
        """Takes on another batch's games."""
        self._stored[:], self._memories[:], self.ledger[:], self._python_states, is_ready = saved
        # A position starts with the addresses of its table and of the rules.
        addresses = np.array([(it.table.address, it.layout.address) for it in self._steppers])
        self._stored.view(np.int64)[:, :2] = addresses[self.ledger[SIDE]]
        if is_ready:
            self.step(np.full(len(self.masks), OBSERVE))

    def close(self) -> None:
        """Ends the opponent's processes."""
        self._opponent.close()

    def check_ready(self) -> None:
        """Refuses to go on where no games are in progress."""
        if not self.is_ready:
            raise ResetNeeded(NOT_DEALT)

    def stepper_of(self, game: int) -> SequenceStepper:
        """The table at which a game is played. It shows the last game that was stepped there."""
        return self._steppers[int(self.ledger[SIDE, game])]

    def step(
        self, orders: NDArray[np.int64], observations: NDArray[np.int8] | None = None
    ) -> NDArray[np.int8]:
        """Carries out an order for each game, and gives their observations: new ones by default."""
        loop, table = self._loop, self._table
        if observations is None:
            observations = np.empty((len(orders), *table.shape), np.int8)
        flat = observations.reshape(len(orders), -1, table.cells)
        loop.game, loop.is_at_table, self.is_ready = 0, False, False
        while not self._step_compiled(orders, flat):
            self._move_from_python(loop.game)
        self.is_ready = True
        return observations

    def _step_compiled(self, orders: NDArray[np.int64], observations: NDArray[np.int8]) -> bool:
        loop = self._loop
        try:
            return step_games.native(
                loop, orders, self.ledger, self._memories, observations, self.masks
            )
        except Exception as error:
            if not loop.is_at_table:
                raise
            raise self._opponent.compiled_failure(self.stepper_of(loop.game), error) from None

    def _move_from_python(self, game: int) -> None:
        stepper = self.stepper_of(game)
        if self._opponent.is_compiled(stepper.table.seat):
            raise self._opponent.compiled_failure(stepper, None)
        seed, deal, dealt = self.ledger[[SEED, DEAL, DEALT], game].tolist()
        if game not in self._python_states or self._python_states[game][0] != dealt:
            self._python_states[game] = dealt, PythonState(seed, deal)
        with self._python_states[game][1].at(stepper):
            move = self._opponent.choose(stepper)
        stepper.play(move)
