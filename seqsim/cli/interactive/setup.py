"""What `play` and `advise` both need before they begin."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from numba.core import event

from seqsim.cli.options import read_rules
from seqsim.errors import InputError, suggest
from seqsim.games.display.board_picture import COLOURS
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.spec import find_game
from seqsim.tournament.progress import COMPILING


def sequence_rules(
    command: str, name: str, board: Path | None, settings: list[str] | None
) -> SequenceRules:
    """What `--rules`, `--board` and `--set` come to, if it is Sequence."""
    rules = read_rules(name, board, settings)
    if not isinstance(rules, SequenceRules):
        raise InputError(
            f"seqsim {command} knows only Sequence and its editions, not "
            f"{find_game(rules.game).title}. Choose other --rules, or use seqsim tournament."
        )
    return rules


def read_colour(typed: str) -> str:
    """A colour, from its name or the start of it."""
    start = typed.strip().lower()
    for colour in COLOURS:
        if start and colour.startswith(start):
            return colour
    raise InputError(f"There are no {typed.strip()!r} chips. {suggest(typed, COLOURS)}")


class _CompileNotice(event.Listener):  # type: ignore[misc]
    _is_given = False

    def on_start(self, _event: object) -> None:
        if not self._is_given:
            self._is_given = True
            print(COMPILING, file=sys.stderr)

    def on_end(self, _event: object) -> None:
        """Numba requires this, but there is nothing to say."""


@contextmanager
def explaining_the_wait() -> Iterator[None]:
    """Says so on standard error if anything has to be compiled meanwhile."""
    with event.install_listener("numba:compile", _CompileNotice()):
        yield
