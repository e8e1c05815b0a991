"""The commands that play a run, finish it and report on it."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from seqsim.cli import options
from seqsim.cli.options import Panel
from seqsim.cli.output import console, print_json, show

panel = Panel("Find out who wins")


@panel.command(
    "seqsim tournament",
    "seqsim tournament greedy blocking ./mine.py --games 20k",
    "seqsim tournament calm=line-value:attack=0.2 --against greedy --players 4",
    "seqsim tournament expert+beginner greedy --players 4",
    shared=options.GAME | options.RUNNING | options.BOTS,
)
def tournament(
    entrants: options.Entrants = None,
    games: options.Games = "100k",
    seed: options.BotSeed = None,
    against: options.Against = None,
    out: options.Out = None,
    reuse: Annotated[
        Path | None,
        typer.Option(
            metavar="RUN", help="Take from an earlier run every game that would be the same."
        ),
    ] = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Play a round robin, print the standings and save the games."""
    from seqsim.studies.tournament import play_tournament

    shared = options.read_for_bots(seed, **shared)
    run = play_tournament(
        entrants or (), games=games, against=against or (), out=out, reuse=reuse, **shared
    )
    show(run, as_json)


@panel.command(
    "seqsim league term class/* --for 8h --time-limit 1",
    "seqsim league term --games 2k",
    shared=options.GAME
    | {"rules": (Annotated[str | None, options.rules_option("classic")], None)}
    | options.RESUMING,
)
def league(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="DIR", help="The league's folder, or a new one.", show_default=False
        ),
    ],
    entrants: Annotated[
        list[str] | None,
        options.entrant_argument("Those that are new or changed are rated afresh. The rest stay."),
    ] = None,
    duration: Annotated[
        str | None,
        typer.Option("--for", metavar="TIME", help="How long to play: 90s, 20m, 8h; else 1m."),
    ] = None,
    games: Annotated[str | None, options.games_option("Games in all for this sitting")] = None,
    drop: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Take an entrant out. Repeatable.")
    ] = None,
    own_work: Annotated[
        bool | None,
        typer.Option(
            "--own-work/--no-own-work",
            help="Keep bots from seqsim's own players and model.",
            show_default=False,
        ),
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="Decides every deal; else a secret one.")
    ] = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Rank any field in the time there is, night after night."""
    from seqsim.studies.league.playing import play_league

    shared = options.read_for_bots(seed, **shared)
    budget: dict[str, Any] = {"for_": duration, "games": games}
    show(
        play_league(folder, entrants or (), drop=drop or (), own_work=own_work, **budget, **shared),
        as_json,
    )


@panel.command(
    "seqsim resume runs/class", "seqsim resume runs/class --games 1M", shared=options.RESUMING
)
def resume(
    run: options.RunOrStudyPath,
    games: Annotated[str | None, options.games_option("Extend to so many games a pairing")] = None,
    as_json: options.Json = False,
    **shared: Any,
) -> None:
    """Finish an interrupted run, match or study, or extend one."""
    from seqsim.studies.match import print_match
    from seqsim.studies.resume import resume
    from seqsim.studies.study import Study

    finished = resume(run, games=games, **shared)
    if isinstance(finished, Study):
        show(finished, as_json)
    elif as_json:
        print_json(finished.summary())
    else:
        show(finished.run, as_json)
        if finished.match:
            print()
            print_match(console(), finished.match)


@panel.command("seqsim report runs/class", "seqsim report runs/old --replay all")
def report(
    run: options.RunOrStudyPath,
    replay: Annotated[
        str,
        typer.Option(
            metavar="WHICH",
            help="Which games to put in: bundled (where no code has to be run), all (also where "
            "an old run's has) or none.",
        ),
    ] = "bundled",
    trust: options.OldTrust = None,
) -> None:
    """Write a run's or a study's report, as HTML and Markdown."""
    from seqsim.studies.study import write_report

    (page, cautions, feedback), screen = write_report(run, replay, trust), console()
    for caution in cautions:
        print(caution, file=sys.stderr)
    use = "To read (it shows every bot's faults)" if feedback else "To read or share"
    screen.print(f"{use}: {page}", soft_wrap=True)
    screen.print(
        f"As Markdown, with its charts beside it: {page.with_suffix('.md')}", soft_wrap=True
    )
    if feedback:
        screen.print(f"A page for each author, to send to them alone: {feedback}", soft_wrap=True)
