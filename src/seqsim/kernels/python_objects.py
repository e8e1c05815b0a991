"""What a kernel that holds Python's lock can do with objects, which it knows by their `id`.

Whatever Python raises meanwhile ends the kernel, and comes out where that was called.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from seqsim.kernels.instructions import instruction


def _objects(builder: Any, ids: Any) -> list[Any]:
    return [builder.inttoptr(each, cgutils.voidptr_t) for each in ids]


def _end_if(context: Any, builder: Any, has_raised: Any) -> None:
    with cgutils.if_unlikely(builder, has_raised):
        context.call_conv.return_exc(builder)


def _call(builder: Any, function: Any, *given: Any) -> Any:
    an_object = cgutils.voidptr_t
    kind = ir.FunctionType(an_object, [an_object, an_object, cgutils.intp_t, an_object])
    vectorcall = cgutils.get_or_insert_function(builder.module, kind, "PyObject_Vectorcall")
    row = cgutils.alloca_once_value(builder, cgutils.pack_array(builder, given))
    arguments = [function, builder.bitcast(row, an_object), cgutils.intp_t(len(given))]
    return builder.call(vectorcall, [*arguments, an_object(None)])


@instruction
def item_in(_typing: Any, mapping: Any, key: Any) -> Any:
    """What a mapping has for a whole number. The mapping must keep it alive."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        number = python.long_from_ssize_t(arguments[1])
        item = python.object_getitem(_objects(builder, arguments)[0], number)
        python.decref(number)
        _end_if(context, builder, cgutils.is_null(builder, item))
        python.decref(item)
        return builder.ptrtoint(item, cgutils.intp_t)

    return types.int64(types.int64, types.int64), generate


@instruction
def append_to(_typing: Any, items: Any, item: Any) -> Any:
    """Adds to a list."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        status = context.get_python_api(builder).list_append(*_objects(builder, arguments))
        _end_if(context, builder, cgutils.is_not_null(builder, status))
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), generate


@instruction
def number_from(_typing: Any, function: Any, refuse: Any, first: Any, second: Any) -> Any:
    """`function(first, second)`. If that is no number, `refuse(first, second, it)` must raise."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        function, refuse, *given = _objects(builder, arguments)
        answer = _call(builder, function, *given)
        _end_if(context, builder, cgutils.is_null(builder, answer))
        number = python.float_as_double(answer)
        with cgutils.if_unlikely(builder, builder.fcmp_unordered("==", number, number.type(-1))):
            is_nan = builder.fcmp_unordered("uno", number, number)
            with builder.if_then(builder.or_(is_nan, python.c_api_error())):
                python.err_clear()
                _call(builder, refuse, *given, answer)
                python.decref(answer)
                context.call_conv.return_exc(builder)
        python.decref(answer)
        return number

    return types.float64(*[types.int64] * 4), generate
