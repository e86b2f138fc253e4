import json

import numpy as np
import pytest

from rarevec import Edits, InferenceSettings, Project, Vectors

SETTINGS = InferenceSettings(method="fine")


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
def make_project(notes):
    def make(vectors):
        project = Project(vectors, [notes], SETTINGS, lexicon="none")
        project.add_words(["warfarin", "=1+1", "daily"])
        project.remove_words("daily")
        project.update()
        hits = project.result("warfarin").hits[0].hit
        project.edit("warfarin", Edits(excluded_hits=hits, added_words="血液", definition="a dose"))
        project.update()
        return project

    return make


@pytest.fixture
def project(make_project, base):
    return make_project(base)
