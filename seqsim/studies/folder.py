"""A study's folder: `study.json`, and an ordinary run for each comparison."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from seqsim.errors import InputError
from seqsim.runs.folder import (
    PLAN_FILE,
    RunFolder,
    command,
    damaged_record,
    read_record,
    write_record,
)
from seqsim.runs.options import MAX_GAMES
from seqsim.runs.store import read_rows, take_inventory
from seqsim.stats.intervals import CONFIDENCE, Interval
from seqsim.stats.tally import Tally
from seqsim.tournament.planning import Draft, notices
from seqsim.tournament.reading import new_tally, refuse_damaged
from seqsim.version import VERSION
from seqsim.wording import counted

FORMAT = 1
STUDY_FILE = "study.json"
_LONGEST_RUN_NAME = 48

Player = Literal["beginner", "expert"]
Tip = Annotated[int, Field(ge=1, le=6)]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class _Comparison(_Record):
    run: str = Field(pattern="^[a-z0-9-]+$")  # Its folder, within the study's.


class _Header(_Record):
    format: int = FORMAT
    version: str = VERSION
    games: int = Field(ge=1, le=MAX_GAMES)  # What `--games` asked for.


class SweptValue(_Comparison):
    """One value of a sweep, as it was typed."""

    value: str


class SweepPlan(_Header):
    """`study.json` for a sweep."""

    kind: Literal["sweep"] = "sweep"
    key: str
    comparisons: tuple[SweptValue, ...] = Field(min_length=1)


class TipTrial(_Comparison):
    """One reading of a tip, with its wording, so that a later report says what was played."""

    tip: Tip
    player: Player
    name: str
    reading: str


class TipsPlan(_Header):
    """`study.json` for the tips. `skipped` says why a tip cannot apply under these rules."""

    kind: Literal["tips"] = "tips"
    comparisons: tuple[TipTrial, ...] = Field(min_length=1)
    skipped: dict[Tip, str] = {}


StudyPlan = SweepPlan | TipsPlan


@dataclass(frozen=True)
class StudyFolder:
    """A folder with a study's plan in it."""

    path: Path
    plan: StudyPlan

    @classmethod
    def create(cls, path: Path, plan: StudyPlan, drafts: Sequence[Draft]) -> "StudyFolder":
        """Fills an empty folder. The plan goes in last, so a folder that has one is whole."""
        for comparison, draft in zip(plan.comparisons, drafts, strict=True):
            RunFolder.create(path / comparison.run, draft.plan, draft.sources)
        study = cls(path, plan)
        study.save()
        return study

    @classmethod
    def open(cls, path: Path) -> "StudyFolder":
        """Reads a folder's plan. None of its code is run."""
        record = read_record(path / STUDY_FILE, FORMAT)
        reader: TypeAdapter[StudyPlan] = TypeAdapter(
            Annotated[StudyPlan, Field(discriminator="kind")]
        )
        try:
            return cls(path, reader.validate_python(record))
        except ValidationError as error:
            raise damaged_record(path / STUDY_FILE, error) from None

    def save(self) -> None:
        """Writes the plan."""
        write_record(self.path / STUDY_FILE, self.plan.model_dump(mode="json"))

    def runs(self) -> list[RunFolder]:
        """The run of each comparison, as it now stands."""
        paths = [self.path / each.run for each in self.plan.comparisons]
        for path in paths:
            if not (path / PLAN_FILE).is_file():
                raise InputError(
                    f"The study has lost {path / PLAN_FILE}. Restore it from a copy, or play the "
                    "study again."
                )
        return [RunFolder.open(path) for path in paths]


def run_name(number: int, *words: object) -> str:
    """A folder name such as `02-hand-5`, which any file system takes."""
    plain = re.findall("[a-z0-9]+", " ".join(map(str, words)).lower())
    return "-".join([f"{number:02d}", *plain])[:_LONGEST_RUN_NAME].rstrip("-")


def finished_tally(run: RunFolder) -> Tally:
    """The games of one comparison. An unfinished or damaged one is refused."""
    inventory, study = take_inventory(run.games, run.plan), run.path.parent
    resume = command("resume", study)
    refuse_damaged(inventory, resume)
    if inventory.missing:
        lacking = counted(run.plan.deals - inventory.deals, "deal")
        raise InputError(
            f"{study} is unfinished: {run.path.name} lacks {lacking}. To finish it: {resume}"
        )
    tally = new_tally(run.plan)
    for rows in read_rows(inventory):
        tally.add(rows)
    return tally


def shared_confidence(intervals: int) -> float:
    """The confidence that each of several intervals needs for all to hold at 95% (Bonferroni)."""
    return 1 - (1 - CONFIDENCE) / intervals


def over_even(score: Interval, sides: int) -> Interval:
    """A score, less what each of so many equals would get."""
    return Interval(*(bound - 1 / sides for bound in score))


def cautions(runs: Sequence[RunFolder], tallies: Sequence[Tally]) -> list[str]:
    """What a reader should know before trusting a study's figures."""
    sentences = [notice for run in runs for notice in notices(run.plan)]
    for run, tally in zip(runs, tallies, strict=True):
        if forfeits := tally.endings["forfeit"]:
            sentences.append(f"In {run.path.name}, {counted(forfeits, 'game')} ended in a forfeit.")
        sentences += [
            f"In {run.path.name}, {name} was withdrawn: {reason}"
            for name, reason in run.plan.withdrawal_reasons.items()
        ]
    return list(dict.fromkeys(sentences))
