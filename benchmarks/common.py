"""What the benchmark scripts share: the data folder, fixed thirds, samples, costs and tables."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

import rarevec
from rarevec import Monitor, PairSet
from rarevec.corpus.files import CorpusFiles
from rarevec.text.language import get_language

_SECONDS_BETWEEN_LOOKS = 0.1
_PAIR_FILES = {
    "MEN": "MEN_dataset_natural_form_full",
    "WS353": "wordsim353_combined.csv",
    "RW": "rw.txt",
    "SimLex": "SimLex-999.txt",
    "Card-660": "card-660.tsv",
    "UMNSRS-sim": "UMNSRS_similarity.csv",
    "UMNSRS-rel": "UMNSRS_relatedness.csv",
    "MayoSRS": "MayoSRS.csv",
}


class Data:
    """A folder that holds `corpora/NAME.jsonl.xz` and the pair sets in `wordsim/`."""

    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)

    def corpus(self, name: str) -> Path:
        return self.folder / "corpora" / f"{name}.jsonl.xz"

    def labelled(self, name: str) -> Path:
        return self.folder / "labelled" / name

    def pairs(self, *names: str) -> list[PairSet]:
        paths = (self.folder / "wordsim" / _PAIR_FILES[name] for name in names)
        return [PairSet(n, rarevec.read_pairs(p).pairs) for n, p in zip(names, paths, strict=True)]

    def lines(self, tokens: int | None, *names: str) -> Iterator[list[str]]:
        """The lines of the corpora (by default, Wikipedia articles), up to `tokens` tokens."""
        for line in token_lines(map(self.corpus, names or ["enwiki-articles"])):
            yield line
            if tokens and (tokens := tokens - len(line)) <= 0:
                return
        if tokens:
            raise SystemExit(f"The corpora are {tokens:,} tokens too short.")


def token_lines(paths: Iterable[Path], language: str = "en") -> Iterator[list[str]]:
    tokenize = get_language(language).tokenize
    for _, document in CorpusFiles.find(paths).documents("", Monitor(on_warning=print)):
        yield from filter(None, map(tokenize, document.text.splitlines()))


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Data, help=Data.__doc__)
    return arguments


def other_two_thirds(pair_set: PairSet) -> PairSet:
    """What `tuning_third` leaves."""
    return PairSet(pair_set.name, tuple(pair for at, pair in enumerate(pair_set.pairs) if at % 3))


def all_words(sets: Sequence[PairSet]) -> list[str]:
    return list(dict.fromkeys(word for pair_set in sets for word in pair_set.words))


def write_lines(lines: Iterable[Sequence[str]], path: Path) -> Path:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(" ".join(line) + "\n" for line in lines)
    return path


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that also holds RareVec's cache, so that a run starts cold."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["RAREVEC_CACHE"] = str(Path(folder, "cache"))
        yield Path(folder)


def clear_cache() -> None:
    shutil.rmtree(os.environ["RAREVEC_CACHE"], ignore_errors=True)


class Cost(NamedTuple):
    seconds: float
    megabytes: int
    """The peak of all its processes together, with the pages of files that they have mapped."""
    private_megabytes: int
    """Without those pages, which the system may drop at any time."""


def run_rarevec(*arguments: object) -> Cost:
    """A command from start to exit. The figures of memory are Linux's."""
    command = [sys.executable, "-m", "rarevec", *map(str, arguments)]
    start, peak, private = time.perf_counter(), 0, 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            uses = [own.memory_info() for own in (process, *process.children(recursive=True))]
            peak = max(peak, sum(use.rss for use in uses))
            private = max(private, sum(use.rss - use.shared for use in uses))
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    if process.returncode:
        raise SystemExit(f"This failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, round(peak / 1e6), round(private / 1e6))


def vectors_of(command: Sequence[object], words: Sequence[str], work: Path) -> rarevec.Vectors:
    """What a command writes for these words."""
    (listed := work / "words.txt").write_text("\n".join(words), "utf-8")
    run_rarevec(*command, "--words", listed, "-o", work / "out.txt")
    return rarevec.read_vectors(work / "out.txt")


def print_header(title: str, *columns: str) -> None:
    print(f"\n{title} ({platform.machine()}, {os.cpu_count()} cores)\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")


def print_row(*cells: object) -> None:
    shown = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)
