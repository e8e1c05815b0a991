"""From Python to machine code in two steps, so that nothing is translated or optimised twice.

Numba's are atomic calls, in case threads share an array. A game is played by one thread, and a
strategy that passes arrays between its functions would spend much of its time on them.

Numba translates each function by itself into LLVM bitcode, in which other kernels are only names.
Linking gathers the bitcode that one entry needs, gives the table's shape its values, and has LLVM
optimise the whole. This module and its neighbours rest on Numba's internals, which is why
`pyproject.toml` allows one minor version of it.
"""

import ctypes
import dis
import random
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, Protocol

import llvmlite
import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core import cgutils, codegen, compiler
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from seqsim.kernels.fields import SHAPE_PREFIX
from seqsim.kernels.numba_types import RecordType

_SOURCE = """
declare void @NRT_MemInfo_call_dtor(ptr)

define linkonce_odr void @seqsim.NRT_incref(ptr %memory) alwaysinline {
  %is_constant = icmp eq ptr %memory, null
  br i1 %is_constant, label %done, label %count
count:
  %before = load i64, ptr %memory, !tbaa !2
  %after = add i64 %before, 1
  store i64 %after, ptr %memory, !tbaa !2
  br label %done
done:
  ret void
}

define linkonce_odr void @seqsim.NRT_decref(ptr %memory) alwaysinline {
  %is_constant = icmp eq ptr %memory, null
  br i1 %is_constant, label %done, label %count
count:
  %before = load i64, ptr %memory, !tbaa !2
  %after = sub i64 %before, 1
  store i64 %after, ptr %memory, !tbaa !2
  %is_last = icmp eq i64 %after, 0
  br i1 %is_last, label %free, label %done
free:
  call void @NRT_MemInfo_call_dtor(ptr %memory)
  br label %done
done:
  ret void
}

!0 = !{!"seqsim"}
!1 = !{!"reference count", !0, i64 0}
!2 = !{!1, !1, i64 0}
"""

KERNEL_PREFIX = "seqsim.kernel."
# Left in code that Numba has compiled by itself, where the names of its kernels are lost.
UNKNOWN_KERNELS = "seqsim.unknown-kernels"
# Left in code that holds an address, such as a large array's, or needs threads to be started.
FOR_THIS_PROCESS = "seqsim.for-this-process"

_MARKS = (UNKNOWN_KERNELS, FOR_THIS_PROCESS)
_ADDRESS_PREFIX = "numba.dynamic.globals"
_ENVIRONMENT_PREFIX = "_ZN08NumbaEnv"
_RECURSION_PREFIX = ".numba.unresolved$"
_OF_COMPREHENSIONS = {"MAKE_FUNCTION", "LIST_APPEND"}  # Which one depends on Python's version.

# Most of a game's loops run a few times, so copies for long runs only cost branches and compiling.
llvm.set_option("seqsim", "-unroll-runtime=false")
# Or a change to one function moves the loops of the next, and their speed by some percent.
llvm.set_option("seqsim", "-align-all-functions=6")


def count_references_plainly(module: Any) -> None:
    """Replaces a module's calls for Numba's counts."""
    counters = [each for each in module.functions if each.name in ("NRT_incref", "NRT_decref")]
    for function in counters:
        function.name = f"seqsim.{function.name}"
    if counters:
        plain = llvm.parse_assembly(_SOURCE)
        plain.triple, plain.data_layout = module.triple, module.data_layout
        module.link_in(plain)


class Linkable(Protocol):
    """What linking needs of a kernel."""

    symbol: str
    function: Any

    @property
    def signature(self) -> Any: ...

    @property
    def bitcode(self) -> bytes: ...


kernels_by_symbol: dict[str, Linkable] = {}
_libraries: dict[str, Any] = {}  # Of every function that has been translated, by its name.


