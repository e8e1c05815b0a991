"""`seqsim match`."""

from typing import TYPE_CHECKING, Annotated

import typer

from seqsim.cli import options
from seqsim.cli.output import console, examples, print_json, with_bounds

if TYPE_CHECKING:
    from seqsim.studies.match.playing import MatchResult

EXAMPLES = examples(
    "seqsim match ./mine.py greedy", "seqsim match new.py old.py --margin 0.005 --games 2M"
)


def command(
    a: Annotated[str, options.entrant_argument("One entrant.", "A")],
    b: Annotated[str, options.entrant_argument("The other.", "B")],
    games: Annotated[str, options.games_option("The most games to play")] = "1M",
    margin: Annotated[
        float, typer.Option(metavar="SHARE", help="A score this close to 0.5 counts as equal.")
    ] = 0.01,
    seed: options.Seed = "0",
    players: options.Players = None,
    sides: options.Sides = None,
    rules: options.Rules = "classic",
    board: options.Board = None,
    settings: options.Settings = None,
    out: options.Out = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    on_error: options.OnError = "stop",
    time_limit: options.TimeLimit = 10,
    as_json: options.Json = False,
) -> None:
    """Play two entrants until the games say which is stronger."""
    from seqsim.api.tournaments import finish
    from seqsim.plugins.entrant_text import parse_entrant, renamed_apart
    from seqsim.runs.folder import RunFolder, check_unused, new_folder
    from seqsim.runs.options import Conditions, parse_count
    from seqsim.studies.match.playing import FIRST_LOOK, check_margin, play_match
    from seqsim.tournament.progress import Progress
    from seqsim.tournament.running import resumable
    from seqsim.workers.pool import WorkerPool

    setup = options.read_setup(options.read_rules(rules, board, settings), players, sides, seed)
    check_margin(margin)
    check_unused(out)
    b = renamed_apart(b, a)
    first, second = parse_entrant(a).name, parse_entrant(b).name
    with WorkerPool(Conditions(workers, cluster, on_error, time_limit), Progress()) as pool:
        draft = pool.draft(setup, [a, b], [], parse_count(games))
        opening = draft.changed(deals=min(FIRST_LOOK, draft.plan.deals))
        with new_folder(out, "match") as path, resumable(pool, path):
            folder = RunFolder.create(path, opening.plan, opening.sources)
            result = play_match(pool, folder, first, draft.plan.deals, margin)
            finish(pool, folder)
    if as_json:
        outcome = {"verdict": result.verdict, "games": result.games}
        score = with_bounds("score", result.score)
        print_json({"run": str(path), "seed": setup.seed, **outcome, **score})
    else:
        _print_result(result, first, second, margin)
        console().print(f"The games are in {path}", soft_wrap=True)


def _print_result(result: "MatchResult", first: str, second: str, margin: float) -> None:
    from seqsim.report.formats import interval
    from seqsim.wording import counted

    verdicts = {
        "a": f"{first} is stronger than {second}.",
        "b": f"{second} is stronger than {first}.",
        "equal": f"{first} and {second} are equal, to within {100 * margin:g}% of the points.",
        "undecided": "Undecided: these games were too few. Raise --games or --margin.",
    }
    screen = console()
    screen.print(verdicts[result.verdict], style="bold", soft_wrap=True)
    screen.print(
        f"{first} scored {interval(result.score)} in {counted(result.games, 'game')}. "
        "The 95% interval allows for stopping as soon as the answer was clear."
    )
