import numpy as np
import pytest

import rarevec
from rarevec.inference.confidence import chances, describe_confidence, fit_chances, level


def judged(count, coefficients):
    random = np.random.default_rng(0)
    inputs = np.column_stack([np.ones(count), random.random((count, len(coefficients) - 1))])
    return inputs, random.random(count) < 1 / (1 + np.exp(-inputs @ coefficients))


@pytest.mark.parametrize("prior", [None, [30.0, -40.0, 20.0]])
def test_fitting_finds_the_coefficients_that_made_the_outcomes(prior):
    inputs, right = judged(50_000, [-4, 7, 1])
    fitted = fit_chances(inputs, right, prior and np.array(prior))
    assert fitted == pytest.approx([-4, 7, 1], abs=0.2)
    assert chances(inputs, fitted).mean() == pytest.approx(right.mean(), abs=0.001)


def test_with_nothing_judged_the_prior_stays():
    prior = np.array([-4.0, 7.0])
    assert fit_chances(*judged(0, prior), prior) == pytest.approx(prior)


def test_a_level_begins_at_its_stated_chance():
    levels = [level(chance) for chance in (0, 0.399, 0.4, 0.749, 0.75, 1)]
    assert levels == ["low", "low", "medium", "medium", "high", "high"]


@pytest.mark.parametrize(
    ("chance", "text"),
    [(0.749, "medium · 74%"), (0.29, "low · 29%"), (1.0, "high · 99%"), (0.0, "low · 1%")],
)
def test_a_shown_chance_stays_within_its_level_and_is_never_certain(chance, text):
    plain = {"word": "a", "status": rarevec.Status.INFERRED, "vector": None, "summary": ""}
    result = rarevec.Inference(**plain, chance=chance, confidence=level(chance))
    assert describe_confidence(result) == text


def test_a_project_keeps_each_chance_and_its_level_agrees(tmp_path):
    words = ["goverment", "OECDT", "qxzjv", "river otter"]
    project = rarevec.Project()
    project.add_words(words)
    results = [change.after for change in project.update()]
    assert [result.confidence for result in results] == [level(r.chance) for r in results]
    assert len({result.confidence for result in results}) == 3
    project.save(tmp_path / "a.rarevec")
    opened = rarevec.Project.open(tmp_path / "a.rarevec")
    assert [opened.result(r.word).chance for r in results] == [r.chance for r in results]
