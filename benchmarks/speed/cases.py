"""What is timed."""

from typing import NamedTuple

_SCORER = """\
from seqsim import block, gain, strategy

@strategy(compiled={compiled})
def steady(view, move):
    return gain(view, move) + block(view, move)
"""
# Each of these two is given how many games or steps to make.
_REVIEWS = """\
import sys
import seqsim

if __name__ == "__main__":
    run = seqsim.play_tournament(["blocking"], games=100, seed=0, workers=1, out="run")
    for game in range(int(sys.argv[1])):
        run.review(game % 100)
"""
_STEPS = """\
import sys
import numpy as np
from seqsim import rl

env = rl.vector_env(256)
env.reset(seed=0)
priorities = np.random.default_rng(0).integers(1, 256, (50, *env.action_masks().shape), np.uint8)
for step in range(int(sys.argv[1]) // 256):
    env.step((env.action_masks() * priorities[step % 50]).argmax(axis=1))
"""
FILES = {
    "reviews.py": _REVIEWS,
    "steps.py": _STEPS,
    "compiled.py": _SCORER.format(compiled=True),
    "plain.py": _SCORER.format(compiled=False),
}


class Case(NamedTuple):
    """Self-play, or a script, that takes a few seconds."""

    name: str
    games: int
    arguments: str
    lists_moves: bool = False  # Whether what is timed is `seqsim moves` of the run, not its play.
    trust: bool = False
    is_script: bool = False


CASES = (
    Case("random", 1_000_000, "random"),
    Case("greedy", 600_000, "greedy"),
    Case("saving-jacks", 400_000, "line-value:save_jacks=true"),
    Case("expert", 16_000, "expert"),
    Case("master", 2_500, "master"),
    Case("search", 150, "search"),
    Case("trusted-plug-in", 300_000, "compiled.py", trust=True),
    Case("compiled-plug-in", 100_000, "compiled.py"),
    Case("plain-plug-in", 5_000, "plain.py"),
    Case("program", 400, "program/"),
    Case("three-sides", 300_000, "blocking --players 3"),
    Case("teams", 300_000, "blocking --players 4"),
    Case("line-6", 40_000, "blocking --set line=6"),
    Case("dice", 1_000_000, "random --rules dice"),
    Case("ten-card", 400_000, "random --rules ten-card"),
    Case("moves", 100_000, "greedy", lists_moves=True),
    Case("reviews", 40, "reviews.py", is_script=True),
    Case("vector-env-steps", 3_072_000, "steps.py", is_script=True),
)

_SMALL = "tournament --games 100"
# In this order, starting from an empty cache. The arguments of each.
WAITS = {
    "seqsim --help": "--help",
    "1,000 games of the default field, compiling it all": _SMALL,
    "The same again": _SMALL,
    "1,000 games of a new plug-in": "tournament compiled.py --games 1000",
    "Two games of expert, compiling it": "tournament expert --games 2",
    "Two games of search, compiling it": "tournament search --games 2",
    "The default million games": "tournament --out million",
    "Their report": "report million",
}
