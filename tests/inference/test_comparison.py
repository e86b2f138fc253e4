import numpy as np
import pytest

from rarevec import Edits, Hit, InferenceSettings, Inferrer, Method, Monitor, Vectors
from rarevec.inference.neighbours import NeighbourFinder, infer_otherwise
from rarevec.lexicons.lexicon import NoLexicon
from rarevec.vectors.arrays import cosine

WORDS = ["blood", "clot", "vein", "dose", "guitar", "song"]
BASE = Vectors(WORDS, np.random.default_rng(0).normal(size=(6, 8)))


class Remote:
    name = "remote"

    def __init__(self):
        self.asked = []

    def search(self, word, limit, monitor):
        self.asked.append(word)
        titles = ["Blood clot", "Vein clot", "Dose"]
        return [Hit(title, f"A dose of {word} thins blood.", self.name) for title in titles]


def inferrer(method, source):
    return Inferrer(BASE, [source], InferenceSettings(method=method), lexicon=NoLexicon())


@pytest.mark.parametrize("method", list(Method))
def test_another_method_gives_its_usual_vector_and_asks_nothing_online(method):
    remote = Remote()
    first = inferrer(Method.COARSE, remote)
    again = infer_otherwise(first, first.infer("bloodclots"), method, Edits(), Monitor())
    assert remote.asked == ["bloodclots"]
    usual = inferrer(method, Remote()).infer("bloodclots")
    np.testing.assert_allclose(again.vector, usual.vector, atol=1e-6)


def test_a_neighbourhood_has_the_nearest_words_and_takes_in_other_new_ones():
    warfarin, heparin = inferrer(Method.FINE, Remote()).infer_all(["warfarin", "heparin"])
    expected = sorted(WORDS, key=lambda word: -cosine(BASE[word], warfarin.vector))
    alone = NeighbourFinder(BASE).neighbourhood(warfarin, 3)
    assert [word for word, _ in alone.nearest] == expected[:3]
    assert alone.points.shape == (4, 2)
    together = NeighbourFinder(BASE, [warfarin, heparin]).neighbourhood(warfarin, 3)
    assert [word for word, _ in together.nearest] == ["heparin", *expected[:2]]
