import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from rarevec import CancelledError, Monitor
from rarevec.terms import map as term_map
from rarevec.terms import tsne
from rarevec.terms.map import make_map
from rarevec.vectors.arrays import unit

SIZES = [90, 60, 40, 20, 10]


@pytest.fixture(scope="module")
def planted():
    """Words, their vectors, and the topic that each was drawn from."""
    rng = np.random.default_rng(0)
    topics = rng.permutation(np.repeat(range(len(SIZES)), SIZES))
    vectors = rng.normal(size=(len(SIZES), 40))[topics] + 0.7 * rng.normal(size=(len(topics), 40))
    words = ["".join(rng.choice(list("abcdefghijklmnopqrstuvwxyz"), 8)) for _ in topics]
    return words, np.float32(vectors * rng.uniform(0.1, 10, (len(topics), 1))), topics


@pytest.fixture(scope="module")
def made(planted):
    return make_map(*planted[:2], Monitor())


def test_planted_topics_become_the_clusters_and_lie_apart(planted, made):
    topics = planted[2]
    assert len(set(zip(topics, made.cluster_of, strict=True))) == len(made.clusters) == len(SIZES)
    nearest = squareform(pdist(made.points)).argsort()[:, 1:6]
    assert (topics[nearest] == topics[:, None]).all()
    for number, cluster in made.clusters.items():
        assert [made.cluster_of[made.rows[term]] for term in cluster.terms] == [number] * 3


def test_no_dot_of_a_short_list_hides_another(made):
    assert pdist(made.points).min() > np.ptp(made.points, axis=0).max() / 100


def test_the_same_input_gives_the_same_map(planted, made):
    assert np.array_equal(make_map(*planted[:2], Monitor()).points, made.points)


def test_the_gradient_is_that_of_the_divergence(planted):
    p = tsne.affinities(unit(planted[1][:80]), Monitor())
    rng = np.random.default_rng(1)
    points, way = 3 * rng.normal(size=(2, 80, 2))
    points[1] = points[0]

    def divergence(points):
        q = 1 / (1 + pdist(points, "sqeuclidean"))
        return -2 * squareform(p.toarray()) @ np.log(q / q.sum())

    exact = tsne.gradient(points, p, 1, 0)
    slope = (divergence(points + 1e-6 * way) - divergence(points - 1e-6 * way)) / 2e-6
    assert (exact * way).sum() == pytest.approx(slope, rel=1e-5)
    error = np.linalg.norm(tsne.gradient(points, p, 1, 0.5) - exact) / np.linalg.norm(exact)
    assert 0 < error < 0.05


def test_a_name_has_important_central_words_that_are_not_alike():
    words = ["outlier", "Clot", "clots", "vein", "heart", "dose", "pill"]
    vectors = np.eye(7, 8, dtype=np.float32)
    vectors[1:, 7] = 1
    (cluster,) = make_map(words, vectors, Monitor()).clusters.values()
    assert cluster.terms == ("Clot", "vein", "heart")


@pytest.mark.parametrize("size", [0, 1, 2, 5, 30])
@pytest.mark.parametrize("kind", ["distinct", "identical", "zero", "equidistant", "one dimension"])
def test_every_word_of_an_odd_list_has_a_place_of_its_own(planted, size, kind):
    words, vectors = planted[0][:size], planted[1][:size]
    odd = {"identical": vectors**0, "zero": vectors * 0, "one dimension": vectors[:, :1]}
    odd["equidistant"] = np.eye(size, dtype=np.float32)
    made = make_map(words, odd.get(kind, vectors), Monitor())
    assert made.points.shape == (size, 2)
    assert np.isfinite(made.points).all()
    assert len(np.unique(made.points, axis=0)) == size
    assert set(made.cluster_of) == set(made.clusters)


def test_an_edited_word_joins_its_new_neighbours_and_the_others_stay(planted, made):
    words, vectors, topics = planted
    other = int(np.flatnonzero(topics != topics[0])[0])
    vectors = np.vstack([vectors[other] * 1.01 + 0.01, vectors[1:-1]])
    after = make_map(words[:-1], vectors, Monitor(), made)
    assert np.array_equal(after.points[1:], made.points[1:-1])
    assert after.cluster_of[0] == made.cluster_of[other]
    assert after.layout is made.layout
    vectors[:40] *= -1
    assert make_map(words[:-1], vectors, Monitor(), after).layout is not made.layout


def test_a_long_list_is_cut_to_its_most_important_words(planted, monkeypatch):
    monkeypatch.setattr(term_map, "MOST_WORDS", 7)
    assert make_map(*planted[:2], Monitor()).words == planted[0][:7]


def test_arranging_can_be_cancelled(planted):
    stages = []

    def follow(progress):
        stages.append(progress.stage)
        if progress.stage == "Arranging the map":
            monitor.cancel()

    with pytest.raises(CancelledError):
        make_map(*planted[:2], monitor := Monitor(follow))
    assert stages[-1] == "Arranging the map"