@cache
def numba_context() -> Any:
    """Numba's context for this processor, without the libraries that only translating needs."""
    context = cpu_target.target_context
    rtsys.initialize(context)
    return context


def compiler_name() -> str:
    """All that makes a difference to what is compiled, other than the code."""
    settings = numba.config.OPT, numba.config.BOUNDSCHECK, numba.config.DEBUGINFO_DEFAULT
    versions = numba.__version__, llvmlite.__version__, np.__version__
    return repr((versions, numba_context().codegen().magic_tuple(), settings))


def translator(function: Callable[..., Any], is_kernel: bool = False, **options: Any) -> Any:
    """A Numba dispatcher that makes no machine code, so that only compiled code can call it."""
    steps = (it.opname for it in dis.get_instructions(function))
    is_plain = is_kernel and _OF_COMPREHENSIONS.isdisjoint(steps)
    pipeline = _PlainTranslator if is_plain else _Translator
    return numba.njit(
        pipeline_class=pipeline, no_cpython_wrapper=True, no_cfunc_wrapper=True, **options
    )(function)


def translate(kernel: Linkable, dispatcher: Any) -> bytes:
    """A kernel's bitcode, under its symbol."""
    dispatcher.compile(kernel.signature)
    (result,) = dispatcher.overloads.values()
    module = result.library._final_module.clone()
    function = module.get_function(result.fndesc.llvm_func_name)
    function.name = kernel.symbol
    if not dispatcher.targetoptions["forceinline"]:
        function.add_function_attribute("noinline")
    _resolve_recursion(module)
    has_address = any(each.name.startswith(_ADDRESS_PREFIX) for each in module.global_variables)
    if has_address or result.library._reload_init:
        _mark(module, FOR_THIS_PROCESS)
    _hide_all(module, but=kernel.symbol)
    bitcode: bytes = module.as_bitcode()
    return bitcode


def declare(context: Any, module: Any, kernel: Linkable) -> Any:
    """A kernel, as the module that Numba is writing can call it."""
    library, symbol = context.active_code_library, kernel.symbol
    if not isinstance(library, _Bitcode):  # Someone's own `@njit`, which will not be linked by us.
        symbol = f"{symbol}.whole"
        if symbol not in module.globals:
            library.add_llvm_module(_standing_alone(kernel, symbol))
    signature = kernel.signature
    function_type = context.call_conv.get_function_type(signature.return_type, signature.args)
    return cgutils.get_or_insert_function(module, function_type, symbol)


def link(kernel: Linkable, name: str, shape: Mapping[str, int]) -> tuple[Any, frozenset[str]]:
    """A module with a kernel, under a name, and all that it calls; and the symbols of all those."""
    module, linked = llvm.parse_bitcode(kernel.bitcode), {kernel.symbol}
    while missing := [each.name for each in _undefined(module.functions, KERNEL_PREFIX)]:
        # In an order of its own, so that processes that compile the same share the work.
        for symbol in random.SystemRandom().sample(missing, len(missing)):
            _ = kernels_by_symbol[symbol].bitcode
        for symbol in sorted(missing):
            module.link_in(llvm.parse_bitcode(kernels_by_symbol[symbol].bitcode))
        linked.update(missing)
    linked.update(each.name for each in module.global_variables if each.name in _MARKS)
    constants = (each.name for each in _undefined(module.global_variables, SHAPE_PREFIX))
    _add_source(
        module,
        *(
            f"@{it} = constant i64 {shape.get(it.removeprefix(SHAPE_PREFIX), -1)}"
            for it in constants
        ),
    )
    module.get_function(kernel.symbol).name = name
    _hide_all(module, but=name)
    return module, frozenset(linked)


def _standing_alone(kernel: Linkable, name: str) -> Any:
    module, _ = link(kernel, name, {})
    module.get_function(name).linkage = "weak_odr"
    _mark(module, UNKNOWN_KERNELS)
    return module


