import numpy as np
import pytest

from rarevec import read_vectors


@pytest.fixture(autouse=True)
def notes(user, starter, write):
    uses = {"warfarin": 5, "tablet": 4, "heparin": 3, "zither": 2}
    lines = [f"blood clot {word} dose patient" for word in uses for _ in range(uses[word])]
    user.choose("Vectors")
    user.window.words.adapts.click()
    user.choose("Use the starter model")
    user.drop(write("notes.txt", "\n".join(lines)))


def test_drop_infer_export_adds_missing_words_and_refines_barely_known_ones(
    user, starter, tmp_path
):
    words = user.window.words
    assert "lacks 3 words of your text" in words.summary.text.text()
    assert words.infer.text() == "Infer 4 words"
    user.click(words.infer)
    assert user.statuses == ["inferred", "refined", "inferred", "inferred"]
    user.export(tmp_path / "new.txt")
    exported = read_vectors(tmp_path / "new.txt")
    assert list(exported) == ["warfarin", "tablet", "heparin", "zither"]
    assert not np.allclose(exported["tablet"], starter["tablet"], atol=1e-3)


def test_the_limit_hides_results_without_losing_them_and_removed_words_stay_away(user):
    words = user.window.words.list
    user.press("Infer 4 words")
    user.select("tablet")
    user.press("Remove")
    words.missing.limit.setValue(0)
    user.wait()
    assert user.listed == []
    words.missing.limit.setValue(4)
    user.wait()
    assert (user.listed, user.statuses) == (["warfarin", "heparin", "zither"], ["inferred"] * 3)


def test_only_the_most_used_are_listed_after_the_users_own(user):
    user.add_words("zither, aspirin")
    user.window.words.list.missing.limit.setValue(1)
    user.wait()
    assert user.listed == ["zither", "aspirin", "warfarin"]
    assert user.window.words.list.missing.total.text() == "most used of 4"
    corpora = user.window.workspace.corpora
    corpora.remove(corpora.entries[0])
    user.wait()
    assert user.listed == ["zither", "aspirin"]


def test_barely_known_words_are_listed_only_if_they_will_be_refined(user):
    user.window.words.advanced.editors["refine"].widget.click()
    user.wait()
    assert user.listed == ["warfarin", "heparin", "zither"]


def test_uses_are_summed_over_the_corpora(user, write):
    user.drop(write("more.txt", "the zither and a zither song by a band. " * 3))
    assert user.listed[0] == "zither"
