"""Other processes give what this one would."""

import random
from dataclasses import replace
from types import SimpleNamespace

import pytest
from threadpoolctl import threadpool_limits

from rarevec import (
    Edits,
    FileError,
    Hit,
    InferenceSettings,
    Inferrer,
    Project,
    load_starter,
)
from rarevec.inference.evidence import WordEvidence
from rarevec.project import estimators
from tests.inference.topics import TOPICS, assert_alike, topical

WORDS = [f"new{number}x" for number in range(60)]


@pytest.fixture
def notes(write):
    chance = random.Random(0)
    lines = (" ".join([word, *chance.choices(chance.choice(TOPICS), k=9)]) for word in WORDS * 3)
    return write("notes.txt", "\n".join(lines))


@pytest.fixture
def new_project(notes, monkeypatch):
    def make():
        project = Project(topical(), notes, InferenceSettings(language="de"))
        project.add_words(WORDS)
        for word in WORDS[::7]:
            project.edit(word, Edits(added_words=TOPICS[0][0]))
        return project

    monkeypatch.setattr(estimators, "_WORDS_PER_BLOCK", 4)
    return make


def inferred(project, **how):
    return [change.after for change in project.update(WORDS, **how)]


def test_the_result_is_the_same_with_other_processes(new_project, cache, monkeypatch):
    alone, project = inferred(new_project()), new_project()
    assert [result.word for result in alone] == WORDS
    monkeypatch.setattr(estimators, "infer_edited", pytest.fail)
    assert_alike(inferred(project, jobs=2), alone)


def test_the_result_is_the_same_to_the_bit_on_any_number_of_blas_threads():
    """BLAS shares out only large products, so the evidence has thousands of words."""
    text = " ".join(load_starter().words[1000:4000])
    source = SimpleNamespace(name="long", search=lambda *_: [Hit(text, "", "long")])
    inferrer = Inferrer(load_starter(), source)

    def vectors(threads):
        with threadpool_limits(threads):
            found = [inferrer.infer("zorvex", edits=Edits(definition=each)) for each in ("", text)]
            return [each.vector.tobytes() for each in found]

    assert vectors(1) == vectors(2) == vectors(3)


def test_results_without_their_hits_lack_nothing_else(new_project):
    whole, bare = inferred(new_project()), inferred(new_project(), keep_hits=False)
    assert all(result.hits for result in whole)
    assert_alike(bare, [replace(result, evidence=WordEvidence()) for result in whole])


def test_a_process_that_finds_another_text_is_refused(new_project, notes):
    project = new_project()
    notes.write_text(" ".join(WORDS + TOPICS[2]))
    with pytest.raises(FileError, match="Every worker needs the same copy"):
        inferred(project, jobs=2)


@pytest.mark.parametrize(("words", "jobs"), [(WORDS, None), (WORDS[:4], 10**12)])
def test_a_short_list_stays_in_this_process(new_project, monkeypatch, words, jobs):
    monkeypatch.setattr(estimators, "map_blocks", pytest.fail)
    assert len(new_project().update(words, jobs=jobs)) == len(words)
