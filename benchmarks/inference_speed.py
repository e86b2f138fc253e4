"""`rarevec infer` against fastText, which also gives unseen words a vector from a corpus.

Run it on an idle Linux machine.
"""

import os
import random
import statistics
import time
from itertools import pairwise
from pathlib import Path

from gensim.models import FastText

import rarevec
from benchmarks import common

_WORDS, _MANY_WORDS = 10_000, 100_000


def against_fasttext(data: common.Data, folder: Path) -> None:
    corpus, out = data.corpus("medical"), folder / "out.txt"
    sets = data.pairs("UMNSRS-sim", "UMNSRS-rel", "MayoSRS")
    words = common.all_words(sets)
    text = common.write_lines(data.lines(None, "medical"), folder / "text.txt")
    start = time.perf_counter()
    trained = FastText(corpus_file=str(text), sg=1, workers=os.cpu_count()).wv
    peer = time.perf_counter() - start

    common.print_header(f"{_WORDS:,} missing words", "Cache", "Seconds", "Peak MB", "÷ fastText")
    common.clear_cache()
    for cache in ("empty", "filled"):
        cost = common.run_rarevec("infer", "--missing-from", corpus, "--limit", _WORDS, "-o", out)
        common.print_row(cache, cost.seconds, cost.megabytes, f"{cost.seconds / peer:.2f}")
    one = statistics.median(common.run_rarevec("infer", "recieve", "-o", out)[0] for _ in range(3))
    common.print_row("one word alone", one, "", f"{one / peer:.2f}")
    common.print_row("fastText's training", peer, "", "")

    listed = common.write_lines(zip(words), folder / "words.txt")
    common.run_rarevec("infer", "--words", listed, "--source", corpus, "-o", out)
    sums = [sum(trained[part] for part in word.lower().split()) for word in words]
    common.print_header("Spearman × 100", "Vectors", *(pairs.name for pairs in sets))
    for name, vectors in (
        ("RareVec", rarevec.read_vectors(out)),
        ("fastText", rarevec.Vectors(words, sums)),
    ):
        common.print_row(name, *(rarevec.evaluate(pairs, vectors).spearman for pairs in sets))


def growth(data: common.Data, folder: Path) -> None:
    """The corpus lacks too few words, so pairs of its words are added."""
    corpus = data.corpus("medical")
    found = rarevec.missing_words(rarevec.read_corpus(corpus), rarevec.load_starter())
    missing = {entry.word for entry in found}
    pairs = {pair for line in data.lines(None, "medical") for pair in pairwise(line)}
    # Those that hold a missing word come first, since they are the most work.
    phrases = map(" ".join, sorted(sorted(pairs), key=missing.isdisjoint))
    words = [*sorted(missing), *phrases][:_MANY_WORDS]
    random.Random(0).shuffle(words)
    arguments = "--source", corpus, "--source", "glossary", "-o", folder / "out.txt"
    common.run_rarevec("infer", words[0], *arguments)
    common.print_header("Growth", "Words", "Seconds", "A second", "Peak MB")
    for count in (_WORDS, _MANY_WORDS):
        listed = common.write_lines(zip(words[:count]), folder / "words.txt")
        seconds, megabytes, _ = common.run_rarevec("infer", "--words", listed, *arguments)
        common.print_row(f"{len(words[:count]):,}", seconds, round(count / seconds), megabytes)


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    with common.scratch_folder() as folder:
        # Compiling happens once, and is left out.
        common.run_rarevec(
            "infer", "--missing-from", rarevec.sample_corpus(), "-o", folder / "a.txt"
        )
        against_fasttext(data, folder)
        growth(data, folder)


if __name__ == "__main__":
    main()
