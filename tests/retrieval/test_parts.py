"""The steps of learning and scoring, each against a plain calculation."""

import json
import math
import random
from collections import Counter

import numpy as np
import pytest
from scipy import optimize, sparse, special

from rarevec import read_corpus
from rarevec.contexts.findings import Findings
from rarevec.retrieval.index import PassageIndex
from rarevec.retrieval.passages import CutCorpus
from rarevec.retrieval.tokens import TokenSet, splitter_for
from rarevec.retrieval.tuning import _TEMPERATURE, gradient


def test_the_gradient_is_that_of_the_loss():
    rng = np.random.default_rng(0)
    pairs, rows = (
        sparse.csr_array(rng.poisson(0.8, (10, 9)) + np.eye(10, 9)),
        rng.normal(size=(9, 4)),
    )

    def loss(values):
        sums = pairs @ values.reshape(rows.shape)
        queries, answers = np.split(sums / np.linalg.norm(sums, axis=1, keepdims=True), 2)
        return -np.trace(special.log_softmax(queries @ answers.T / _TEMPERATURE, axis=1))

    expected = optimize.approx_fprime(rows.ravel(), loss) * _TEMPERATURE
    assert gradient(pairs, rows).ravel() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_bm25_is_the_mean_of_the_passages_and_the_documents(seed):
    rng = np.random.default_rng(seed)
    counts, documents = (
        rng.poisson(0.7, (12, 6)),
        np.unique(rng.integers(5, size=12), return_inverse=True)[1],
    )
    documents.sort()
    postings, terms, weights = sparse.csr_array(counts.T), [[0], [1, 2], [3, 4, 5]], [0.5, 1, 2]
    arrays = {"starts": postings.indptr, "passages": postings.indices, "uses": postings.data}
    arrays |= {"sizes": counts.sum(axis=1), "vectors": None, "shares": None}
    index = PassageIndex(documents, Findings(arrays, {}))

    def score(passages, average):
        size = counts[passages].sum()
        uses = (sum(min(counts[at, term]) for at in passages) for term in terms)
        worth = (n * 2.2 / (n + 1.2 * (0.25 + 0.75 * size / average)) for n in uses)
        return math.fsum(map(math.prod, zip(worth, weights, strict=True)))

    expected = [
        score([at], counts.sum() / 12)
        + score(np.flatnonzero(documents == own), counts.sum() / len(set(documents)))
        for at, own in enumerate(documents)
    ]
    assert 2 * index.bm25(index.uses(terms), np.array(weights)) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_passages_cover_each_document_and_are_short(write, seed):
    rng = random.Random(seed)

    def line():
        return " ".join(rng.choices(["Otter.", "héron", "潮汐", "a"], k=rng.choice([2, 40, 3000])))

    texts = ["\n".join(line() for _ in range(rng.choice([1, 2, 15]))) for _ in range(8)]
    path = write("a.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))
    passages, found = CutCorpus(read_corpus(path)), [[] for _ in texts]
    for number, document in enumerate(passages.documents):
        found[document] += passages.text(number).split()
        assert 0 < len(passages.text(number).encode()) <= 6000
    assert found == [text.split() for text in texts]


@pytest.mark.parametrize("language", ["en", "tr", "zh"])
def test_located_words_are_those_that_are_counted(language):
    words = ["Işık", "otters", "sea", "潮汐", "WHO", "isn't", "c++", "3.14", "ﬁsh", "café", "🌊"]
    tokens = TokenSet(splitter_for(language), words, ["sea otters", "isn't", "潮汐"], ["WHO"])
    rng = random.Random(0)
    for _ in range(100):
        text = "".join(rng.choice(words) + rng.choice([" ", "-", "\n ", ", "]) for _ in range(8))
        located = tokens.locate(text)
        counts = tokens.count_stems([text]).toarray()[0]
        assert Counter(tokens.stems[word.stem] for word in located) == {
            stem: count for stem, count in enumerate(counts) if count
        }
        assert all(tokens.splitter.split(text[w.start : w.stop])[1] for w in located)
