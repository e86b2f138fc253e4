"""How right `rarevec compare` is, on halves of real corpora: plain text files, or records.

Random halves should give no significant word. Then pairs of words trade names in one half, and
should be among the most different.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Sequence
from itertools import chain, product
from pathlib import Path
from statistics import median

import numpy as np

import rarevec
from benchmarks import common
from rarevec import Monitor, ReadOptions, Vectors
from rarevec.comparison.result import WordDifference
from rarevec.corpus.files import CorpusFiles
from rarevec.text.language import get_language

TRADED, LISTED = 30, 60
_FEWEST_USES, _MOST_USES = 20, 400
_SPLITS = "lines", "documents", "records"
"""Only the last keeps the boundaries of documents. The others make one plain file a side."""

Lines = list[list[str]]


def read_documents(path: Path, language: str) -> list[Lines]:
    tokenize = get_language(language).tokenize
    found = CorpusFiles.find(path).documents("", Monitor(on_warning=print))
    return [list(filter(None, map(tokenize, one.text.splitlines()))) for _, one in found]


def halves(documents: list[Lines], split: str, random: np.random.Generator) -> list[list[Lines]]:
    """Each half keeps the order of the corpus."""
    units = [[line] for line in chain(*documents)] if split == "lines" else documents
    parts = np.sort(random.permutation(len(units))[: len(units) // 2 * 2].reshape(2, -1))
    sides = [[units[at] for at in part] for part in parts]
    return sides if split == "records" else [[list(chain(*side))] for side in sides]


def write(documents: Sequence[Lines], path: Path) -> Path:
    if len(documents) == 1:
        return common.write_lines(documents[0], path.with_suffix(".txt"))
    records = ([json.dumps({"text": "\n".join(map(" ".join, lines))})] for lines in documents)
    return common.write_lines(records, path.with_suffix(".jsonl"))


def trades(sides: Sequence[Lines], language: str, random: np.random.Generator) -> dict[str, str]:
    counts = [Counter(chain(*side)) for side in sides]
    stop_words = get_language(language).stop_words
    suiting = [
        word
        for word in counts[0]
        if word.isalpha() and len(word) > 2 and word not in stop_words
        if all(_FEWEST_USES <= side[word] <= _MOST_USES for side in counts)
    ]
    words = random.permutation(suiting)[:TRADED].tolist()
    return dict(zip(words, reversed(words), strict=True))


def compare(
    sides: Sequence[list[Lines]], language: str, base: Vectors | None, folder: Path
) -> tuple[Sequence[WordDifference], float]:
    paths = [write(side, folder / str(at)) for at, side in enumerate(sides)]
    options, start = ReadOptions(language=language), time.perf_counter()
    found = rarevec.compare(paths[0], paths[1], phrases=False, vectors=base, options=options)
    return found.words, time.perf_counter() - start


def measure(
    documents: list[Lines], split: str, seed: int, language: str, base: Vectors | None, folder: Path
) -> tuple[int, int, int, int, int, float]:
    random = np.random.default_rng(seed)
    first, second = halves(documents, split, random)
    plain, seconds = compare([first, second], language, base, folder)
    names = trades([list(chain(*first)), list(chain(*second))], language, random)
    second = [[[names.get(token, token) for token in line] for line in lines] for lines in second]
    traded, _ = compare([first, second], language, base, folder)
    return (
        sum(not word.reason for word in plain),
        sum(word.is_significant for word in plain),
        sum(word.is_frequency_significant for word in plain),
        sum(word.term in names for word in traded[:LISTED]),
        sum(word.term in names and word.is_significant for word in traded),
        seconds,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="files or folders of many documents")
    parser.add_argument("--language", default="en", help="only English uses the starter")
    parser.add_argument("--seeds", type=int, default=3, help="the number of random splits")
    arguments = parser.parse_args()
    language = arguments.language
    base = rarevec.load_starter() if language == "en" else None
    common.print_header(
        "Halves of a corpus, with a figure for each seed",
        *("Corpus", "Split by", "Words", "Significant by chance", "The same, in frequency"),
        *(f"Of {TRADED} traded: in the first {LISTED}", "Significant", "Seconds"),
    )
    with common.scratch_folder() as folder:
        for path, split in product(arguments.corpora, _SPLITS):
            documents = read_documents(path, language)
            runs = (
                measure(documents, split, seed, language, base, folder)
                for seed in range(arguments.seeds)
            )
            words, *counts, seconds = zip(*runs, strict=True)
            cells = (", ".join(map(str, count)) for count in counts)
            common.print_row(path.name, split, f"{median(words):,.0f}", *cells, median(seconds))


if __name__ == "__main__":
    main()
