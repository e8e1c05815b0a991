"""Sets of small numbers, held as the bits of 64-bit words."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from seqsim.kernels.jit import kernel
from seqsim.kernels.pointers import instruction

WORD = 64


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
def bits_below(bits: int, position: int) -> int:
    """How many bits are set below a position, which may lie outside the word."""
    below = _less_one(bit_of(position)) * (position > 0)
    return count_bits(bits & (below | -int(position >= WORD)))
