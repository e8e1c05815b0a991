"""Action spaces whose `sample()` is legal, since Gymnasium's tools call it without a mask."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete
from numpy.typing import NDArray


class AnyLegalAction(np.int64):
    """A sample that was drawn without a mask. In another position, it stands for a legal action.

    Gymnasium's `check_env` draws its action before the `reset` of the game that it plays it in.
    """


class LegalActions(Discrete[np.int64]):
    """The actions of one game. Its owner keeps `mask` up to date."""

    def __init__(self, mask: NDArray[np.bool_]) -> None:
        super().__init__(len(mask))
        self._mask = mask

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        """A legal action, unless the arguments say otherwise. A mask may be of booleans."""
        if mask is None and probability is None:
            return AnyLegalAction(super().sample(self._mask.view(np.int8)))
        is_boolean = isinstance(mask, np.ndarray) and mask.dtype == np.bool_
        return super().sample(mask.view(np.int8) if is_boolean else mask, probability)

    def __reduce__(self) -> Any:
        """A copy, as in a saved model, belongs to no game."""
        return Discrete, (self.n,)


class LegalActionBatches(MultiDiscrete[np.int64]):
    """An action for each of several games. Its owner keeps `masks` up to date."""

    def __init__(self, masks: NDArray[np.bool_]) -> None:
        super().__init__(np.full(len(masks), masks.shape[1]))
        self._masks = masks

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.int64]:
        """A legal action for each game, or one that a mask allows. That may be one array."""
        if probability is None and not isinstance(mask, tuple):
            draws = self.np_random.random(self._masks.shape) + (
                self._masks if mask is None else mask
            )
            return np.asarray(draws.argmax(axis=1), np.int64)
        return super().sample(mask, probability)

    def __reduce__(self) -> Any:
        """A copy belongs to no games."""
        return MultiDiscrete, (self.nvec,)
