"""At the opening size, with the style sheet on and results shown."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from rarevec import FileError, Method
from rarevec.project.refs import GLOSSARY
from rarevec_gui.widgets.table import Table
from tests.comparison.halves import MOVED, STEADY, years_table
from tests.gui.conftest import MEDICINE, MUSIC
from tests.gui.looking import controls, cut_texts, tabs_and_settings, unnamed, unreached, visible

pytestmark = pytest.mark.styled

LONG_TERM = "Seeschifffahrtsunternehmen"
LONG_GROUP = ["ASEAN", "association of southeast asian nations"]


@pytest.fixture
def views(user, fused, workspace, write):
    """Shows each view in turn, and gives its page's name and the window or dialog."""
    window, comparison = user.window, workspace.comparison
    rated = (f"warfarin\t{word}\t{at}\n" for at, word in enumerate(MEDICINE + MUSIC))
    user.drop(write("talk.csv", years_table()), write("rated.tsv", "".join(rated)))
    workspace.words.add([LONG_TERM])
    user.click(window.words.infer)
    user.select("warfarin")
    workspace.corrections.type_group(LONG_GROUP, None, is_one_way=False)
    workspace.benchmarks.choose(methods=frozenset({Method.COARSE, Method.SPELLING}))
    user.click(window.benchmarks.run)
    user.choose("Search")
    user.enter(window.search.query, "warfrin")
    user.choose("Compare")
    comparison.choose(table="talk.csv", follows_words=True)
    user.enter(window.comparison.words, f"{MOVED}, {STEADY}")
    assert window.search.hits.items.rows and comparison.result  # noqa: PT018
    assert workspace.benchmarks.setup.report.scores

    def compare_sides():
        comparison.choose(follows_words=False, by="party", bin="", words=())
        user.click(window.comparison.compare)
        assert window.comparison.results.isVisible()

    further = [
        ("Compare", compare_sides),
        ("Synonyms", window.synonyms.try_rule.click),
        ("Synonyms", window.synonyms.add.click),
        ("Vectors", window.export),
        ("Vectors", window.words.list.edit.click),
        ("Glossary", window.words.entries.merge.click),
        ("Glossary", window.words.entries.split.click),
        ("Sources", window.sources.search.add_online.click),
        ("Start", window.show_cache),
    ]

    def tour():
        for name in window.pages:
            window.turn_to(name)
            yield from ((name, window) for _ in tabs_and_settings(user))
        for name, show in further:
            window.turn_to(name)
            user.wait()
            show()
            user.wait()
            yield name, (dialog := user.dialog) or window
            if dialog:
                dialog.reject()

    return tour()


def test_nothing_is_cut_and_every_control_is_named_and_reached_by_keyboard(user, views):
    """One test, since preparing the results and going through the views is most of its time."""
    faults, seen = set(), []
    for page, root in views:
        root.activateWindow()
        user.qtbot.waitUntil(root.isActiveWindow)
        seen.append(root.windowTitle() if root is not user.window else page)
        least = root.minimumSizeHint().expandedTo(root.size())
        if least.width() > 1280 or least.height() > 720:
            faults.add((page, "too large", str(least)))
        for check in (cut_texts, unnamed, unreached, with_menus_out_of_reach):
            faults.update((page, check.__name__, fault) for fault in check(root))
    assert not faults, "\n".join(map(str, sorted(faults)))
    assert {*user.window.pages, "Export", "Edit", "Merge", "Split", "Cache"} <= set(seen)
    assert len(seen) > 35


def with_menus_out_of_reach(root):
    """The menu key opens the context menu of what has the keyboard, or of what holds that."""
    for widget in visible(root):
        if widget.contextMenuPolicy() == Qt.ActionsContextMenu and not controls(widget):
            yield type(widget).__name__


def test_the_checks_find_what_is_wrong(user, fused):
    window, words = user.window, user.window.words
    table, details = words.list.table, words.details
    window.activateWindow()
    user.qtbot.waitUntil(window.isActiveWindow)
    table.fix_width(1, 30)
    words.export.setFixedWidth(30)
    details.verdict.setFixedWidth(20)
    details.word.setFixedWidth(20)
    words.filter.setAccessibleName("")
    words.list.accept.setFocusPolicy(Qt.ClickFocus)
    user.wait()
    cut = "Words: heading Term", "Words: column Term", "Export…", details.verdict.text(), "warfarin"
    assert set(cut_texts(window)) == set(cut)
    assert (list(unnamed(window)), unreached(window)) == (["Entry in QWidget"], ["Accept"])


def test_every_table_opens_its_menu_and_sorts_by_keyboard(user, fused):
    def choose(*items):
        user.type(table, [Qt.Key_F10], Qt.ShiftModifier)
        for item in items:
            menu = QApplication.activePopupWidget()
            user.qtbot.keyClick(menu, Qt.Key_Down)
            for _ in menu.actions():
                if menu.activeAction().text() != item:
                    user.qtbot.keyClick(menu, Qt.Key_Down)
            user.qtbot.keyClick(menu, Qt.Key_Return)
        user.wait()

    table, listed = user.window.words.list.table, user.listed
    for order in (sorted(listed), sorted(listed)[::-1], listed):
        choose("Sort by", "Term")
        assert user.listed == order
    others = (own for own in user.window.findChildren(QWidget) if own.inherits("QTableView"))
    assert all(isinstance(other, Table) for other in others)


def test_a_link_in_the_evidence_is_followed_by_keyboard(user, fused, workspace):
    user.select("warfarin")
    user.type(user.window.words.details.evidence.hits.text, [Qt.Key_Tab, Qt.Key_Return])
    assert len(workspace.corrections.edits.excluded_hits) == 1


def test_every_menu_has_a_letter(window):
    letters = [action.text().partition("&")[2][:1] for action in window.menuBar().actions()]
    assert len(set(filter(None, letters))) == len(letters)


def test_a_message_does_not_move_what_is_below_it(user, fused, workspace):
    def place(widget):
        return widget.mapTo(user.window, widget.rect().topLeft()), widget.size()

    details, search = user.window.words.details, user.window.search
    before = place(details.tabs)
    workspace.sources.use(GLOSSARY, False)
    user.wait()
    assert "have changed" in details.summary.text()
    assert place(details.tabs) == before
    user.choose("Search")
    before = place(search.body)
    user.enter(search.query, "warfrin")
    assert "was searched for" in search.note.text()
    assert place(search.body) == before


def test_the_list_gets_its_width_back_after_another_job(user, fused):
    width = user.window.words.list.width()
    for jobs in (("Glossary", "Vectors"), ("Glossary", "One word", "Search", "Vectors")):
        for job in jobs:
            user.choose(job)
        assert user.window.words.list.width() == width


def test_a_failure_to_clear_the_cache_is_told_in_front_of_its_dialog(user, workspace, monkeypatch):
    def refuse(_):
        raise FileError(Path("kept"), "it cannot be removed.")

    monkeypatch.setattr("rarevec_gui.state.cache.clear_cache", refuse)
    user.choose("Cache…")
    workspace.cache.clear([])
    user.wait()
    assert "cannot be removed" in user.dialog.findChild(QMessageBox).text()
