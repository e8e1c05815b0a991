"""What the plans of all studies share, as `study.json` holds it."""

import re

from pydantic import BaseModel, ConfigDict, Field

from seqsim.plans.options import MAX_GAMES
from seqsim.version import VERSION

FORMAT = 2
_LONGEST_RUN_NAME = 48


class StudyPlan(BaseModel):
    """Each kind of study adds its `kind` and its `comparisons`."""

    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    version: str = VERSION
    games: int = Field(ge=1, le=MAX_GAMES)  # What `--games` asked for.


class Comparison(BaseModel):
    """One run of a study."""

    model_config = ConfigDict(frozen=True)

    run: str = Field(pattern="^[a-z0-9-]+$")  # Its folder, within the study's.


def run_name(number: int, *words: object) -> str:
    """A folder name such as `02-hand-5`, which any file system takes."""
    plain = re.findall("[a-z0-9]+", " ".join(map(str, words)).lower())
    return "-".join([f"{number:02d}", *plain])[:_LONGEST_RUN_NAME].rstrip("-")
