"""Ways to run seqsim from tests, cheapest first."""

import contextlib
import io
import signal
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from seqsim.cli.app import main
from seqsim.plans.options import TableOptions
from seqsim.runs.folder import RunFolder
from seqsim.runs.looking import Looker
from seqsim.runs.planning import plan_run
from seqsim.runs.playing import play_rows
from seqsim.runs.playing_again import play_ids
from seqsim.runs.store import Writer

SEQSIM = [sys.executable, "-m", "seqsim"]


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def planned_run(pool, *entrants, games=100, rules="classic", settings=None, against=(), **table):
    """A run as planned on the `pool` fixture. `table` takes players, sides and seed."""
    setup = TableOptions(rules=rules, settings=settings, **table).setup()
    return plan_run(pool, setup, [str(entrant) for entrant in entrants], against, games)


def rows(pool, *entrants, **options):
    """The rows of a tournament, with no folder and no new process."""
    planned = planned_run(pool, *entrants, **options)
    played, faults = play_rows(pool, planned, range(planned.deals))
    assert not faults
    return played


def transcripts_of(pool, planned, games):
    """Some games of a plan, move by move, up to any fault."""
    planned = planned.changed(on_error="forfeit")
    planned = planned.changed(deals=max(planned.deals, max(games) + 1))
    with tempfile.TemporaryDirectory() as path:
        return transcripts_in(_filled(path, planned, play_ids(pool, planned, list(games))), games)


def transcripts_in(folder, games):
    looker = Looker(folder)
    found = looker.games([range(game, game + 1) for game in games], None)
    return [game.transcript(looker.stepper) for game in found]


def stored(pool, *entrants, path="run", on_error="stop", **options):
    """The folder of a tournament, with no new process and no charts."""
    planned = planned_run(pool, *entrants, **options).changed(on_error=on_error)
    return _filled(path, planned, play_ids(pool, planned, list(range(planned.games))))


def _filled(path, planned, games):
    folder = RunFolder.create(Path(path), planned)
    writer = Writer(folder.store)
    writer.add(games)
    writer.save(everything=True)
    return folder


def bot(path, body, compiled=False, above="", arguments="view, move"):
    """Writes a plug-in whose function has this body from line 6, and gives its path."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    head = (
        f"from seqsim import *\n{above}\n\n@strategy(compiled={compiled})\ndef bot({arguments}):\n"
    )
    path.write_text(head + textwrap.indent(textwrap.dedent(body).strip(), "    ") + "\n")
    return str(path)


def cli(*arguments):
    """Runs a command in this process."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    with (
        mock.patch.object(sys, "argv", ["seqsim", *map(str, arguments)]),
        mock.patch.object(signal, "signal"),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    return Outcome(code, out.getvalue(), err.getvalue())


def process(*arguments, **options):
    """Runs a command as a process of its own."""
    command = [*SEQSIM, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    return Outcome(done.returncode, done.stdout, done.stderr)


def assert_refused(outcome, *words):
    """Bad input: exit 2, and one message that has these words."""
    assert (outcome.code, outcome.out) == (2, ""), outcome
    assert "Traceback" not in outcome.err
    for word in words:
        assert word in outcome.err
