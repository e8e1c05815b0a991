"""The options that the functions here share, which are those of `play_tournament`."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields
from typing import Any

from seqsim.runs.options import Conditions, TableOptions
from seqsim.runs.options import parse_seed as parse_seed
from seqsim.workers.pool import WorkerPool


def read_options(
    pool: WorkerPool | None = None, **options: Any
) -> tuple[TableOptions, AbstractContextManager[WorkerPool]]:
    """What is played, and the workers that play it. A `pool` that is given is left running."""
    running = {key.name: options.pop(key.name) for key in fields(Conditions) if key.name in options}
    return TableOptions(**options), nullcontext(pool) if pool else WorkerPool(Conditions(**running))
