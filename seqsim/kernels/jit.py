"""Decorators that compile a function, on first use, for exactly the types in its annotations."""

import inspect
import typing
from collections.abc import Callable
from functools import cached_property, update_wrapper
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numba
from numba import types
from numba.extending import typeof_impl

from seqsim.kernels.cache import code_folder
from seqsim.kernels.handles import Handle
from seqsim.kernels.numba_types import numba_type

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Stated for every kernel, since an option that is left out is inherited from the first caller.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "forceinline": False,
    "boundscheck": False,
    "no_cfunc_wrapper": True,
}


class Kernel(Generic[Arguments, Result]):
    """A function that is compiled, or read from the cache, when it is first needed."""

    def __init__(
        self, function: Callable[Arguments, Result], folder: Path | None = None, **options: bool
    ) -> None:
        update_wrapper(self, function)
        self._function = function
        self._folder = folder
        self._options = options

    @cached_property
    def dispatcher(self) -> Any:
        """Numba's compiled form."""
        signature = inspect.signature(self._function)
        arguments = [numba_type(each.annotation) for each in signature.parameters.values()]
        dispatcher = numba.njit(**_OPTIONS | self._options)(self._function)
        _cache_in(dispatcher, self._folder or code_folder(self._function.__module__))
        try:
            dispatcher.compile(numba_type(signature.return_annotation)(*arguments))
        except OSError:  # A full disk only means that the next run compiles again.
            if not dispatcher.overloads:
                raise
        dispatcher.disable_compile()
        return dispatcher

    @cached_property
    def address(self) -> int:
        """Where the machine code is, for `call_at`."""
        (compiled,) = self.dispatcher.overloads.values()
        return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))

    @cached_property
    def native(self) -> Callable[Arguments, Result]:
        """The machine code as a Python callable, without Numba's search for matching types."""
        (compiled,) = self.dispatcher.overloads.values()
        return typing.cast(Callable[Arguments, Result], compiled.entry_point)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.native(*args, **kwargs)


class Helper(Kernel[Arguments, Result]):
    """A kernel that strategies call, and that therefore explains a wrong call from Python."""

    def __call__(self, *args: Any, **kwargs: Any) -> Result:
        if kwargs:
            args = inspect.signature(self._function).bind(*args, **kwargs).args
        try:
            result = self.native(*args)  # type: ignore[call-arg]
        except (TypeError, AttributeError, SystemError, OverflowError):
            raise self._misuse(args) from None
        except ValueError as error:
            raise (self._misuse(args) if "size mismatch" in str(error) else error) from None
        if isinstance(result, Handle):
            result._owner = args[0]._owner
        return result

    def _misuse(self, args: tuple[Any, ...]) -> TypeError:
        wanted = ", ".join(inspect.signature(self._function).parameters)
        given = ", ".join(type(argument).__name__ for argument in args)
        return TypeError(f"{self._function.__name__}() takes ({wanted}), but was given ({given})")


@typeof_impl.register(Kernel)  # type: ignore[untyped-decorator]
def _type_of_kernel(value: Kernel[..., Any], _context: Any) -> Any:
    return types.Dispatcher(value.dispatcher)


def _cache_in(dispatcher: Any, folder: Path) -> None:
    # The setting is global, and the user's own Numba code should not land in our folder.
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher.enable_caching()
    finally:
        numba.config.CACHE_DIR = usual


def kernel(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Compiled into each of its callers. Python cannot call it."""
    return Kernel(function, forceinline=True, no_cpython_wrapper=True)


def entry(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Compiled on its own, to be called from Python, by address, or from a kernel's rare path."""
    return Kernel(function)


def long_running(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """An entry that lets other threads run meanwhile."""
    return Kernel(function, nogil=True)


def helper(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Public: compiled into compiled strategies, and callable from plain ones."""
    return Helper(function, forceinline=True)
