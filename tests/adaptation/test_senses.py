import numpy as np
import pytest

from rarevec import Monitor, Project
from rarevec.adaptation.senses import SenseFinder
from rarevec.corpus.encoded import written_text
from rarevec.project.estimators import AdaptingEstimator
from tests.adaptation.homonyms import Homonyms


@pytest.fixture(scope="module")
def homonyms(world):
    return Homonyms(world, world.folder / "homonyms.jsonl")


def test_each_use_gets_its_own_sense(homonyms):
    recipe = Project.for_corpus(homonyms.corpus, homonyms.base)._state.recipe
    model = AdaptingEstimator(recipe)._model(Monitor())
    found = SenseFinder(model, None).divide([*homonyms.topics, "absent"], Monitor())
    assert set(found) == {"vimto", "salt lick", homonyms.kept, homonyms.moved}
    for word, division in found.items():
        documents = (
            written_text(model.text).document_starts().searchsorted(division.places, "right")
        )
        groups = [documents[division.senses == at] - 1 for at in np.unique(division.senses)]
        assert [group.tolist() for group in groups] == homonyms.documents(word)
