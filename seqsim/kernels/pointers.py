"""The few things that kernels need and Numba's Python lacks: addresses, casts and raw copies."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from seqsim.kernels.numba_types import numba_type

Target = TypeVar("Target")


def instruction(typer: Callable[..., Any]) -> Callable[..., int]:
    """Declares a primitive that is written in LLVM, for use inside kernels."""
    primitive: Callable[..., int] = intrinsic(typer)
    return primitive


def cast_to(target: type[Target]) -> Callable[[object], Target]:
    """A primitive that reads an address, a record or a handle as a `target`."""

    def cast(_typing: Any, source: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            convert = builder.inttoptr if isinstance(source, types.Integer) else builder.bitcast
            return convert(arguments[0], context.get_value_type(signature.return_type))

        return numba_type(target)(source), generate

    primitive: Callable[[object], Target] = intrinsic(cast)
    return primitive


@instruction
def address_of(_typing: Any, record: Any) -> Any:
    """Where a record is in memory."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(arguments[0], context.get_value_type(types.int64))

    return types.int64(record), generate


@instruction
def copy_bytes(_typing: Any, target: Any, source: Any, size: Any) -> Any:
    """Copies `size` bytes between two addresses."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        to, start = (builder.inttoptr(each, cgutils.voidptr_t) for each in arguments[:2])
        cgutils.raw_memmove(builder, to, start, arguments[2], 1)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64, types.int64), generate


@instruction
def call_at(_typing: Any, address: Any, arguments: Any) -> Any:
    """Calls the kernel at an address, passes on what it raises, and gives its integer result.

    This is what lets one compiled loop play any game between any strategies.
    """

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        convention = context.call_conv
        function_type = convention.get_function_type(types.int64, arguments.types)
        function = builder.inttoptr(values[0], function_type.as_pointer())
        unpacked = cgutils.unpack_tuple(builder, values[1])
        status, result = convention.call_function(
            builder, function, types.int64, arguments.types, unpacked
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, arguments), generate
