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
from pathlib import Path

from gensim.models import Word2Vec

import rarevec
from benchmarks import common


def adapt(corpus: Path, folder: Path) -> tuple[float, float]:
    """Seconds and peak megabytes of the whole command, with an empty cache."""
    shutil.rmtree(os.environ["RAREVEC_CACHE"], ignore_errors=True)
    command = [sys.executable, "-m", "rarevec", "adapt", str(corpus), "-o", str(folder / "out.txt")]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss / 1000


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
            seconds, megabytes, peer = map(statistics.median, zip(*runs, strict=True))
            tokens = f"{rarevec.read_corpus(text).tokens:,}"
            cells = seconds, round(megabytes), peer, f"{seconds / peer:.2f}"
            common.print_row(corpus.name, tokens, *cells)


if __name__ == "__main__":
    main()
