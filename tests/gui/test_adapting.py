from dataclasses import replace

import numpy as np
import pytest

from rarevec import Meaning, adapt, read_vectors
from rarevec.downloads.catalogue import fasttext_for
from tests.adaptation.world import World
from tests.mock_server import Answer
from tests.prose import prose
from tests.text.test_recognition import TEXTS


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.fixture
def details(user, world):
    user.drop(world.file, world.corpus)
    user.press("Adapt to the corpus")
    user.select(world.shifted)
    return user.window.words.details


def test_drop_press_export_gives_what_the_function_gives(user, world, details, tmp_path):
    assert user.statuses[user.listed.index(world.shifted)] == "shifted"
    assert not user.window.words.infer.isEnabled()
    user.choose("Export…")
    user.press("Export…")
    user.pick_file(tmp_path / "out.txt")
    written, expected = (
        read_vectors(tmp_path / "out.txt"),
        adapt(world.corpus, world.file).vectors(),
    )
    assert written.words == expected.words
    np.testing.assert_allclose(written.matrix, expected.matrix, atol=1e-5)


def test_a_shifted_word_shows_both_meanings_and_either_can_be_chosen(user, world, details):
    def nearest(label):
        return set(label.text().partition(": ")[2].split(", "))

    assert nearest(details.nearest) <= set(world.topics[2])
    assert nearest(details.meaning.before) <= set(world.topics[3])
    assert "The " in details.evidence.hits.text.toPlainText()
    user.click(details.meaning.choices[Meaning.BASE])
    assert nearest(details.nearest) <= set(world.topics[3])
    user.click(details.evidence.edit_bar.undo)
    assert details.meaning.choices[Meaning.CORPUS].isChecked()
    assert user.statuses[user.listed.index(world.shifted)] == "shifted"
    user.select("zorvex")
    assert not details.meaning.isVisible()


def test_a_corpus_with_no_new_word_can_still_be_adapted_to(user, world):
    user.window.workspace.missing.set_limit(0)
    user.drop(world.file, world.corpus)
    user.press("Adapt to the corpus")
    assert world.shifted in user.listed


def test_russian_is_offered_fasttext_and_adapted_to_it(
    user, starter, write, server, data_folder, monkeypatch
):
    item = replace(fasttext_for("ru"), url=f"{server.url}/cc.ru.300.vec")
    monkeypatch.setattr("rarevec.downloads.catalogue.fasttext_for", lambda _: item)
    monkeypatch.setattr("rarevec_gui.state.workspace.fasttext_for", lambda _: item)
    server.answer(Answer("3 2\nпроверяется 1 0\nизменении 0.9 0.1\nкоротким 0 1\n"))
    user.choose("Use the starter model")
    user.drop(write("ru.txt", TEXTS["ru"]))
    user.choose("Vectors")
    assert "Russian has no starter" in user.window.words.summary.text.text()
    user.press("Use fastText's vectors (1.3 GB)")
    assert user.window.workspace.words.entries["пароль"].inference.vector is not None


def test_a_lost_corpus_costs_no_vector(user, world, details, tmp_path, launch_another):
    user.save(tmp_path / "a.rarevec")
    before = user.window.workspace.words.entries["zorvex"].inference.vector
    world.corpus.rename(away := tmp_path / "away.txt")
    later = launch_another()
    later.drop(tmp_path / "a.rarevec")
    later.press("Open without it")
    words = later.window.workspace.words
    words.infer_pending()
    later.wait()
    np.testing.assert_array_equal(words.entries["zorvex"].inference.vector, before)
    later.drop(away)
    assert sorted(later.statuses) == sorted(user.statuses)


def test_the_list_can_be_shortened_after_adapting(user, world, details):
    everything = user.listed
    assert user.statuses.count("inferred") > 2
    user.window.words.list.missing.limit.setValue(1)
    user.wait()
    assert ("shifted" in user.statuses, user.statuses.count("inferred") <= 1) == (True, True)
    user.window.words.list.missing.limit.setValue(user.window.workspace.missing.total)
    user.wait()
    assert (set(user.listed), "not inferred" in user.statuses) == (set(everything), False)


def test_a_typed_definition_is_exported_with_the_evidence(user, details, tmp_path):
    user.select("zorvex")
    user.enter(details.evidence.edit_bar.definition, "a knot for wet rope")
    for unit in ("word", "hit"):
        user.export(path := tmp_path / f"{unit}.csv", format=f"CSV, a row for each {unit}")
        assert "a knot for wet rope" in path.read_text("utf-8")


def test_each_dropped_corpus_is_read_in_its_own_language(user, starter, write):
    user.drop(write("port.txt", prose("fr", 50)))
    user.drop(write("harbour.txt", prose("en", 200)))
    user.drop(write("preface.txt", prose("fr", 60) + prose("en", 500)))
    workspace = user.window.workspace
    assert [entry.options.language for entry in workspace.corpora.entries] == ["fr", "en", "en"]
    assert workspace.project.recipe.settings.language == "en"
