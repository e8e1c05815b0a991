"""The Gymnasium environment: one learner against an entrant."""

from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from seqsim.engine.outcome import PLAYING, TIE, TURN_LIMIT, WON
from seqsim.games.sequence.play.state import View
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.rl.batch import Batch
from seqsim.rl.loop import DEAL, END, NEW_GAME, RESIGN, REWARD, SEAT
from seqsim.rl.opponent import OpponentSource
from seqsim.rl.table import (
    RENDER_MODES,
    AnyLegalAction,
    LearningTable,
    LegalActions,
    checked_render_mode,
    draw,
    seen_from,
    whole_seed,
)

ENV_ID = "seqsim/Sequence-v0"
_ADDRESSED = ("_batch", "_mask", "_ledger", "action_space")

Observation = NDArray[np.int8]


class SingleEnv(gymnasium.Env[Observation, Any]):
    """The learner plays every seat of one side, which is drawn for each game."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, opponent: OpponentSource = "greedy", render_mode: str | None = None, **table: Any
    ) -> None:
        self.render_mode = checked_render_mode(render_mode)
        self._table = LearningTable.of(table)
        self._batch = Batch(1, opponent, self._table)
        self._mask, self._ledger = self._batch.masks[0], self._batch.ledger[:, 0]
        self._orders = np.zeros(1, np.int64)
        self.observation_space = self._table.observation_space()
        self.action_space = LegalActions(self._mask)
        self._arguments = {"opponent": opponent, "render_mode": render_mode, **table}
        self.spec = replace(gymnasium.spec(ENV_ID), kwargs=self._arguments)

    def __getstate__(self) -> tuple[Any, ...]:
        """The compiled loop holds the addresses of some parts, so a copy makes those afresh."""
        kept = {name: it for name, it in vars(self).items() if name not in _ADDRESSED}
        return kept, self._batch.saved(), self.action_space.np_random

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        kept, games, generator = state
        SingleEnv.__init__(self, **kept["_arguments"])
        vars(self).update(kept)
        self._batch.restore(games)
        self.action_space._np_random = generator  # noqa: SLF001

    @property
    def view(self) -> View:
        """What the learner may know, for seqsim's helpers. It is good until the next `step`."""
        return self._stepper().view

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts the next deal, or the first of a seed."""
        if seed is not None:
            seed = whole_seed(seed)
            self._batch.seed(0, seed)
        super().reset(seed=seed)
        observation, *_, info = self._carry_out(NEW_GAME)
        return observation, info

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Makes the learner's move, and the opponent's up to the learner's next."""
        self._batch.check_ready()
        if self._ledger[END] != PLAYING:
            raise ResetNeeded("The game is over. Call reset() to start the next.")
        number = self._table.action_number(action)
        if self._mask[number]:
            return self._carry_out(number)
        if isinstance(action, AnyLegalAction):
            return self._carry_out(int(self.np_random.choice(np.flatnonzero(self._mask))))
        if not self._table.illegal_loses:
            raise self._table.illegal(number)
        return self._carry_out(RESIGN)

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now."""
        self._batch.check_ready()
        return np.array(self._mask)

    def close(self) -> None:
        self._batch.close()

    def render(self) -> Any:
        """The table as text or as pixels, or printed if `render_mode` is `human`."""
        return draw(self._stepper(), self.render_mode)

    def _stepper(self) -> SequenceStepper:
        self._batch.check_ready()
        return seen_from(self._batch.stepper_of(0), int(self._ledger[SEAT]))

    def _carry_out(self, order: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self._orders[0] = order
        observation = self._batch.step(self._orders)[0]
        if self.render_mode == "human":
            self.render()
        ledger = self._ledger.tolist()
        end, mask = ledger[END], self._mask.astype(np.int8)
        info = {"seat": ledger[SEAT], "deal": ledger[DEAL], "action_mask": mask}
        return observation, float(ledger[REWARD]), end in (WON, TIE), end == TURN_LIMIT, info


def single_env(
    opponent: OpponentSource = "greedy", *, render_mode: str | None = None, **table: Any
) -> SingleEnv:
    """A Gymnasium environment against an entrant. `table` takes the options of `Position`."""
    return SingleEnv(opponent, render_mode, **table)
