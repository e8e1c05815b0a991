"""`seqsim strategies check`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.output import console, print_json, with_bounds

if TYPE_CHECKING:
    from seqsim.studies.check.checkup import Checkup
    from seqsim.workers.pool import WorkerPool

_DOES_NOT_REPEAT = (
    "It does not repeat: the same deals gave other games the second time. Look for a module "
    "variable that outlives a game, the clock, or a generator of its own; use notes(), "
    "remember() and chance() instead."
)


def check(
    entrants: Annotated[list[str], options.entrant_argument("What to test.")],
    games: Annotated[
        str | None, options.games_option("Games against random", "as many as take two seconds")
    ] = None,
    seed: options.Seed = "0",
    rules: Annotated[str | None, options.rules_option("each entrant's own game")] = None,
    board: options.Board = None,
    settings: options.Settings = None,
    time_limit: options.TimeLimit = 10,
    as_json: options.Json = False,
) -> None:
    """Test that entrants load, play legally and repeat, and measure them against random."""
    from seqsim.runs.options import Conditions, make_setup, parse_count
    from seqsim.studies.check.checkup import check_entrant
    from seqsim.tournament.progress import Progress
    from seqsim.workers.pool import WorkerPool

    count, number = None if games is None else parse_count(games), options.read_seed(seed)
    changes = [
        *(["--board", board] if board else []),
        *(f"--set={each}" for each in settings or []),
    ]
    findings = []
    with WorkerPool(Conditions(workers=1, time_limit=time_limit), Progress()) as pool:
        editions = [rules or _own_edition(pool, typed) for typed in entrants]
        tables = [options.read_rules(edition, board, settings) for edition in editions]
        _check_found(entrants, [table.game for table in tables])
        for typed, edition, table in zip(entrants, editions, tables, strict=True):
            checkup = check_entrant(pool, make_setup(table, None, None, number), typed, count)
            findings.append(_finding(checkup, typed, ["--rules", edition, *changes], time_limit))
            if not as_json:
                _print_finding(findings[-1], checkup)
    failed = sum(not finding["passed"] for finding in findings)
    if as_json:
        print_json({"seed": number, "entrants": findings})
    elif len(findings) > 1:
        console().print(f"\n{len(findings) - failed} of {len(findings)} passed.", style="bold")
    if failed:
        raise typer.Exit(1)


def _own_edition(pool: "WorkerPool", typed: str) -> str:
    from seqsim.games.rulebook import DEFAULT_EDITION, first_edition, load_rules
    from seqsim.plugins.definition import LoadError
    from seqsim.plugins.entrant_text import parse_entrant
    from seqsim.plugins.finding import find_source

    try:
        source = find_source(parse_entrant(typed), load_rules().game)
        game = pool.define(source).game
    except LoadError:
        return DEFAULT_EDITION
    return first_edition(game)


def _check_found(entrants: list[str], games: list[str]) -> None:
    """An entrant that is not there at all is bad input, and no failed test."""
    from seqsim.plugins.entrant_text import parse_entrant
    from seqsim.plugins.finding import find_source

    for typed, game in zip(entrants, games, strict=True):
        find_source(parse_entrant(typed), game)


def _finding(checkup: "Checkup", typed: str, rules: list[Any], time_limit: float) -> dict[str, Any]:
    from seqsim.runs.folder import command

    problems = [checkup.load_problem] if checkup.load_problem else []
    if checkup.repeats is False:
        problems.append(_DOES_NOT_REPEAT)
    if failure := checkup.failure:
        table = failure.setup
        again = command(
            *("tournament", typed, "--against", failure.opponent, *rules),
            *("--players", table.players, "--sides", table.sides, "--seed", table.seed),
            *("--games", max(failure.games, 1), "--time-limit", f"{time_limit:g}"),
        )
        problems.append(
            f"With {table.players} players, in game {failure.fault.game} ({failure.fault.cause}): "
            f"{failure.fault.detail}\nTo see it again: {again}"
        )
    return {
        "entrant": checkup.entrant,
        "passed": checkup.passed,
        "loads": checkup.load_problem is None,
        "legal": None if checkup.load_problem else checkup.failure is None,
        "repeats": checkup.repeats,
        "games_per_second": checkup.games_per_second,
        "games": checkup.games,
        **with_bounds("score", checkup.score),
        "problems": problems,
    }


def _print_finding(finding: dict[str, Any], checkup: "Checkup") -> None:
    from seqsim.report.formats import interval
    from seqsim.report.render.terminal import heading
    from seqsim.wording import counted

    answers = {True: "yes", False: "NO", None: "not tested"}
    tables = f", at {counted(checkup.tables, 'table size')}" if checkup.tables else ""
    lines = {
        "Loads": answers[finding["loads"]],
        "Plays legally": answers[finding["legal"]] + tables,
        "Repeats": answers[finding["repeats"]],
    }
    if checkup.score:
        lines["Against random"] = f"{interval(checkup.score)} in {counted(checkup.games, 'game')}"
        lines["Speed"] = f"{checkup.games_per_second:,.0f} of those games a second, on one core"
    screen = console()
    heading(screen, f"{checkup.entrant}: {'passed' if checkup.passed else 'FAILED'}")
    for test, answer in lines.items():
        screen.print(f"  {test:<15} {answer}", style="red" if answer == "NO" else None)
    for problem in finding["problems"]:
        screen.print("  " + problem.replace("\n", "\n  "), soft_wrap=True)
