"""Build `rarevec_resources/starter.npz`.

    python resources/build_starter.py CORPORA_FOLDER WORK_FOLDER

The corpora are credited in `rarevec_resources/STARTER.md`. The trained vectors are kept in the work
folder, so that a change to the clues needs only the fit to be made again.
"""

import argparse
from pathlib import Path

import numpy as np

import rarevec
from rarevec import Monitor, TrainingSettings, Vectors
from rarevec.cli.terminal import monitoring
from rarevec.corpus.files import CorpusFiles
from rarevec.inference.model import Model
from rarevec.lexicons.wordnet import load_wordnet
from rarevec.text.language import get_language
from rarevec.vectors.arrays import unit

STARTER = Path(__file__).parent / "rarevec_resources" / "starter.npz"
# The two small corpora are read twice: they are where rare and technical words are explained.
PASSES = {"enwiki-articles": 1, "enwiki-leads": 1, "medical": 2, "english-wordnet": 2}
SETTINGS = TrainingSettings(
    objective=rarevec.Objective.NEGATIVE,
    negatives=11,
    dim=300,
    window=4,
    epochs=6,
    min_count=14,
    sample=2e-5,
    learning_rate=0.05,
)
WHITENING = 0.5
HIDDEN_WORDS = 12_000


def write_text(corpora: dict[str, Path], path: Path, monitor: Monitor) -> None:
    """One file, with each title at the start of its text so that it learns from the definition."""
    with path.open("w", encoding="utf-8") as out:
        for name, passes in PASSES.items():
            for _ in range(passes):
                for _, document in CorpusFiles.find(corpora[name]).documents(name, monitor):
                    out.write(f"{document.title} {document.text}\n")


def trained(corpora: dict[str, Path], work: Path, monitor: Monitor) -> Vectors:
    saved, text = work / "trained.npz", work / "text.txt"
    if not saved.exists():
        write_text(corpora, text, monitor)
        vectors = rarevec.train(text, SETTINGS, monitor=monitor)
        np.savez(
            saved, words="\n".join(vectors.words), matrix=vectors.matrix, counts=vectors.counts
        )
    with np.load(saved) as arrays:
        return Vectors(str(arrays["words"]).split("\n"), arrays["matrix"], arrays["counts"])


def whitened(vectors: Vectors) -> Vectors:
    """Centre the vectors and damp their strongest axes, which mostly tell frequency and genre."""
    centred = unit(vectors.matrix) - unit(vectors.matrix).mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    damped = centred @ axes * variances ** (-WHITENING / 2) @ axes.T
    return Vectors(vectors.words, unit(damped), vectors.counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    corpora = {name: arguments.corpora / f"{name}.jsonl.xz" for name in PASSES}
    with monitoring() as monitor:
        vectors = whitened(trained(corpora, arguments.work, monitor))
        index = rarevec.build_index(corpora.values(), monitor=monitor)
        wordnet = load_wordnet(monitor)
        senses = np.array([wordnet.senses(word) for word in vectors], np.uint8)
        model = Model(vectors, sense_counts=senses).fitted(
            [index], get_language("en"), monitor, words=HIDDEN_WORDS, afresh=True
        )
        model.save(STARTER, rounded=True)
    print(f"{len(vectors):,} words × {vectors.dim}, {STARTER.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
