"""Two 64-bit numbers that are added or subtracted together.

LLVM makes one vector instruction of that on any x86-64 or ARM processor. A kernel gets Lanes from
an `int64` array whose last axis has two items, by leaving that axis out of the index.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

LANES = 2


class LanesType(types.Type):  # type: ignore[misc]
    """How Numba sees them."""

    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, ir.VectorType(ir.IntType(64), LANES))


def _define(operation: Any, instruction: str) -> None:
    @infer_global(operation)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _keywords: Any) -> Any:
            return LanesType()(*arguments) if arguments == (LanesType(), LanesType()) else None

    @lower_builtin(operation, LanesType, LanesType)  # type: ignore[untyped-decorator]
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)


_define(operator.add, "add")
_define(operator.iadd, "add")
_define(operator.sub, "sub")
_define(operator.isub, "sub")
