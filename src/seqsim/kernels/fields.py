"""How kernels read and write the fields of records.

Each access tells LLVM which field it is to, so that a write to one never makes it read another
again. NumPy's records, which Numba knows, cannot say so.
"""

import operator
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import infer_getattr, lower_builtin, models, register_model

from seqsim.kernels.numba_types import RecordType
from seqsim.kernels.records import Field
from seqsim.kernels.vectors import LANES, UNITS, LanesType, UnitsType

SHAPE_PREFIX = "seqsim.shape."  # Of the constants that linking gives a value, or -1 for any.

_WORD = ir.IntType(64)
_VECTORS = {((LANES,), types.int64): LanesType(), ((UNITS,), types.float32): UnitsType()}


class _ArrayType(types.Type):  # type: ignore[misc]
    """The address of an array field."""

    def __init__(self, field: Field) -> None:
        super().__init__(name=f"array {field.name}")
        self.field = field

    @property
    def key(self) -> Field:
        return self.field


register_model(_ArrayType)(models.OpaqueModel)


def _stored_type(field: Field) -> Any:
    return numba.from_dtype(field.dtype.base)


def _read_type(field: Field) -> Any:
    """Mixing signed and unsigned numbers would make floats of them."""
    stored = _stored_type(field)
    return types.int64 if stored in types.integer_domain and stored.bitwidth < 64 else stored


def _item_type(array: Any, index: Any) -> Any:
    """An array's item, or its last axis as one vector if the index stops just short of that."""
    indices = index.types if isinstance(index, types.BaseTuple) else [index]
    if not isinstance(array, _ArrayType) or not all(isinstance(i, types.Integer) for i in indices):
        return None
    rest = array.field.dtype.shape[len(indices) :]
    if len(indices) == array.field.dtype.ndim:
        return _read_type(array.field)
    return _VECTORS.get((rest, _stored_type(array.field)))


@infer_getattr
class _FieldTyping(AttributeTemplate):  # type: ignore[misc]
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        field = record.target.fields.get(name)
        return field and (_ArrayType(field) if field.dtype.shape else _read_type(field))


@infer_global(operator.getitem)
class _ReadTyping(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        item = _item_type(*arguments)
        return item and item(*arguments)


@infer_global(operator.setitem)
class _WriteTyping(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        item = _item_type(*arguments[:2])
        return item and types.none(*arguments[:2], item)


def _tag(access: Any, field: Field) -> Any:
    module = access.parent.module
    kind = module.add_metadata([field.name, module.add_metadata(["seqsim"]), _WORD(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, _WORD(0)]))
    access.align = 1  # Or LLVM would want proof of alignment before it read a field ahead of time.
    return access


def _load(context: Any, builder: Any, field: Field, place: Any, wanted: Any) -> Any:
    stored = wanted if wanted in _VECTORS.values() else _stored_type(field)
    model = context.data_model_manager[stored]
    value = _tag(builder.load(builder.bitcast(place, model.get_data_type().as_pointer())), field)
    if field.is_constant:
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return context.cast(builder, model.from_data(builder, value), stored, wanted)


def _store(context: Any, builder: Any, field: Field, place: Any, value: Any, given: Any) -> None:
    stored = given if given in _VECTORS.values() else _stored_type(field)
    data = context.data_model_manager[stored].as_data(
        builder, context.cast(builder, value, given, stored)
    )
    _tag(builder.store(data, builder.bitcast(place, data.type.as_pointer())), field)


def _item_place(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (array, index_type), (start, index) = signature.args[:2], arguments[:2]
    is_several = isinstance(index_type, types.BaseTuple)
    indices = cgutils.unpack_tuple(builder, index) if is_several else [index]
    kinds = index_type.types if is_several else [index_type]
    path = [context.cast(builder, *each, types.int64) for each in zip(indices, kinds, strict=True)]
    layout = context.get_data_type(_stored_type(array.field))
    for length in reversed(array.field.dtype.shape):
        layout = ir.ArrayType(layout, length)
    typed_start = builder.bitcast(start, layout.as_pointer())
    return builder.gep(typed_start, [_WORD(0), *path], inbounds=True)


def _unless_compiled_in(builder: Any, field: Field, stored: Any) -> Any:
    name = SHAPE_PREFIX + field.name
    constant = builder.module.globals.get(name) or ir.GlobalVariable(builder.module, _WORD, name)
    constant.global_constant = True
    known = builder.load(constant)
    return builder.select(builder.icmp_signed(">=", known, _WORD(0)), known, stored)


@lower_getattr_generic(RecordType)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, record: RecordType, start: Any, name: str) -> Any:
    field = record.target.fields[name]
    place = builder.gep(start, [_WORD(field.offset)], inbounds=True)
    if field.dtype.shape:
        return place
    value = _load(context, builder, field, place, _read_type(field))
    return _unless_compiled_in(builder, field, value) if field.is_shape else value


@lower_setattr_generic(RecordType)  # type: ignore[untyped-decorator]
def _write_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    field = signature.args[0].target.fields[name]
    place = builder.gep(arguments[0], [_WORD(field.offset)], inbounds=True)
    _store(context, builder, field, place, arguments[1], signature.args[1])


@lower_builtin(operator.getitem, _ArrayType, types.Any)  # type: ignore[untyped-decorator]
def _read_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    place = _item_place(context, builder, signature, arguments)
    return _load(context, builder, signature.args[0].field, place, signature.return_type)


@lower_builtin(operator.setitem, _ArrayType, types.Any, types.Any)  # type: ignore[untyped-decorator]
def _write_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    place = _item_place(context, builder, signature, arguments)
    _store(context, builder, signature.args[0].field, place, arguments[2], signature.args[2])
    return context.get_dummy_value()