def _mark(module: Any, name: str) -> None:
    if name not in (each.name for each in module.global_variables):
        _add_source(module, f'@"{name}" = weak constant i8 0')


def _resolve_recursion(module: Any) -> None:
    """Numba would find these functions as it loads them, but not when they come from a cache."""
    while pointer := next(_undefined(module.global_variables, _RECURSION_PREFIX), None):
        target = pointer.name.removeprefix(_RECURSION_PREFIX)
        library = _libraries[target]
        function = library._final_module.get_function(target)
        result, arguments = str(function.global_value_type).split(" ", 1)
        _add_source(
            module,
            f'declare {result} @"{function.name}"{arguments}',
            f'@"{pointer.name}" = constant ptr @"{function.name}"',
        )
        # f(3) is translated for that constant, and calls another f, which nothing has linked.
        if module.get_function(target).is_declaration:
            module.link_in(library._get_module_for_linking(), preserve=True)


def _undefined(values: Any, prefix: str) -> Iterator[Any]:
    return (each for each in values if each.is_declaration and each.name.startswith(prefix))


def _add_source(module: Any, *lines: str) -> None:
    addition = llvm.parse_assembly("\n".join(lines))
    addition.triple, addition.data_layout = module.triple, module.data_layout
    module.link_in(addition)


def _hide_all(module: Any, but: str) -> None:
    """Lets LLVM drop what is not used, and keeps names from meeting those in other modules."""
    for value in [*module.functions, *module.global_variables]:
        if value.name.startswith(_ENVIRONMENT_PREFIX):
            value.linkage = "linkonce_any"  # Python sets it, if it is used.
        elif not (value.is_declaration or value.name in (but, *_MARKS)):
            value.linkage = "internal"


class _NoEngine:
    """Numba's code generator, for a library that it will never load."""

    def __getattr__(self, name: str) -> Any:
        return getattr(numba_context().codegen(), name)

    def set_env(self, _name: str, _environment: Any) -> None:
        """There is no machine code to tell of it."""


class _Bitcode(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A library that is only tidied, and then linked into others."""

    codegen = _NoEngine()

    def __init__(self, name: str, arguments: tuple[Any, ...]) -> None:
        super().__init__(numba_context().codegen(), name)
        self._record = arguments[0] if arguments and isinstance(arguments[0], RecordType) else None

    def add_ir_module(self, module: Any) -> None:
        if self._record:  # Lets LLVM read the record's fields ahead of a branch, or of a loop.
            function = next(each for each in module.functions if not each.is_declaration)
            record = numba_context().call_conv.get_arguments(function)[0]
            record.attributes.dereferenceable = ctypes.sizeof(self._record.target)
            self._record = None
        super().add_ir_module(module)

    def add_linking_library(self, library: Any) -> None:
        if library is not rtsys.library:  # The machine code gets Numba's runtime, once.
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.add_refprune_pass()
        passes.run(module, self._codegen._pass_builder(opt=1))
        count_references_plainly(module)

    def _optimize_final_module(self) -> None:
        """The rest waits until all the code is together."""

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, _name: str) -> int:
        self._ensure_finalized()
        return 0


class _Translator(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _Bitcode(function.__qualname__, self.state.args)
        result = super().compile_extra(function)
        _libraries[result.fndesc.llvm_func_name] = result.library
        return result


class _PlainTranslator(_Translator):
    """Leaves out the passes that find nothing to do in loops over numbers, or only LLVM's work."""

    _NEEDLESS = frozenset(
        """WithLifting InlineClosureLikes MakeFunctionToJitFunction InlineInlinables LiteralUnroll
        RewriteSemanticConstants DeadBranchPrune FindLiterallyCalls NopythonRewrites
        LiteralPropagationSubPipelinePass""".split()  # noqa: SIM905
    )

    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [it for it in pipeline.passes if it[0].__name__ not in self._NEEDLESS]
        pipeline.finalize()
        return [pipeline]
