import csv

import numpy as np
import pytest
from gensim.models import KeyedVectors
from PySide6.QtCore import Qt

from rarevec import RareVecError, read_vectors
from rarevec.samples import SampleText
from rarevec_gui.self_test import run_self_test
from rarevec_gui.wording import describe_unexported
from tests.gui.story import open_story

pytestmark = pytest.mark.styled


def test_from_a_drop_to_an_export_that_gensim_loads(user, corpus, source, wordnet, tmp_path):
    window = user.window
    user.drop(corpus)
    assert user.read(window.corpus.table)[0][:4] == ["general.txt", "1", "4,800", "16"]

    window.train.basic.editors["dim"].widget.setValue(16)
    window.train.basic.editors["epochs"].widget.setValue(5)
    window.train.advanced.editors["sample"].widget.setValue(0)
    user.click(window.train.start)
    assert "trained on general.txt (16 × 16)" in window.status.inputs.text()
    assert len(window.train.plot.curve) > 0

    window.workspace.missing.set_limit(0)
    user.use_method("Fine")
    user.drop(source)
    user.infer("warfarin, xqzt")
    assert user.read(window.words.list.table) == [
        ["warfarin", "6", "inferred", "–"],
        ["xqzt", "0", "no evidence", "–"],
    ]

    story = open_story(user)
    user.click(story.fine_tuning.next_move)
    assert story.fine_tuning.caption.text().startswith("Move 1 of")
    user.qtbot.keyClick(story.fine_tuning.slider, Qt.Key_End)
    playback = window.workspace.inspection.playback
    shown = playback.replay.tuning.path()[playback.state]

    user.export(tmp_path / "new.txt")
    exported = KeyedVectors.load_word2vec_format(tmp_path / "new.txt")
    assert exported.index_to_key == ["warfarin"]
    np.testing.assert_allclose(exported["warfarin"], shown, atol=1e-5)
    assert "Exported 1 word" in user.notices


def test_a_merged_binary_export_keeps_the_base(user, inferred, vectors, tmp_path):
    user.export(tmp_path / "all.bin", merged=True, format="word2vec binary")
    exported = KeyedVectors.load_word2vec_format(tmp_path / "all.bin", binary=True)
    base = read_vectors(vectors)
    assert exported.index_to_key == [*base.words, "warfarin", "zither"]
    np.testing.assert_array_equal(exported.vectors[: len(base)], base.matrix)


def test_gensim_and_the_projector_get_the_same_vectors(user, inferred, tmp_path):
    found = {each.word: each.vector for each in user.window.workspace.words.entries.inferences}
    user.export(tmp_path / "new.kv", format="gensim")
    keyed = KeyedVectors.load(str(tmp_path / "new.kv"))
    user.export(tmp_path / "new.tsv", format="Words, as TSV")
    assert "new_metadata.tsv" in user.notices
    labels = (tmp_path / "new_metadata.tsv").read_text().splitlines()
    assert labels == keyed.index_to_key == ["warfarin", "zither", "drug"]
    for matrix in (keyed.vectors, np.loadtxt(tmp_path / "new.tsv", delimiter="\t")):
        np.testing.assert_allclose(matrix, [found[word] for word in labels], atol=1e-5)


def test_the_evidence_table_has_each_word_or_each_hit(user, inferred, tmp_path):
    def table(format):
        user.export(tmp_path / f"{format[-3:]}.csv", format=format)
        with (tmp_path / f"{format[-3:]}.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    user.infer("=1+1")
    words = {row["word"]: row for row in table("CSV, a row for each word")}
    assert set(words) == {"warfarin", "zither", "xqzt", "drug", "'=1+1"}
    assert (words["warfarin"]["hits"], words["warfarin"]["share of titles"]) == ("6", "1.0")
    assert "clot (2 ÷ " in words["warfarin"]["related words"]
    assert words["xqzt"]["status"] == "no evidence"
    rows = table("CSV, a row for each hit")
    assert {row["word"] for row in rows} == set(words)
    hits = {row["title"]: row for row in rows if row["word"] == "warfarin"}
    assert len(hits) == 6
    assert hits["Blood clot"]["words counted"] == "blood; clot"
    assert "noise word" in hits["Drug dictionary"]["dropped"]
    assert describe_unexported(user.window.workspace.project.state) == "2 inferred words"


def test_an_export_never_replaces_an_input(user, inferred, source):
    before = source.read_bytes()
    user.window.workspace.exporter.vectors(source, "text", merged=False)
    user.wait()
    assert "one of the inputs" in user.notices
    assert source.read_bytes() == before
    assert describe_unexported(user.window.workspace.project.state) == "2 inferred words"


def test_the_self_test_extends_the_starter_and_a_trained_base(
    window, starter, corpus, write, monkeypatch
):
    rare = [f"dose drug{letter} heart" for letter in "abcde"]
    abbreviated = "Deep vein thrombosis (DVT) is a clot. DVT hurts."
    sample = write("sample.txt", "\n".join([corpus.read_text(), *rare, abbreviated]))
    monkeypatch.setattr("rarevec_gui.state.opening.open_sample", lambda *_: SampleText(sample, "A"))
    window.workspace.base.use_starter()
    run_self_test(window)
    assert describe_unexported(window.workspace.project.state) == "the trained vectors"


def test_the_self_test_fails_with_the_cause(window, starter, monkeypatch, tmp_path):
    gone = SampleText(tmp_path / "gone.txt", "A")
    monkeypatch.setattr("rarevec_gui.state.opening.open_sample", lambda *_: gone)
    with pytest.raises(RareVecError, match=r"gone\.txt"):
        run_self_test(window)
