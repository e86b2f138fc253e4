"""Whether the score of `rarevec compare` follows a change of meaning whose size is known.

Each side is a table with one sentence in a row. A word's uses are drawn from its senses in other
shares on each side. The senses are those that people labelled, or else several words that are
given one name (*pseudo-words*), on sides from different kinds of text.
"""

import argparse
import csv
import json
import lzma
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import jensenshannon
from scipy.stats import spearmanr

import rarevec
from benchmarks import common
from rarevec import Monitor
from rarevec.corpus.files import CorpusFiles
from rarevec.text.language import get_language
from rarevec.text.words import split_sentences, tokenize
from rarevec.vectors.arrays import Floats, Longs, cosine, unit

_PSEUDO_WORDS = 46
_FEWEST_USES = 50
"""Of each word of a pseudo-word, in each corpus."""
_MOST_TOKENS = 1_500_000
_RELATED = 10
"""Half of the added senses are among so many nearest words."""
_MIXTURES_TRIED = 200
_BASELINE_REACH = 20

Sentences = list[list[str]]
Pools = dict[str, list[tuple[Sentences, Sentences]]]
"""For each word and each of its senses, the sentences that each side may take."""


class Outcome(NamedTuple):
    """For one word."""

    distance: float
    variation: float
    score: float
    baseline: float


def labelled_senses(path: Path, random: np.random.Generator) -> Pools:
    senses = defaultdict[tuple[str, str], Sentences](list)
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for use in map(json.loads, lines):
            senses[use["target"], use["sense"]].append(tokenize(use["text"]))
    pools: Pools = defaultdict(list)
    for (word, _), uses in senses.items():
        random.shuffle(uses)
        pools[word].append((uses[0::2], uses[1::2]))
    return pools


def sentences_by_word(path: Path) -> dict[str, Sentences]:
    found, tokens = defaultdict[str, Sentences](list), 0
    for _, document in CorpusFiles.find(path).documents("", Monitor(on_warning=print)):
        for sentence in map(tokenize, split_sentences(document.text)):
            tokens += len(sentence)
            for word in dict.fromkeys(sentence):
                found[word].append(sentence)
        if tokens > _MOST_TOKENS:
            break
    return {word: uses for word, uses in found.items() if len(uses) >= _FEWEST_USES}


def pseudo_words(corpora: Sequence[dict[str, Sentences]], random: np.random.Generator) -> Pools:
    base, stop_words = rarevec.load_starter(), get_language("en").stop_words
    shared = sorted(corpora[0].keys() & corpora[1].keys() - stop_words)
    suiting = [word for word in shared if word.isalpha() and len(word) > 2 and word in base]
    free = random.permutation(suiting).tolist()
    names, free = free[:_PSEUDO_WORDS], free[_PSEUDO_WORDS:]

    def renamed(word: str, name: str, corpus: dict[str, Sentences]) -> Sentences:
        """Without the other pseudo-words, whose shares would be upset."""
        uses = ([t for t in use if t == word or t not in names] for use in corpus[word])
        return [[name if token == word else token for token in use] for use in uses]

    pools: Pools = {}
    for name in names:
        words = [name]
        for _ in range(random.integers(1, 4)):
            free.sort(key=lambda word: -cosine(base[word], base[name]))
            words.append(free.pop(random.integers(random.choice([_RELATED, len(free)]))))
        pools[name] = [
            (renamed(word, name, corpora[0]), renamed(word, name, corpora[1])) for word in words
        ]
    return pools


def mixture(available: Longs, uses: int, random: np.random.Generator) -> Longs:
    """Uses by side and sense: about `uses` a side, at a distance that is drawn evenly."""
    wanted, senses = random.uniform(0, 0.8), available.shape[1]
    shares = random.dirichlet(np.full(senses, 0.5), (_MIXTURES_TRIED, 2))
    counts = np.minimum(random.multinomial(uses, shares), available)
    missed = abs(jensenshannon(counts[:, 0], counts[:, 1], 2, axis=1) - wanted)
    chosen: Longs = counts[np.nanargmin(missed + 0.3 * (2 - counts.sum(axis=(1, 2)) / uses))]
    return chosen


