"""How compiled code calls a kernel: by its name, or by a piece of text that picks it."""

import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.typeconv import Conversion
from numba.extending import lower_builtin, lower_cast, models, register_model

from seqsim.kernels.linking import Linkable, declare
from seqsim.kernels.numba_types import NOT_WHOLE, HandleType

# From a handle's class and the text, to a kernel that takes only the handle.
Finder = Callable[[Any, str], Linkable]


_resolve = types.Function.get_call_type
_resolved: dict[object, Any] = {}


def _resolve_once(function: Any, typing: Any, arguments: Any, keywords: Any) -> Any:
    """For each `+` and each index, Numba would try all the dozens of meanings that it knows."""
    key = function, typing, tuple(arguments)
    if keywords or key not in _resolved:
        signature = _resolve(function, typing, arguments, keywords)
        # An overload is left out, since it is compiled anew under each caller's options.
        if keywords or not signature or function.get_impl_key(signature) is not function.typing_key:
            return signature
        _resolved[key] = signature
    function._impl_keys[_resolved[key].args] = function.typing_key
    return _resolved[key]


types.Function.get_call_type = _resolve_once


class KernelType(types.Callable, types.Dummy):  # type: ignore[misc]
    """A kernel. Where an `int` is wanted, it stands for its address."""

    def __init__(self, kernel: Linkable) -> None:
        super().__init__(name=kernel.symbol)
        self.kernel = kernel

    @property
    def key(self) -> Linkable:
        return self.kernel

    def get_call_type(self, typing: Any, arguments: Any, keywords: Any) -> Any:
        signature, parameters = self.kernel.signature, inspect.signature(self.kernel.function)
        try:
            given = parameters.bind(*arguments, **dict(keywords)).args
        except TypeError as error:
            raise TypingError(f"a call is wrong: {error}") from None
        if not all(_fits(typing, *each) for each in zip(given, signature.args, strict=True)):
            listing = ", ".join(map(str, given))
            name = self.kernel.function.__name__
            raise TypingError(f"{name}() does not take the arguments ({listing})")
        return signature.return_type(*map(types.unliteral, given)).replace(pysig=parameters)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [self.kernel.signature], False

    def get_impl_key(self, _signature: Any) -> Linkable:
        return self.kernel

    def can_convert_to(self, _typing: Any, other: Any) -> Any:
        return Conversion.safe if other == types.int64 else None


register_model(KernelType)(models.OpaqueModel)


def type_of_kernel(kernel: Linkable) -> KernelType:
    """Lets compiled code call a kernel."""

    @lower_builtin(kernel, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        passed = zip(arguments, signature.args, kernel.signature.args, strict=True)
        values = [_convert(context, builder, *each) for each in passed]
        function = declare(context, builder.module, kernel)
        return call(context, builder, function, kernel.signature, values)

    return KernelType(kernel)


def call(context: Any, builder: Any, function: Any, signature: Any, arguments: Any) -> Any:
    """Calls a compiled function, and passes on what it raises."""
    status, result = context.call_conv.call_function(
        builder, function, signature.return_type, signature.args, arguments
    )
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return result


@lower_cast(KernelType, types.Integer)  # type: ignore[untyped-decorator]
def _address(context: Any, builder: Any, source: KernelType, _target: Any, _value: Any) -> Any:
    return builder.ptrtoint(declare(context, builder.module, source.kernel), ir.IntType(64))


def _fits(typing: Any, given: Any, wanted: Any) -> bool:
    if isinstance(given, types.BaseNamedTuple) and isinstance(wanted, types.BaseNamedTuple):
        is_same_class = given.instance_class is wanted.instance_class
        return is_same_class and all(_fits(typing, part, types.int64) for part in given)
    return typing.can_convert(given, wanted) is not None


def _convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
    """Numba's own conversion, but that 3.7 is no whole number."""
    if given != wanted and isinstance(wanted, types.BaseNamedTuple):
        parts = zip(cgutils.unpack_tuple(builder, value), given, wanted, strict=True)
        converted = [_convert(context, builder, *each) for each in parts]
        return context.make_tuple(builder, wanted, converted)
    if isinstance(given, types.Float) and isinstance(wanted, types.Integer):
        floor = builder.module.declare_intrinsic("llvm.floor", [value.type])
        has_fraction = builder.fcmp_unordered("!=", value, builder.call(floor, [value]))
        with cgutils.if_unlikely(builder, has_fraction):
            context.call_conv.return_user_exc(builder, ValueError, (NOT_WHOLE,))
        # Unlike a plain conversion, this is defined for a number of any size.
        saturating = builder.module.declare_intrinsic(
            "llvm.fptosi.sat",
            [ir.IntType(64), value.type],
            ir.FunctionType(ir.IntType(64), [value.type]),
        )
        return context.cast(builder, builder.call(saturating, [value]), types.int64, wanted)
    return context.cast(builder, value, given, wanted)


class _ByTextType(types.Callable, types.Dummy):  # type: ignore[misc]
    def __init__(
        self, function: Callable[..., Any], find: Finder, refusal: type[Exception]
    ) -> None:
        super().__init__(name=f"{function.__module__}.{function.__name__}")
        self._function, self._find, self._refusal = function, find, refusal

    def get_call_type(self, _typing: Any, arguments: Any, keywords: Any) -> Any:
        parameters, name = inspect.signature(self._function), self._function.__name__
        try:
            handle, text = parameters.bind(*arguments, **dict(keywords)).args
        except TypeError as error:
            raise TypingError(f"a call is wrong: {error}") from None
        if not (isinstance(handle, HandleType) and isinstance(text, types.StringLiteral)):
            raise TypingError(f"{name}() takes a view, and one fixed text in quotes")
        try:
            kernel = self._find(handle.target, text.literal_value)
        except self._refusal as error:
            raise TypingError(str(error)) from None
        return kernel.signature.return_type(handle, text).replace(pysig=parameters)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, _signature: Any) -> Any:
        return self._function


register_model(_ByTextType)(models.OpaqueModel)


def compile_by_text(
    function: Callable[[Any, str], Any], find: Finder, refusal: type[Exception]
) -> None:
    """Makes `function(handle, "text")`, in compiled code, a call of the kernel that is found.

    If `find` raises a `refusal`, its message says why that code cannot be compiled.
    """

    @lower_builtin(function, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        handle, text = signature.args
        kernel = find(handle.target, text.literal_value)
        declared = declare(context, builder.module, kernel)
        return call(context, builder, declared, kernel.signature, arguments[:1])

    vars(function)["_numba_type_"] = _ByTextType(function, find, refusal)
