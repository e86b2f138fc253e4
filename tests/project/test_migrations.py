"""Projects that fa8f65e saved. Beside each is what that release gave when it opened the project."""

import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rarevec import Monitor, Project
from tests.project.records import tamper
from tests.project.test_contents import runs, stored_text

FIXTURES = Path(__file__).parents[1] / "fixtures/fa8f65e/projects"


@pytest.fixture(params=["adapted", "searched"])
def path(request, tmp_path):
    return shutil.copytree(FIXTURES, tmp_path / "old") / f"{request.param}.rarevec"


def assert_whole(project, path):
    expected = json.loads(path.with_suffix(".json").read_text())
    assert project.words == expected["words"]
    for word, stored in expected["results"].items():
        result = project.result(word)
        hits = [[read.hit.title, read.hit.snippet, read.dropped] for read in result.hits]
        related = [[found.word, found.titles, found.senses] for found in result.related]
        assert (result.status, len(hits)) == (stored["status"], stored["count"])
        assert (hits[:3], related[:3]) == (stored["hits"], stored["related"])
        np.testing.assert_allclose(result.vector, stored["vector"], atol=1e-5)
    edits = project.edits("fairlead")
    assert (edits.added_words, edits.definition) == (("rope",), "a ring for a rope")
    assert [hit.snippet for hit in edits.excluded_hits] == [
        expected["results"]["fairlead"]["hits"][0][1]
    ]
    assert "vts" not in [result.word for result in project.results()]
    live = {listed.group.terms for listed in project.synonyms() if listed.status == "live"}
    assert {("hawser", "rope"), ("gudgeon", "pintle socket")} <= live


def test_it_opens_whole_and_stays_so_once_saved(path):
    before = path.read_bytes()
    assert_whole(project := Project.open(path), path)
    assert path.read_bytes() == before
    project.save()
    assert_whole(Project.open(path), path)


def test_only_adapted_results_are_out_of_date_and_an_update_keeps_the_users_work(path, monitor):
    project = Project.open(path)
    assert project.pending == (project.words if path.stem == "adapted" else [])
    project.update(monitor=monitor)
    assert (project.pending, "rudder" in project.words) == ([], False)
    assert project.result("fairlead").hits[0].dropped == "excluded by you"


def test_its_passages_can_be_dropped(path):
    corpus, project = runs(path.with_name("notes.txt").read_text()), Project.open(path)
    project.save()
    assert runs(stored_text(path)) & corpus
    vector, hits = project.result("gudgeon").vector, project.result("gudgeon").hits
    assert project.drop_passages() > 0
    project.save()
    assert not runs(stored_text(path)) & corpus
    result = Project.open(path).result("gudgeon")
    np.testing.assert_array_equal(result.vector, vector)
    if path.stem == "searched":
        assert [read.hit for read in result.hits] == [read.hit for read in hits]


@pytest.mark.parametrize("path", ["adapted"], indirect=True)
def test_a_limit_that_the_list_exceeds_takes_no_word_back(path, monitor):
    def updated():
        project = Project.open(path, monitor=monitor)
        project.update(monitor=monitor)
        return project.words

    with path.with_name("notes.txt").open("a") as corpus:
        corpus.write("\nThe rope is new.\n")
    expected = updated()
    tamper(path, "head", lambda head: head.update(most_suggested=1))
    assert updated() == expected


def test_a_dropped_passage_is_found_by_the_form_of_the_word_that_it_has(write):
    project = Project(sources=[write("notes.txt", "The zorvex thins the blood.")], lexicon="none")
    project.add_words("zorvexes")
    project.update()
    evidence = project.result("zorvexes").evidence
    held = replace(pickle.loads(pickle.dumps(evidence)), library=evidence.library)
    dropped = held.without_passages("zorvexes", project.settings.hits, keep=True)
    assert (held.holds_passages, dropped.holds_passages) == (True, False)
    assert [read.hit.snippet for read in dropped.hits(Monitor())] == ["The zorvex thins the blood."]


@pytest.mark.parametrize("path", ["searched"], indirect=True)
def test_a_word_with_a_vector_stays_when_another_overtakes_it_within_the_limit(path, monitor):
    def updated(text):
        with path.with_name("notes.txt").open("a") as corpus:
            corpus.write(f"\n{text}\n")
        project = Project.open(path, monitor=monitor)
        project.update(monitor=monitor)
        project.save()
        return project.words

    tamper(path, "head", lambda head: head.update(most_suggested=1))
    assert "zorvex" in updated("zorvex zorvex rope\n" * 500)
    assert {"zorvex", "quillo"} <= set(updated("quillo quillo rope\n" * 999))
