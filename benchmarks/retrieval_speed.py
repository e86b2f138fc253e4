"""Making the encoder, encoding and searching, each beside its peer. Run it on an idle machine.

The peer of encoding needs sentence-transformers.
"""

import json
import lzma
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

import rarevec
from benchmarks import common, judged
from benchmarks.judged import Collection
from benchmarks.text_peers import BagOfWords, minilm, mistyped

_ROUNDS = 3
_TEXTS_FOR_MINILM = 320
_PASSAGES, _PASSAGE_SIZE = 100_000, 600
"""And the fewest characters of each."""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def print_making(corpora: list[Path], work: Path) -> None:
    """Making the encoder is what `--encoder` adds to the whole command."""
    columns = "adapt, s", "The encoder adds, s", "÷ adapt", "Peak MB: adapt", "With the encoder"
    common.print_header("Making the encoder", "Corpus", *columns)

    def run(corpus: Path, *more: object) -> common.Cost:
        common.clear_cache()
        (out := work / "out.txt").unlink(missing_ok=True)
        return common.run_rarevec("adapt", corpus, "-o", out, *more)

    run(rarevec.sample_corpus())  # Compiling happens once, and is left out.
    for corpus in corpora:
        runs = [(*run(corpus), *run(corpus, "--encoder", work / "made")) for _ in range(_ROUNDS)]
        alone, peak, _, both, peak_of_both, _ = map(statistics.median, zip(*runs, strict=True))
        name, added = (
            corpus.parent.name if corpus.stem == "corpus.jsonl" else corpus.name,
            both - alone,
        )
        common.print_row(name, alone, added, f"{added / alone:.2f}", peak, peak_of_both)


def print_encoding(collections: dict[str, Collection]) -> None:
    common.print_header("Texts a second", "Texts", "Encoder", "MiniLM", "Ratio")
    for name, collection in collections.items():
        texts = collection.texts[:: len(collection.texts) // _TEXTS_FOR_MINILM]
        encoders = rarevec.adapt(collection.corpus).encoder().encode, minilm()
        for encode in encoders:
            encode(texts[:8])
        ours, theirs = (len(texts) / seconds(partial(encode, texts)) for encode in encoders)
        common.print_row(name, f"{ours:,.0f}", theirs, f"{ours / theirs:.0f}×")


def print_searching(data: common.Data, collections: dict[str, Collection], work: Path) -> None:
    with lzma.open(data.corpus("enwiki-articles")) as file:
        lines = (line for record in map(json.loads, file) for line in record["text"].splitlines())
        texts = list(islice((line for line in lines if len(line) >= _PASSAGE_SIZE), _PASSAGES))
    (corpus := work / "passages.jsonl").write_text(
        "".join(json.dumps({"text": text}) + "\n" for text in texts)
    )
    cost = common.run_rarevec("search", corpus, "the")
    project, bag = rarevec.adapt(corpus), BagOfWords(texts)
    project.search("the")
    title = f"{len(texts):,} passages, prepared in {cost.seconds:.0f} s and {cost.megabytes:,} MB"
    columns = "Words", "Median, ms", "95th percentile, ms", "Median ÷ one pass over the vectors"
    common.print_header(title, "Queries", *columns)
    vectors = project.encoder().encode(texts)
    peer = statistics.median(seconds(partial(np.dot, vectors, row)) for row in vectors[:20])
    for name, collection in collections.items():
        slipped = mistyped(collection.queries, bag)
        for label, queries in ((name, collection.queries), (f"{name}, mistyped", slipped)):
            taken = [seconds(partial(project.search, query)) for query in queries]
            median, slow = np.percentile(taken, [50, 95])
            words = statistics.median(len(query.split()) for query in queries)
            cells = round(words), round(1000 * median), round(1000 * slow), float(median / peer)
            common.print_row(label, *cells)


def main() -> None:
    parser = common.parser(__doc__)
    parts = "making", "encoding", "searching"
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    data = arguments.data
    collections = {name: Collection.read(data.folder / "retrieval" / name) for name in judged.NAMES}
    with common.scratch_folder() as work:
        if "making" in arguments.only:
            print_making([own.corpus for own in collections.values()], work)
        if "encoding" in arguments.only:
            print_encoding(collections)
        if "searching" in arguments.only:
            print_searching(data, collections, work)


if __name__ == "__main__":
    main()
