"""Loads into the launcher the parts of seqsim that a bot will use.

A bot's process cannot write to the cache, so whatever is missed here is compiled again in each.
Only names of seqsim's own are sent, since every later bot gets a copy of the launcher's memory.
"""

from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import seqsim
from seqsim import dice, ten_card
from seqsim.bots.python.compiling import compile_asked
from seqsim.bots.source import mentioned_names
from seqsim.engine import choosing, loop, move_objects, table, views
from seqsim.games.rulebook import first_edition
from seqsim.games.sequence import encoding
from seqsim.games.spec import find_game, game_names
from seqsim.games.stepper import shared_stepper
from seqsim.kernels.jit import compiled_form
from seqsim.kernels.linking import link

_HELPERS_OF = {"sequence": (seqsim, encoding), "dice": (dice,), "ten-card": (ten_card,)}


@cache
def _own_names() -> set[str]:
    public = {
        *seqsim.__all__,
        *dice.__all__,
        *ten_card.__all__,
        "observe",
        "action_mask",
        "move_of",
    }
    return (
        public
        | {"*", "rl", "win_chance"}
        | {name for game in game_names() for name in find_game(game).bundled()}
    )


def needs_of(folder: Path) -> dict[str, Any]:
    """The arguments of `warm` that a plug-in's text decides."""
    return {"names": sorted(mentioned_names(folder) & _own_names())}


def warm(
    names: list[str],
    table: dict[str, Any] | None = None,
    batch: bool = False,
    compiles: bool = False,
) -> None:
    """Imports these names and, for a table, loads the machine code that goes with them."""
    import_module("seqsim.bots.python.host")
    for name in seqsim.__all__ if "*" in names else ():
        getattr(seqsim, name)
    for name in names:
        with suppress(ImportError):
            getattr(seqsim, name, None)
    if table:
        _load_code(names, table, batch, compiles)


def _load_code(names: list[str], rules: dict[str, Any], batch: bool, compiles: bool) -> None:
    stepper = shared_stepper(**rules)
    game, entries = stepper.rules.game, stepper.entries
    stepper.routines_to_follow()
    found = (getattr(module, name, None) for module in _HELPERS_OF[game] for name in names)
    helpers = list(filter(None, map(compiled_form, found)))
    kernels: list[Any] = [views.open_view, views.give_answer, views.answer_views, loop.seed_both]
    kernels += [views.answer_by_calling, entries.list_moves, entries.is_legal]
    kernels += [move_objects.list_objects, move_objects.choose_by_calling]
    kernels += [encoding.sizes, encoding.write_mask, encoding.packed_move] * batch
    kernels += [entries.sensible_take] * getattr(stepper.rules, "draft", 0)
    if batch:
        encoding.write_planes.for_shape(stepper.shape)
    for kernel in kernels + helpers:
        _ = kernel.native
    if compiles:
        wrapping = choosing.as_score, choosing.is_random_move, table.pack_move, choosing.asked_move
        for kernel in (*helpers, *wrapping, entries.choose_by_score, entries.is_legal):
            link(kernel, "only_for_its_bitcode", {})
        if entries.sensible_take:
            link(entries.sensible_take, "only_for_its_bitcode", {})
    for name in find_game(game).bundled().keys() & names if "ask" in names else ():
        compile_asked(name, stepper)
    if "Position" in names:
        position = seqsim.Position(first_edition(game))
        for name in find_game(game).bundled().keys() & {*names, "random"}:
            position.copy().play(position.choose(name))
        if "win_chance" in names and game == "sequence":
            position.win_chance()
