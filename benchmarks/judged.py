"""Collections with people's judgements of which documents answer which queries."""

import csv
import json
import lzma
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy import stats

from rarevec.vectors.arrays import Doubles

NAMES = "cranfield", "cisi", "cacm"
DEPTH = 10
_DISCOUNTS = 1 / np.log2(np.arange(DEPTH) + 2)


@dataclass(frozen=True)
class Collection:
    corpus: Path
    texts: list[str]
    queries: list[str]
    """Those that have a relevant document."""
    gains: list[dict[int, int]]
    """For each query, the grade of each relevant document, by its number."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        """From `corpus.jsonl.xz`, `queries.jsonl` and `qrels.tsv`, as BEIR lays them out."""
        with lzma.open(corpus := folder / "corpus.jsonl.xz") as file:
            documents = list(map(json.loads, file))
        numbers = {document["id"]: number for number, document in enumerate(documents)}
        gains: defaultdict[str, dict[int, int]] = defaultdict(dict)
        _, *rows = csv.reader((folder / "qrels.tsv").read_text().splitlines(), delimiter="\t")
        for query, document, grade in rows:
            if int(grade) > 0 and document in numbers:
                gains[query][numbers[document]] = int(grade)
        asked = map(json.loads, (folder / "queries.jsonl").read_bytes().splitlines())
        judged = [query for query in asked if query["id"] in gains]
        return cls(
            corpus,
            [document["text"] for document in documents],
            [" ".join(query["text"].split()) for query in judged],
            [gains[query["id"]] for query in judged],
        )

    def ndcg(self, rankings: Iterable[Sequence[int]]) -> Doubles:
        """nDCG@10 × 100 of each query, as trec_eval has it. A document counts at its best rank."""
        scores = []
        for ranking, gains in zip(rankings, self.gains, strict=True):
            found = [gains.get(document, 0) for document in dict.fromkeys(ranking)]
            scores.append(_discounted(found) / _discounted(sorted(gains.values(), reverse=True)))
        return 100 * np.array(scores)


def _discounted(gains: Sequence[int]) -> float:
    return float(np.dot(gains[:DEPTH], _DISCOUNTS[: len(gains)]))


def interval(*per_query: Doubles) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean of the collections' means, resampling the queries."""
    found = stats.bootstrap(
        per_query,
        lambda *samples, axis: np.mean([sample.mean(axis) for sample in samples], axis=0),
        n_resamples=2000,
        method="percentile",
        random_state=0,
    ).confidence_interval
    return float(found.low), float(found.high)
