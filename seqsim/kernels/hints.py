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
