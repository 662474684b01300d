"""Loads the compiled loops and calls them. It needs only llvmlite, which loads much faster than Numba."""

import ctypes
import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding as llvm

from gaintree.learn.loops.signatures import LOOPS, Loop, TupleType, flattened, signature
from gaintree.learn.loops.structs import ArrayType

C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)
"""While it runs, other threads may run Python."""


def target_machine() -> Any:
    """Any processor of this family, so that computers can share a cache. The rest is as Numba has it."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = {"x86": "static", "ppc": "pic"}.get(target.name[:3], "default")
    return target.create_target_machine(opt=3, reloc=relocation, codemodel="jitdefault", jit=True)


class MachineCode:
    def __init__(self, code: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        self.loops = {loop: _caller(loop, self._engine.get_function_address(loop.__name__)) for loop in LOOPS}


def _caller(loop: Loop, address: int) -> Callable[..., int]:
    """Each number is passed in 8 bytes, and each array as its address, which in CPython is its `id`."""
    function, declared = C_FUNCTION(address), signature(loop)
    layout = struct.Struct("".join("d" if each is float else "q" for each in flattened(declared)))

    def call(*arguments: Any) -> int:
        words: list[Any] = []
        _add_words(declared, arguments, words)
        result: int = function(layout.pack(*words))
        return result

    return call


def _add_words(declared: TupleType, values: tuple[Any, ...], words: list[Any]) -> None:
    for kind, value in zip(declared.items, values, strict=True):
        if type(kind) is ArrayType:
            dtype, ndim = kind
            # Compiled code would misread any other array.
            if not (
                isinstance(value, np.ndarray)
                and value.dtype == dtype
                and value.ndim == ndim
                and value.flags.c_contiguous
            ):
                raise TypeError(f"A loop takes {kind} in C order, but was given {value!r}.")
            words.append(id(value))
        elif type(kind) is TupleType:
            _add_words(kind, value, words)
        else:
            words.append(value)
