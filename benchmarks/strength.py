"""Judges the strong players on deals that they were not tuned on.

The player takes each side of a deal in turn, against copies of one opponent. Games are played in
this process, so a rate is that of the games alone.
"""

import argparse
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqsim.bots.by_hand import load_player
from seqsim.engine.heartbeat import GAMES_DONE, HEARTBEAT_FIELDS
from seqsim.engine.loop import play_deals
from seqsim.engine.outcome import FIRST_EXTRA_ROW, WINNERS_ROW
from seqsim.games.rulebook import load_rules
from seqsim.games.spec import find_game
from seqsim.games.stepper import new_stepper
from seqsim.report.formats import interval
from seqsim.stats.intervals import POINT, DealSums

SEED = 2026  # Used for nothing else.
YARDSTICK = "line-value:attack=1,defend=1,save_jacks=true"
STRONG = ("expert", "search", "master")
TABLES = ((2, 2), (3, 3), (4, 2))  # Players and sides.


class Trial(NamedTuple):
    """A player's games against one opponent."""

    points: NDArray[np.int64]  # For each deal, summed over the sides.
    sides: int
    seconds: float

    def sums(self) -> DealSums:
        """What intervals are made from."""
        sums = DealSums(unit=POINT)
        sums.add(self.points, self.sides)
        return sums


def play(player: str, opponent: str, games: int, players: int = 2, sides: int = 2) -> Trial:
    """Plays at least one deal, and prints the score."""
    stepper, deals = new_stepper(load_rules(), players, sides, SEED), max(games // sides, 1)
    judged, other = load_player(player, stepper), load_player(opponent, stepper)
    outcomes = np.zeros((FIRST_EXTRA_ROW, deals), np.int32)
    points, seconds = np.zeros(deals, np.int64), 0.0
    for own in range(sides):
        for seat in range(players):
            (judged if seat % sides == own else other).sit(stepper, seat)
        signs = np.zeros(HEARTBEAT_FIELDS, np.int64)
        play_deals(stepper.table, stepper.routines, 0, outcomes[:, :0], signs)  # Only to load it.
        start = time.process_time()
        play_deals(stepper.table, stepper.routines, 0, outcomes, signs)
        seconds += time.process_time() - start
        if signs[GAMES_DONE] != deals:
            raise SystemExit(f"{player} or {opponent} gave no move in deal {signs[GAMES_DONE]}.")
        winners = outcomes[WINNERS_ROW]
        points += (winners >> own & 1) * POINT // np.bitwise_count(winners)
    trial = Trial(points, sides, seconds)
    print(
        f"{player} against {opponent}, {players} players on {sides} sides: "
        f"{interval(trial.sums().share())} of {deals * sides:,} games, "
        f"{deals * sides / seconds:,.0f} a CPU-second",
        flush=True,
    )
    return trial


def judge_against_yardstick(scale: float) -> None:
    """The two headline scores, and the gap between them on the same deals."""
    expert = play("expert", YARDSTICK, round(100_000 * scale))
    search = play("search", YARDSTICK, round(20_000 * scale))
    lead = search._replace(points=search.points - expert.points[: len(search.points)])
    print(f"search less expert on the same deals: {interval(lead.sums().difference())}")


def judge_against_field(scale: float) -> None:
    """Both against every other bundled strategy, and each other."""
    for opponent in find_game("sequence").bundled():
        if opponent not in STRONG:
            for players, sides in TABLES:
                play("expert", opponent, round(3_000 * scale), players, sides)
            play("search", opponent, round(400 * scale))
    for players, sides in TABLES[1:]:
        play("expert", YARDSTICK, round(12_000 * scale), players, sides)
    play("search", "expert", round(2_000 * scale))


def judge_master(scale: float) -> None:
    """It learned only from itself, so every opponent is new to its model."""
    for opponent, games in (("expert", 40_000), (YARDSTICK, 30_000), ("search", 2_000)):
        play("master", opponent, round(games * scale))
    for players, sides in TABLES[1:]:
        play("master", "expert", round(18_000 * scale), players, sides)
    for opponent in ("jack-hoarding", "blocking"):
        play("master", opponent, round(6_000 * scale))


if __name__ == "__main__":
    parts = {
        "yardstick": judge_against_yardstick,
        "field": judge_against_field,
        "master": judge_master,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts), help="run one part")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the numbers of games")
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        parts[name](arguments.scale)
