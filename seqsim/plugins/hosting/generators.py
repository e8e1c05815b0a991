"""The global `random` and `numpy.random`, which start afresh with each game."""

import hashlib
import math
import random
from contextlib import suppress
from typing import Any

import numpy as np
from numba import _helperlib as numba_generators

from seqsim.engine.chance import choices_of
from seqsim.engine.loop import generator_seed, seed_both
from seqsim.games.stepper import Stepper

_WORDS = 624  # In the state of a Mersenne Twister. Its place among them comes next.


def seed_for(stepper: Stepper[Any, Any], seat: int) -> int:
    """The even seed of a seat's generators. Under a secret seed, no seat can work out another's."""
    routines, deal = stepper.routines, stepper.deal_number
    if not routines.secret:
        return generator_seed(routines.seed, deal)
    facts = b"%d %d %d" % (routines.secret, deal, choices_of.function(seat))
    return int.from_bytes(hashlib.blake2s(facts, digest_size=4).digest()) & ~1


class Generators:
    """Python's two, or Numba's own copies of them. The same seed starts both pairs alike."""

    def __init__(self, is_compiled: bool = False) -> None:
        self._numba = (
            [numba_generators.rnd_get_py_state_ptr(), numba_generators.rnd_get_np_state_ptr()]
            if is_compiled
            else []
        )

    def seed(self, seed: int) -> None:
        """Starts them."""
        if self._numba:
            return seed_both(seed)
        np.random.seed(seed + 1)
        words: Any = np.random.get_state()
        random.setstate((3, (*words[1].tolist(), _WORDS), None))
        return np.random.seed(seed)

    def states(self) -> Any:
        """Where they have got to."""
        if self._numba:
            return list(map(numba_generators.rnd_get_state, self._numba))
        return random.getstate(), np.random.get_state()

    def set_states(self, states: Any) -> None:
        """Takes them back there."""
        for generator, state in zip(self._numba, states, strict=False):
            numba_generators.rnd_set_state(generator, state)
        if not self._numba:
            random.setstate(states[0])
            np.random.set_state(states[1])

    def save(self, rows: Any) -> None:
        """Writes each as plain numbers: its words, its place, and any spare Gaussian."""
        own, numpys = self.states()
        if self._numba:
            rows[:] = [[*words, place, math.nan] for place, words in (own, numpys)]
            return
        rows[0] = [*own[1], math.nan if own[2] is None else own[2]]
        rows[1, :_WORDS], rows[1, _WORDS:] = numpys[1], [numpys[2], numpys[4]]
        rows[1, -1] = numpys[4] if numpys[3] else math.nan

    def restore(self, rows: Any) -> None:
        """Reads what another bot's process has saved, which may be anything."""
        with suppress(ValueError, OverflowError), np.errstate(invalid="ignore"):
            words = rows[:, :_WORDS].astype(np.uint32)
            own, numpys = (int(row[_WORDS]) % (_WORDS + 1) for row in rows)
            spare = [None if math.isnan(row[-1]) else float(row[-1]) for row in rows]
            if self._numba:
                return self.set_states([(own, words[0].tolist()), (numpys, words[1].tolist())])
            numpy_state = "MT19937", words[1], numpys, spare[1] is not None, spare[1] or 0.0
            self.set_states([(3, (*words[0].tolist(), own), spare[0]), numpy_state])
        return None
