from dataclasses import replace

import numpy as np
import pytest

import rarevec
from rarevec import Edits, InferenceSettings, Monitor, OnlineOptions, Project
from rarevec.project.recipe import Recipe
from rarevec.project.story import tell_story
from rarevec.project.wikipedia import describe_request, search_wikipedia
from tests.mock_server import Answer
from tests.search.services import answer_with_titles

TITLES = ["Violin concerto", "Cello sonata", "Violin and cello"]


def add_from_wikipedia(project, word):
    found = search_wikipedia(word, project._state.recipe, Monitor())
    project.edit(word, Edits(added_hits=found.hits))
    project.update()


def story_of(project, word):
    state = project._state
    return tell_story(state.words[word].result, state.recipe, None, Monitor())


def test_what_would_be_sent_is_said():
    recipe = Recipe(settings=InferenceSettings(language="de"))
    assert describe_request("otter", recipe) == "Sends only “otter” to de.wikipedia.org."
    assert "a@b.org" in describe_request(
        "otter", replace(recipe, online=OnlineOptions(contact="a@b.org"))
    )


@pytest.mark.parametrize("method", ["fused", "fine"])
def test_one_word_is_sent_once_and_its_results_stay(wikipedia, tmp_path, monkeypatch, method):
    wikipedia.answer(answer_with_titles(*TITLES))
    project = Project(settings=InferenceSettings(method=method))
    project.add_words(["secretword", "zorvex quib"])
    project.update()
    add_from_wikipedia(project, "zorvex quib")
    vector = project.result("zorvex quib").vector
    shares = {share.evidence: share.words for share in project.result("zorvex quib").shares}
    assert {"violin", "cello"} <= set(shares["titles"])
    assert project.pending == []
    project.save(tmp_path / "a.rarevec")

    monkeypatch.setenv("RAREVEC_CACHE", str(tmp_path / "no kept answers"))
    opened = Project.open(tmp_path / "a.rarevec")
    assert (opened.pending, opened.online_sources) == ([], [])
    opened.settings = replace(opened.settings, hits=99)
    assert len(opened.update()) == 2
    np.testing.assert_allclose(opened.result("zorvex quib").vector, vector, atol=1e-5)
    assert [read.hit.title for read in story_of(opened, "zorvex quib").titles][:3] == TITLES
    sent = [(request.path, request.query["srsearch"]) for request in wikipedia.requests]
    assert sent == [("/en/api.php", '"zorvex quib"')]


def test_an_adapted_word_has_the_titles_of_its_texts_and_takes_in_wikipedias(wikipedia, write):
    rows = "Orchestra,The musician played the zorvex at a concert.\nBand,A zorvex has strings.\n"
    project = rarevec.adapt(write("a.csv", f"title,text\n{rows}"), words=["zorvex", "concert"])
    story = story_of(project, "zorvex")
    assert [related.word for related in story.related] == ["orchestra", "band"]
    assert story.caveat.endswith("adapted to your text.")
    assert story_of(project, "concert").caveat.endswith("the base's own.")
    for word in ("zorvex", "concert"):
        wikipedia.answer(answer_with_titles(*TITLES, snippet=f"music for {word} and violin"))
        before = project.result(word).vector
        add_from_wikipedia(project, word)
        assert not np.array_equal(project.result(word).vector, before)
        assert "violin" in [related.word for related in story_of(project, word).related]


@pytest.mark.parametrize(
    ("answer", "said"),
    [(Answer("{}", manner="cut"), "connection"), (answer_with_titles(), "Check the spelling")],
)
def test_a_failure_is_told_after_one_request(wikipedia, answer, said):
    wikipedia.answer(answer)
    found = search_wikipedia("zorvex", Recipe(), Monitor())
    assert (found.hits, len(wikipedia.requests)) == ((), 1)
    assert said in found.failure