def baseline(sides: Sequence[Sentences], words: Iterable[str]) -> list[float]:
    """The cosine distance of the sides' mean contexts, in the starter, centred on each side."""
    base, counts = rarevec.load_starter(), Counter(chain(*sides[0], *sides[1]))
    half = counts.total() / 1000
    vectors = {w: unit(base[w]) * half / (half + n) for w, n in counts.items() if w in base}

    def contexts(side: Sentences, word: str) -> Iterator[Floats]:
        for use in (use for use in side if word in use):
            at = use.index(word)
            near = use[max(at - _BASELINE_REACH, 0) : at + _BASELINE_REACH + 1]
            yield from (vectors[token] for token in near if token != word and token in vectors)

    means = np.array([[np.mean([*contexts(s, word)], axis=0) for word in words] for s in sides])
    means -= means.mean(axis=1, keepdims=True)
    return [1 - cosine(first, second) for first, second in zip(*means, strict=True)]


def measure(pools: Pools, uses: int, random: np.random.Generator, folder: Path) -> list[Outcome]:
    sides: list[Sentences] = [[], []]
    truths = []
    for senses in pools.values():
        counts = mixture(np.array([list(map(len, sense)) for sense in senses]).T, uses, random)
        for at, sense in enumerate(senses):
            for side, pool, count in zip(sides, sense, counts[:, at], strict=True):
                side.extend(pool[row] for row in random.permutation(len(pool))[:count])
        first, second = counts / counts.sum(axis=1, keepdims=True)
        truths.append((jensenshannon(first, second, 2), abs(first - second).sum() / 2))
    with (table := folder / "uses.csv").open("w", encoding="utf-8", newline="") as out:
        rows = [(at, " ".join(use)) for at, side in enumerate(sides) for use in side]
        csv.writer(out).writerows([("side", "text"), *rows])
    found = rarevec.compare(
        table, by="side", phrases=False, monitor=Monitor(on_warning=lambda _: None)
    )
    scores = {word.term: word.score for word in found.words}
    return [
        Outcome(*truth, scores[word], simple)
        for word, truth, simple in zip(pools, truths, baseline(sides, pools), strict=True)
    ]


def report(name: str, uses: int, runs: Sequence[Sequence[Outcome]]) -> None:
    pooled = spearmanr(list(chain(*runs))).statistic
    within = np.mean([spearmanr(run).statistic for run in runs], axis=0)
    figures = within[0, 2], pooled[0, 2], pooled[1, 2], within[0, 3], pooled[0, 3]
    common.print_row(name, uses, *(f"{figure:.2f}" for figure in figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--senses", type=Path, help="a .jsonl.xz file of target, sense and text")
    source.add_argument("--pseudo-words", nargs=2, type=Path, metavar="CORPUS")
    parser.add_argument("--seeds", type=int, default=10, help="the number of runs for each row")
    arguments = parser.parse_args()
    if paths := arguments.pseudo_words:
        name, sizes = " and ".join(path.name for path in paths), [100]
        pools = partial(pseudo_words, list(map(sentences_by_word, paths)))
    else:
        name, sizes = "Labelled senses", [50, 100, 250]
        pools = partial(labelled_senses, arguments.senses)
    common.print_header(
        "Spearman correlation with the Jensen-Shannon distance",
        *("Senses", "Most uses a side", "Within a run", "Pooled", "Pooled, with total variation"),
        *("Baseline, within a run", "Baseline, pooled"),
    )
    with common.scratch_folder() as folder:
        for uses in sizes:
            randoms = (np.random.default_rng([uses, seed]) for seed in range(arguments.seeds))
            report(name, uses, [measure(pools(random), uses, random, folder) for random in randoms])


if __name__ == "__main__":
    main()
