"""Compiles the loops with Numba, into machine code that runs without Numba.

This is a program, which `code_cache` starts. It saves the code in the file that it is given or, given none,
prints it.
"""

import gc
import os
import sys
import threading
from itertools import count
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from llvmlite import binding as llvm
from numba import types
from numba.extending import intrinsic, overload, register_jitable

from gaintree.learn.loops import code_cache, counting, cuts, groups, impurity, level, routing, scoring
from gaintree.learn.loops.machine_code import target_machine
from gaintree.learn.loops.numba_arrays import PlainArray, from_numpy, word_at
from gaintree.learn.loops.signatures import LOOPS, ArgumentType, Loop, TupleType, signature
from gaintree.learn.loops.structs import ArrayType
from gaintree.model import measures

# Without Numba's runtime, the code needs nothing of Numba's when it runs. `_nrt` is private to Numba, so
# pyproject.toml has an upper bound on its version.
OPTIONS = {"_nrt": False, "error_model": "numpy"}


def compile_loops() -> bytes:
    """An object file with a C function for each loop, named after it."""
    _register_functions()
    machine, whole = target_machine(), llvm.parse_assembly("")
    for loop in LOOPS:
        entry = _entry_point(loop)
        module = llvm.parse_assembly(entry.inspect_llvm())
        for function in module.functions:
            if function.name == entry.native_name:
                function.name = loop.__name__
            elif not function.is_declaration:
                function.linkage = "internal"
        whole.link_in(module)
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(whole, passes)
    needed = [each.name for each in whole.functions if each.is_declaration]
    if outside := [name for name in needed if not name.startswith("llvm.") and name != "log2"]:
        raise RuntimeError(f"A loop may not allocate or raise, but the compiled code calls {outside}.")
    code: bytes = machine.emit_object(whole)
    return code


def _register_functions() -> None:
    """Let compiled loops call the plain Python functions beside them."""
    options = OPTIONS | {"no_cfunc_wrapper": True}
    overload(counting.tally, jit_options=options, strict=False)(lambda *_: counting.compiled_tally)
    functions = {
        function
        for module in (counting, cuts, groups, impurity, level, routing, scoring)
        for function in vars(module).values()
        if isinstance(function, FunctionType) and function is not counting.tally
    }
    for function in functions:
        is_small = function.__module__ in (impurity.__name__, measures.__name__) or function in (
            counting.code_at,
            routing.child_for,
        )
        register_jitable(**options, forceinline=is_small)(function)


def _entry_point(loop: Loop) -> Any:
    """A C function that takes the address of the loop's arguments, as `machine_code` lays them out."""
    arguments = _numba_type(signature(loop))

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        places = count()

        def read(kind: Any) -> Any:
            if isinstance(kind, types.BaseTuple):
                return context.make_tuple(builder, kind, [read(item) for item in kind])
            word = word_at(builder, values[0], next(places))
            if isinstance(kind, PlainArray):
                return from_numpy(context, builder, kind, word)
            if kind == types.float64:
                return builder.bitcast(word, context.get_value_type(kind))
            return context.cast(builder, word, types.int64, kind)

        return read(arguments)

    unpack = intrinsic(lambda context, address: (arguments(address), generate))

    def call(address: int) -> Any:
        return loop(*unpack(address))

    result = types.void if loop.__annotations__["return"] is None else types.int64
    return numba.cfunc(result(types.int64), **OPTIONS)(call)


def _numba_type(declared: ArgumentType) -> Any:
    if isinstance(declared, TupleType):
        return types.BaseTuple.from_types(list(map(_numba_type, declared.items)), declared.kind)
    if isinstance(declared, ArrayType):
        return PlainArray(numba.from_dtype(declared.dtype), declared.ndim)
    return numba.typeof(declared())


def _compile_in_background(path: Path) -> None:
    if hasattr(os, "nice"):
        os.nice(5)
    limit = threading.Timer(code_cache.MOST_SECONDS, os._exit, [1])
    limit.daemon = True
    limit.start()
    code_cache.save(path, compile_loops())


if __name__ == "__main__":
    gc.disable()
    if sys.argv[1:]:
        _compile_in_background(Path(sys.argv[1]))
    else:
        sys.stdout.buffer.write(compile_loops())
    gc.freeze()
