"""Numbers that are worked on together, by the processor's vector instructions.

LLVM makes one vector instruction of that on any x86-64 or ARM processor. A kernel gets Lanes from
an `int64` array whose last axis has two items, by leaving that axis out of the index.

A kernel gets Units from a `float32` array whose last axis has that length, by leaving the axis out
of the index. Nothing here is fused or reordered, so every processor gets the same digits.
"""

import operator
from collections.abc import Callable
from typing import Annotated, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

LANES = 2

UNITS = 32

_VECTOR = ir.VectorType(ir.FloatType(), UNITS)
_INDEX = ir.IntType(32)


class LanesType(types.Type):  # type: ignore[misc]
    """How Numba sees them."""

    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, ir.VectorType(ir.IntType(64), LANES))


def _define_for_lanes(operation: Any, instruction: str) -> None:
    @infer_global(operation)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _keywords: Any) -> Any:
            return LanesType()(*arguments) if arguments == (LanesType(), LanesType()) else None

    @lower_builtin(operation, LanesType, LanesType)  # type: ignore[untyped-decorator]
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)


_define_for_lanes(operator.add, "add")
_define_for_lanes(operator.iadd, "add")
_define_for_lanes(operator.sub, "sub")
_define_for_lanes(operator.isub, "sub")


class UnitsType(types.Type):  # type: ignore[misc]
    """How Numba sees them."""

    def __init__(self) -> None:
        super().__init__(name="Units")


Units = Annotated[Any, UnitsType()]


@register_model(UnitsType)
class _UnitsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, units: UnitsType) -> None:
        super().__init__(manager, units, _VECTOR)


def _define_for_units(operation: Any, instruction: str) -> None:
    @infer_global(operation)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _keywords: Any) -> Any:
            return UnitsType()(*arguments) if arguments == (UnitsType(), UnitsType()) else None

    @lower_builtin(operation, UnitsType, UnitsType)  # type: ignore[untyped-decorator]
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)


_define_for_units(operator.add, "fadd")
_define_for_units(operator.iadd, "fadd")
_define_for_units(operator.sub, "fsub")
_define_for_units(operator.isub, "fsub")
_define_for_units(operator.mul, "fmul")


def _primitive(typer: Callable[..., Any]) -> Callable[..., Any]:
    primitive: Callable[..., Any] = intrinsic(typer)
    return primitive


def _reordered(builder: Any, units: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(units, units, ir.VectorType(_INDEX, len(order))(order))


@_primitive
def all_of(_typing: Any, number: Any) -> Any:
    """Units that all hold one number."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], _INDEX(0))
        return _reordered(builder, first, [0] * UNITS)

    return UnitsType()(types.float32), generate


def _choosing(comparison: str) -> Callable[..., Any]:
    def choose(_typing: Any, one: Any, other: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            # Without these, a comparison with 0 takes two instructions.
            is_first = builder.fcmp_ordered(comparison, *arguments, flags=("nnan", "nsz"))
            return builder.select(is_first, *arguments, flags=("nnan", "nsz"))

        return UnitsType()(UnitsType(), UnitsType()), generate

    return _primitive(choose)


# Of two, unit by unit.
larger, smaller = _choosing(">"), _choosing("<")


@_primitive
def square_root(_typing: Any, units: Any) -> Any:
    """That of each unit."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        function_type, name = ir.FunctionType(_VECTOR, [_VECTOR]), f"llvm.sqrt.v{UNITS}f32"
        root = cgutils.get_or_insert_function(builder.module, function_type, name)
        return builder.call(root, arguments)

    return UnitsType()(UnitsType()), generate


@_primitive
def where_equal(_typing: Any, one: Any, other: Any, kept: Any) -> Any:
    """`kept` in the units where the first two are equal, and 0 in the rest."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        is_equal = builder.fcmp_ordered("==", *arguments[:2])
        return builder.select(is_equal, arguments[2], _VECTOR(None))

    return UnitsType()(UnitsType(), UnitsType(), UnitsType()), generate


@_primitive
def total(_typing: Any, units: Any) -> Any:
    """The sum of the units."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        sums = arguments[0]
        while half := sums.type.count // 2:
            halves = (list(range(start, start + half)) for start in (0, half))
            sums = builder.fadd(*(_reordered(builder, sums, each) for each in halves))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(UnitsType()), generate
