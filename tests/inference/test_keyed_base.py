"""A base whose keys have tags or a prefix gives what the same base gives without them."""

import numpy as np
import pytest

from rarevec import Inferrer, Monitor, Status, Vectors
from rarevec.inference.neighbours import NeighbourFinder, NeighbourLimits
from tests.inference.topics import WORDS, Local, inferrer, topical


@pytest.mark.parametrize("key", ["{}_NOUN", "/c/de/{}"])
def test_the_same_vectors_and_evidence(key):
    plain, keyed = (topical(words=[*map(each.format, WORDS)]) for each in ("{}", key))
    words = ["otter", "rivbas", "rivbasunko", "sunba folba", WORDS[0]]
    expected, found = (inferrer(base, [Local()]).infer_all(words) for base in (plain, keyed))
    assert found[-1].status == Status.KNOWN
    for one, other in zip(expected, found, strict=True):
        np.testing.assert_allclose(one.vector, other.vector, atol=1e-5)
        assert [each.words for each in one.shares] == [each.words for each in other.shares]


def test_neighbours_go_by_the_words_of_the_keys():
    base = Vectors(["slip_NOUN", "slip_VERB", "clay_X", "kiln_NOUN", "kiln_X"], np.ones((5, 2)))
    uses, limits = {"slip": 1, "kiln": 2}.get, NeighbourLimits(own_only=True)
    known = Inferrer(base, ()).infer_all(["slip"])
    finder = NeighbourFinder(base, (), limits, uses)
    assert finder.nearest_words(known, Monitor()) == {"slip": ["kiln"]}
