"""From the first screen to each job's file, and the samples."""

import csv

import pytest
from gensim.models import KeyedVectors
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

from rarevec import read_glossary, samples
from rarevec.samples import SUGGESTED_WORD, Sample
from rarevec_gui.export_dialog import Purpose
from tests.gui.conftest import MEDICINE, MUSIC
from tests.terms.texts import COAST

MOST_ACTIONS = 5


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """One for all these tests, so that each text is studied once."""
    folder = tmp_path_factory.getbasetemp() / "start"
    monkeypatch.setenv("RAREVEC_CACHE", str(folder / "cache"))
    monkeypatch.setenv("RAREVEC_DATA", str(folder / "data"))
    monkeypatch.setattr(samples, "_ARTICLES", {"Science": ["Aardwolf"], "Ideas": ["Altruism"]})


class Newcomer:
    """Acts only on what is in view, and counts the actions."""

    def __init__(self, user):
        self.user, self.actions = user, 0
        user.choose("Use the starter model")

    def click(self, wanted):
        """A button, or the one with this text."""
        buttons = (self.user.dialog or self.user.window).findChildren(QAbstractButton)
        [button] = [b for b in buttons if b.isVisible() and wanted in (b, b.text())]
        self.user.qtbot.mouseClick(button, Qt.LeftButton)
        self._count()

    def pick(self, path):
        self.user.pick_file(path)
        self._count()

    def enter(self, text):
        self.user.qtbot.keyClicks(self.user.window.focusWidget(), f"{text}\r")
        self._count()

    def begin(self, job, text):
        self.click(self.user.window.start.own[job])
        self.pick(text)

    def export(self, path):
        self.click("Export…")
        self.click("Export…")
        self.pick(path)
        return path

    def _count(self):
        self.user.wait()
        self.actions += 1
        assert self.actions <= MOST_ACTIONS


@pytest.fixture
def newcomer(user, starter):
    return Newcomer(user)


@pytest.fixture
def text(write, corpus):
    return write("coast.txt", f"{corpus.read_text()}\n{COAST}")


def test_vectors(newcomer, text, tmp_path):
    newcomer.begin(Sample.VECTORS, text)
    vectors = KeyedVectors.load_word2vec_format(newcomer.export(tmp_path / "out.txt"))
    assert {"mudflat", "salt_marsh", *MEDICINE} <= set(vectors.index_to_key)


def test_one_word(newcomer, tmp_path):
    newcomer.enter("tablets")
    assert newcomer.user.window.words.job == "One word"
    vectors = KeyedVectors.load_word2vec_format(newcomer.export(tmp_path / "out.txt"))
    assert vectors.index_to_key == ["tablets"]


def test_a_glossary(newcomer, write, tmp_path):
    newcomer.begin(Sample.GLOSSARY, write("coast.txt", COAST))
    entries = {
        entry.headword: entry for entry in read_glossary(newcomer.export(tmp_path / "a.xlsx"))
    }
    assert entries["salt marsh"].definition == COAST.splitlines()[0]


def test_search_and_synonyms(newcomer, text, tmp_path):
    newcomer.begin(Sample.SEARCH, text)
    assert (
        "SOC, soil organic carbon" in newcomer.export(tmp_path / "a.txt").read_text().splitlines()
    )


def test_compare(user, newcomer, write, tmp_path):
    def uses(path):
        with path.open(encoding="utf-8-sig") as file:
            return [(row["group"], row["uses"]) for row in csv.DictReader(file)]

    rows = [
        f"{year},The {word} and the {other} were there."
        for year, topic in ((2001, MEDICINE), (2002, MUSIC))
        for word in topic
        for other in MEDICINE
    ]
    newcomer.begin(Sample.COMPARE, write("years.csv", "\n".join(["year,text", *rows])))
    user.choose("Export…")
    assert not user.dialog.purposes[Purpose.COMPARISON].isEnabled()
    user.press("Cancel")
    newcomer.enter("blood")
    newcomer.click("Save the table…")
    newcomer.pick(tmp_path / "a.csv")
    assert uses(tmp_path / "a.csv") == [("2001", "16"), ("2002", "8")]
    user.choose("Export…")
    user.press("Export…")
    user.pick_file(tmp_path / "b.csv")
    assert uses(tmp_path / "b.csv") == uses(tmp_path / "a.csv")


def test_each_sample_shows_its_job_and_gives_way_to_the_next_unasked(user, starter):
    window, page = user.window, user.window.words
    user.choose("Use the starter model")
    results = {
        Sample.VECTORS: lambda: page.list.isVisible() and "inferred" in user.statuses,
        Sample.WORD: lambda: page.word.isVisible() and page.details.word.text() == SUGGESTED_WORD,
        Sample.GLOSSARY: lambda: page.entry.isVisible() and page.entry.uses.items.rows,
        Sample.SEARCH: lambda: window.search.hits.isVisible(),
        Sample.COMPARE: lambda: (
            window.comparison.isVisible() and window.workspace.comparison.result
        ),
    }
    for sample in Sample:
        user.click(window.start.samples[sample])
        assert (bool(results[sample]()), user.dialog) == (True, None), sample
        assert len(window.workspace.corpora.entries) == 1
    assert window.close()


def test_a_sample_that_is_still_opening_gives_way_to_the_users_text(user, starter, write, hold):
    workspace = user.window.workspace
    user.choose("Use the starter model")
    hold.arm(workspace.jobs, "Opening Wikipedia")
    user.click(user.window.start.samples[Sample.WORD], wait=False)
    hold.wait()
    user.window.opener.open([write("coast.txt", COAST)])
    user.qtbot.waitUntil(lambda: not user.window.opener.lane.current)
    hold.release()
    user.wait()
    assert [entry.name for entry in workspace.corpora.entries] == ["coast.txt"]
    assert SUGGESTED_WORD not in user.listed


def test_a_sample_is_never_mixed_with_the_users_texts_or_work(user, starter, write):
    def names():
        return [entry.name for entry in window.workspace.corpora.entries]

    window, own = user.window, write("coast.txt", COAST)
    user.choose("Use the starter model")
    user.drop(own)
    user.add_words("zither")
    for answer, name in (("Cancel", "coast.txt"), ("Don’t save", "Wikipedia on science")):
        user.click(window.start.samples[Sample.GLOSSARY])
        user.press(answer)
        assert (names(), "zither" in user.listed) == ([name], answer == "Cancel")
    user.type(window.words.entries.table, "a")
    for answer, name in (("Cancel", "Wikipedia on science"), ("Don’t save", "coast.txt")):
        user.drop(own)
        user.press(answer)
        assert names() == [name]
        assert bool(window.workspace.glossary.edits.entries) == (answer == "Cancel")
    user.click(window.start.samples[Sample.VECTORS])
    user.click(window.start.own[Sample.VECTORS])
    user.pick_file(own)
    assert (names(), "aardwolf" in user.listed) == (["coast.txt"], False)
    assert user.statuses[user.listed.index("mudflat")] != "not inferred"
