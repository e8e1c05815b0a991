"""A bot for all of seqsim's games. It reads a line of JSON, and answers with one.

Standard output is for answers alone: print anything else with file=sys.stderr.
"""

import json
import sys
from typing import Any

FREE = -2
DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]


def worth(chips: list[list[int]], cell: list[int], side: int) -> int:
    """What a cell is worth to a side: more, the longer the rows of chips that it joins."""
    height, width, total = len(chips), len(chips[0]), 0
    for down, across in DIRECTIONS:
        joined = 0
        for way in (1, -1):
            row, column = cell[0] + way * down, cell[1] + way * across
            while 0 <= row < height and 0 <= column < width and chips[row][column] in (side, FREE):
                joined += 1
                row, column = row + way * down, column + way * across
        total += joined * joined
    return total


def score(view: dict[str, Any], move: dict[str, Any], caution: float) -> float:
    if "cell" not in move:  # A take has no cell, nor has ten-card.
        return 1 if move["do"] == "take" else 0
    chips, side, next_side = view["chips"], view["side"], (view["side"] + 1) % view["sides"]
    return worth(chips, move["cell"], side) + caution * worth(chips, move["cell"], next_side)


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            parameters = message["parameters"]
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "turn":
            scores = [score(message["view"], move, **parameters) for move in message["moves"]]
            print(json.dumps({"id": message["id"], "move": scores.index(max(scores))}), flush=True)


if __name__ == "__main__":
    main()
