"""Makes a helper one of Python's built-in functions, which costs a quarter as much to call.

Plain strategies spend most of their time in helpers. The built-in takes only the usual arguments,
and hands anything else, and any call that fails, to the helper's Python side, which explains it.
"""

import ctypes
import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from seqsim.kernels.numba_types import ADDRESS_AT, HandleType, as_number, pointer_in

_FAST_CALL_WITH_KEYWORDS = 0x82
_CLASS_AT = ADDRESS_AT - ctypes.sizeof(ctypes.c_void_p)  # It ends the header of every object.
_SCALARS = types.Integer, types.Float, types.Boolean, types.NoneType


class _Definition(ctypes.Structure):
    """Python's `PyMethodDef`."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        ("code", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


_new_builtin = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.POINTER(_Definition), ctypes.py_object, ctypes.py_object
)(("PyCFunction_NewEx", ctypes.pythonapi))
# It takes what a built-in's code takes, so at first every call goes straight to the Python side.
_HANDING_ON = ctypes.cast(ctypes.pythonapi.PyObject_Vectorcall, ctypes.c_void_p).value


class PythonSide(ModuleType):
    """A built-in's `__self__`. As it is a module, the built-in is shown and pickled by its name."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function.__module__)
        name, parameters = function.__name__, ", ".join(inspect.signature(function).parameters)
        doc = f"{name}({parameters})\n--\n\n{inspect.getdoc(function)}"
        self._definition = _Definition(
            name.encode(), _HANDING_ON, _FAST_CALL_WITH_KEYWORDS, doc.encode()
        )
        self.builtin = _new_builtin(self._definition, self, function.__module__)

    def go_direct(self, address: int) -> None:
        """Gives the built-in the code that `add_direct_call` made, if it made any."""
        self._definition.code = address or _HANDING_ON


def add_direct_call(context: Any, library: Any, descriptor: Any, name: str) -> None:
    """Adds a built-in's code for a function of a view and numbers that gives a number."""
    handle, *rest = descriptor.argtypes or [None]
    is_simple = all(isinstance(it, (*_SCALARS, types.NamedUniTuple)) for it in rest)
    if not (
        isinstance(handle, HandleType) and is_simple and isinstance(descriptor.restype, _SCALARS)
    ):
        return
    module, an_object = library.create_ir_module(name), context.get_value_type(types.pyobject)
    kind = ir.FunctionType(
        an_object, [an_object, an_object.as_pointer(), cgutils.intp_t, an_object]
    )
    builder = ir.IRBuilder(ir.Function(module, kind, name).append_basic_block())
    python, (_, given, count, keywords) = context.get_python_api(builder), builder.function.args

    def hand_on_if(condition: Any) -> None:
        with cgutils.if_unlikely(builder, condition):
            python.err_clear()
            handing_on = cgutils.get_or_insert_function(module, kind, "PyObject_Vectorcall")
            builder.ret(builder.call(handing_on, builder.function.args))

    def unboxed(wanted: Any, value: Any) -> Any:
        if isinstance(wanted, types.NamedUniTuple):
            size = python.tuple_size(value)
            hand_on_if(builder.icmp_signed("!=", size, size.type(len(wanted))))
            places = (tuple.__basicsize__ + at * tuple.__itemsize__ for at in range(len(wanted)))
            items = [unboxed(wanted.dtype, pointer_in(builder, value, it)) for it in places]
            return context.make_tuple(builder, wanted, items)
        if isinstance(wanted, types.Integer):
            number, has_failed = as_number(python, builder, value)
            hand_on_if(has_failed)
            return number
        native = python.to_native_value(wanted, value)
        hand_on_if(native.is_error)
        return native.value

    def address_in(view: Any) -> Any:
        """Once a class has passed, its views are read without a search for the attribute."""
        passed = cgutils.add_global_variable(module, an_object, f"{name}.passed")
        passed.linkage, passed.initializer = "internal", an_object(None)
        its_class = pointer_in(builder, view, _CLASS_AT)
        with cgutils.if_unlikely(
            builder, builder.icmp_unsigned("!=", its_class, builder.load(passed))
        ):
            unboxed(handle, view)
            python.incref(its_class)
            builder.store(its_class, passed)
        return builder.inttoptr(
            unboxed(types.int64, pointer_in(builder, view, ADDRESS_AT)), python.voidptr
        )

    hand_on_if(builder.icmp_signed("!=", count, count.type(len(descriptor.argtypes))))
    hand_on_if(cgutils.is_not_null(builder, keywords))
    view, *others = (
        builder.load(builder.gep(given, [count.type(at)])) for at in range(len(rest) + 1)
    )
    arguments = [address_in(view), *map(unboxed, rest, others)]
    signature = descriptor.restype, descriptor.argtypes
    function_type = context.call_conv.get_function_type(*signature)
    function = ir.Function(module, function_type, descriptor.llvm_func_name)
    status, result = context.call_conv.call_function(builder, function, *signature, arguments)
    hand_on_if(status.is_error)  # A helper checks its arguments before it changes anything.
    builder.ret(python.from_native_return(descriptor.restype, result, None))
    library.add_ir_module(module)
