"""Reading and writing word2vec text against gensim: time, memory, reopening, and growth.

    python -m benchmarks.vector_files [--words 400000] [--dim 300]

Each measurement is a process of its own. Times leave out imports, and for RareVec the loading of
its compiled code. A first reading includes making the cache entry. gensim, which would take minutes
at the full size, is compared at a tenth of it.
"""

import argparse
import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil

import rarevec
from benchmarks.common import print_header, print_row, scratch_folder
from rarevec.warm_up import FOR_VECTOR_FILES

_MEGABYTE = 1e6
_POLL_SECONDS = 0.002


def table(words: int, dim: int) -> rarevec.Vectors:
    """Values with all their digits, and one word in fifty outside ASCII."""
    matrix = np.random.default_rng(0).standard_normal((words, dim), np.float32)
    matrix *= 0.2
    return rarevec.Vectors([f"{'word' if n % 50 else 'wörd'}{n}" for n in range(words)], matrix)


def prepare(task: str, path: Path, words: int, dim: int) -> Callable[[], object]:
    if task.startswith("gensim"):
        from gensim.models import KeyedVectors

        if task == "gensim read":
            return lambda: KeyedVectors.load_word2vec_format(str(path))
        keyed, vectors = KeyedVectors(dim), table(words, dim)
        keyed.add_vectors(list(vectors.words), vectors.matrix)
        return lambda: keyed.save_word2vec_format(str(path.with_suffix(".gensim")))
    if task != "reopen":  # Reopening needs no compiled code.
        FOR_VECTOR_FILES.use(rarevec.Monitor())
    if task == "write":
        vectors = table(words, dim)
        return lambda: rarevec.write_vectors(vectors, path)
    return lambda: rarevec.read_vectors(path)


def watch(work: Callable[[], object]) -> dict[str, float]:
    """Run `work` on a thread, as the window does, while this one notes memory and its own waits."""
    process, results = psutil.Process(), []
    worker = threading.Thread(target=lambda: results.append(work()))
    before = peak = process.memory_info().rss
    started = last = time.perf_counter()
    stall = 0.0
    worker.start()
    while worker.is_alive():
        worker.join(_POLL_SECONDS)
        peak, now = max(peak, process.memory_info().rss), time.perf_counter()
        stall, last = max(stall, now - last), now
    if not results:
        raise SystemExit("The work failed.")
    return {"seconds": last - started, "added": peak - before, "peak": peak, "stall": stall}


def measure(task: str, path: Path, words: int, dim: int) -> dict[str, float]:
    command = [sys.executable, "-m", __spec__.name, f"--words={words}", f"--dim={dim}"]
    return json.loads(subprocess.check_output([*command, "--child", task, str(path)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--dim", type=int, default=300)
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    given = parser.parse_args()
    words, dim = given.words, given.dim
    if given.child:
        print(json.dumps(watch(prepare(given.child[0], Path(given.child[1]), words, dim))))
        return

    with scratch_folder() as folder:
        tasks = ("write", "read", "reopen", "gensim write", "gensim read")
        tenth = {task: measure(task, folder / "a.txt", words // 10, dim) for task in tasks}
        whole = {task: measure(task, folder / "b.txt", words, dim) for task in tasks[:3]}

    title = f"word2vec text, {words // 10:,} words × {dim}"
    print_header(title, "Task", "RareVec, s", "gensim, s", "Speed-up")
    for task in tasks[:2]:
        ours, theirs = tenth[task]["seconds"], tenth[f"gensim {task}"]["seconds"]
        print_row(task, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×")

    matrix = 4 * words * dim
    title = f"Ten times the size: {words:,} words, a matrix of {matrix / _MEGABYTE:,.0f} MB"
    memory = ("Added memory ÷ matrix", "Whole process ÷ matrix")
    print_header(title, "Task", "Seconds", "Time ÷ a tenth's", *memory, "Longest stall, ms")
    for task, each in whole.items():
        seconds, growth = each["seconds"], each["seconds"] / tenth[task]["seconds"]
        shares = (f"{each[name] / matrix:.2f}" for name in ("added", "peak"))
        print_row(task, f"{seconds:.2f}", growth, *shares, round(1000 * each["stall"]))


if __name__ == "__main__":
    main()
