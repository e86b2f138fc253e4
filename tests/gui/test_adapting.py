from dataclasses import replace

import numpy as np
import pytest

from rarevec import Meaning, adapt, read_vectors
from rarevec.downloads.catalogue import fasttext_for
from tests.adaptation.world import World
from tests.mock_server import Answer
from tests.text.test_recognition import TEXTS


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.fixture
def details(user, world):
    user.drop(world.file, world.corpus)
    user.press("Adapt to the corpus")
    return user.window.words.details


def test_drop_press_export_gives_what_the_function_gives(user, world, details, tmp_path):
    assert (user.listed[0], user.statuses[0]) == (world.shifted, "shifted")
    assert not user.window.words.infer.isEnabled()
    user.choose("Export…")
    user.press("Export…")
    user.pick_file(tmp_path / "out.txt")
    written, expected = (
        read_vectors(tmp_path / "out.txt"),
        adapt(world.corpus, world.file).vectors(),
    )
    assert written.words == expected.words
    np.testing.assert_array_equal(written.matrix, expected.matrix)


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
    assert user.statuses[0] == "shifted"
    user.select("zorvex")
    assert not details.meaning.isVisible()


def test_a_corpus_with_no_new_word_can_still_be_adapted_to(user, world):
    user.window.workspace.missing.set_limit(0)
    user.drop(world.file, world.corpus)
    user.press("Adapt to the corpus")
    assert user.listed[0] == world.shifted


def test_german_is_offered_fasttext_and_adapted_to_it(
    user, starter, write, server, data_folder, monkeypatch
):
    item = replace(fasttext_for("de"), url=f"{server.url}/cc.de.300.vec")
    monkeypatch.setattr("rarevec.downloads.catalogue.fasttext_for", lambda _: item)
    monkeypatch.setattr("rarevec_gui.state.workspace.fasttext_for", lambda _: item)
    server.answer(Answer("3 2\ngeprüft 1 0\nändern 0.9 0.1\nkurz 0 1\n"))
    user.choose("Use the starter model")
    user.drop(write("de.txt", TEXTS["de"]))
    assert "The text is German" in user.window.corpus.advice.text()
    user.press("Use fastText's vectors (1.3 GB)")
    assert user.window.workspace.words.entries["kennwort"].inference.vector is not None
