"""`rarevec adapt`, from raw files to exported text, against five passes of gensim's skip-gram.

Run it on an idle Linux machine.
"""

import argparse
import os
import statistics
import time
from pathlib import Path

from gensim.models import Word2Vec

import rarevec
from benchmarks import common


def adapt(corpus: Path, folder: Path) -> common.Cost:
    """The whole command, with an empty cache."""
    common.clear_cache()
    (out := folder / "out.txt").unlink(missing_ok=True)
    return common.run_rarevec("adapt", corpus, "-o", out)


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
