"""Adapting, judged by people's labels: beside no adapting, and beside a sentence encoder.

The encoder needs torch and transformers.
"""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

import rarevec
from benchmarks import common
from rarevec import Monitor, Vectors
from rarevec.text.words import underscored
from rarevec.vectors.arrays import unit
from starter_build import encoders

RATINGS = ("UMNSRS-sim", "UMNSRS-rel", "MayoSRS", "SimLex", "MEN")


def disease_names(path: Path) -> dict[str, str]:
    """The concept of each name of letters, digits, spaces and hyphens that has another such."""
    concepts = {}
    for record in map(json.loads, path.read_text("utf-8").splitlines()):
        names = [name for name in record["terms"] if re.fullmatch(r"[a-z0-9 -]+", name)]
        concepts |= dict.fromkeys(names if len(names) > 1 else (), record["concept"])
    return concepts


def score_names(concepts: Mapping[str, str], vectors: Vectors) -> tuple[float, float]:
    """The share of names whose nearest is of their concept, and the mean average precision."""
    found = (vectors.get(underscored(name)) for name in concepts)
    rows = unit(np.array([np.zeros(vectors.dim) if row is None else row for row in found]))
    cosines, labels = rows @ rows.T, np.array(list(concepts.values()))
    np.fill_diagonal(cosines, -np.inf)
    is_right = labels[np.argsort(-cosines, axis=1, kind="stable")[:, :-1]] == labels[:, None]
    is_right &= rows.any(axis=1)[:, None]
    precisions = is_right.cumsum(axis=1) / np.arange(1, len(labels))
    average = (precisions * is_right).sum(axis=1) / is_right.sum(axis=1).clip(1)
    return 100 * float(is_right[:, 0].mean()), 100 * float(average.mean())


def by_adapting(words: Sequence[str], corpus: Path, work: Path) -> Vectors:
    return common.vectors_of(["adapt", corpus], words, work)


def by_inferring(words: Sequence[str], _: Path, work: Path) -> Vectors:
    return common.vectors_of(["infer"], words, work)


def by_encoder(words: Sequence[str], _: Path, work: Path) -> Vectors:
    texts = [word.replace("_", " ") for word in words]
    rows = encoders.encode(encoders.MINILM, texts, work, Monitor())
    return Vectors(list(map(underscored, words)), rows)


CONTENDERS = {"adapt": by_adapting, "infer": by_inferring, "minilm": by_encoder}


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    arguments = parser.parse_args()
    folder, sets = arguments.data.folder / "labelled", arguments.data.pairs(*RATINGS)
    concepts = disease_names(folder / "disease-names.jsonl")
    columns = "Vectors", "Nearest is right, %", "Mean average precision", *RATINGS
    common.print_header(f"{len(concepts):,} names of diseases, and rated pairs", *columns)
    for name in arguments.only:
        with common.scratch_folder() as work:
            make = CONTENDERS[name]
            names = make(list(concepts), folder / "disease-corpus.jsonl.xz", work)
            rated = make(common.all_words(sets), folder / "medical-abstracts.jsonl.xz", work)
        scores = (rarevec.evaluate(pairs, rated).spearman for pairs in sets)
        common.print_row(name, *score_names(concepts, names), *scores)


if __name__ == "__main__":
    main()
