"""Writes learned numbers as Python files, which travel with the plug-ins that import them."""

import textwrap
from pathlib import Path

from seqsim.files import write_whole
from strategies._evaluation import Weights

PRICES = ("two-eyed Jack, by stage", "one-eyed Jack, by stage", "late Jacks, and ordinary cards")
USES = ("Playing a card", "Keeping a card", "Playing a two-eyed Jack", "Playing a one-eyed Jack")
ROWS = (
    "by gaps",
    "by open gaps",
    "for each gap, by kind",
    "by the kind of this space",
    "with a two-eyed Jack, by open gaps",
    "with a one-eyed Jack, by gaps",
    "if I need one Sequence, by gaps",
    "if they need one, by gaps",
    "if the last move was in it, by gaps",
    "summing",
)
FILE = '''\
"""{summary} Written by benchmarks/tune_expert.py."""

import numpy as np

# fmt: off
{name} = np.array([
{body}
])
# fmt: on
'''


def _write(path: Path, summary: str, name: str, lines: list[str]) -> None:
    body = textwrap.indent("\n".join(lines), "    ")
    write_whole(path, FILE.format(summary=summary, name=name, body=body).encode())


def write_move_weights(path: Path, weights: Weights) -> None:
    """The evaluation's weights, with a label for each table and row."""
    sections = {"Prices": PRICES} | {
        f"{use}: {whose} lines": ROWS for use in USES for whose in ("my", "opposing")
    }
    lines, rows = [], iter(weights)
    for title, labels in sections.items():
        lines.append(f"# {title}")
        for label in labels:
            lines.append(f"[{', '.join(f'{weight:7.3f}' for weight in next(rows))}],  # {label}")
    _write(path, "The weights that _evaluation.py reads.", "MOVE_WEIGHTS", lines)


def write_network(path: Path, network: Weights) -> None:
    """The network, a unit at a time."""
    lines = []
    for unit in network:
        numbers = ", ".join(f"{weight:.3f}" for weight in unit)
        lines += textwrap.wrap(f"[{numbers}],", 96, subsequent_indent=" ")
    _write(path, "The network that _playouts.py reads.", "NETWORK", lines)
