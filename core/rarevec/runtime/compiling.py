"""Compiling numba's kernels ahead of need, in another process.

numba keeps machine code on disk, so this happens once for each installation. Compiling in the
window's own process would hold Python's lock for many seconds.
"""

import os
import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from rarevec.errors import FileError
from rarevec.files.cache import cache_folder, fingerprint, make_private_folder
from rarevec.files.housekeeping import KERNELS_FOLDER
from rarevec.files.paths import file_state
from rarevec.monitor import Memo, Monitor, unheard
from rarevec.runtime.worker import run_in_worker

STAGE = "Preparing RareVec for this computer (once only)"

_tried = Memo()


class Kernels(NamedTuple):
    name: str
    use: Callable[[Monitor], object]
    """Does a tiny piece of the work that needs them."""

    def prepare(self, monitor: Monitor) -> None:
        """Returns once they are compiled, or that has failed. Two threads share one process."""
        if not self._mark.exists():
            monitor.report(STAGE)
            _tried.get(self.name, partial(self._compile_elsewhere, monitor), monitor)

    def _compile_elsewhere(self, monitor: Monitor) -> None:
        try:
            run_in_worker(self._compile, monitor)
        except Exception:  # The work that needs them will fail too, and say why.
            monitor.check()

    def _compile(self, _: Monitor) -> None:
        self.use(unheard())
        make_private_folder(self._mark.parent)
        self._mark.touch()

    @property
    def _mark(self) -> Path:
        """A file that saves starting a process only to find that there is nothing to do."""
        name = f"{fingerprint(self.name, _installation())}.compiled"
        return cache_folder() / KERNELS_FOLDER / name


@cache
def _installation() -> str:
    """Changes whenever numba would compile again."""
    numba = find_spec("numba")
    sources, states = sorted(Path(__file__).parents[1].rglob("*.py")), []
    for file in [os.path.realpath(sys.executable), str(numba and numba.origin), *map(str, sources)]:
        with suppress(FileError):  # A frozen app has no sources.
            states.append((file, file_state(Path(file))))
    return fingerprint(platform.node(), states)
