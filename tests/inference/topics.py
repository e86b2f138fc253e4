"""A small base and sources whose right answers are plain to see."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from rarevec import Hit, InferenceSettings, Inferrer, Vectors

# Three topics of 25 words. A word's first letters tell its topic, and so does its vector.
TOPICS = [
    [stem + "".join(end) for end in product("bdgkm", "aeiou")] for stem in ("riv", "sun", "fol")
]
WORDS = [word for row in zip(*TOPICS, strict=True) for word in row]


def topical(dim=12, mean=0.0, scale=1.0, words=WORDS):
    random = np.random.default_rng(0)
    centres = random.normal(size=(3, dim))
    matrix = centres[np.arange(len(words)) % 3] + 0.3 * random.normal(size=(len(words), dim))
    return Vectors(words, (matrix + mean) * scale)


class Remote:
    """Puts each word among words of its topic; "otter" belongs to the first."""

    name = "the library"

    def __init__(self):
        self.asked = []

    def search(self, word, limit, monitor):
        self.asked.append(word)
        topic = next((t for t in TOPICS if word.lower() in t), TOPICS[0] * (word == "otter"))
        return [
            Hit(" ".join(topic[at : at + 2]), " ".join([word, *topic[at : at + 5]]), self.name)
            for at in range(0, len(topic), 5)
        ][:limit]


class Local(Remote):
    fingerprint = "first edition"


def inferrer(base, sources, **settings):
    # German has no lexicon, so that nothing here depends on WordNet.
    return Inferrer(base, sources, InferenceSettings(language="de", **settings))


def topic_of(vector, base):
    return WORDS.index(base.most_similar(vector, 1)[0][0].lower()) % 3


def assert_alike(results, expected):
    """The vectors are within 1e-5 of their length, and the evidence is the same."""
    for found, wanted in zip(results, expected, strict=True):
        assert (found.word, found.status, found.hits) == (wanted.word, wanted.status, wanted.hits)
        assert found.shares == tuple(
            replace(s, share=pytest.approx(s.share, abs=1e-5)) for s in wanted.shares
        )
        if wanted.vector is not None:
            np.testing.assert_allclose(
                found.vector, wanted.vector, 0, 1e-5 * np.linalg.norm(wanted.vector)
            )
