"""How right `rarevec trend` is, on random groups of a real corpus's documents.

Each 95% interval should cover the whole corpus's value, and no change should be found. Then
other words take some words' names from one group on, and that group should be found.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

import rarevec
from benchmarks import common
from benchmarks.comparison import Lines, read_documents
from rarevec import Estimated, WordTrend
from rarevec.monitor import unheard
from rarevec.text.language import get_language

_BANDS = (10, 40), (40, 200), (200, 2000)
"""Of a word's uses in the corpus."""
_WORDS_OF_A_BAND = 12
_USES_FOR_SENSES = 60, 2000
_TRIED_FOR_SENSES = 1000
_MOST_WITH_SENSES = 40
_PERIODS = 8
_PLANTED = 21
_PLANTED_USES = 80, 400


def write_table(
    documents: Sequence[Lines], columns: Mapping[str, Iterable[int]], path: Path
) -> Path:
    texts = ("\n".join(map(" ".join, lines)) for lines in documents)
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([(*columns, "text"), *zip(*columns.values(), texts, strict=True)])
    return path


def words_used(
    counts: Counter[str], band: tuple[int, int], random: np.random.Generator
) -> list[str]:
    suiting = sorted(word for word, uses in counts.items() if band[0] <= uses < band[1])
    return list(map(str, random.permutation(suiting)))


def share(hits: Iterable[bool]) -> str:
    hits = list(hits)
    return f"{np.mean(hits):.1%} of {len(hits):,}" if hits else "–"


def covers(figure: Estimated, truth: float) -> bool:
    return figure.low <= truth <= figure.high


def measure_coverage(
    table: Path,
    columns: Sequence[str],
    words: Sequence[str],
    split: Sequence[str],
    near: Sequence[str],
) -> list[str]:
    def follow(words: Sequence[str], *, senses: bool) -> list[WordTrend]:
        runs = (
            rarevec.trend(table, words, by=column, near=near, senses=senses, monitor=unheard())
            for column in (columns if words else ())
        )
        return [word for run in runs for word in run.words]

    plain, divided = follow(words, senses=False), follow(split, senses=True)
    uses = [(word, group) for word in plain for group in word.groups]
    return [
        share(covers(group.per_million, word.per_million) for word, group in uses),
        share(
            covers(own, w.nearness[to]) for w, group in uses for to, own in group.nearness.items()
        ),
        share(
            covers(own, word.senses[0].share)
            for word in divided
            for group in word.groups
            for own in group.senses[:1]
        ),
        share(any(group.is_changed for group in word.groups) for word in plain),
    ]


def measure_planted(
    documents: Sequence[Lines], counts: Counter[str], random: np.random.Generator, path: Path
) -> list[tuple[bool, bool]]:
    """For each planted change: whether any is found, and whether the clearest is in its period."""
    periods, suiting = (
        random.permutation(len(documents)) % _PERIODS,
        words_used(counts, _PLANTED_USES, random),
    )
    starts = {word: 1 + at % (_PERIODS - 1) for at, word in enumerate(suiting[:_PLANTED])}
    pairs = list(zip(starts, suiting[_PLANTED:], strict=False))

    def planted(lines: Lines, period: int) -> Lines:
        traded = [pair for pair in pairs if period >= starts[pair[0]]]
        names = dict(traded) | {donor: word for word, donor in traded}
        return [[names.get(token, token) for token in line] for line in lines]

    table = write_table(list(map(planted, documents, periods)), {"period": periods}, path)
    outcomes = []
    for word in rarevec.trend(table, starts, by="period", senses=False, monitor=unheard()).words:
        found = [(g.change_p, at) for at, g in enumerate(word.groups) if g.change_p is not None]
        outcomes.append((bool(found), bool(found) and min(found)[1] == starts[word.term]))
    return outcomes


def measure(path: Path, sizes: Sequence[int], seeds: int, language: str, folder: Path) -> None:
    documents, random = read_documents(path, language), np.random.default_rng(0)
    stop_words = get_language(language).stop_words
    tokens = chain.from_iterable(chain.from_iterable(documents))
    counts = Counter(
        word for word in tokens if word.isalpha() and len(word) > 2 and word not in stop_words
    )
    names = {size: [f"{size} groups {seed}" for seed in range(seeds)] for size in sizes}
    columns = {
        name: random.permutation(len(documents)) % size for size in sizes for name in names[size]
    }
    table = write_table(documents, columns, folder / f"{path.name}.csv")
    words = [w for band in _BANDS for w in words_used(counts, band, random)[:_WORDS_OF_A_BAND]]
    tried = words_used(counts, _USES_FOR_SENSES, random)[:_TRIED_FOR_SENSES]
    found = rarevec.trend(table, tried, by=next(iter(columns)), monitor=unheard())
    split = [word.term for word in found.words if word.senses][:_MOST_WITH_SENSES]
    for size in sizes:
        figures = measure_coverage(table, names[size], words, split, tried[:2])
        common.print_row(path.name, size, f"{len(documents) / size:.0f}", *figures)
    runs = (
        measure_planted(documents, counts, random, folder / f"{path.name}-{n}.csv")
        for n in range(2)
    )
    any_found, is_right = zip(*chain(*runs), strict=True)
    print(f"Planted changes: {share(any_found)} found, {share(is_right)} in the right period")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="files or folders of many documents")
    parser.add_argument("--language", default="en")
    parser.add_argument("--groups", type=int, nargs="+", default=[4, 8, 24], help="how many")
    parser.add_argument("--seeds", type=int, default=3, help="the number of shuffles for each")
    arguments = parser.parse_args()
    common.print_header(
        "Intervals that cover the whole corpus's value, and changes found by chance",
        *("Corpus", "Groups", "Documents in each", "Frequency", "Nearness", "Shares", "Changed"),
    )
    with common.scratch_folder() as folder:
        for path in arguments.corpora:
            measure(path, arguments.groups, arguments.seeds, arguments.language, folder)


if __name__ == "__main__":
    main()
