import json
from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from rarevec import CancelledError, Monitor, RareVecError, ReadOptions, Vectors
from rarevec.comparison import differences
from rarevec.comparison.comparing import group_text
from rarevec.comparison.differences import GroupedUses
from rarevec.comparison.settings import ComparisonSettings
from rarevec.comparison.words import compare_words
from rarevec.corpus.files import CorpusFiles
from rarevec.model.model import Model
from tests.comparison.halves import TOPICS, TRADED, lines, text, topic_of


def compare_corpora(first, second, base, monitor):
    """With no starter, and no phrases."""
    settings = ComparisonSettings(phrases=False)
    grouped = group_text([first, second], settings, monitor)
    return compare_words(grouped, settings, base and Model(base), monitor)


@pytest.fixture
def compare(write):
    def compare(first, second, base=None, monitor=None, names=("a.txt", "b.txt")):
        sides = map(CorpusFiles.find, map(write, names, (first, second)))
        return compare_corpora(*sides, base, monitor or Monitor())

    return compare


def significant(comparison):
    return {word.term for word in comparison.words if word.is_significant}


def test_traded_words_lead_with_each_sides_own_evidence(compare):
    texts = text(0), text(1, traded=True)
    comparison = compare(*texts)
    leading = comparison.words[: len(TRADED)]
    assert {word.term for word in leading} == set(TRADED) <= significant(comparison)
    assert leading[-1].score > 0.7 > 0.1 > comparison.words[len(TRADED)].score
    for word in leading:
        for side, written, meant in zip(
            word.sides, texts, (word.term, TRADED[word.term]), strict=True
        ):
            tokens = written.lower().replace(".", "").split()
            assert side.uses == tokens.count(word.term)
            assert side.per_million == pytest.approx(side.uses / len(tokens) * 1e6)
            assert len(side.neighbours) == 8
            assert set(side.neighbours) < set(topic_of(meant))
            assert [example.word.lower() for example in side.examples] == [word.term] * 3
            assert {example.text for example in side.examples} < set(written.splitlines())


def test_a_words_own_forms_are_not_its_neighbours(compare):
    word, plural = TOPICS[0][0], f"{TOPICS[0][0]}s"
    comparison = compare(*(text(seed).lower().replace(TOPICS[0][1], plural) for seed in (0, 1)))
    for side in next(one for one in comparison.words if one.term == word).sides:
        assert len(side.neighbours) == 8
        assert plural not in side.neighbours
    assert all({word, plural} - set(one.sides[0].neighbours) for one in comparison.words)


def test_the_score_rises_with_the_share_of_uses_in_a_new_meaning(compare):
    random = np.random.default_rng(0)
    shares = dict(zip((topic[0] for topic in TOPICS[:4]), (0, 0.2, 0.5, 0.9), strict=True))
    second = [line.lower().rstrip(".").split() for line in lines(1, count=1500)]
    for (word, share), donor in zip(shares.items(), TOPICS[4:], strict=True):
        for line in second:
            if word in line and random.random() < share:
                line[:] = [own if own == word else random.choice(donor) for own in line]
    comparison = compare(text(0, count=1500), "\n".join(map(" ".join, second)))
    scores = {word.term: word.score for word in comparison.words}
    assert np.all(np.diff([scores[word] for word in shares]) > 0.01)
    assert len(set(scores.values())) == len(scores)


def test_a_word_that_is_only_more_frequent_does_not_differ_in_use(compare):
    comparison = compare(text(0, shares=[0.51] + [0.07] * 7), text(1))
    assert not significant(comparison)
    assert comparison.words[0].score < 0.1
    assert min(w.frequency_ratio for w in comparison.words if w.term in TOPICS[0]) > 2.5


