"""Lets compiled code call a kernel that is picked by a piece of text, as that code is compiled."""

import inspect
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.errors import TypingError
from numba.extending import lower_builtin, models, register_model

from seqsim.kernels.calls import call
from seqsim.kernels.linking import Linkable, declare
from seqsim.kernels.numba_types import HandleType

# From a handle's class and the text, to a kernel that takes only the handle.
Finder = Callable[[Any, str], Linkable]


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
