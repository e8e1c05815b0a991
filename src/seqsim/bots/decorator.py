"""The `@strategy` decorator. It only marks a function, which stays an ordinary one."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps
from typing import Any, NamedTuple, TypeVar, cast, overload

Function = TypeVar("Function", bound=Callable[..., Any])
_MARK = "_seqsim_strategy"


class Mark(NamedTuple):
    """What the decorator was told."""

    game: str
    compiled: bool
    defaults: Mapping[str, bool | float]
    batch: bool
    players: int | Iterable[int] | None


@overload
def strategy(function: Function, /) -> Function: ...
@overload
def strategy(
    *,
    game: str = ...,
    compiled: bool = ...,
    defaults: Mapping[str, bool | float] | None = ...,
    batch: bool = ...,
    players: int | Iterable[int] | None = ...,
) -> Callable[[Function], Function]: ...
def strategy(
    function: Any = None,
    /,
    *,
    game: str = "sequence",
    compiled: bool = True,
    defaults: Mapping[str, bool | float] | None = None,
    batch: bool = False,
    players: int | Iterable[int] | None = None,
) -> Any:
    """Marks the one function of a plug-in that plays.

    A function of `(view, move)` scores each legal move, and the best is played. A function of
    `(view)` returns the move itself. Further arguments with defaults are its parameters.
    With `compiled=False` it is plain Python. `defaults` presets parameters such as
    `hand.keep_dead`, which every entrant takes. With `batch=True` it takes `(observations, masks)`
    of many games, and returns an action for each. `players` are the only tables that it plays.
    """

    def mark(marked: Any) -> Any:
        if not callable(marked):
            raise TypeError("@strategy takes its options by name, as in @strategy(compiled=False)")
        setattr(marked, _MARK, Mark(game, compiled, dict(defaults or {}), batch, players))
        return marked

    return mark if function is None else mark(function)


def for_game(decorator: Function, game: str) -> Function:
    """`@strategy` with another default game, for that game's own module."""
    return cast(Function, wraps(decorator)(partial(decorator, game=game)))


def mark_of(value: object) -> Mark | None:
    """What `@strategy` was told, if it marked this value."""
    mark = getattr(value, _MARK, None) if callable(value) else None
    return mark if isinstance(mark, Mark) else None
