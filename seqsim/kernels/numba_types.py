"""How Numba sees records, handles and the annotations of kernels."""

import ctypes
import typing
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.typeconv import Conversion
from numba.extending import NativeValue, box, lower_cast, models, register_model, unbox

from seqsim.kernels.handles import Handle
from seqsim.kernels.records import Record

# Arrays that live outside a record.
Vector = typing.Annotated[np.ndarray[Any, Any], types.int64[::1]]
Matrix = typing.Annotated[np.ndarray[Any, Any], types.int32[:, :]]

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}


def numba_type(annotation: Any) -> Any:
    """The Numba type that an annotation stands for."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        return arguments[1]
    if origin is list:
        return types.List(numba_type(arguments[0]))
    if origin is tuple:
        return types.BaseTuple.from_types([numba_type(item) for item in arguments])
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if issubclass(annotation, Record):
        return RecordType(annotation)
    if issubclass(annotation, Handle):
        return HandleType(annotation)
    if issubclass(annotation, tuple):
        return types.NamedUniTuple(types.int64, len(annotation._fields), annotation)
    return numba.from_dtype(np.dtype(annotation))


class _PointerTo:
    """A type that stands for a class, and can be passed wherever a base class is wanted."""

    target: type

    @property
    def key(self) -> type:
        return self.target

    def can_convert_to(self, _typing: Any, other: Any) -> Any:
        is_base = isinstance(other, _PointerTo) and issubclass(self.target, other.target)
        return Conversion.safe if is_base else None


class RecordType(_PointerTo, types.Record):  # type: ignore[misc]
    """A record, passed by reference."""

    def __init__(self, target: type[Record]) -> None:
        fields = {
            name: {"type": numba.from_dtype(dtype), "offset": offset}
            for name, (dtype, offset) in target.layout_fields.items()
        }
        super().__init__(list(fields.items()), ctypes.sizeof(target), aligned=True)
        self.target, self.name = target, target.__name__


class HandleType(_PointerTo, types.Type):  # type: ignore[misc]
    """A handle: a pointer that compiled code can do nothing with but pass on."""

    target: type[Handle]

    def __init__(self, target: type[Handle]) -> None:
        super().__init__(name=target.__name__)
        self.target = target


def _as_base(context: Any, builder: Any, _source: Any, base: Any, pointer: Any) -> Any:
    return builder.bitcast(pointer, context.get_value_type(base))


def _unbox(handle_type: HandleType, handle: Any, unboxer: Any) -> Any:
    python, builder = unboxer.pyapi, unboxer.builder
    address = python.object_getattr_string(handle, handle_type.target._address_names[0])
    pointer = builder.inttoptr(python.long_as_longlong(address), python.voidptr)
    python.decref(address)
    return NativeValue(pointer, is_error=python.c_api_error())


def _box(handle_type: HandleType, pointer: Any, boxer: Any) -> Any:
    python = boxer.pyapi
    handle_class = python.unserialize(python.serialize_object(handle_type.target))
    address = python.long_from_longlong(boxer.builder.ptrtoint(pointer, python.longlong))
    handle = python.call_function_objargs(handle_class, [address])
    python.decref(address)
    python.decref(handle_class)
    return handle


register_model(RecordType)(models.RecordModel)
lower_cast(RecordType, RecordType)(_as_base)
register_model(HandleType)(models.OpaqueModel)
lower_cast(HandleType, HandleType)(_as_base)
unbox(HandleType)(_unbox)
box(HandleType)(_box)
