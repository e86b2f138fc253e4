import html
import json
import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel

from rarevec_gui import dialogs
from rarevec_gui.plots.plot import Plot
from rarevec_gui.theme import DARK, LIGHT
from rarevec_gui.wording import duration, excerpt, split_at

pytestmark = pytest.mark.styled

MARKUP = "<b>bold</b> &amp; <img src=x>"


def test_markup_in_words_titles_and_file_names_is_shown_as_it_is(user, vectors, write, wordnet):
    escaped = html.escape(MARKUP)
    document = {"title": f"<p>Blood {escaped}", "text": f"<p>A dose of {escaped} helps."}
    user.drop(vectors, write("&lt;i&gt;.jsonl", json.dumps(document)))
    user.window.workspace.words.add([MARKUP])
    user.click(user.window.words.infer)
    panel = user.window.words
    assert panel.details.word.text() == MARKUP
    assert f"Blood {MARKUP}\nA dose of {MARKUP} helps.\nExclude  ·  &lt;i&gt;.jsonl" in (
        panel.details.evidence.hits.text.toPlainText()
    )
    for tip in (
        panel.list.table.model().index(0, 1).data(Qt.ToolTipRole),
        panel.details.word.toolTip(),
    ):
        assert QTextDocumentFragment.fromHtml(tip).toPlainText() == MARKUP
    assert {label.textFormat() for label in user.window.findChildren(QLabel)} == {Qt.PlainText}


def test_plots_follow_the_theme(user):
    for name, colours in (("Dark theme", DARK), ("Light theme", LIGHT)):
        user.choose(name)
        plots = user.window.findChildren(Plot)
        assert {plot.grab().toImage().pixelColor(3, 3).name() for plot in plots} == {
            colours.surface
        }


def test_the_theme_follows_the_system_while_the_window_is_open(user, qapp, monkeypatch):
    hints = qapp.styleHints()
    for scheme, colours in ((Qt.ColorScheme.Dark, DARK), (Qt.ColorScheme.Light, LIGHT)):
        monkeypatch.setattr(hints, "colorScheme", lambda scheme=scheme: scheme)
        hints.colorSchemeChanged.emit(scheme)
        qapp.processEvents()
        assert user.window.grab().toImage().pixelColor(150, 300).name() == colours.window


def test_no_two_commands_share_a_shortcut_or_a_menus_letter(window):
    menus = [action.menu() for action in window.menuBar().actions()]
    keys = [key.toString() for menu in menus for each in menu.actions() for key in each.shortcuts()]
    assert len(keys) == len(set(keys)) > 20
    for menu in menus:
        letters = re.findall(r"&(\w)", " ".join(each.text() for each in menu.actions()).lower())
        assert len(letters) == len(set(letters)), menu.title()


def test_a_question_shows_a_files_name_as_it_is(user):
    dialogs.ask(user.window, MARKUP, MARKUP, {})
    shown = [label for label in user.dialog.findChildren(QLabel) if label.text() == MARKUP]
    assert [label.textFormat() for label in shown] == [Qt.PlainText] * 2
    user.press("Cancel")


def test_an_excerpt_is_cut_at_spaces_around_the_word():
    shown = excerpt("C++", "before " * 100 + "c++ " + "after " * 100)
    assert shown.startswith("…before ")
    assert shown.endswith(" after…")
    assert " c++ " in shown
    assert len(shown) < 250


@pytest.mark.parametrize(("seconds", "text"), [(0.2, "1 s"), (150, "2 min"), (3599, "1 h 0 min")])
def test_durations(seconds, text):
    assert duration(seconds) == text


def test_a_word_is_not_marked_within_another():
    assert split_at("au", "because 1 AU, 水獭AU")[1::2] == ["AU", "AU"]
