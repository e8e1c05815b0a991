"""The few things that kernels need and Numba's Python lacks: addresses, casts and raw copies."""

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from seqsim.kernels.calls import call
from seqsim.kernels.numba_types import numba_type
from seqsim.kernels.records import Record

Target = TypeVar("Target")


def instruction(typer: Callable[..., Any]) -> Callable[..., int]:
    """Declares a primitive that is written in LLVM, for use inside kernels."""
    primitive: Callable[..., int] = intrinsic(typer)
    return primitive


def cast_to(target: type[Target]) -> Callable[[object], Target]:
    """A primitive that reads an address, a record or a handle as a `target`."""

    def cast(_typing: Any, source: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            if not isinstance(source, types.Integer):
                return arguments[0]
            pointer = builder.inttoptr(arguments[0], cgutils.voidptr_t)
            if issubclass(target, Record):  # Lets LLVM read its fields ahead of time.
                size = builder.module.add_metadata([ir.IntType(64)(ctypes.sizeof(target))])
                pointer.set_metadata("dereferenceable", size)
            return pointer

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


def _caller(result: Any) -> Callable[..., Any]:
    def call_at(_typing: Any, address: Any, arguments: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            function_type = context.call_conv.get_function_type(result, arguments.types)
            function = builder.inttoptr(values[0], function_type.as_pointer())
            unpacked = cgutils.unpack_tuple(builder, values[1])
            return call(context, builder, function, result(*arguments.types), unpacked)

        return result(types.int64, arguments), generate

    return instruction(call_at)


# These call the kernel at an address with a tuple of arguments, and pass on what it raises. That
# lets one compiled loop play any game between any strategies.
call_at: Callable[..., int] = _caller(types.int64)
call_for_float: Callable[..., float] = _caller(types.float64)
