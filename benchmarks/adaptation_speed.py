"""`rarevec adapt`, from raw files to exported text, against five passes of gensim's skip-gram.

Run it on an idle Linux machine.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from gensim.models import Word2Vec

import rarevec
from benchmarks import common

_SECONDS_BETWEEN_LOOKS = 0.05


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of all its processes together, with the pages of files that they have mapped."""
    private_megabytes: float
    """Without those pages, which the system may drop at any time."""


def adapt(corpus: Path, folder: Path) -> Run:
    """The whole command, with an empty cache."""
    shutil.rmtree(os.environ["RAREVEC_CACHE"], ignore_errors=True)
    (out := folder / "out.txt").unlink(missing_ok=True)
    command = [sys.executable, "-m", "rarevec", "adapt", str(corpus), "-o", str(out)]
    start, peak, private = time.perf_counter(), 0, 0
    process = psutil.Popen(command, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            uses = [own.memory_info() for own in (process, *process.children(recursive=True))]
            peak = max(peak, sum(use.rss for use in uses))
            private = max(private, sum(use.rss - use.shared for use in uses))
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    if process.returncode:
        raise SystemExit(f"This failed: {' '.join(command)}")
    return Run(time.perf_counter() - start, peak / 1e6, private / 1e6)


def train_gensim(text: Path) -> float:
    """Seconds to count and train, on text that is already split into words."""
    start = time.perf_counter()
    Word2Vec(corpus_file=str(text), sg=1, vector_size=300, epochs=5, workers=os.cpu_count())
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    columns = ("Corpus", "Tokens", "adapt, s", "Peak MB", "gensim, s", "adapt ÷ gensim")
    with common.scratch_folder() as folder:
        adapt(rarevec.sample_corpus(), folder)  # Compiling happens once, and is left out.
        common.print_header("Adapting the starter", *columns)
        for corpus in arguments.corpora:
            text = common.write_lines(common.token_lines([corpus]), folder / "text.txt")
            runs = [(*adapt(corpus, folder), train_gensim(text)) for _ in range(arguments.rounds)]
            seconds, megabytes, _, peer = map(statistics.median, zip(*runs, strict=True))
            tokens = f"{rarevec.read_corpus(text).tokens:,}"
            cells = seconds, round(megabytes), peer, f"{seconds / peer:.2f}"
            common.print_row(corpus.name, tokens, *cells)


if __name__ == "__main__":
    main()
