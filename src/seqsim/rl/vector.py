"""The batched Gymnasium environment: many games in one compiled call."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from seqsim.arguments import whole_number
from seqsim.engine.outcome import PLAYING, TIE, TURN_LIMIT, WON
from seqsim.errors import InputError
from seqsim.rl.batch import Batch
from seqsim.rl.loop import DEAL, END, NEW_GAME, OBSERVE, RESIGN, REWARD, SEAT, SKIP, first_illegal
from seqsim.rl.opponent import OpponentSource
from seqsim.rl.table import Actions, LearningTable, LegalActionBatches, whole_seed
from seqsim.wording import listed

MAX_GAMES_AT_ONCE = 16_384

Observations = NDArray[np.int8]
Flags = NDArray[np.bool_]


class BatchedEnv(VectorEnv[Observations, Any, Any]):
    """Plays as Gymnasium's `SyncVectorEnv` would with a `single_env` for each game."""

    def __init__(
        self, count: int, opponent: OpponentSource, mode: AutoresetMode, table: dict[str, Any]
    ) -> None:
        self._arguments = count, opponent, mode, table
        self.num_envs, self._table, self.autoreset_mode = count, LearningTable.of(table), mode
        self.metadata = {"autoreset_mode": mode, "render_modes": []}
        self._batch = Batch(count, opponent, self._table)
        self.single_observation_space = self._table.observation_space()
        self.single_action_space = Actions(self._table.actions)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = LegalActionBatches(self._batch.masks)

    def __getstate__(self) -> tuple[Any, ...]:
        """The compiled loop holds the addresses of some parts, so a copy makes those afresh."""
        kept = {
            name: it for name, it in vars(self).items() if name not in ("_batch", "action_space")
        }
        return kept, self._batch.saved(), self.action_space.np_random

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        kept, games, generator = state
        BatchedEnv.__init__(self, *kept["_arguments"])
        vars(self).update(kept)
        self._batch.restore(games)
        self.action_space._np_random = generator  # noqa: SLF001

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observations, dict[str, Any]]:
        """Starts new games: all, or those of `options["reset_mask"]`. Game `i` gets `seed + i`."""
        chosen = np.ones(self.num_envs, np.bool_)
        if options and "reset_mask" in options:
            chosen = self._one_each(options["reset_mask"], "reset_mask", "b", "True or False")
            self._batch.check_ready()
        seeds = self._seeds(seed)
        super().reset(seed=seeds[0])
        for game, each in enumerate(seeds):
            if each is not None and chosen[game]:
                self._batch.seed(game, each)
        return self._batch.step(np.where(chosen, NEW_GAME, OBSERVE)), self._infos(chosen)

    def step(
        self, actions: Any
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Makes a move in each game, or in none if one of them is illegal."""
        batch = self._batch
        batch.check_ready()
        given = self._one_each(actions, "actions", "iu", "a whole number")
        orders, is_over = given.astype(np.int64), batch.ledger[END] != PLAYING
        if self.autoreset_mode is AutoresetMode.DISABLED and is_over.any():
            raise ResetNeeded(
                f"Game {is_over.argmax()} is over. Call reset(options={{'reset_mask': ...}})."
            )
        if (game := first_illegal.native(orders, batch.masks, is_over)) >= 0:
            self._resign_or_refuse(orders, game, is_over)
        orders[is_over] = NEW_GAME
        observations = batch.step(orders)
        rewards, ends = batch.ledger[REWARD].astype(np.float64), batch.ledger[END]
        terminated, truncated = (ends == WON) | (ends == TIE), ends == TURN_LIMIT
        finals = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and ends.any():
            finals = self._restart(terminated | truncated, observations)
        infos = self._infos(np.ones(self.num_envs, np.bool_)) | finals
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> Flags:
        """Which actions are legal now, with a row for each game."""
        self._batch.check_ready()
        return self._batch.masks.copy()

    def call(self, name: str, *_: Any, **__: Any) -> tuple[Any, ...]:
        """What each game's `single_env` would give for one of its methods or attributes."""
        if name == "action_masks":
            return tuple(self.action_masks())
        shared = {
            "observation_space": self.single_observation_space,
            "action_space": self.single_action_space,
            "render_mode": None,
        }
        if name not in shared:
            raise AttributeError(
                f"A batch's games have {listed(['action_masks', *shared])}, but no {name}."
            )
        return (shared[name],) * self.num_envs

    get_attr = call

    def _resign_or_refuse(self, orders: NDArray[np.int64], first: int, is_over: Flags) -> None:
        """For the `first` game with an illegal action, and any after it."""
        is_action = (orders >= 0) & (orders < self._table.actions) | is_over
        if not (self._table.illegal_loses and is_action.all()):
            game = int(is_action.argmin()) if self._table.illegal_loses else first
            raise self._table.illegal(int(orders[game]), f"in game {game}")
        orders[~self._batch.masks[np.arange(self.num_envs), orders * ~is_over]] = RESIGN

    def _restart(self, is_over: Flags, observations: Observations) -> dict[str, Any]:
        """Deals those games again, and gives the infos that tell how they ended."""
        last = np.full(self.num_envs, None, object)
        for game in np.flatnonzero(is_over):
            last[game] = observations[game].copy()
        finals = {"final_obs": last, "final_info": self._infos(is_over)}
        self._batch.step(np.where(is_over, NEW_GAME, SKIP), observations)
        return finals | {f"_{key}": is_over.copy() for key in finals}

    def _infos(self, games: Flags) -> dict[str, Any]:
        seats, deals = self._batch.ledger[SEAT] * games, self._batch.ledger[DEAL] * games
        masks = (self._batch.masks & games[:, None]).view(np.int8)
        infos = {"seat": seats, "deal": deals, "action_mask": masks}
        return infos | {f"_{key}": games.copy() for key in infos}

    def _seeds(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None]
        if np.ndim(seed) == 0:
            first = whole_seed(seed)
            return [first + game for game in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise InputError(f"Give one seed, or {self.num_envs} of them, not {len(seed)}.")
        return [None if each is None else whole_seed(each) for each in seed]

    def _one_each(self, given: Any, name: str, dtype_kinds: str, wanted: str) -> NDArray[Any]:
        values = np.asarray(given)
        if values.shape != (self.num_envs,) or values.dtype.kind not in dtype_kinds:
            raise InputError(
                f"{name} must hold {wanted} for each of the {self.num_envs} games, "
                f"not {values.dtype} in the shape {values.shape}."
            )
        return values

    def close_extras(self, **_: Any) -> None:
        self._batch.close()


def vector_env(
    n: int,
    opponent: OpponentSource = "greedy",
    *,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **table: Any,
) -> BatchedEnv:
    """`n` games against an entrant, as a Gymnasium `VectorEnv`. `table` is as for `Position`."""
    count = whole_number(n, "n")
    if not 1 <= count <= MAX_GAMES_AT_ONCE:
        raise InputError(f"n must be from 1 to {MAX_GAMES_AT_ONCE:,} games, not {count:,}.")
    try:
        mode = AutoresetMode(autoreset_mode)
    except ValueError:
        raise InputError(
            f"autoreset_mode must be 'NextStep', 'SameStep' or 'Disabled', not {autoreset_mode!r}."
        ) from None
    return BatchedEnv(count, opponent, mode, table)


def make_vec(
    num_envs: int,
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
    **options: Any,
) -> BatchedEnv:
    """The same, as `gymnasium.make_vec` calls it."""
    if render_mode or max_episode_steps:
        raise InputError(
            "A batch has no pictures and no limit on steps. Give vectorization_mode='sync' for "
            "those, or settings={'turn_limit': ...}."
        )
    return vector_env(num_envs, **options)
