"""Makes a kernel into machine code for this processor, and keeps that in the cache."""

import inspect
import pickle
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba.core import serialize
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import Environment, lookup_environment
from numba.core.funcdesc import FunctionDescriptor
from numba.core.runtime import rtsys

from seqsim.kernels.builtin_calls import add_direct_call
from seqsim.kernels.cache import announce_cache_miss, sole_maker, write_entry
from seqsim.kernels.linking import FOR_THIS_PROCESS, Linkable, link, numba_context
from seqsim.kernels.numba_types import type_from_python

_DIRECT = "direct."


class MachineCode(NamedTuple):
    """A kernel that can be run."""

    call: Callable[..., Any]  # From Python, without Numba's search for matching types.
    address: int  # For `call_at`.
    direct_call: int  # The address of a built-in's code, or 0.
    symbols: frozenset[str]  # Of every kernel that it can reach.
    uses_objects: bool  # Python's, from the modules that it was compiled from.


class _Compiled(NamedTuple):
    library: Any
    descriptor: Any
    environments: list[Any]  # The Python objects that the code uses; the entry's own come first.
    symbols: frozenset[str]


def machine_code(
    kernel: Linkable, path: Path, shape: Mapping[str, int], releases_gil: bool
) -> MachineCode:
    """Reads a kernel's machine code from the cache, or compiles it. The path is its alone."""
    with global_compiler_lock, sole_maker(path) as saved:
        if saved is not None:
            return restored(saved)
        announce_cache_miss()
        code, saved = compiled_anew(kernel, path.stem, shape, releases_gil)
        if saved:
            write_entry(path, saved)
        return code


def compiled_anew(
    kernel: Linkable, name: str, shape: Mapping[str, int], releases_gil: bool = False
) -> tuple[MachineCode, bytes]:
    """A kernel's machine code, and the same for `restored`, unless it holds an address."""
    with global_compiler_lock:
        compiled, saved = _compile(kernel, f"seqsim_{name}", shape, releases_gil), b""
        if FOR_THIS_PROCESS not in compiled.symbols:
            saved = serialize.dumps(compiled._replace(library=_object_code(compiled.library)))
        return _loaded(compiled), saved


def restored(saved: bytes) -> MachineCode:
    """Loads saved machine code. Whoever made it can do anything that this process can."""
    with global_compiler_lock:
        compiled: _Compiled = pickle.loads(saved)
        library = numba_context().codegen().unserialize_library(compiled.library)
        return _loaded(compiled._replace(library=library))


def _object_code(library: Any) -> Any:
    """Numba would add the bitcode, which is slow to read, and gives it only the names."""
    defined = (it for it in library._final_module.functions if not it.is_declaration)
    names = (it.name for it in defined if it.linkage == llvm.Linkage.external)
    source = "\n".join(f'define void @"{name}"() {{ ret void }}' for name in names)
    library._shared_module = llvm.parse_assembly(source)
    return library.serialize_using_object_code()


def _compile(kernel: Linkable, name: str, shape: Mapping[str, int], releases_gil: bool) -> Any:
    context = numba_context().subtarget(enable_nrt=True)
    context.refresh()
    descriptor = _descriptor(kernel, name)
    environment = Environment.from_fndesc(descriptor)
    module, symbols = link(kernel, descriptor.llvm_func_name, shape)
    library = context.codegen().create_library(name)
    library.enable_object_caching()
    with context.push_code_library(library):
        context.create_cpython_wrapper(library, descriptor, environment, None, releases_gil)
        add_direct_call(context, library, descriptor, _DIRECT + descriptor.llvm_func_name)
    library._final_module.link_in(module)
    library.add_linking_library(rtsys.library)
    library.finalize()
    used = (lookup_environment(each.name) for each in library._final_module.global_variables)
    return _Compiled(library, descriptor, [environment, *filter(None, used)], symbols)


def _descriptor(kernel: Linkable, name: str) -> Any:
    parameters = inspect.signature(kernel.function).parameters
    return FunctionDescriptor(
        native=True,
        modname=__name__,
        qualname=name,
        unique_name=name,
        doc="",
        typemap=None,
        restype=kernel.signature.return_type,
        calltypes=None,
        args=tuple(parameters),
        kws=(),
        argtypes=tuple(type_from_python(each.annotation) for each in parameters.values()),
    )


def _loaded(compiled: _Compiled) -> MachineCode:
    library, descriptor, environments, symbols = compiled
    for environment in environments:
        library.codegen.set_env(environment.env_name, environment)
    library.environments = environments  # The machine code holds no reference of its own.
    call = numba_context().get_executable(library, descriptor, environments[0])
    address = library.get_pointer_to_function(descriptor.llvm_func_name)
    direct_call = library.get_pointer_to_function(_DIRECT + descriptor.llvm_func_name)
    return MachineCode(
        call,
        address,
        direct_call,
        symbols,
        any(each is not environments[0] for each in environments),
    )
