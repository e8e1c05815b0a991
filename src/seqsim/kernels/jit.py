"""Decorators that compile a function, on first use, for exactly the types in its annotations."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property, partial, update_wrapper, wraps
from pathlib import Path
from types import BuiltinFunctionType, FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

from numba.extending import typeof_impl

from seqsim.kernels.builtin_calls import PythonSide
from seqsim.kernels.cache import check_compiler_is_on, code_folder, digest, kept, source_digest
from seqsim.kernels.calls import type_of_kernel
from seqsim.kernels.linking import (
    KERNEL_PREFIX,
    compiler_name,
    kernels_by_symbol,
    translate,
    translator,
)
from seqsim.kernels.machine_code import MachineCode, machine_code
from seqsim.kernels.numba_types import numba_type
from seqsim.kernels.records import Handle

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_OF_MISUSE = TypeError, AttributeError, IndexError, SystemError, OverflowError, ValueError
_wrapped: dict[object, object] = {}

check_compiler_is_on()


class Kernel(Generic[Arguments, Result]):
    """A function that is compiled, or read from the cache, when it is first needed."""

    def __init__(
        self,
        function: Callable[Arguments, Result],
        inlined: bool = False,
        releases_gil: bool = False,
        counts_references: bool = True,
    ) -> None:
        update_wrapper(self, function)
        self.function = function  # As plain Python, which will do for arithmetic.
        self.symbol = f"{KERNEL_PREFIX}{function.__module__}.{function.__qualname__}"
        self._inlined, self._releases_gil = inlined, releases_gil
        self._counts_references = counts_references
        self._machine_code: dict[str, MachineCode] = {}
        kernels_by_symbol[self.symbol] = self

    @cached_property
    def signature(self) -> Any:
        """Its annotations, as Numba's types."""
        signature = inspect.signature(self.function)
        arguments = [numba_type(each.annotation) for each in signature.parameters.values()]
        return numba_type(signature.return_annotation)(*arguments)

    @cached_property
    def as_type(self) -> Any:
        """What Numba makes of its name in other compiled code."""
        return type_of_kernel(self)

    @cached_property
    def bitcode(self) -> bytes:
        """Its own code, which calls other kernels by name."""
        return kept(self._cache_file(".bitcode"), self._translate)

    def for_shape(self, shape: Mapping[str, int]) -> MachineCode:
        """Machine code that is right only where these `Shape` fields have these values."""
        key = repr(shape)
        if key not in self._machine_code:
            path = self._cache_file(".machine", key)
            self._machine_code[key] = machine_code(self, path, shape, self._releases_gil)
        return self._machine_code[key]

    @cached_property
    def native(self) -> Callable[Arguments, Result]:
        """The machine code for any shape, as a Python callable."""
        return self.for_shape({}).call

    @property
    def address(self) -> int:
        """Where that code is, for `call_at`."""
        return self.for_shape({}).address

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.native(*args, **kwargs)

    def _source_digest(self) -> str:
        """What its code depends on, beyond the kernel sources."""
        return source_digest(Path(self.function.__code__.co_filename))

    def _cache_file(self, suffix: str, *facts: object) -> Path:
        name = digest(self.symbol, self._source_digest(), *facts)
        return code_folder(compiler_name()) / f"{self.function.__name__}_{name}{suffix}"

    def _translate(self) -> bytes:
        # Every option is stated, since one that is left out is inherited from the first caller.
        self._translated = translator(
            self.function,
            is_kernel=True,
            forceinline=self._inlined,
            error_model="numpy",
            boundscheck=False,
            _nrt=self._counts_references,
        )
        return translate(self, self._translated)


class GeneratedKernel(Kernel[..., Any]):
    """One that is written at run time round a user's code. Its module's name covers that code."""

    @cached_property
    def bitcode(self) -> bytes:
        """Never kept: a user's code may hold Python objects, as `print` does."""
        return self._translate()

    def _source_digest(self) -> str:
        return ""


@typeof_impl.register(Kernel)  # type: ignore[untyped-decorator]
def _type_of_kernel(value: Kernel[..., Any], _context: Any) -> Any:
    return value.as_type


def _type_of_function(otherwise: Callable[..., Any], value: object, context: Any) -> Any:
    return compiled.as_type if (compiled := compiled_form(value)) else otherwise(value, context)


for _kind in (FunctionType, BuiltinFunctionType):
    typeof_impl.register(_kind)(partial(_type_of_function, typeof_impl.dispatch(_kind)))


def kernel(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Compiled into each of its callers."""
    return Kernel(function, inlined=True)


def borrowing(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """A kernel that makes and keeps no array, and so need not count references to those it gets."""
    return Kernel(function, inlined=True, counts_references=False)


def entry(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Compiled on its own, to be called from Python, by address, or from a kernel's rare path."""
    return Kernel(function)


def long_running(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """An entry that lets other threads run meanwhile."""
    return Kernel(function, releases_gil=True)


class _Helper(PythonSide):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.kernel, self._signature = kernel(function), inspect.signature(function)

    @cached_property
    def _native(self) -> Callable[..., Any]:
        self.go_direct(self.kernel.for_shape({}).direct_call)
        return self.kernel.native

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        args, native = self._signature.bind(*args, **kwargs).args if kwargs else args, self._native
        try:
            result = native(*args)
        except _OF_MISUSE as error:
            raise _misuse(self.kernel.function, args, error) from None
        if isinstance(result, Handle):
            result._owner = args[0]._owner
        return result


def helper(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Public: compiled into compiled strategies, and callable from plain ones."""
    builtin: Callable[Arguments, Result] = _Helper(function).builtin
    return builtin


def from_python(
    instead: Callable[..., Any],
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """For a helper: a call from Python goes to `instead`, with the helper before its arguments."""

    def wrapped(plain: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(plain)
        def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            result: Result = instead(plain, *args, **kwargs)
            return result

        _wrapped[call] = plain
        return call

    return wrapped


def compiled_form(value: object) -> Kernel[..., Any] | None:
    """The kernel behind a helper, if this is one."""
    helper = _wrapped.get(value) if isinstance(value, FunctionType) else value
    is_helper = isinstance(helper, BuiltinFunctionType) and isinstance(helper.__self__, _Helper)
    return cast(Any, helper).__self__.kernel if is_helper else None


def _misuse(function: Callable[..., Any], args: tuple[Any, ...], error: Exception) -> Exception:
    """What a helper's error means to whoever called it."""
    if isinstance(error, OverflowError):
        return ValueError(f"{function.__name__}() was given a number that is far out of range")
    parameters = inspect.signature(function).parameters
    wanted = [each.annotation for each in parameters.values()]
    if args and isinstance(args[0], Handle) and not isinstance(args[0], wanted[0]):
        return TypeError(f"{function.__name__}() is for another game than this view's")
    if isinstance(error, ValueError) and all(map(_is_well_formed, args, wanted)):
        return error
    given = ", ".join(type(argument).__name__ for argument in args)
    return TypeError(
        f"{function.__name__}() takes ({', '.join(parameters)}), but was given ({given})"
    )


def _is_well_formed(value: object, wanted: Any) -> bool:
    """Numba raises ValueError for these mistakes too, in words that would not help."""
    if hasattr(wanted, "_fields"):
        return isinstance(value, tuple) and len(value) == len(wanted._fields)
    return not isinstance(value, str)
