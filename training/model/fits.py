"""Fits the spectator at the tables that the network is trained for, and writes those files."""

import argparse

from seqsim.games.rulebook import load_rules
from seqsim.games.sequence.fits import FitTable
from seqsim.games.sequence.fitting import fit_table
from seqsim.games.sequence.rules import SequenceRules
from seqsim.games.sequence.stepper import SequenceStepper
from seqsim.games.sequence.weights import DRAFT_TABLES, TRAINED_TABLES
from seqsim.progress import Progress

GAMES = 24_000


def write_fits(games: int, editions: list[str]) -> None:
    """In place of those that there are."""
    tables = [("classic", *it) for it in TRAINED_TABLES] + [("draft", *it) for it in DRAFT_TABLES]
    for edition, players, sides in (it for it in tables if it[0] in editions):
        rules = load_rules(edition)
        assert isinstance(rules, SequenceRules)
        table = FitTable.of(rules, SequenceStepper(rules, players, sides, 0).fresh)
        is_classic = edition == "classic"  # Its networks have been corrected already.
        fit = fit_table(table, games if is_classic else games // 2, Progress(), is_classic)
        table.shipped_file.write_bytes(fit.to_bytes())
        print(f"{edition}, {players} players: {table.shipped_file.name}, true: {fit.is_true}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=GAMES, help="at each classic table")
    parser.add_argument("editions", nargs="*", default=["classic", "draft"])
    write_fits(**vars(parser.parse_args()))
