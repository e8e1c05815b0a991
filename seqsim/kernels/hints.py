"""Advice to the compiler that changes no result."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from seqsim.kernels.pointers import instruction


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
