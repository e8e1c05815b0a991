"""The transcripts in docs/languages.md are what a program is really sent."""

import json
import re
from pathlib import Path

import pytest

from tests.programs import program
from tests.support import planned_run, transcripts_of

PAGE = (Path(__file__).parents[3] / "docs" / "languages.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```jsonl\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
RECORDS = """
log = open({!r}, "a", buffering=1)
sys.stdin = (log.write(line) and line for line in sys.stdin)
def say(answer):
    for file in (log, sys.stdout): print(json.dumps(answer), file=file, flush=True)
"""


def transcript(pool, rules, log):
    """Of game 0 against `greedy`, for a program that always takes the first move."""
    entrant = program("bot", above=RECORDS.format(str(log)), toml="[parameters]\ncaution = 0.5")
    transcripts_of(pool, planned_run(pool, entrant, "greedy", rules=rules), [0])
    return log.read_text().splitlines()


@pytest.mark.parametrize("rules", ["classic", "dice", "ten-card"])
def test_the_transcript_is_real_and_every_key_is_explained(pool, tmp_path, rules):
    lines = transcript(pool, rules, tmp_path / "log")
    assert rules != "classic" or BLOCKS[0].splitlines() == lines[:4]
    hello, _, *turns = map(json.loads, lines)
    keys = {*hello}
    for turn in turns[::2]:
        keys |= {*turn, *turn["view"], *(key for move in turn["moves"] for key in move)}
    assert [key for key in keys if f"`{key}`" not in PAGE] == []
