"""The one way in which RareVec compiles a loop.

Importing numba takes a third of a second, so modules that use `kernel` are themselves imported
where they are first needed.
"""

import re
import sys
import zlib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from rarevec.files.cache import cache_folder
from rarevec.files.housekeeping import KERNELS_FOLDER
from rarevec.files.writing import try_writing_in

Function = TypeVar("Function", bound=Callable[..., object])

_njit = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)
# `ast` would add tens of milliseconds to every start. No import in RareVec is relative.
_IMPORT = re.compile(r"^(?:from|import) ([\w.]+)(?: import (\([^)]*\)|.*))?", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile `function` on first use and keep the machine code on disk. It releases the GIL."""
    return _cached(function)


def hot_kernel(function: Function) -> Function:
    """A `kernel` that cannot allocate, and so need not count references to its arrays.

    Threads that share arrays would otherwise contend for the counters.
    """
    return _cached(function, _nrt=False)


def inlined(function: Function) -> Function:
    """Compile a part of a kernel into its callers, so that a call is free.

    It cannot allocate. Nor can Python call it: the code for that would be most of the compiling.
    """
    return cast(Function, _njit(function, forceinline=True, _nrt=False, no_cpython_wrapper=True))


def _cached(function: Function, **options: bool) -> Function:
    """Constants and inlined parts of other files go into the machine code, but numba watches only
    the kernel's own file. So the name that it is cached under stands for the others.
    """
    function.__qualname__ += f"_{_checksum_of_sources(function.__module__):x}"
    compiled = _njit(function, nogil=True, **options)
    if _find_cache(function):
        compiled._cache = _MachineCode(function)
    return cast(Function, compiled)


class _MachineCode(FunctionCache):  # type: ignore[misc]
    """numba's cache, which loads a kernel without first setting up the compiler and SciPy."""

    def load_overload(self, signature: object, context: object) -> object:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


@cache
def _checksum_of_sources(module: str) -> int:
    """Of a module and of all that it imports from its package or from RareVec, at any remove."""
    packages = {"rarevec", module.partition(".")[0]}
    sources, waiting = dict[str, str](), [module]
    while waiting:
        if (name := waiting.pop()) in sources or name not in sys.modules:
            continue
        path = Path(sys.modules[name].__file__ or "")
        # A frozen app holds most modules in its program, which numba watches.
        sources[name] = path.read_text("utf-8") if path.suffix == ".py" and path.is_file() else ""
        if name == __name__:  # Its own imports only find a folder.
            continue
        for imported, members in _IMPORT.findall(sources[name]):
            if imported.partition(".")[0] in packages:
                waiting += [imported, *(f"{imported}.{one}" for one in re.findall(r"\w+", members))]
    return zlib.crc32("".join(sources[name] for name in sorted(sources)).encode())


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
