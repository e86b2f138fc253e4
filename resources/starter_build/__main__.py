"""Build the starter and the glossary, in place of those in `rarevec_resources`.

The work folder keeps what takes long to compute, so that a second run takes minutes.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import rarevec
from rarevec import Monitor, Vectors
from rarevec.cli.terminal import monitoring
from rarevec.inference.fits import with_own_fit
from rarevec.inference.fused.hits import CONTEXTS, TITLES
from rarevec.lexicons.wordnet import WordNetMissingError, find_wordnet, load_wordnet
from rarevec.model.fit import Fit
from rarevec.model.model import Model
from rarevec.search.glossary import Glossary, headword_key, write_glossary
from rarevec.search.source import LocalSource
from rarevec.text.language import get_language
from starter_build import encoders, skipgram
from starter_build.contexts import context_entries
from starter_build.definitions import main_senses, read_definitions
from starter_build.keywords import make_entries
from starter_build.teaching import retrofitted, rotated_onto, teach
from starter_build.vocabulary import clean_words
from starter_build.word_classes import word_classes

RESOURCES = Path(__file__).parents[1] / "rarevec_resources"
HIDDEN_WORDS = 12_000
PSEUDO_COUNT = 1000
"""Occurrences that a word's teaching is worth, when the word is refined."""
UNSEEN_TEXT = 0.6
"""The fit is made on the starter's own text, so only this share is expected of any other."""


def build(corpora: Path, work: Path, monitor: Monitor) -> None:
    definitions = read_definitions(corpora, monitor)
    senses = {key: main_senses(each) for key, each in definitions.items()}
    mpnet, minilm = (
        partial(encoders.encode, name, work=work, monitor=monitor)
        for name in (encoders.MPNET, encoders.MINILM)
    )

    trained = skipgram.trained(corpora, work, monitor)
    counts = dict(zip(trained.words, np.asarray(trained.counts).tolist(), strict=True))
    words = clean_words(counts, {each for some in definitions.values() for each in some})
    clean = Vectors(words, [trained[word] for word in words], [counts[word] for word in words])
    taught = teach(clean, [senses.get(headword_key(word), []) for word in words], mpnet, minilm)
    vectors = rotated_onto(taught, rarevec.load_starter())

    entries = make_entries(senses, vectors, minilm, monitor)
    corpus = skipgram.read_text(corpora, work, monitor)
    for key, sense in context_entries(corpus, vectors, entries, monitor):
        entries.setdefault(key, [sense])
    write_glossary(entries, RESOURCES / "glossary.sqlite")
    finished(vectors, corpora, monitor).save(RESOURCES / "starter.npz", rounded=True)
    if (wordnet := find_wordnet()) is None:
        raise WordNetMissingError
    np.save(RESOURCES / "word_classes.npy", word_classes(words, wordnet))


def finished(vectors: Vectors, corpora: Path, monitor: Monitor) -> Model:
    """Retrofitted to the glossary, and fitted on it and on the corpora."""
    words, glossary = vectors.words, Glossary(RESOURCES / "glossary.sqlite")
    vectors = retrofitted(vectors, list(map(glossary.senses, words)))
    paths = [corpora / f"{name}.jsonl.xz" for name in skipgram.PASSES]
    sources: list[LocalSource] = [rarevec.build_index(paths, monitor=monitor), glossary]
    wordnet = load_wordnet(monitor)
    sense_counts = np.array(list(map(wordnet.senses, words)), np.uint8)
    model = Model(vectors, sense_counts=sense_counts, pseudo_count=PSEUDO_COUNT)
    model = with_own_fit(
        model, sources, get_language("en"), monitor, rows=hidden_rows(words), afresh=True
    )
    model.fit = model.fit and for_unseen_text(model.fit)
    return model


def for_unseen_text(fit: Fit) -> Fit:
    """The starter learned from the text that it is fitted on. In any other, contexts tell less."""
    calibration = fit.calibration.copy()
    calibration[[fit.kinds.index(kind.name) for kind in (CONTEXTS, TITLES)]] *= UNSEEN_TEXT
    return replace(fit, calibration=calibration)


def hidden_rows(words: Sequence[str]) -> list[int]:
    """Rare words too, whose taught vectors are sound. `evaluate --hide` gets the second quarter."""
    size = len(words)
    rows = [at for at in range(size // 50, size) if not size // 4 <= at < size // 2]
    plain = [at for at in rows if words[at][0].isalpha()]
    chosen: list[int] = np.random.default_rng(0).permutation(plain)[:HIDDEN_WORDS].tolist()
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m starter_build", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of the corpora in STARTER.md")
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    with monitoring() as monitor:
        build(arguments.corpora, arguments.work, monitor)


if __name__ == "__main__":
    main()
