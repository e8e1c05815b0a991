"""One entrant's games, as a list to pick from."""

import polars as pl

from seqsim.report.page import Block, Note, Page, Section, Table
from seqsim.runs.names import shown_names
from seqsim.runs.plan import Plan
from seqsim.wording import counted, listed

_MOST_LISTED = 100


def game_list_page(plan: Plan, who_did: str, games: pl.DataFrame) -> Page:
    """`who_did` is such as "ada lost", and `games` are rows of `Run.games_of`."""
    names, rows = shown_names(plan), []
    for game in games.head(_MOST_LISTED).iter_rows(named=True):
        result = {0: "lost", 1: "won"}.get(game["score"], "shared")
        result += f" by forfeit ({game['cause']})" if game["cause"] else ""
        against = (
            listed(names[name] for name in game["opponents"]) if game["opponents"] else "itself"
        )
        rows.append((str(game["game"]), against, result, f"{game['turns']:,}"))
    blocks: list[Block] = [Table(("Game", "Against", "Result", "Turns"), rows, left=[1, 2])]
    if len(games) > _MOST_LISTED:
        blocks.append(Note(f"These are the first {_MOST_LISTED}. --json gives them all."))
    lead = f"{who_did} {counted(len(games), 'game')}."
    return Page("Games", [lead], [Section("Its games", blocks if rows else [])], lead_title="")
