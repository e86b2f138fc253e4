import json

import numpy as np
import pytest

from rarevec import Pair, PairSet
from rarevec.experiments.design import Design

TOPICS = ("ant", "bee", "cat", "dog")
LETTERS = "abcdefghijkl"


@pytest.fixture
def corpus(write):
    """Each line keeps to one topic: `antc` belongs to `ant`. Every word occurs about 170 times."""
    random = np.random.default_rng(0)
    lines = [
        " ".join(topic + letter for letter in random.choice(list(LETTERS), 10))
        for topic in TOPICS * 200
    ]
    return write("corpus.txt", "\n".join(lines))


@pytest.fixture
def source(write):
    """Titles for the words that the corpus lacks, such as `newant`."""
    documents = (
        {"title": f"{topic}{letter} {topic}a", "text": f"new{topic} {topic}b {topic}c"}
        for topic in TOPICS
        for letter in LETTERS[:6]
    )
    return write("source.jsonl", "\n".join(map(json.dumps, documents)))


def rated(name, firsts):
    """A pair is rated high if its words share a topic."""
    random = np.random.default_rng(0)
    pairs = (
        Pair(first, other + letter, 8.0 * (other == topic) + random.random())
        for topic, first in zip(TOPICS, firsts, strict=True)
        for other in TOPICS
        for letter in "de"
    )
    return PairSet(name, tuple(pairs))


@pytest.fixture
def grid(corpus):
    """Ten cells."""
    known = rated("known", [f"{topic.capitalize()}a" for topic in TOPICS])
    return Design(
        experiment="initialization", pair_sets=(known,), corpus=(corpus,), values=(20,), runs=2
    )


@pytest.fixture
def trials(corpus, source):
    return Design(
        experiment="methods",
        pair_sets=(rated("new", [f"new{topic}" for topic in TOPICS]),),
        corpus=(corpus,),
        sources=(str(source),),
        lexicon="none",
        dim=8,
    )
