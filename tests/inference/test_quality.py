"""A floor under fused inference: starter words are hidden, and inferred from a small corpus."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import rarevec
from rarevec import Edits, Inferrer, Monitor
from rarevec.inference.fits import with_own_fit
from rarevec.inference.fused import fusion
from rarevec.inference.fused.fitting import fitting_rows
from rarevec.inference.inferrer import infer_edited
from rarevec.search.glossary import Glossary
from rarevec.text.language import get_language
from rarevec.vectors.arrays import cosine

KINDS = ("all", "text", "glossary", "spelling", "phrases", "typos")
FLOORS = {
    "stored": dict(zip(KINDS, (0.6, 0.25, 0.64, 0.58, 0.93, 0.92), strict=True)),
    "fresh": dict(zip(KINDS, (0.58, 0.24, 0.63, 0.57, 0.93, 0.83), strict=True)),
}
"""Of the mean cosine to the true vectors, 5% to 12% below what each fit reaches."""


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    """The models by name, the index, and for each floor its words with their edits and truths."""
    starter, random = rarevec.load_starter(), np.random.default_rng(0)
    folder = tmp_path_factory.mktemp("quality")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAREVEC_CACHE", str(folder))
        index = rarevec.open_source(rarevec.sample_corpus())

    # The starter's fit was not made on the second quarter of its words.
    size = len(starter) * 2 // 5
    rare = [starter.words[row] for row in random.permutation(range(len(starter) // 4, size))]
    used = [word for word in rare[:1500] if word.isalpha() and index.search(word, 1, Monitor())]
    unused = [word for word in rare[:1500] if word.isalpha() and word not in used]
    common = [word for word in starter.words[2000:3000] if word.isalpha() and len(word) > 6][:60]
    no_text = Edits(excluded_evidence=["titles", "contexts", "definitions"])
    no_spelling = Edits(excluded_evidence="spelling")
    cases = {
        "all": [(word, Edits(), starter[word]) for word in used[:80]],
        "text": [(word, no_spelling, starter[word]) for word in used[:80]],
        "glossary": [(word, no_spelling, starter[word]) for word in unused[:80]],
        "spelling": [(word, no_text, starter[word]) for word in used[:200]],
        "phrases": [(f"{a} {b}", no_text, starter[a] + starter[b]) for a, b in pairwise(common)],
        "typos": [(w[:2] + w[3] + w[2] + w[4:], no_text, starter[w]) for w in common],
    }
    hidden = {*used, *unused[:80]}
    stored = starter.subset([r for r in range(size) if starter.words[r] not in hidden])
    rows = fitting_rows(stored.space(Monitor()), 600)
    fresh = with_own_fit(
        stored, [index, Glossary()], get_language("en"), Monitor(), rows=rows, afresh=True
    )
    return {"stored": stored, "fresh": fresh}, index, cases


def floors_missed(trial, fit="stored"):
    models, index, cases = trial
    for name, words in cases.items():
        inferrer = Inferrer(models[fit], None if name == "glossary" else index)
        results = infer_edited(inferrer, [(word, edits) for word, edits, _ in words], Monitor())
        cosines = [
            0 if result.vector is None else cosine(result.vector, truth)
            for result, (_, _, truth) in zip(results, words, strict=True)
        ]
        if np.mean(cosines) < FLOORS[fit][name]:
            yield name, np.mean(cosines)


@pytest.mark.parametrize("fit", FLOORS)
def test_hidden_words_come_near_their_true_vectors(trial, fit):
    assert dict(floors_missed(trial, fit)) == {}


@pytest.mark.parametrize("weights", ["maps", "gates"])
def test_scrambled_weights_fall_below_a_floor(trial, weights, monkeypatch):
    model = trial[0]["stored"]
    values = getattr(model.fit, weights)
    scrambled = np.random.default_rng(0).permutation(values.ravel()).reshape(values.shape)
    monkeypatch.setattr(model, "fit", replace(model.fit, **{weights: scrambled}))
    assert any(floors_missed(trial))


@pytest.mark.parametrize("broken", fusion.PROVIDERS, ids=lambda provider: provider.name)
def test_a_provider_whose_clues_point_elsewhere_falls_below_a_floor(trial, broken, monkeypatch):
    def find(batch):
        for clues in broken.find(batch):
            yield [clue._replace(direction=np.roll(clue.direction, 1)) for clue in clues]

    providers = [p._replace(find=find) if p is broken else p for p in fusion.PROVIDERS]
    monkeypatch.setattr(fusion, "PROVIDERS", providers)
    assert any(floors_missed(trial))
