"""A study's folder: `study.json`, and an ordinary run for each comparison."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, TypeAdapter

from seqsim.errors import InputError
from seqsim.plans.plan import Plan
from seqsim.runs.folder import PLAN_FILE, RunFolder, check_contained, read_record, write_record
from seqsim.studies.plan import FORMAT
from seqsim.studies.sweep.planning import SweepPlan
from seqsim.studies.tips.readings import TipsPlan

STUDY_FILE = "study.json"
RESULTS_FILE = "results.csv"

AnyPlan = Annotated[SweepPlan | TipsPlan, Field(discriminator="kind")]
_PLANS: TypeAdapter[AnyPlan] = TypeAdapter(AnyPlan)


class StudyFolder:
    """A folder with a study's plan in it."""

    def __init__(self, path: Path, plan: AnyPlan) -> None:
        self.path, self.plan = path, plan

    @classmethod
    def create(cls, path: Path, plan: AnyPlan, runs: Sequence[Plan]) -> Self:
        """Fills an empty folder. The plan goes in last, so a folder that has one is whole."""
        for comparison, planned in zip(plan.comparisons, runs, strict=True):
            RunFolder.create(path / comparison.run, planned)
        study = cls(path, plan)
        study.save(plan)
        return study

    @classmethod
    def open(cls, path: Path) -> Self:
        """Reads a folder's plan. None of its code is run."""
        check_contained(path)
        return cls(path, read_record(path / STUDY_FILE, FORMAT, _PLANS.validate_python))

    def save(self, plan: AnyPlan) -> None:
        """Replaces the plan."""
        write_record(self.path / STUDY_FILE, plan)
        self.plan = plan

    @cached_property
    def runs(self) -> list[RunFolder]:
        """The run of each comparison."""
        paths = [self.path / each.run for each in self.plan.comparisons]
        for path in paths:
            if not (path / PLAN_FILE).is_file():
                raise InputError(
                    f"The study has lost {path / PLAN_FILE}. Restore it from a copy, or play the "
                    "study again."
                )
        return [RunFolder.open(path, self.path) for path in paths]
