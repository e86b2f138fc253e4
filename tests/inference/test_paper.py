"""Algorithms 1 and 2 of Li et al. (2021), against a worked example and against their listings."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from rarevec import Edits, Hit, InferenceSettings, Inferrer, Move, Status, Vectors

STOP_WORDS, NOISE_WORDS = {"the", "of"}, {"dictionary", "blog"}
VECTORS = {"fur": [1, 0], "river": [0, 2], "bank": [-1, 0], "the": [5, 5], "unlisted": [7, 7]}
SENSES = {"fur": 1, "river": 2, "bank": 4, "the": 1, "unseen": 1}
TITLES = [
    "The otter of the river bank",
    "Otter fur, fur and more fur",
    "River otter: unlisted, unseen",
    "Bank otter - Dictionary",
    "Otter fur",
]


def infer(titles=TITLES, vectors=VECTORS, senses=SENSES, *, word="otter", edits=None, **settings):
    hits = [Hit(title, "", "web", str(rank)) for rank, title in enumerate(titles)]
    source = SimpleNamespace(name="web", search=lambda word, limit, monitor: hits[:limit])
    lexicon = SimpleNamespace(senses=lambda word: senses.get(word, 0))
    base = Vectors(list(vectors), list(vectors.values()))
    settings = InferenceSettings(**{"method": "coarse"} | settings)
    return Inferrer(base, [source], settings, lexicon=lexicon).infer(word, edits=edits)


def test_coarse_tuning_by_hand():
    # The fourth title has a noise word. Of the rest, "fur" is in two (once in each), "river" in
    # two and "bank" in one. "The" is a stop word; the lexicon lacks "unlisted", the base "unseen".
    result = infer(related_words=2)
    scores = [(each.word, each.score) for each in result.related]
    assert scores == [("fur", 2 / 1), ("river", 2 / 2), ("bank", 1 / 4)]
    assert result.vector.tolist() == [0.5, 1]  # ((1, 0) + (0, 2)) ÷ 2
    assert result.hits[3].dropped == "has the noise word “dictionary”"


def test_fine_tuning_by_hand():
    # (0.5, 1) is nearer to river than to fur, so it moves by 0.1 × ((1, 0) − (0, 2)) to (0.6, 0.8).
    # That still is, so it moves to (0.7, 0.6), where the order is right.
    result = infer(method="fine", related_words=2)
    assert result.vector == pytest.approx([0.7, 0.6])
    assert result.fine_tuning.moves == (Move(1, 0, 1), Move(2, 0, 1))
    assert infer(method="fine", related_words=2, epochs=1).vector == pytest.approx([0.6, 0.8])


def test_rel_i_is_not_refreshed_after_a_move():
    # At (1, 2, 2.2) ÷ 3, rel_x = 0.32 < rel_y = 0.64, so a step of 1 leads to (4, −4, 2.2) ÷ 3.
    # There rel_z = 0.36. A fresh rel_x would be 0.66, but the stale 0.32 makes a second move,
    # by (1, 0, −2.2).
    vectors = {"x": [1, 0, 0], "y": [0, 2, 0], "z": [0, 0, 2.2]}
    result = infer(["x y z"], vectors, dict.fromkeys("xyz", 1), method="fine", epochs=1, step=1)
    assert result.fine_tuning.moves[:2] == (Move(1, 0, 1), Move(1, 0, 2))
    assert result.fine_tuning.path()[2] == pytest.approx([7 / 3, -4 / 3, 2.2 / 3 - 2.2])


def test_equal_scores_keep_the_order_of_first_appearance():
    result = infer(["river", "bank fur"], senses={"fur": 1, "river": 1, "bank": 1})
    assert [each.word for each in result.related] == ["river", "bank", "fur"]


def test_the_query_is_never_its_own_related_word():
    vectors = {"fur": [1, 0], "sea-otter": [0, 1], "sea_otter": [0, 1]}
    titles, senses = ["Sea-Otter fur", "sea_otter"], dict.fromkeys(vectors, 1)
    result = infer(titles, vectors, senses, word="Sea otter", refine=True)
    assert [each.word for each in result.related] == ["fur"]


def test_only_m_hits_are_read():
    assert [each.word for each in infer(hits=1).related] == ["river", "bank"]


def test_noise_words_may_be_given_in_any_case():
    assert infer(noise_words=frozenset({"FUR"})).related[0].word == "river"


@pytest.mark.parametrize(
    ("titles", "reason"),
    [([], "not found in web"), (["otter unseen"], "no other word"), (["fur blog"], "was dropped")],
)
def test_without_related_words_there_is_no_vector(titles, reason):
    result = infer(titles)
    assert (result.status, result.vector) == (Status.NO_EVIDENCE, None)
    assert reason in result.summary


@pytest.mark.parametrize(
    ("edits", "vector"),
    [
        (Edits(excluded_words=frozenset({"Fur"})), [-0.5, 1]),
        (
            Edits(excluded_hits=frozenset({Hit(TITLES[0], "", "web", "0")}), added_words=("bank",)),
            [0, 0],
        ),
        (Edits(added_words=("Fur",)), [0.5, 1]),
        (Edits(added_words=("unlisted",)), [4, 3.5]),
    ],
)
def test_edits(edits, vector):
    assert infer(edits=edits, related_words=2).vector.tolist() == vector


def algorithm_1(model, n, titles, lexicon):
    coarse, scores, related = 0, {}, []
    for title in titles:
        tokens = [t for t in dict.fromkeys(title.split()) if t not in STOP_WORDS]
        if not set(tokens) & NOISE_WORDS:
            for t in tokens:
                if t in model and t in lexicon:
                    scores[t] = scores.get(t, 0) + Fraction(1, lexicon[t])
    for key in sorted(scores, key=scores.get, reverse=True):
        if len(related) < n:
            related.append(key)
            coarse = coarse + model[key]
    return coarse / len(related), related


def algorithm_2(model, related, coarse, epochs, step):
    def cos(a, b):
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    fine, n = coarse, len(related)
    for _ in range(epochs):
        for i in range(1, n):
            w_i = model[related[i - 1]]
            rel_i = cos(fine, w_i)
            for j in range(i + 1, n + 1):
                w_j = model[related[j - 1]]
                rel_j = cos(fine, w_j)
                if rel_i < rel_j:
                    fine = fine + (w_i - w_j) * step
    return fine


@pytest.mark.parametrize("seed", range(30))
def test_both_algorithms_agree_with_their_listings(seed):
    random = np.random.default_rng(seed)
    words = [*(f"w{number}" for number in range(20)), "of", "the", "blog", "dictionary"]
    model = {word: random.normal(size=8) for word in words[2:]}
    lexicon = {word: int(random.integers(1, 5)) for word in words[:2] + words[4:]}
    titles = [" ".join(["otter", *random.choice(words, 5)]) for _ in range(15)]
    n = int(random.integers(1, 8))

    coarse, related = algorithm_1(model, n, titles, lexicon)
    result = infer(titles, model, lexicon, related_words=n)
    assert list(result.fine_tuning.words) == related
    assert result.vector == pytest.approx(coarse, abs=1e-5)
    result = infer(titles, model, lexicon, related_words=n, method="fine")
    assert result.vector == pytest.approx(algorithm_2(model, related, coarse, 50, 0.1), abs=1e-4)