def test_the_habits_of_single_documents_are_not_significant(compare):
    def documents(seed):
        """Each document uses four words in a way of its own, and they are not marked off."""
        random, made = np.random.default_rng(seed), []
        for _ in range(24):
            own = [*random.choice(np.ravel(TOPICS), 8), *[f"habit{n}" for n in range(4)] * 2]
            made += [" ".join(random.choice(own, 12)) for _ in range(40)]
        return "\n".join(made)

    comparison = compare(documents(0), documents(1))
    assert len(comparison.words) > 50
    assert not significant(comparison)


def test_odd_uses_are_significant_in_many_documents_and_not_in_one(write):
    word, odd = TOPICS[0][0], TOPICS[1]
    random = np.random.default_rng(0)
    sides = [[line for line in lines(seed) if word not in line.lower()] for seed in (0, 1)]
    habit = [" ".join([word, *random.choice(odd, 10)]) for _ in range(30)]
    usual = [" ".join([word, *random.choice(TOPICS[0][1:], 10)]) for _ in range(30)]

    def p_value(name, rows):
        paths = (
            write(f"{name}{at}.jsonl", "\n".join(json.dumps({"text": row}) for row in side))
            for at, side in enumerate([sides[0] + usual, sides[1] + rows])
        )
        found = compare_corpora(*map(CorpusFiles.find, paths), None, Monitor())
        return next(one.p_value for one in found.words if one.term == word)

    assert p_value("together", ["\n".join(habit)]) == 1
    assert p_value("apart", habit) < 1e-4


def test_a_file_of_uses_that_is_sorted_by_word_still_shows_the_change(compare):
    word, random = TOPICS[0][0], np.random.default_rng(0)

    def side(seed, topic):
        uses = [" ".join([word, *random.choice(topic[1:], 5)]) for _ in range(100)]
        return "\n".join(
            uses + [line for line in lines(seed, count=1500) if word not in line.lower()]
        )

    leading = compare(side(0, TOPICS[0]), side(1, TOPICS[1])).words[0]
    assert leading.term == word
    assert leading.score > 0.7


def test_a_footer_that_one_side_repeats_is_no_difference(compare):
    footer = " ".join(topic[1] for topic in TOPICS)
    comparison = compare("\n".join(f"{line}\n{footer}" for line in lines(0)), text(1))
    assert not significant(comparison)
    assert next(w for w in comparison.words if w.term == TOPICS[0][1]).sides[0].uses > 700


def test_a_base_that_lacks_the_traded_words_helps_to_describe_contexts(compare):
    known = [word for topic in TOPICS for word in topic[1:]]
    base = Vectors(known, np.random.default_rng(0).normal(size=(len(known), 20)))
    without, helped = (compare(text(0), text(1, traded=True), each) for each in (None, base))
    assert {word.term for word in helped.words[: len(TRADED)]} == set(TRADED)
    assert helped.words[0].score != without.words[0].score


def test_a_second_run_gives_the_same_and_the_order_of_the_sides_barely_matters(compare):
    texts = text(0), text(1, traded=True)
    once, again, turned = compare(*texts), compare(*texts), compare(*texts[::-1])
    assert once.records(Monitor()) == again.records(Monitor())
    scores = {word.term: word.score for word in once.words}
    assert {word.term: word.score for word in turned.words} == pytest.approx(scores, abs=0.02)


@pytest.mark.parametrize("stage", ["Sorting", "Counting", "Learning", "Comparing"])
def test_each_stage_can_be_cancelled(compare, stage):
    monitor = Monitor(lambda progress: progress.stage.startswith(stage) and monitor.cancel())
    with pytest.raises(CancelledError):
        compare(text(0), text(1), monitor=monitor)


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (text(0), "the same text"),
        (text(1, count=20), "too little text in b.txt to compare: 240 words"),
        (text(1, count=20) * 50, "too little text in b.txt"),
        (text(1).lower().replace("t", "s").replace("p", "z"), "No word is used 10 times or more"),
        (" ".join(f"w{n}" for n in range(2000)), "No word is used"),
    ],
    ids=["same", "short", "repeated", "other words", "no word twice"],
)
def test_what_cannot_be_compared_is_refused(compare, second, message):
    with pytest.raises(RareVecError, match=message):
        compare(text(0), second)


