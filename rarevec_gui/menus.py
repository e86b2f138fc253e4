"""The menu bar, and with it every shortcut."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from rarevec_gui import dialogs
from rarevec_gui.error_log import open_log
from rarevec_gui.theme import DARK, LIGHT, Theme
from rarevec_gui.wording import plain_caption, plain_tooltip

if TYPE_CHECKING:
    from rarevec_gui.window import MainWindow

Key = QKeySequence.StandardKey

_THEMES = {"System": None, "Light": LIGHT, "Dark": DARK}
_ABOUT = """RareVec {version}

Good vectors for rare and unseen words, with the evidence for each.

Training follows Sergienya and Schütze (2015), and inference follows Li et al. (2021). \
The sample is an excerpt of Wikipedia (CC BY-SA)."""


def add_menus(window: "MainWindow", theme: Theme) -> None:
    bar = window.menuBar()
    _fill_file_menu(bar.addMenu("&File"), window)
    _fill_edit_menu(bar.addMenu("&Edit"), window)
    _fill_run_menu(bar.addMenu("&Run"), window)
    _fill_view_menu(bar.addMenu("&View"), window, theme)
    menu = bar.addMenu("&Help")
    _add(menu, "Add RareVec to the applications &menu", window.workspace.add_to_desktop)
    _add(menu, "Open &log", open_log)
    _add(
        menu,
        "&About RareVec",
        lambda: dialogs.inform(window, _ABOUT.format(version=version("rarevec"))),
    )


def _fill_file_menu(menu: QMenu, window: "MainWindow") -> None:
    commands, base = window.commands, window.workspace.base
    _add(menu, "&New project", commands.project.new, Key.New)
    _add(menu, "&Open…", commands.open_anything, Key.Open)
    _add(menu, "Open &project…", commands.project.choose, "Ctrl+Shift+O")
    _fill_recent_menu(menu.addMenu("Open &recent"), window)
    _add(menu, "Open samp&le", commands.open_sample)
    menu.addSeparator()
    _add(menu, "&Save project", commands.project.save, Key.Save)
    _add(menu, "Save project &as…", commands.project.save_as, "Ctrl+Shift+S")
    menu.addSeparator()
    _add(menu, "Add &corpus…", commands.add_corpus)
    _add(menu, "Add &folder or index…", commands.add_folder)
    _add(menu, "Add le&xicon or ZIM file…", commands.add_source_file)
    _add(menu, "Open base &vectors…", commands.open_vectors)
    starter = _add(menu, "Use the starter &model", base.use_starter)
    base.changed.connect(lambda: starter.setEnabled(not base.is_starter))
    _add(menu, "Import &words…", commands.import_words)
    _add(menu, "Add &benchmark set…", commands.add_pair_set)
    downloads = partial(window.reveal, window.sources.downloads.table)
    _add(menu, "&Download vectors and benchmarks…", downloads)
    menu.addSeparator()
    export = _add(menu, "&Export…", commands.export, "Ctrl+Shift+E")  # A text box keeps Ctrl+E.
    export.setEnabled(base.vectors is not None)
    base.changed.connect(partial(export.setEnabled, True))
    menu.addSeparator()
    _add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)


def _fill_recent_menu(menu: QMenu, window: "MainWindow") -> None:
    preferences = window.workspace.preferences

    def refresh() -> None:
        for action in menu.actions():
            menu.removeAction(action)
            action.deleteLater()  # Not at once: it may be the one that has just been chosen.
        for path in preferences.recent:
            action = _add(menu, plain_caption(path.name), partial(window.opener.open, [path]))
            action.setToolTip(plain_tooltip(str(path)))
        menu.addSeparator()
        _add(menu, "&Clear the list", partial(preferences.set_recent, []))
        menu.setEnabled(bool(preferences.recent))

    menu.setToolTipsVisible(True)
    preferences.recent_changed.connect(refresh)
    refresh()


def _fill_edit_menu(menu: QMenu, window: "MainWindow") -> None:
    words, history = window.words.list, window.workspace.corrections.undo_stack
    undo, redo = history.createUndoAction(menu, "&Undo"), history.createRedoAction(menu, "&Redo")
    undo.setShortcuts(Key.Undo)
    redo.setShortcuts(Key.Redo)
    menu.addActions([undo, redo])
    menu.addSeparator()
    _add(menu, "&Add words", partial(window.reveal, words.entry), "Ctrl+L")
    _add(menu, "&Paste words", window.commands.paste_words, Key.Paste)
    _add(menu, "&Find a word", window.find_word, Key.Find)


def _fill_run_menu(menu: QMenu, window: "MainWindow") -> None:
    """Each item shows its page first, so that the user sees the run, or what stands in its way."""
    for text, button, keys in (
        ("&Train", window.train.start, "Ctrl+T"),
        ("&Infer", window.words.infer, "Ctrl+Return"),
        ("&Benchmarks", window.benchmarks.run, "Ctrl+B"),
    ):
        action = _add(menu, text, partial(window.reveal, button), keys)
        action.triggered.connect(button.click)
    menu.addSeparator()
    _add(menu, "&Cancel all jobs", window.workspace.jobs.cancel_shown, "Ctrl+.")


def _fill_view_menu(menu: QMenu, window: "MainWindow", theme: Theme) -> None:
    for number, (name, page) in enumerate(window.pages.items(), 1):
        _add(menu, f"&{name}", partial(window.show_page, page), f"Ctrl+{number}")
    menu.addSeparator()
    _add(menu, "Running &jobs", window.status.job_list.pop_up, "Ctrl+J")
    _add(menu, "Go to the &message", window.notice_bar.take_focus, "F6")
    menu.addSeparator()
    preferences, group = window.workspace.preferences, QActionGroup(menu)

    def choose(name: str) -> None:
        theme.choose(_THEMES[name])
        preferences.put("theme", name)

    chosen = preferences.text("theme") if preferences.text("theme") in _THEMES else "System"
    theme.choose(_THEMES[chosen])
    for name in _THEMES:
        action = group.addAction(_add(menu, f"{name} theme", partial(choose, name)))
        action.setCheckable(True)
        action.setChecked(name == chosen)


def _add(menu: QMenu, text: str, command: Callable[[], object], keys: str | Key = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: command())
    return action
