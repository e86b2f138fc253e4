"""The one way in which RareVec compiles a loop.

Importing numba takes a third of a second, so modules that use `kernel` are themselves imported
where they are first needed.
"""

import sys
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar, cast

import numba

from rarevec.files.cache import cache_folder
from rarevec.files.housekeeping import KERNELS_FOLDER
from rarevec.files.writing import try_writing_in

Function = TypeVar("Function", bound=Callable[..., object])

_njit = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)


def kernel(function: Function) -> Function:
    """Compile `function` on first use and keep the machine code on disk. It releases the GIL."""
    return cast(Function, _njit(function, cache=_find_cache(function), nogil=True))


def hot_kernel(function: Function) -> Function:
    """A `kernel` that cannot allocate, and so need not count references to its arrays.

    Threads that share arrays would otherwise contend for the counters. Its parts may lie in any
    file of its folder: numba watches only one file, so the cache's name stands for them all.
    """
    sources = sorted(Path(function.__code__.co_filename).parent.glob("*.py"))
    function.__qualname__ += f"_{zlib.crc32(b''.join(map(Path.read_bytes, sources))):x}"
    return cast(Function, _njit(function, cache=_find_cache(function), nogil=True, _nrt=False))


def inlined(function: Function) -> Function:
    """Compile a part of a kernel into its callers, so that a call is free.

    It cannot allocate. Nor can Python call it: the code for that would be most of the compiling.
    """
    return cast(Function, _njit(function, forceinline=True, _nrt=False, no_cpython_wrapper=True))


def _find_cache(function: Callable[..., object]) -> bool:
    """Point numba to a folder for machine code. False if there is none that can be written.

    numba itself tries each folder with `tempfile`, which takes hours where Windows forbids it.
    """
    if not numba.config.CACHE_DIR:
        beside = Path(function.__code__.co_filename).with_name("__pycache__")
        # A frozen app may be signed, and must then stay as it is.
        if not getattr(sys, "frozen", False) and _is_writable(beside):
            return True
        numba.config.CACHE_DIR = str(cache_folder() / KERNELS_FOLDER)
    return _is_writable(Path(numba.config.CACHE_DIR))


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try_writing_in(folder)
    except OSError:
        return False
    return True
