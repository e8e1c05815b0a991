"""The plan of a study of the tips."""

from typing import Annotated, Literal

from pydantic import Field

from seqsim.studies.plan import Comparison, StudyPlan

Player = Literal["beginner", "expert"]
Tip = Annotated[int, Field(ge=1, le=6)]


class TipTrial(Comparison):
    """One reading of a tip, with its wording, so that a later report says what was played."""

    tip: Tip
    player: Player
    name: str
    reading: str


class TipsPlan(StudyPlan):
    """`study.json` for the tips. `skipped` says why a tip cannot apply under these rules."""

    kind: Literal["tips"] = "tips"
    comparisons: tuple[TipTrial, ...] = Field(min_length=1)
    skipped: dict[Tip, str] = Field(default_factory=dict)
