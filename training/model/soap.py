"""SOAP (Vyas and others, 2024): Adam, along the principal axes of a matrix's slopes.

The network's inputs rise and fall together. Plain Adam is slow to tell them apart.
"""

from typing import cast

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float32]

_MOMENTUM, _SIZE_MOMENTUM = 0.95, 0.995
_STEPS_PER_TURNING = 64
_MOST_ROWS_TURNED = 600
_LEAST_SIZE = 1e-2  # A slope that is seldom felt then moves its number only a little.


class Soap:
    """The steps of one matrix."""

    def __init__(self, rows: int, columns: int) -> None:
        self._direction, self._size = np.zeros((2, rows, columns), np.float32)
        self._is_turned = rows <= _MOST_ROWS_TURNED
        sides = (rows, columns) if self._is_turned else ()
        self._spreads = [np.zeros((side, side), np.float32) for side in sides]
        self._axes = [np.eye(side, dtype=np.float32) for side in sides]
        self._steps = 0

    def step(self, slope: Numbers) -> Numbers:
        """The way down, at a rate of 1."""
        slope = slope + 1e-9  # Or the averages would fade into denormal numbers, which are slow.
        self._direction += (1 - _MOMENTUM) * (slope - self._direction)
        if not self._is_turned:
            return self._scaled(self._direction, slope)
        for spread, side in zip(self._spreads, (slope, slope.T), strict=True):
            spread += (1 - _SIZE_MOMENTUM) * (side @ side.T - spread)
        if self._steps % _STEPS_PER_TURNING == 0:
            self._turn()
        left, right = self._axes
        return (
            left @ self._scaled(left.T @ self._direction @ right, left.T @ slope @ right) @ right.T
        )

    def _scaled(self, direction: Numbers, slope: Numbers) -> Numbers:
        self._steps += 1
        self._size += max(1 - _SIZE_MOMENTUM, 1 / self._steps) * (slope * slope - self._size)
        return cast(Numbers, -direction / (np.sqrt(self._size) + _LEAST_SIZE))

    def _turn(self) -> None:
        axes = [np.linalg.eigh(spread)[1] for spread in self._spreads]
        left, right = ((new.T @ old) ** 2 for new, old in zip(axes, self._axes, strict=True))
        self._axes, self._size = axes, left @ self._size @ right.T
