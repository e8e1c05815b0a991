"""The Numba types that the annotations of kernels stand for, and how Python passes them."""

import typing
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typeconv import Conversion
from numba.extending import NativeValue, box, lower_cast, models, register_model, unbox

from seqsim.kernels.records import Handle, Record

# Arrays that live outside a record.
Vector = typing.Annotated[np.ndarray[Any, Any], types.int64[::1]]
Bytes = typing.Annotated[np.ndarray[Any, Any], types.uint8[::1]]
Matrix = typing.Annotated[np.ndarray[Any, Any], types.int32[:, :]]
Floats = typing.Annotated[
    np.ndarray[Any, np.dtype[np.float64]], types.Array(types.float64, 1, "A", readonly=True)
]

NOT_WHOLE = "a whole number is needed here: cells, cards, seats and the like have no fractions"

# Right after its header, a record has a pointer to its memory, and a handle its one slot.
ADDRESS_AT = object.__basicsize__
_EQUAL = 2  # Python's Py_EQ.


class _PointerTo(types.Type):  # type: ignore[misc]
    """A type that stands for a class, and can be passed wherever a base class is wanted."""

    def __init__(self, target: type) -> None:
        super().__init__(name=target.__name__)
        self.target: Any = target

    @property
    def key(self) -> Any:
        return self.target

    def can_convert_to(self, _typing: Any, other: Any) -> Any:
        is_base = isinstance(other, _PointerTo) and issubclass(self.target, other.target)
        return Conversion.safe if is_base else None


class RecordType(_PointerTo):
    """A record, passed by reference."""


class HandleType(_PointerTo):
    """A handle: a pointer that compiled code can do nothing with but pass on."""


class _WholeType(types.Integer):  # type: ignore[misc]
    """An integer from Python. Numba's own would take 3.7 for 3."""


_WHOLE = _WholeType("whole", bitwidth=64, signed=True)


def numba_type(annotation: Any, integer: Any = types.int64) -> Any:
    """The Numba type that an annotation stands for."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    scalars = {int: integer, float: types.float64, bool: types.boolean, None: types.none}
    if origin is typing.Annotated:
        return arguments[1]
    if origin is list:
        return types.List(numba_type(arguments[0]))
    if origin is tuple:
        return types.BaseTuple.from_types([numba_type(item) for item in arguments])
    if annotation in scalars:
        return scalars[annotation]
    if issubclass(annotation, Record):
        return RecordType(annotation)
    if issubclass(annotation, Handle):
        return HandleType(annotation)
    if issubclass(annotation, tuple):
        return types.NamedUniTuple(integer, len(annotation._fields), annotation)
    return numba.from_dtype(np.dtype(annotation))


def type_from_python(annotation: Any) -> Any:
    """The same for an argument that Python passes. Both forms are alike in machine code."""
    return numba_type(annotation, _WHOLE)


def as_number(python: Any, builder: Any, whole: Any) -> tuple[Any, Any]:
    """A Python int's value, and whether there was none. `long_as_longlong` is much slower."""
    kind = ir.FunctionType(python.longlong, [python.pyobj])
    number = builder.call(python._get_function(kind, "PyLong_AsSsize_t"), [whole])
    has_failed = cgutils.alloca_once_value(builder, cgutils.false_bit)
    with builder.if_then(builder.icmp_signed("==", number, number.type(-1)), likely=False):
        builder.store(python.c_api_error(), has_failed)
    return number, builder.load(has_failed)


def _unbox_whole(_type: _WholeType, value: Any, unboxer: Any) -> Any:
    python, builder = unboxer.pyapi, unboxer.builder
    result = cgutils.alloca_once(builder, python.longlong)
    has_failed = cgutils.alloca_once_value(builder, cgutils.true_bit)
    whole = python.number_long(value)
    with python.if_object_ok(whole):
        for place, part in zip(
            (result, has_failed), as_number(python, builder, whole), strict=True
        ):
            builder.store(part, place)
        compare = python._get_function(
            ir.FunctionType(ir.IntType(32), [python.pyobj, python.pyobj, ir.IntType(32)]),
            "PyObject_RichCompareBool",
        )
        with builder.if_then(builder.icmp_unsigned("!=", whole, value), likely=False):
            is_equal = builder.call(compare, [whole, value, ir.IntType(32)(_EQUAL)])
            with builder.if_then(cgutils.is_null(builder, is_equal)):
                python.err_set_string("PyExc_ValueError", NOT_WHOLE)
            builder.store(python.c_api_error(), has_failed)
        python.decref(whole)
    return NativeValue(builder.load(result), is_error=builder.load(has_failed))


def _interned(python: Any, builder: Any, text: str) -> Any:
    """A Python string that is made once, since making it is a quarter of a helper's time."""
    kept = cgutils.add_global_variable(builder.module, python.pyobj, f"seqsim.name.{text}")
    kept.linkage, kept.initializer = "internal", python.pyobj(None)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(kept))):
        kind = ir.FunctionType(python.pyobj, [python.cstring])
        letters = python.context.insert_const_string(builder.module, text)
        intern = python._get_function(kind, "PyUnicode_InternFromString")
        builder.store(builder.call(intern, [letters]), kept)
    return builder.load(kept)


def pointer_in(builder: Any, instance: Any, offset: int) -> Any:
    """One that a Python object holds."""
    place = cgutils.pointer_add(builder, instance, offset, cgutils.voidptr_t.as_pointer())
    return builder.load(place)


def _unbox_record(_type: RecordType, value: Any, unboxer: Any) -> Any:
    """Only seqsim's own code passes records, so their class is not checked."""
    return NativeValue(pointer_in(unboxer.builder, value, ADDRESS_AT))


def _unbox_handle(handle_type: HandleType, value: Any, unboxer: Any) -> Any:
    python, builder = unboxer.pyapi, unboxer.builder
    name = _interned(python, builder, handle_type.target._address_name)
    address = python.object_getattr(value, name)
    number, has_failed = as_number(python, builder, address)
    python.decref(address)
    return NativeValue(builder.inttoptr(number, python.voidptr), is_error=has_failed)


def _box_handle(handle_type: HandleType, pointer: Any, boxer: Any) -> Any:
    python = boxer.pyapi
    handle_class = python.unserialize(python.serialize_object(handle_type.target))
    address = python.long_from_longlong(boxer.builder.ptrtoint(pointer, python.longlong))
    handle = python.call_function_objargs(handle_class, [address])
    python.decref(address)
    python.decref(handle_class)
    return handle


for _kind in (RecordType, HandleType):
    register_model(_kind)(models.OpaqueModel)
    lower_cast(_kind, _kind)(lambda _context, _builder, _source, _base, pointer: pointer)
unbox(RecordType)(_unbox_record)
unbox(HandleType)(_unbox_handle)
box(HandleType)(_box_handle)
register_model(_WholeType)(models.IntegerModel)
unbox(_WholeType)(_unbox_whole)
