"""Fits the spectator at the tables that the network is trained for, and writes those files."""

import argparse

from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.fits import FitTable
from seqsim.games.sequence.fitting import fit_table
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.sequence.weights import TRAINED_TABLES, WEIGHTS_FILE
from seqsim.progress import Progress

GAMES = 24_000


def write_fits(games: int = GAMES) -> None:
    """In place of those that there are."""
    rules = load_rules()
    assert isinstance(rules, SequenceRules)
    for old in WEIGHTS_FILE.parent.glob("fit-*.npz"):
        old.unlink()
    for players, sides in TRAINED_TABLES:
        table = FitTable.of(rules, SequenceStepper(rules, players, sides, 0).fresh)
        fit = fit_table(table, games, Progress(), is_trained=True)
        table.shipped_file.write_bytes(fit.to_bytes())
        print(f"{players} players: {table.shipped_file.name}, true: {fit.is_true}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES, help="at each table")
    write_fits(parser.parse_args().games)
