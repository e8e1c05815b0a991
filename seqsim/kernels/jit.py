"""Decorators that compile a function, on first use, for exactly the types in its annotations."""

import inspect
import typing
from collections.abc import Callable
from functools import cached_property, update_wrapper, wraps
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numba
from numba import types
from numba.extending import typeof_impl

from seqsim.kernels.cache import code_folder
from seqsim.kernels.handles import Handle
from seqsim.kernels.numba_types import numba_type

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_COMPILED_FORM = "_seqsim_kernel"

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


@typeof_impl.register(Kernel)  # type: ignore[untyped-decorator]
def _type_of_kernel(value: Kernel[..., Any], _context: Any) -> Any:
    return types.Dispatcher(value.dispatcher)


_type_of_plain_function = typeof_impl.dispatch(FunctionType)


@typeof_impl.register(FunctionType)  # type: ignore[untyped-decorator]
def _type_of_function(value: FunctionType, context: Any) -> Any:
    compiled = getattr(value, _COMPILED_FORM, None)
    if compiled is None or value.__code__.co_filename != __file__:  # `wraps` copies attributes.
        return _type_of_plain_function(value, context)
    return _type_of_kernel(compiled, context)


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
    compiled = Kernel(function, forceinline=True)
    signature = inspect.signature(function)
    gives_view = inspect.isclass(signature.return_annotation) and issubclass(
        signature.return_annotation, Handle
    )

    # A function, since plain strategies spend most of their time in these calls, and Python
    # calls a function far sooner than an object.
    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if kwargs:
            args = signature.bind(*args, **kwargs).args
        try:
            result: Any = compiled.native(*args)  # type: ignore[call-arg]
        except (TypeError, AttributeError, SystemError, OverflowError):
            raise _misuse(function, args) from None
        except ValueError as error:
            raise (_misuse(function, args) if "size mismatch" in str(error) else error) from None
        if gives_view:
            result._owner = args[0]._owner
        return result

    setattr(call, _COMPILED_FORM, compiled)
    return call


def _misuse(function: Callable[..., Any], args: tuple[Any, ...]) -> TypeError:
    wanted = ", ".join(inspect.signature(function).parameters)
    given = ", ".join(type(argument).__name__ for argument in args)
    return TypeError(f"{function.__name__}() takes ({wanted}), but was given ({given})")
