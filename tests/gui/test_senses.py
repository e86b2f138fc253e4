import pytest
from PySide6.QtCore import Qt

from rarevec import Project, read_vectors, write_vectors
from tests.adaptation.homonyms import Homonyms
from tests.adaptation.world import World


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.fixture
def view(user, world, tmp_path):
    homonyms = Homonyms(world, tmp_path / "text.jsonl")
    write_vectors(homonyms.base, world.file)
    user.drop(world.file, homonyms.corpus)
    user.press("Adapt to the corpus")
    user.select("vimto")
    details = user.window.words.details
    details.tabs.setCurrentWidget(details.senses)
    return details.senses


def click_row(user, table, row, keys=Qt.NoModifier):
    middle = table.visualRect(table.model().index(row, 0)).center()
    user.qtbot.mouseClick(table.viewport(), Qt.LeftButton, keys, middle)


def test_senses_are_named_chosen_merged_undone_saved_and_exported(user, world, view, tmp_path):
    def shown():
        return list(
            zip(*(user.column(name, view.table) for name in ("Sense", "Share")), strict=True)
        )

    assert shown() == [("#1", "54%"), ("#2", "31%"), ("#3", "15%")]
    click_row(user, view.table, 2)
    assert user.column("Nearest words", view.table)[2].split(", ")[0] in world.topics[2]
    assert set(view.examples.toPlainText().replace(",", "").split()) & set(world.topics[2])
    user.enter(view.name, "<b>dance")
    user.click(view.choose)
    assert shown() == [("#1 <b>dance (chosen)", "15%"), ("#2", "54%"), ("#3", "31%")]
    assert (view.name.text(), view.choose.isEnabled()) == ("<b>dance", False)

    click_row(user, view.table, 1)
    click_row(user, view.table, 2, Qt.ControlModifier)
    user.click(view.merge)
    assert shown()[1:] == [("#2", "85%")]
    user.click(view.reset)
    assert shown()[0] == ("#1", "54%")
    for _ in range(2):
        user.window.workspace.corrections.undo_stack.undo()
        user.wait()
    assert shown() == [("#1 <b>dance (chosen)", "15%"), ("#2", "54%"), ("#3", "31%")]

    user.save(tmp_path / "senses.rarevec")
    assert Project.open(tmp_path / "senses.rarevec").senses("vimto")[0].name == "<b>dance"
    user.choose("Export…")
    user.qtbot.keyClick(user.dialog.senses, Qt.Key_Space)
    user.press("Export…")
    user.pick_file(tmp_path / "out.txt")
    written = read_vectors(tmp_path / "out.txt")
    assert [world.topic_of(written[word]) for word in ("vimto", "vimto#2", "vimto#3")] == [2, 0, 1]

    details = user.window.words.details
    user.select("lonor")
    assert not details.tabs.isTabVisible(details.tabs.indexOf(view))
    assert details.tabs.currentWidget() is details.evidence
    user.show("With several senses")
    user.wait()
    assert "vimto" in user.listed
    assert "lonor" not in user.listed
