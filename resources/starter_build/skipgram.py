"""The part of the starter that is learned from running text."""

from pathlib import Path

import numpy as np

import rarevec
from rarevec import Corpus, Monitor, TrainingSettings, Vectors
from rarevec.corpus.files import CorpusFiles
from rarevec.files.writing import replacing_file
from rarevec.training.trainer import train_encoded

# The two small corpora are read twice: they are where rare and technical words are explained.
PASSES = {"enwiki-articles": 1, "enwiki-leads": 1, "medical": 2, "english-wordnet": 2}
SETTINGS = TrainingSettings(
    objective=rarevec.Objective.NEGATIVE,
    negatives=11,
    dim=300,
    window=4,
    epochs=6,
    min_count=5,
    sample=2e-5,
    learning_rate=0.05,
)


def trained(corpora: Path, work: Path, monitor: Monitor) -> Vectors:
    if not (saved := work / "trained.npz").exists():
        vectors = train_encoded(read_text(corpora, work, monitor), SETTINGS, monitor)
        arrays = {"matrix": vectors.matrix, "counts": np.asarray(vectors.counts)}
        np.savez(saved, allow_pickle=False, words="\n".join(vectors.words), **arrays)
    with np.load(saved) as kept:
        return Vectors(str(kept["words"]).split("\n"), kept["matrix"], kept["counts"])


def read_text(corpora: Path, work: Path, monitor: Monitor) -> Corpus:
    """One file, with each title at the start of its text so that it learns from the definition."""
    if not (path := work / "text.txt").exists():
        with replacing_file(path) as out:
            for name, passes in PASSES.items():
                files = CorpusFiles.find(corpora / f"{name}.jsonl.xz")
                for _ in range(passes):
                    for _, document in files.documents(name, monitor):
                        out.write(f"{document.title} {document.text}\n".encode())
    return rarevec.read_corpus(path, monitor=monitor)
