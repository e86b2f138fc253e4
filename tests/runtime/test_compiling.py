import os
import subprocess
import sys
from functools import partial

from rarevec import Monitor
from rarevec.runtime.compiling import STAGE, Kernels

# Prints whether preparing loaded numba here, and then the kernels that reading had to compile.
PROGRAM = """
import sys
from rarevec import Monitor, read_corpus
from rarevec.warm_up import FOR_READING

FOR_READING.prepare(Monitor())
print("numba" in sys.modules)
read_corpus(sys.argv[1])
from rarevec.corpus.encoder import _cut, _expand
print([len(each.stats.cache_misses) for each in (_cut, _expand)])
"""


def note_process(path, monitor):
    with path.open("a") as file:
        print(os.getpid(), file=file)


def note_and_fail(path, monitor):
    note_process(path, monitor)
    raise RuntimeError


def test_the_process_that_needs_the_kernels_compiles_none(write, tmp_path):
    command = [sys.executable, "-c", PROGRAM, write("a.txt", "An otter.")]
    nothing_compiled = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    assert subprocess.check_output(command, env=nothing_compiled, text=True) == "False\n[0, 0]\n"


def test_it_is_done_once_and_in_another_process(tmp_path):
    kernels, stages = Kernels("once", partial(note_process, tmp_path / "log")), []
    monitor = Monitor(on_progress=lambda progress: stages.append(progress.stage))
    kernels.prepare(monitor)
    assert set(stages) == {STAGE}
    stages.clear()
    kernels.prepare(monitor)
    (process,) = (tmp_path / "log").read_text().split()
    assert int(process) != os.getpid()
    assert stages == []


def test_a_failure_is_left_to_the_real_work_and_is_not_repeated(tmp_path, cache):
    kernels = Kernels("failing", partial(note_and_fail, tmp_path / "log"))
    for _ in range(2):
        kernels.prepare(Monitor())
    assert len((tmp_path / "log").read_text().split()) == 1
    assert not list(cache.glob("kernels/*"))
