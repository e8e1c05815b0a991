"""What kernels need and Numba lacks: addresses, hints to the compiler, and sets of bits."""

import ctypes
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from seqsim.kernels.calls import call
from seqsim.kernels.jit import kernel
from seqsim.kernels.numba_types import numba_type
from seqsim.kernels.records import Record

Target = TypeVar("Target")

WORD = 64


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


@instruction
def word_at(_typing: Any, address: Any) -> Any:
    """The eight bytes at an address, the first of them lowest."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], ir.IntType(WORD).as_pointer()), align=1)

    return types.int64(types.int64), generate


@instruction
def add_at(_typing: Any, address: Any, number: Any) -> Any:
    """Adds to such a word."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        place = builder.inttoptr(arguments[0], ir.IntType(WORD).as_pointer())
        builder.store(builder.add(builder.load(place, align=1), arguments[1]), place, align=1)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), generate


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


@instruction
def rarely(_typing: Any, condition: Any) -> Any:
    """The condition itself. The code that it guards is kept out of the way of the usual path."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        bit = ir.IntType(1)
        function_type = ir.FunctionType(bit, [bit, bit])
        expect = cgutils.get_or_insert_function(builder.module, function_type, "llvm.expect.i1")
        return builder.call(expect, [arguments[0], cgutils.false_bit])

    return types.boolean(types.boolean), generate


@instruction
def assume(_typing: Any, condition: Any) -> Any:
    """Spares later code from testing a condition. If it is false, anything may happen."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        builder.assume(arguments[0])
        return context.get_dummy_value()

    return types.none(types.boolean), generate


@instruction
def either(_typing: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true if condition else if_false` without a branch, for what no processor can predict."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64, types.int64), generate


def words_of(members: Iterable[int], words: int) -> np.ndarray[Any, Any]:
    """A set as so many words, for filling a record from Python."""
    bits = sum(1 << member for member in set(members))
    return np.frombuffer(bits.to_bytes(words * WORD // 8, "little"), "<i8")


@instruction
def count_bits(_typing: Any, bits: Any) -> Any:
    """How many bits are set."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@instruction
def lowest_bit(_typing: Any, bits: Any) -> Any:
    """The position of the lowest set bit, or WORD if there is none."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.int64), generate


@instruction
def _less_one(_typing: Any, bits: Any) -> Any:
    """Wraps round, where Numba's own subtraction would leave the result undefined."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.sub(arguments[0], arguments[0].type(1))

    return types.int64(types.int64), generate


@instruction
def nth_bit(_typing: Any, bits: Any, index: Any) -> Any:
    """The position of the set bit that has `index` set bits below it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if "+bmi2" not in context.codegen().magic_tuple()[2]:
            return context.compile_internal(builder, _nth_bit_by_loop, signature, arguments)
        word = ir.IntType(WORD)
        deposit = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(word, [word, word]), "llvm.x86.bmi.pdep.64"
        )
        chosen = builder.call(deposit, [builder.shl(word(1), arguments[1]), arguments[0]])
        return builder.cttz(chosen, cgutils.false_bit)

    return types.int64(types.int64, types.int64), generate


def _nth_bit_by_loop(bits: int, index: int) -> int:
    for _ in range(index):
        bits ^= 1 << lowest_bit(bits)
    return lowest_bit(bits)


@kernel
def word_of(member: int) -> int:
    """Which word of a set holds a member."""
    return (member >> 6) & 0xFF  # The mask tells the compiler that this is never negative.


@kernel
def bit_of(member: int) -> int:
    """A member's bit within its word."""
    return 1 << (member & (WORD - 1))


@kernel
def without_lowest(bits: int) -> int:
    """The bits, less the lowest that is set."""
    return bits & _less_one(bits)


@kernel
def lowest_bits(count: int) -> int:
    """So many of a word's lowest bits. The count may lie outside the word."""
    return _less_one(bit_of(count)) * (count > 0) | -int(count >= WORD)


@kernel
def bits_below(bits: int, position: int) -> int:
    """How many bits are set below a position, which may lie outside the word."""
    return count_bits(bits & lowest_bits(position))
