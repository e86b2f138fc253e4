import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from rarevec import Evidence
from rarevec_gui.state.notices import Level, Notice, Remedy

pytestmark = pytest.mark.styled


@pytest.fixture
def press(user):
    """Sends a key to whatever has the keyboard."""
    with user.qtbot.waitActive(user.window):
        user.window.activateWindow()

    def press(key):
        user.qtbot.keyClick(user.window.focusWidget(), key)
        user.wait()

    return press


def tab_stops(window):
    window.sidebar.setFocus()
    while window.focusNextChild() and window.focusWidget() is not window.sidebar:
        yield window.focusWidget()


@pytest.mark.parametrize("key", [Qt.Key_Return, Qt.Key_Down])
def test_a_search_box_leads_to_its_first_match(user, fused, press, key):
    window = user.window
    box = window.words.filter
    for job, table in (
        ("Glossary", window.words.entries.table),
        ("Vectors", window.words.list.table),
    ):
        user.choose(job)
        window.reveal(box)
        box.setText("zith")
        user.wait()
        press(key)
        assert window.focusWidget() is table
    assert window.words.details.word.text() == "zither"


def test_enter_accepts_a_notice_and_escape_dismisses_it(user, workspace, press):
    accepted = []
    for key in (Qt.Key_Return, Qt.Key_Escape):
        remedy = Remedy("Yes", lambda key=key: accepted.append(key))
        workspace.notices.post(Notice(Level.QUESTION, "Go on?", remedy))
        assert "Go on?" in user.notices
        user.choose("Go to the message")
        press(key)
        assert user.notices == ""
    assert accepted == [Qt.Key_Return]


def test_only_news_of_success_is_left_behind_with_its_page(user, workspace):
    workspace.notices.post(Notice(Level.WARNING, "Take care."))
    workspace.notices.post(Notice(Level.DONE, "Exported."))
    user.window.show_page(user.window.train)
    assert [notice.text for notice in workspace.notices.items] == ["Take care."]


def test_space_ticks_a_row_from_any_of_its_cells(user, workspace, corpus, press):
    user.drop(corpus)
    table = user.window.corpus.table
    user.window.reveal(table)
    [entry] = workspace.corpora.entries
    for column, ticks in ((0, (False, True)), (5, (False, False)), (4, (True, False))):
        table.setCurrentIndex(table.model().index(0, column))
        press(Qt.Key_Space)
        assert (entry.source.for_training, entry.source.is_used) == ticks


def test_tab_goes_down_the_evidence_and_stops_only_at_controls(user, fused, press):
    window, evidence = user.window, user.window.words.details.evidence
    user.select("warfarin")
    QApplication.processEvents()
    stops = [stop for stop in tab_stops(window) if evidence.isAncestorOf(stop)]
    shares = [stop for stop in stops if evidence.shares.isAncestorOf(stop)]
    assert len(shares) >= 4
    assert stops[: len(shares)] == shares
    heights = [stop.mapTo(window, stop.rect().topLeft()).y() for stop in shares[::2]]
    assert heights == sorted(heights)
    window.show_page(window.train)
    assert not [stop for stop in tab_stops(window) if isinstance(stop, QScrollArea)]


def test_a_kind_of_evidence_stays_in_its_place_when_it_is_unticked(user, fused):
    user.select("warfarin")
    lines = user.window.words.details.evidence.shares.lines

    def order():
        QApplication.processEvents()
        shown = (kind for kind in Evidence if lines[kind].heading.isVisible())
        return sorted(shown, key=lambda kind: lines[kind].heading.y())

    before = order()
    assert len(before) > 1
    lines[before[0]].use.click()
    user.wait()
    assert not lines[before[0]].use.isChecked()
    assert order()[: len(before)] == before


def test_a_notice_lies_over_the_page_and_moves_nothing(user, workspace, vectors):
    def places():
        QApplication.processEvents()
        widgets = filter(QWidget.isVisible, user.window.words.findChildren(QWidget))
        return [(widget.mapTo(user.window, QPoint()), widget.size()) for widget in widgets]

    user.drop(vectors)
    before, bar = places(), user.window.notice_bar
    for level in Level:
        workspace.notices.post(Notice(level, "Take care. " * 40))
        assert places() == before
        assert bar.parentWidget().rect().contains(bar.geometry())
        assert bar.isAncestorOf(user.window.childAt(bar.mapTo(user.window, QPoint(40, 20))))


def test_typing_goes_on_in_the_box_that_added_words(user, vectors):
    user.drop(vectors)
    user.type(user.window.words.list.entry, "pear\rplum\r")
    assert user.listed == ["pear", "plum"]
