from itertools import product

import numpy as np
import pytest

from rarevec import Hit, InferenceSettings, Inferrer, SettingError, Vectors, load_starter
from rarevec.evaluation.report import by_method, hidden_table, hide_and_infer
from rarevec.inference import fits
from rarevec.vectors.arrays import unit
from starter_build.__main__ import hidden_rows

WORDS = list(map("".join, product("bcdfg", "aeiou", "klmn", "xy")))


class Titles:
    """Titles each word with the first word of the base, except those that end in y."""

    name = "titles"

    def search(self, word, limit, monitor):
        return [] if word.endswith("y") else [Hit(f"{word} {WORDS[0]}", "", self.name)]


def hide(base, monitor, methods=("coarse",), count=20):
    inferrer = Inferrer(base, [Titles()], InferenceSettings(language="de"))
    return list(hide_and_infer(by_method(inferrer, methods), count, monitor))


@pytest.fixture
def base():
    words = [*WORDS, *map(str.upper, WORDS)]
    return Vectors(words, np.random.default_rng(0).normal(size=(len(words), 6)))


def test_cosines_and_ranks_are_those_of_the_true_vectors(base, monitor):
    (result,) = hide(base, monitor)
    to_first = unit(base.matrix) @ unit(base.matrix[0])
    order = [base.words[row] for row in np.argsort(-to_first)]
    found = [not word.endswith("y") for word in result.words]
    cosines = [to_first[base.find(word)] for word in result.words] * np.array(found)
    ranks = np.where(found, [order.index(word) + 1 for word in result.words], len(base))
    assert 0 < result.missed == found.count(False) < len(set(result.words)) == 20
    assert result.value == pytest.approx(cosines.mean(), abs=1e-6)
    assert result.ranks.tolist() == ranks.tolist()
    assert result.near_percent == 100 * np.mean(ranks <= 10)


def test_no_method_or_fit_sees_a_hidden_word_in_any_case(base, monitor, monkeypatch):
    fitted_on, fit = [], fits.make_fit
    monkeypatch.setattr(fits, "make_fit", lambda s, *a: fitted_on.append(s.base) or fit(s, *a))
    spelling, fused = hide(base, monitor, ["spelling", "fused"])
    (rest,) = fitted_on
    assert spelling.words == fused.words
    assert len(rest) == len(base) - 40
    assert not any(word in rest for word in fused.words)
    # The vectors are random, so only a leak could bring a guess near them.
    assert abs(spelling.value) < 0.25
    assert "stored fit" not in hidden_table([spelling, fused]).note


def test_the_starter_keeps_a_fit_that_was_made_on_other_words(monitor):
    starter = load_starter()
    (result,) = hide(starter, monitor, ["spelling"], 12)
    could_be_fitted_on = hidden_rows(starter.words)
    assert not set(map(starter.find, result.words)) & set(could_be_fitted_on)
    assert 0.1 < result.value < 0.8
    assert "stored fit was not made again" in hidden_table([result]).note


def test_a_tiny_base_is_refused(monitor):
    with pytest.raises(SettingError, match="too few words"):
        hide(Vectors(["a"], [[1]]), monitor)
