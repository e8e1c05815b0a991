"""Everything that a report says of a run, from one pass over its rows."""

from dataclasses import dataclass

from seqsim.games.spec import exact_odds
from seqsim.plans.plan import Plan, shown_names
from seqsim.runs.folder import RunFolder
from seqsim.runs.reading import counted_store, new_tally, with_times
from seqsim.stats.luck import Luck, LuckTally
from seqsim.stats.results import Results, summarize
from seqsim.stats.tally import in_blocks
from seqsim.stats.winning_lines import LineTally, WinningLines


@dataclass(frozen=True)
class RunAnalysis:
    """A run's results, with the figures that only a report needs."""

    plan: Plan
    missing: list[str]  # A sentence for each file that lacks games.
    results: Results  # Under the names that are shown.
    luck: list[Luck]
    lines: WinningLines | None


def analyse_run(folder: RunFolder) -> RunAnalysis:
    """Reads the stored games, a file at a time."""
    plan, store = folder.plan, counted_store(folder)
    seatings, board = len(plan.seatings), plan.game.board(plan.rules)
    tally = new_tally(plan)
    luck = [LuckTally(measure, plan.sides, seatings) for measure in plan.game.luck]
    lines = LineTally(board, seatings, _blocked_cells(plan)) if board else None
    for rows in (block for file in store.whole_deals() for block in in_blocks(file, seatings)):
        tally.add(rows)
        for measure in luck:
            measure.add(rows)
        if lines:
            lines.add(rows)
    measured = [found for measure in luck if (found := measure.result())]
    winning_lines = lines.result() if lines else None
    results = with_times(summarize(tally, plan.withdrawn), folder).renamed(shown_names(plan))
    return RunAnalysis(plan, store.what_is_missing(), results, measured, winning_lines)


def _blocked_cells(plan: Plan) -> list[int]:
    odds = exact_odds(plan.rules, plan.players, plan.sides)
    return [cell for cell, lines in enumerate(odds.lines_through) if not lines]
