"""Parts, long forms and main forms as evidence, and the weights that are fitted for them."""

import numpy as np
import pytest
from scipy.optimize import minimize

from rarevec import Edits, Status, Vectors, adapt
from rarevec.adaptation import learning, parts
from rarevec.adaptation.estimates import Estimates
from rarevec.adaptation.weighing import fit_relevance
from rarevec.inference.fused.fusion import FusedClues
from rarevec.vectors.arrays import unit


def evidence(result):
    return {share.evidence: share for share in result.shares}


def sentences(world, topic, phrase, count):
    random = np.random.default_rng(topic)
    drawn = (random.choice(world.topics[topic][:12], (2, 4)) for _ in range(count))
    return [f"{', '.join(left)}, {phrase}, {', '.join(right)}." for left, right in drawn]


def adapted_with(world, write, lines, words=(), base=None):
    corpus = write("a.txt", "\n".join(world.lines + lines))
    return adapt(corpus, base or world.base, words=words)


def test_parts_count_however_often_a_phrase_is_used_and_can_be_unticked(world, write):
    first, second = world.topics[4][20:22]
    phrase = f"{first} {second}"
    project = adapted_with(world, write, sentences(world, 4, phrase, 200), phrase)
    found = evidence(project.result(phrase))
    assert found["parts"].share > 0.25
    assert set(found["parts"].words) == {first, second}
    project.edit(phrase, Edits(excluded_words=first))
    assert evidence(project.update()[0].after)["parts"].words == (second,)
    for kind in ("parts", "spelling"):
        project.edit(phrase, Edits(excluded_evidence=kind))
        assert list(evidence(project.update()[0].after)) == ["contexts"]


@pytest.mark.parametrize("order", [1, -1])
def test_the_rarer_part_counts_most_wherever_it_stands(world, write, order):
    common, rare = world.topics[4][20:22]
    counts = [10**7 if word == common else 5000 for word in world.base]
    base = Vectors(world.base.words, world.base.matrix, counts)
    phrase = " ".join([common, rare][::order])
    project = adapted_with(world, write, sentences(world, 4, phrase, 2), phrase, base)
    assert evidence(project.result(phrase))["parts"].words == (rare, common)
    vectors = project.vectors()
    assert vectors.similarity(phrase, rare) > vectors.similarity(phrase, common)


def test_a_name_is_where_its_contexts_are_and_not_where_its_words_are(world, write):
    name = " ".join(world.topics[8][20:22])
    project = adapted_with(world, write, sentences(world, 5, name.title(), 30), name)
    assert world.topic_of(project.result(name).vector) == 5


def test_an_abbreviation_stands_where_its_long_form_does_also_within_a_phrase(world, write):
    long = world.topics[6][20:23]
    short, head = "".join(word[0] for word in long).upper(), world.topics[6][23]
    lines = sentences(world, 6, f"{' '.join(long)} ({short})", 1)
    lines += sentences(world, 6, f"{short} {head}", 1)
    words = short.lower(), " ".join(long), f"{short.lower()} {head}"
    project = adapted_with(world, write, lines, words)
    assert set(evidence(project.result(words[0]))["long form"].words) == set(long)
    assert set(evidence(project.result(words[2]))["parts"].words) == {*long, head}
    assert project.vectors().similarity(words[0], words[1]) > 0.9
    project.edit(words[0], Edits(excluded_evidence="long form"))
    assert "long form" not in evidence(project.update()[0].after)


def test_a_seldom_used_form_shares_the_contexts_of_the_main_one(world, write):
    project = adapted_with(world, write, sentences(world, 0, "zorvexes", 3), "zorvexes")
    assert evidence(project.result("zorvexes"))["main form"].words == ("zorvex",)
    project.edit("zorvexes", Edits(excluded_evidence="main form"))
    assert "main form" not in evidence(project.update()[0].after)


def test_a_less_used_form_is_not_the_main_one_though_it_showed_the_shift(world, write, monkeypatch):
    plural, base = f"{world.shifted}s", world.base
    base = Vectors([*base, plural], [*base.matrix, base[world.shifted]], [5000] * (len(base) + 1))
    monkeypatch.setattr(learning, "shifted_tokens", lambda text, *_: [text.words.index(plural)])
    project = adapted_with(world, write, sentences(world, 2, plural, 30), plural, base)
    assert project.result(world.shifted).status == Status.SHIFTED
    assert "main form" not in evidence(project.result(world.shifted))
    assert evidence(project.result(plural))["main form"].words == (world.shifted,)


@pytest.mark.parametrize(("topic", "status"), [(2, Status.SHIFTED), (3, Status.KNOWN)])
def test_a_plural_shifts_with_its_word_unless_it_is_used_as_before(world, write, topic, status):
    plural, base = f"{world.shifted}s", world.base
    base = Vectors([*base, plural], [*base.matrix, base[world.shifted]], [5000] * (len(base) + 1))
    project = adapted_with(world, write, sentences(world, topic, plural, 3), plural, base)
    assert project.result(plural).status == status
    assert world.topic_of(project.result(plural).vector) == topic


def test_a_formula_is_no_evidence_of_a_shift(world, write):
    """Each credit has other words after it, so none is a repeated passage."""
    word, random = world.topics[9][5], np.random.default_rng(0)
    formula = " ".join([*world.topics[10][:3], word])
    lines = [f"{formula} {' '.join(random.choice(world.topics[10], 8))}" for _ in range(900)]
    result = adapted_with(world, write, lines, word).result(word)
    assert result.status == Status.KNOWN, result.summary


@pytest.mark.parametrize("share", [0.2, 0.9])
def test_the_share_of_relevant_evidence_is_found_without_labels(share):
    random, count = np.random.default_rng(0), 2000
    truths, others = unit(random.normal(size=(2, count, 100)).astype(np.float32))

    def estimates_of(directions):
        return unit(0.6 * directions + 0.8 * unit(random.normal(size=directions.shape)))

    meant = np.where(random.random((count, 1)) < share, truths, others)
    contexts = Estimates(estimates_of(truths), None, np.full(count, 0.6), None, None)
    clues = FusedClues(estimates_of(meant), np.full(count, 0.6), [])
    assert fit_relevance(contexts, [clues])[0] == pytest.approx(share, abs=0.1)


def test_the_weights_of_parts_are_those_that_scipy_finds(monkeypatch):
    monkeypatch.setattr(parts, "_STEPS", 200)
    random, count = np.random.default_rng(0), 300
    directions = unit(random.normal(size=(3 * count, 30)).astype(np.float32))
    owners, signs = np.arange(count).repeat(3), random.normal(size=(3 * count, 5))
    table = parts.PartTable(owners, [], directions, None, signs, np.zeros(count))

    def sums(coefficients):
        weighted = np.exp(signs @ coefficients)[:, None] * directions
        return unit(weighted.reshape(count, 3, -1).sum(axis=1))

    targets, spreads = sums(np.array([0.5, 0, -0.5, 0, 0])), signs.var(axis=0) + 0.1

    def cost(coefficients):
        change = coefficients - parts._USUAL_WEIGHTS
        return parts._RIDGE * (spreads * change) @ change / 2 - np.vdot(sums(coefficients), targets)

    expected = minimize(cost, np.zeros(5), method="Powell").x
    np.testing.assert_allclose(parts.fit_weights(table, targets), expected, atol=0.02)
