"""How long a new user waits for compiling, who opens the window and at once drops a corpus.

    xvfb-run .venv/bin/python -m benchmarks.first_run CORPUS

Each row is a process of its own, with no compiled code and an empty cache. `./run` and the Windows
installer first call `rarevec-gui --compile`; pip and the other packages do not.
"""

import argparse
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from numba.core import event
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.common import print_header, print_row, scratch_folder
from benchmarks.window import watch
from rarevec.runtime.compiling import STAGE
from rarevec_gui.app import open_window

_TICK_MS = 20


def drop_and_adapt(corpus: Path, folder: Path, row: str) -> None:
    window = open_window(QApplication([]), folder)
    QTest.qWaitForWindowExposed(window)
    jobs, waited, last = window.workspace.jobs, Counter[bool](), [time.perf_counter()]

    def tick() -> None:
        now = time.perf_counter()
        waited[any(job.progress.stage == STAGE for job in jobs.shown)] += now - last[0]
        last[0] = now

    timer = QTimer(interval=_TICK_MS, timeout=tick)
    timer.start()
    with event.install_recorder("numba:compile") as compiled:
        steps = lambda: window.workspace.opener.open([corpus]), window.words.infer.click
        stalls = [watch(window, step, shown_only=True) for step in steps]
    if not window.workspace.words.entries.inferences:
        raise SystemExit("The words were not inferred.")
    seconds, longest = sum(map(sum, stalls)) / 1000, round(max(map(max, stalls)))
    print_row(row, float(seconds), float(waited[True]), len(compiled.buffer) // 2, longest)
    window.workspace.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--row", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.row:
        drop_and_adapt(arguments.corpus, Path(os.environ["RAREVEC_CACHE"]), arguments.row)
        return
    columns = "Drop and adapt, s", "Waiting for compiling, s", "Compiled in the window", "Stall, ms"
    print_header("The first run", "Set-up", *columns)
    for is_prepared in (True, False):
        with scratch_folder() as folder:
            fresh = os.environ | {"NUMBA_CACHE_DIR": str(folder / "kernels")}
            row, began = "None", time.perf_counter()
            if is_prepared:
                command = [Path(sys.executable).with_name("rarevec-gui"), "--compile"]
                subprocess.run(command, env=fresh, check=True)
                row = f"--compile, in {time.perf_counter() - began:.0f} s"
            command = [
                sys.executable,
                "-m",
                "benchmarks.first_run",
                arguments.corpus,
                f"--row={row}",
            ]
            subprocess.run(command, env=fresh, check=True)


if __name__ == "__main__":
    main()
