"""What the author of a bot asks: does it work, is it stronger, and what should its numbers be."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from seqsim.api.life_cycle import read_options, started
from seqsim.api.tournaments import finish_run
from seqsim.files import PathLike
from seqsim.paths import out_folder
from seqsim.plugins.entrant_text import Entrants, entrant_texts
from seqsim.plugins.finding import find_source
from seqsim.plugins.teams import parse_single, parse_team, renamed_apart
from seqsim.runs.folder import RunFolder, check_unused
from seqsim.runs.options import parse_count, parse_seed
from seqsim.studies.check.checkup import Checkup, check_entrant, own_edition
from seqsim.studies.match.playing import FIRST_LOOK, Match, check_margin, play_to_verdict
from seqsim.studies.match.terms import Terms
from seqsim.studies.tune.tuner import Tuned, Tuner
from seqsim.tournament.planning import plan_run


def check_strategies(
    entrants: Entrants,
    *,
    games: int | str | None = None,
    rules: PathLike | None = None,
    on_checked: Callable[[Checkup], None] | None = None,
    **options: Any,
) -> list[Checkup]:
    """Tests each entrant, as `seqsim strategies check` does, and tells `on_checked` as it goes."""
    count = None if games is None else parse_count(games)
    table, workers = read_options(workers=1, on_error="stop", **options)
    field, seed, checkups = entrant_texts(entrants), parse_seed(table.seed), []
    with workers as pool:
        tables = [replace(table, seed=seed, rules=rules or own_edition(pool, it)) for it in field]
        # An entrant that is not there at all is bad input, and no failed test.
        for typed, its_table in zip(field, tables, strict=True):
            find_source(parse_single(typed), its_table.load_rules().game)
        for typed, its_table in zip(field, tables, strict=True):
            checkups.append(check_entrant(pool, its_table, typed, count))
            if on_checked:
                on_checked(checkups[-1])
    return checkups


def play_match(
    a: str, b: str, *, games: int | str, margin: float, out: PathLike | None = None, **options: Any
) -> Match:
    """Plays two entrants until the games say which is stronger, as `seqsim match` does."""
    table, workers = read_options(**options)
    setup, count = table.setup(), parse_count(games)
    check_margin(margin)
    out = out_folder(out)
    check_unused(out)
    b = renamed_apart(b, a)
    names = parse_team(a).name, parse_team(b).name
    with workers as pool:
        longest = plan_run(pool, setup, [a, b], [], count)
        opening = longest.changed(deals=min(FIRST_LOOK, longest.plan.deals))
        terms = Terms(names=names, margin=margin, most_deals=longest.plan.deals)
        with started(
            pool, out, "match", lambda path: terms.save(RunFolder.create(path, opening))
        ) as folder:
            match = play_to_verdict(pool, folder, terms)
            finish_run(pool, folder)
    return match


def tune_strategy(
    entrant: str,
    *,
    games: int | str,
    against: Entrants = (),
    params: Sequence[str] = (),
    **options: Any,
) -> Tuned:
    """Searches a strategy's parameters, as `seqsim tune` does."""
    table, workers = read_options(**options)
    setup, count = table.setup(), parse_count(games)
    with workers as pool:
        return Tuner(pool, setup, entrant, entrant_texts(against) or ["greedy"], params).tune(count)
