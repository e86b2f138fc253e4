"""`rarevec infer` against release 0.1, as whole processes. Run it on an idle Linux machine.

Release 0.1 is taken from this repository's history, and runs on the same Python and libraries.
Each release uses its own starter and its own default sources, and has its code compiled already.
"""

import compileall
import os
import random
import shutil
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import psutil

import rarevec
from benchmarks import common

FIRST_RELEASE = "6ddf9fe"
_ROOT = Path(__file__).parents[1]
_WORDS, _MANY_WORDS = 10_000, 100_000
_SINGLE_WORDS = ("recieve", "overwatered", "salt marsh")
_SECONDS_BETWEEN_LOOKS = 1.0


class Cost(NamedTuple):
    seconds: float
    megabytes: int
    """The peak of all its processes together."""


class Release:
    def __init__(self, name: str, source: Path, folder: Path) -> None:
        self.name, self.out, self._cache = name, folder / "out.txt", folder / f"cache {name}"
        paths = [source / "core", source / "resources"]
        for path in paths:
            compileall.compile_dir(path, quiet=1)
        places = {"PYTHONPATH": os.pathsep.join(map(str, paths)), "RAREVEC_CACHE": str(self._cache)}
        self._environment = os.environ | places

    def clear_cache(self) -> None:
        shutil.rmtree(self._cache, ignore_errors=True)

    def infer(self, *arguments: object) -> Cost:
        command = [sys.executable, "-m", "rarevec", "infer", *map(str, arguments), "-o", self.out]
        began, ended = time.perf_counter(), threading.Event()
        with (
            subprocess.Popen(command, env=self._environment, stderr=subprocess.DEVNULL) as process,
            ThreadPoolExecutor(1) as pool,
        ):
            peak = pool.submit(_peak_bytes, psutil.Process(process.pid), ended)
            status, seconds = process.wait(), time.perf_counter() - began
            ended.set()
        if status:
            raise SystemExit(f"Release {self.name} failed on {command}.")
        return Cost(seconds, round(peak.result() / 1e6))


def _peak_bytes(process: psutil.Process, ended: threading.Event) -> int:
    peak = 0
    while not ended.wait(_SECONDS_BETWEEN_LOOKS):
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
    return peak


def first_release(folder: Path) -> Release:
    archive, source = folder / "first.tar", folder / "first"
    subprocess.run(["git", "archive", "-o", archive, FIRST_RELEASE], cwd=_ROOT, check=True)
    shutil.unpack_archive(archive, source)
    return Release("0.1", source, folder)


def one_word(first: Release, present: Release) -> None:
    common.print_header("One word, median", "Word", "0.1, s", "Now, s", "Share of 0.1's time")
    for word in _SINGLE_WORDS:
        runs = [[each.infer(word).seconds for each in (first, present)] for _ in range(3)]
        then, now = map(statistics.median, zip(*runs, strict=True))
        common.print_row(word, then, now, f"{now / then:.2f}")


def many_words(first: Release, present: Release, corpus: Path) -> None:
    """Ours runs before and after the long run of 0.1, in case the machine's speed drifts."""
    arguments = "--missing-from", corpus, "--limit", _WORDS

    def cold_and_warm(release: Release) -> list[Cost]:
        release.clear_cache()
        return [release.infer(*arguments) for _ in range(2)]

    before, then, after = map(cold_and_warm, (present, first, present))
    columns = "Cache", "0.1, s", "Now, s", "Ratio", "0.1, MB", "Now, MB"
    common.print_header(f"{_WORDS:,} missing words of {corpus.name}", *columns)
    for cache, old, *new in zip(("empty", "filled"), then, before, after, strict=True):
        seconds = statistics.mean(each.seconds for each in new)
        ratio = f"{old.seconds / seconds:.1f}×"
        common.print_row(cache, old.seconds, seconds, ratio, old.megabytes, new[0].megabytes)


def quality(first: Release, present: Release, data: common.Data, folder: Path) -> None:
    sets = data.pairs("UMNSRS-sim", "UMNSRS-rel", "MayoSRS")
    words = common.write_lines(zip(common.all_words(sets)), folder / "words.txt")
    common.print_header("Spearman × 100, from the same corpus", "Release", *(s.name for s in sets))
    for release in (first, present):
        release.infer("--words", words, "--source", data.corpus("medical"))
        vectors = rarevec.read_vectors(release.out)
        common.print_row(release.name, *(rarevec.evaluate(each, vectors).spearman for each in sets))


def growth(present: Release, data: common.Data, folder: Path) -> None:
    """The corpus lacks too few words, so pairs of its words are added."""
    corpus = data.corpus("medical")
    found = rarevec.missing_words(rarevec.read_corpus(corpus), rarevec.load_starter())
    missing = {each.word for each in found}
    pairs = {pair for line in data.lines(None, "medical") for pair in pairwise(line)}
    # Those that hold a missing word come first, since they are the most work.
    phrases = map(" ".join, sorted(sorted(pairs), key=missing.isdisjoint))
    words = [*sorted(missing), *phrases][:_MANY_WORDS]
    random.Random(0).shuffle(words)
    arguments = "--source", corpus, "--source", "glossary"
    present.infer(words[0], *arguments)
    common.print_header("Growth", "Words", "Seconds", "A second", "Peak MB")
    for count in (_WORDS, _MANY_WORDS):
        listed = common.write_lines(zip(words[:count]), folder / "words.txt")
        seconds, megabytes = present.infer("--words", listed, *arguments)
        common.print_row(f"{len(words[:count]):,}", seconds, round(count / seconds), megabytes)


def main() -> None:
    parts = {
        "one": lambda: one_word(first, present),
        "many": lambda: many_words(first, present, data.corpus("medical")),
        "quality": lambda: quality(first, present, data, folder),
        "growth": lambda: growth(present, data, folder),
    }
    parser = common.parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    with common.scratch_folder() as folder:
        data, first, present = arguments.data, first_release(folder), Release("now", _ROOT, folder)
        small = common.write_lines(data.lines(5000, "medical"), folder / "small.txt")
        for release in (first, present):
            release.infer("--missing-from", small, "--limit", 3)
        for name in arguments.only:
            parts[name]()


if __name__ == "__main__":
    main()
