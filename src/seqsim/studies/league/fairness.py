"""Finds the bots that are copies, that make the same moves, or that lean on seqsim's own."""

import ast
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping

import polars as pl

from seqsim.bots.source import Source, borrowed_names, syntax_nodes
from seqsim.kernels.cache import digest
from seqsim.plans.plan import Entrant, Plan, Team, Traits, shown_names
from seqsim.plans.seatings import Block
from seqsim.runs.planning import entered, inspected, read_entrant
from seqsim.runs.playing import MemorySink
from seqsim.runs.rows import together
from seqsim.wording import counted, listed
from seqsim.workers.pool import WorkerPool

TRIAL_DEALS = 8  # Bots that play so many alike make the same moves.
_RIVAL = "greedy"
_FIRST_TRIAL_DEAL = 10**9  # Far past the deals that are rated.
_YARDSTICKS = ("expert", "master")  # With the default field, whoever is in the league.


def with_traits(pool: WorkerPool, plan: Plan, seconds: float) -> Plan:
    """Adds what can be found out in this time. The next sitting goes on from there.

    Each new bot plays one trial deal, and another for as long as some other has played them alike.
    """
    assert plan.league
    deadline, sources = time.monotonic() + seconds, dict(plan.sources)
    own = [
        it
        for it in plan.field
        if any(member.path for member in it.members) and it.name not in plan.withdrawn
    ]
    if not own:
        return plan
    names = dict.fromkeys([_RIVAL, *plan.game.default_field, *_YARDSTICKS])
    bundled = [
        inspected(
            pool,
            entered(name, read_entrant(pool, name, plan.setup), plan.rules.game, sources),
            plan.setup,
            sources,
        )
        for name in names
        if name in plan.game.bundled()
    ]
    players = {_key(it): it for it in (*own, *bundled)}
    traits = {key: plan.league.traits.get(key) or _read(it, sources) for key, it in players.items()}
    for trial in range(TRIAL_DEALS):
        groups = _groups(
            {key: it.traces[:trial] for key, it in traits.items() if len(it.traces) >= trial}
        )
        due = [
            key
            for group in groups
            if any(players[it] in own for it in group)
            for key in group
            if len(traits[key].traces) == trial
        ]
        tried = {key: players[key] for key in due}
        for key, trace in _traces(
            pool, plan.with_code(sources), tried, bundled[0], trial, deadline
        ).items():
            traits[key] = traits[key].model_copy(update={"traces": (*traits[key].traces, trace)})
    return plan.changed(league=plan.league.model_copy(update={"traits": traits}))


def fairness_findings(plan: Plan) -> list[str]:
    """A sentence for each thing that an organiser should look into."""
    assert plan.league
    shown, known = shown_names(plan), plan.league.traits
    traits = {
        shown[it.name]: known[_key(it)]
        for it in plan.field
        if _key(it) in known and not known[_key(it)].bundled
    }
    copies = _groups({name: it.code for name, it in traits.items()})
    traces = {name: it.traces for name, it in traits.items()}
    traces |= {f"the bundled {it.bundled}": it.traces for it in known.values() if it.bundled}
    alike = _groups({name: it for name, it in traces.items() if len(it) == TRIAL_DEALS})
    so_far = _groups(traces)  # Those that nothing has yet told apart.
    untried = [
        name
        for name, it in traits.items()
        if len(it.traces) < TRIAL_DEALS and any(name in group for group in so_far)
    ]
    return [
        *(
            f"{listed(group)} have the same code, apart from comments and layout."
            for group in copies
        ),
        *(
            f"{listed(group)} made the same moves in {TRIAL_DEALS} trial games."
            for group in alike
            if group not in copies and group[0] in traits
        ),
        *(
            f"{name} calls on seqsim's own players or model: {listed(it.borrows)}."
            for name, it in traits.items()
            if it.borrows
        ),
        *[
            f"The check for the same moves is unfinished for {counted(len(untried), 'bot')}. "
            "It goes on at the next sitting."
        ]
        * bool(untried),
    ]


def _key(entrant: Entrant | Team) -> str:
    return digest(
        [(it.hash, it.path is None, sorted(it.parameters.items())) for it in entrant.members]
    )


def _groups(values: Mapping[str, object]) -> list[list[str]]:
    by_value = defaultdict(list)
    for name, value in values.items():
        by_value[value].append(name)
    return [names for names in by_value.values() if len(names) > 1]


def _read(entrant: Entrant | Team, sources: Mapping[str, Source]) -> Traits:
    own = [it for it in entrant.members if it.path]
    code = [
        (sorted(_essence(sources[it.hash].files)), sorted(it.parameters.items()))
        for it in entrant.members
    ]
    borrows = sorted({name for it in own for name in borrowed_names(sources[it.hash].files)})
    return Traits(code=digest(code), borrows=tuple(borrows), bundled="" if own else entrant.name)


def _essence(files: Mapping[str, bytes]) -> Iterable[str]:
    """Each file without its name or layout, and Python also without its comments and own names."""
    for name, content in files.items():
        nodes = syntax_nodes(content) if name.endswith(".py") else []
        bound = dict.fromkeys(filter(None, map(_bound_name, nodes)))
        own = {word: f"#{number}" for number, word in enumerate(bound)}
        shape = [(type(it).__name__, own.get(word := _word(it), word)) for it in nodes]
        yield digest(shape or content.split())


def _bound_name(node: ast.AST) -> str:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return node.id
    return node.arg if isinstance(node, ast.arg) else ""


def _word(node: ast.AST) -> str:
    """What a node says beyond its kind. Text with a space is taken for a docstring."""
    if isinstance(node, ast.Constant):
        return "" if " " in str(node.value) else repr(node.value)
    return "".join(getattr(node, field, None) or "" for field in ("id", "attr", "name", "arg"))


def _traces(
    pool: WorkerPool,
    plan: Plan,
    players: Mapping[str, Entrant | Team],
    rival: Entrant | Team,
    trial: int,
    deadline: float,
) -> dict[str, int]:
    """By key, a hash of all that happened in each one's game against the same rival."""
    if not players:
        return {}
    named = sorted({**players, "rival": rival}.items())
    trying = plan.changed(
        entrants=[it.model_copy(update={"name": key}) for key, it in named],
        seatings=[(key, *["rival"] * (plan.sides - 1)) for key in players],
        deals=1,
        league=None,
        takes_luck=False,
        withdrawn={},
        on_error="forfeit",
    )
    deal, sink = _FIRST_TRIAL_DEAL + trial, MemorySink(pool, trying)
    pool.play(trying, [Block(range(deal, deal + 1), range(len(players)))], sink, False, deadline)
    rows = together(sink.parts).rows.filter(pl.col("cause").is_null()) if sink.parts else None
    return {} if rows is None else dict(rows.select("side0", "trace").rows())
