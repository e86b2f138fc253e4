"""How much of one core's peak the kernel reaches, and how soon a run stops when it is cancelled."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

import rarevec
from benchmarks import common
from rarevec import Corpus, Init, Monitor, Objective, Progress, TrainingSettings
from rarevec.training.examples import draw_windows
from rarevec.training.layout import Rows, row_type, zero_rows
from rarevec.training.model import SkipGram
from rarevec.training.simd import load, multiply_add, store
from rarevec.training.vocabulary import Vocabulary
from rarevec.vectors.compiled import hot_kernel

SETTINGS = TrainingSettings(init=Init.ONE_HOT, epochs=1, min_count=5, sample=1e-3, threads=1)


@hot_kernel
def multiply_and_add(rows: Rows, rounds: int) -> None:
    """Independent multiply-adds in registers, and nothing else."""
    strip = load(rows, 0, 0)
    for _ in range(rounds):
        strip = multiply_add(strip, 0.5, 1.0)
    store(rows, 0, 0, strip)


def peak_gigaflops() -> float:
    rows, rounds, times = zero_rows(1, row_type(208)), 20_000_000, []
    for _ in range(10):
        start = time.perf_counter()
        multiply_and_add(rows, rounds)
        times.append(time.perf_counter() - start)
    return 2 * rows["strips"][0, 0].size * rounds / min(times) / 1e9


def kernel_gigaflops(corpus: Corpus, settings: TrainingSettings) -> float:
    """Three products for each target and context, without the padding."""
    vocabulary, random = Vocabulary.of(corpus, settings), np.random.default_rng(0)
    with ThreadPoolExecutor(1) as pool:
        model = SkipGram(vocabulary, settings, pool, Monitor())
    keep = vocabulary.keep_chances(settings.sample)
    windows = draw_windows(vocabulary, range(corpus.length), settings.window, keep, random)
    targets = model.predictor.targets(windows.centres, random)
    products = (targets.ends - targets.begins) @ (windows.rights - windows.lefts - 1)
    model.train_step(0)
    start = time.perf_counter()
    for step in range(model.steps):
        model.train_step(step)
    return float(3 * 2 * settings.dim * products / (time.perf_counter() - start) / 1e9)


def seconds_to_cancel(corpus: Corpus) -> float:
    """From Cancel to the end of the call, with the default settings, checkpoint included."""
    training = threading.Event()

    def notice(progress: Progress) -> None:
        if progress.stage == "Training" and progress.done > corpus.tokens // 2:
            training.set()

    monitor = Monitor(notice)
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(rarevec.train, corpus, monitor=monitor)
        training.wait()
        start = time.perf_counter()
        monitor.cancel()
        run.exception()
        return time.perf_counter() - start


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    with common.scratch_folder() as folder:
        corpus = rarevec.read_corpus(common.write_lines(data.lines(6_000_000), folder / "text.txt"))
        peak = peak_gigaflops()
        title = f"One thread, against a peak of {peak:.0f} GFLOP/s"
        common.print_header(title, "Objective", "Dimensions", "GFLOP/s", "Share of peak")
        for objective in Objective:
            for dim in (100, 300):
                speed = kernel_gigaflops(corpus, replace(SETTINGS, objective=objective, dim=dim))
                common.print_row(objective, dim, speed, f"{speed / peak:.0%}")
        print(f"\nCancel, with {len(corpus.words):,} words: {seconds_to_cancel(corpus):.2f} s")


if __name__ == "__main__":
    main()
