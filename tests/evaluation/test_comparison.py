import numpy as np
import pytest

from rarevec import Pair, PairSet
from rarevec.evaluation.report import Report, Result, distinct_names
from rarevec.evaluation.scores import score_of


@pytest.fixture
def report(monitor):
    def report(size, name="set", **noises):
        ratings = np.random.default_rng(0).normal(size=size)
        pair_set = PairSet(name, tuple(Pair("a", "b", rating) for rating in ratings))
        results = []
        for seed, (method, noise) in enumerate(noises.items(), 1):
            cosines = (ratings + noise * np.random.default_rng(seed).normal(size=size)) / 99
            score = score_of(pair_set, tuple(cosines))
            results.append(Result.of(pair_set, method, score, monitor))
        return Report.of(results, [])

    return report


def test_every_two_methods_are_tested_with_the_higher_first(report):
    made = report(100, poor=5, good=0.1, fair=1)
    scores = {row.labels[1]: row.figures[2].value for row in made.scores[0].rows}
    rows = made.differences[0].rows
    assert [row.labels[1:] for row in rows] == [
        ("good", "fair"),
        ("good", "poor"),
        ("fair", "poor"),
    ]
    for row in rows:
        (_, higher, lower), (gap, p) = row.labels, row.figures
        assert gap.value == scores[higher] - scores[lower]
        assert 0 < gap.interval.low < gap.value < gap.interval.high
        assert (gap.mark, p.value < 0.05) == ("*", True)
    assert made.verdicts == ("On set, “good” is best, and its lead is significant (p < 0.05).",)


def test_a_verdict_claims_no_more_than_the_pairs_show(report):
    assert "may be chance" in report(30, one=1, other=1).verdicts[0]
    assert "too few" in report(9, good=0, poor=9).verdicts[0]
    assert not report(2, good=0, poor=9).verdicts
    assert not report(30, alone=1).verdicts


@pytest.mark.parametrize(
    ("name", "size", "rows"), [("MayoSRS", 101, 8), ("MayoSRS", 100, 0), ("mine", 101, 0)]
)
def test_published_rows_need_both_the_name_and_the_size_of_their_set(report, name, size, rows):
    (table,) = report(size, name, ours=1).scores
    printed = [row.labels[1] for row in table.rows if row.published]
    assert len(printed) == rows
    assert all(label.startswith("published: ") for label in printed)
    assert ("other data" in table.caption) == bool(rows)
    assert "other data" not in table.without_published().caption


def test_repeated_names_are_numbered():
    assert distinct_names(["a", "a (2)", "a", "b", "a"]) == ["a", "a (2)", "a (3)", "b", "a (4)"]
