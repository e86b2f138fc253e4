import json

import numpy as np
import pytest

from rarevec import Edits, InferenceSettings, Inferrer, ReadOptions, Vectors, open_source
from rarevec.lexicons.lexicon import NoLexicon
from rarevec.project.contents import Project, ProjectSettings, SavedCorpus, Trained, Work


@pytest.fixture
def base():
    words = ["blood", "clot", "vein", "dose", "tablet", "血液"]
    return Vectors(words, np.random.default_rng(0).normal(size=(6, 4)), np.arange(6, 0, -1))


@pytest.fixture
def notes(write):
    titles = ["Blood clot", "Vein clot", "Tablet dose", "Blood dose"]
    lines = (json.dumps({"title": title, "text": "Take warfarin daily."}) for title in titles)
    return write("work/texts/notes.jsonl", "\n".join(lines))


@pytest.fixture
def project(base, notes):
    settings = InferenceSettings(method="fine")
    inferrer = Inferrer(base, [open_source(notes)], settings, lexicon=NoLexicon())
    hit = inferrer.infer("warfarin").hits[0].hit
    edits = Edits(excluded_hits=frozenset({hit}), added_words=("血液",), definition="a dose")
    return Project(
        settings=ProjectSettings(corpora=(SavedCorpus(notes, ReadOptions(), "notes"),)),
        words=["warfarin", "=1+1", "xqzt"],
        suggested=["xqzt"],
        dismissed=["daily"],
        work={"warfarin": Work(edits, inferrer.infer("warfarin", edits=edits), up_to_date=True)},
        selected="warfarin",
        base=Trained(base, "trained on notes"),
    )
