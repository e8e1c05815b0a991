"""Finds the numbers that make chances come true at a table: shipped, kept, or newly fitted."""

import io
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqsim.games.sequence.constants import CHANCE_TERMS
from seqsim.games.sequence.model.judge import STRETCHES
from seqsim.games.sequence.play.state import State
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.sequence.weights import DRAFT_FILE, WEIGHTS_FILE
from seqsim.kernels.cache import code_folder, digest, kept, source_digest
from seqsim.kernels.linking import compiler_name
from seqsim.progress import Progress, tell_once

GAMES = 8_000
UNCORRECTED = (np.arange(CHANCE_TERMS) < STRETCHES).astype(np.float64)

# These change no game between strong players, beyond the hands and goals that they come to.
_IDLE_KEYS = {
    "name",
    "about",
    "announce",
    "hand",
    "goal",
    "player_counts",
    "side_counts",
    "teams",
    "own_layout",
}


class Fit(NamedTuple):
    """What has been learned of one table."""

    correction: NDArray[np.float64]  # By side; see `judge.corrected`.
    weights: NDArray[np.float32]  # The spectator's, by seat from the one to move.
    start: NDArray[np.float64]  # Each side's chance before the deal.
    is_true: bool  # Whether its chances came true, in each fifth of their range.

    def to_bytes(self) -> bytes:
        """As a file has it."""
        np.savez(file := io.BytesIO(), **self._asdict())
        return file.getvalue()


@dataclass(frozen=True)
class FitTable:
    """All that a chance depends on."""

    rules: SequenceRules = field(compare=False)
    rules_digest: str
    hands: tuple[int, ...]  # By seat.
    goals: tuple[int, ...]  # By side.

    @classmethod
    def of(cls, rules: SequenceRules, state: State) -> "FitTable":
        """That of a position."""
        hands = np.asarray(state.opening_size)[: state.players].tolist()
        goals = np.asarray(state.goals)[: state.sides].tolist()
        keys = rules.model_dump(exclude=_IDLE_KEYS, exclude_defaults=True)
        return cls(rules, digest(keys), tuple(hands), tuple(goals))

    @property
    def sides(self) -> int:
        """How many there are."""
        return len(self.goals)

    @property
    def shipped_file(self) -> Path:
        """Where its fit is, if seqsim comes with one."""
        return WEIGHTS_FILE.with_name(
            f"fit-{digest(self.rules_digest, self.hands, self.goals)}.npz"
        )


def fit_of(stepper: SequenceStepper, state: State) -> Fit:
    """The fit for the table of one of a stepper's positions."""
    return _fit(FitTable.of(stepper.rules, state), GAMES)


@lru_cache(maxsize=64)
def _fit(table: FitTable, games: int) -> Fit:
    def made() -> bytes:
        from seqsim.games.sequence.fitting import fit_table

        tell_once(f"Playing {games:,} games to learn this table's chances, which are then kept.")
        return fit_table(table, games, Progress()).to_bytes()

    if table.shipped_file.is_file():
        content = table.shipped_file.read_bytes()
    else:
        method = source_digest(WEIGHTS_FILE, DRAFT_FILE, Path(__file__).with_name("fitting.py"))
        name = digest(table.shipped_file.name, games, method)
        content = kept(code_folder(compiler_name()) / f"{name}.fit", made)
    with np.load(io.BytesIO(content)) as file:
        return Fit(file["correction"], file["weights"], file["start"], bool(file["is_true"]))