def test_sides_that_share_one_word_with_no_context_are_compared(compare):
    first, second = ("\n".join(f"{side}{n} both" for n in range(1000)) for side in "ab")
    [word] = compare(first, second).words
    assert (word.term, word.score, word.p_value) == ("both", 0, 1)


def test_sides_with_one_name_are_told_apart(compare):
    comparison = compare(text(0), text(1), names=("old/a.txt", "new/a.txt"))
    assert comparison.names == ("old/a.txt", "new/a.txt")


def test_two_languages_get_a_warning(write):
    first = CorpusFiles.find(write("a.txt", text(0)))
    second = CorpusFiles.find(write("b.txt", text(1)), ReadOptions(language="de"))
    compare_corpora(first, second, None, monitor := Monitor(on_warning=lambda _: None))
    assert "a.txt is read as English and b.txt as German" in str(monitor.warnings[0])


def test_noise_is_the_squared_mean_less_the_mean_product_of_two_groups():
    vectors = (np.random.default_rng(0).normal(size=(12, 5)) + 1).astype(np.float32)
    means = vectors.reshape(6, 2, 5).mean(axis=1)
    signal = np.mean([one @ other for one, other in combinations(means, 2)])
    expected = np.sum(means.mean(axis=0) ** 2) - signal
    assert GroupedUses.of(vectors, np.arange(12) // 2).noise == pytest.approx(expected, 1e-4)


def uses_around(centre, count, random):
    vectors = centre + 0.1 * random.standard_normal((count, len(centre)))
    return GroupedUses.of(vectors.astype(np.float32), np.arange(count))


@pytest.mark.parametrize("count", [50, 200])
@pytest.mark.parametrize("length", [0.7, 3])
def test_the_score_is_the_cosine_distance_whatever_the_uses_and_lengths(count, length):
    random, axes = np.random.default_rng(0), length * np.eye(100)
    first = uses_around(axes[0], count, random)
    second = uses_around(0.6 * axes[0] + 0.8 * axes[1], count, random)
    assert differences.change_score(first, second) == pytest.approx(0.4, abs=0.04)


def test_the_same_change_counts_for_more_in_a_word_with_more_senses():
    random, axes = np.random.default_rng(0), np.eye(20)
    sides = uses_around(axes[0], 50, random), uses_around(axes[0] + axes[1], 50, random)
    unlisted, one, many = (differences.change_score(*sides, senses) for senses in (0, 1, 20))
    assert 0 < unlisted == one < differences.change_score(*sides) < many < 1


def test_the_tail_is_near_that_of_trying_every_flip():
    vectors = np.random.default_rng(0).normal(size=(14, 12))
    products = vectors @ vectors.T * (1 - np.eye(14))
    signs = np.array(list(product((-1, 1), repeat=14)))
    flipped = np.vecdot(signs @ products, signs)
    for share in (0.5, 0.1, 0.01):
        tail = differences.sign_flip_tail(products, np.quantile(flipped, 1 - share))
        assert tail == pytest.approx(share, rel=0.25)


@pytest.mark.parametrize("sizes", [(1, 1), (1, 20)], ids=["alike", "one side noisier"])
def test_p_values_are_uniform_where_nothing_differs(sizes):
    random = np.random.default_rng(0)

    def side(size):
        vectors = 1 + random.standard_normal((16 * size, 30), np.float32)
        return GroupedUses.of(vectors, np.arange(16 * size) // size)

    found = np.array([differences.p_value(*map(side, sizes)) for _ in range(1000)])
    assert 0.02 < np.mean(found < 0.05) < 0.07
    assert np.median(found) == pytest.approx(0.5, abs=0.07)


def test_the_adjustment_is_scipys():
    p_values = np.random.default_rng(0).random(200).round(2) ** 3
    adjusted = differences.adjusted_for_false_discoveries(p_values)
    assert adjusted == pytest.approx(stats.false_discovery_control(p_values))
