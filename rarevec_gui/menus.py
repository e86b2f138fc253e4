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

if TYPE_CHECKING:
    from rarevec_gui.window import MainWindow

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
    _add(menu, "Open &log", open_log)
    _add(
        menu,
        "&About RareVec",
        lambda: dialogs.inform(window, _ABOUT.format(version=version("rarevec"))),
    )


def _fill_file_menu(menu: QMenu, window: "MainWindow") -> None:
    commands, base = window.commands, window.workspace.base
    _add(menu, "&Open…", commands.open_anything, "Ctrl+O")
    _add(menu, "Open &sample", commands.open_sample)
    menu.addSeparator()
    _add(menu, "Add &corpus…", commands.add_corpus)
    _add(menu, "Add &folder or index…", commands.add_folder)
    _add(menu, "Open base &vectors…", commands.open_vectors)
    starter = _add(menu, "Use the starter &model", commands.use_starter)
    base.changed.connect(lambda: starter.setEnabled(not base.is_starter))
    _add(menu, "Import &words…", commands.import_words)
    _add(menu, "Add &benchmark set…", commands.add_pair_set)
    menu.addSeparator()
    export = _add(menu, "&Export…", commands.export, "Ctrl+E")
    export.setEnabled(base.vectors is not None)
    base.changed.connect(partial(export.setEnabled, True))
    menu.addSeparator()
    _add(menu, "&Quit", window.close, "Ctrl+Q")


def _fill_edit_menu(menu: QMenu, window: "MainWindow") -> None:
    words = window.words.list
    _add(menu, "&Add words", partial(window.reveal, words.entry), "Ctrl+L")
    _add(menu, "&Paste words", window.commands.paste_words, "Ctrl+V")
    _add(menu, "&Filter words", partial(window.reveal, words.filter), "Ctrl+F")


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
    _add(menu, "&Cancel all jobs", window.workspace.jobs.cancel_all, "Ctrl+.")


def _fill_view_menu(menu: QMenu, window: "MainWindow", theme: Theme) -> None:
    for number, (name, page) in enumerate(window.pages.items(), 1):
        _add(menu, f"&{name}", partial(window.show_page, page), f"Ctrl+{number}")
    menu.addSeparator()
    group = QActionGroup(menu)
    for text, colours in (("&System theme", None), ("&Light theme", LIGHT), ("&Dark theme", DARK)):
        action = group.addAction(_add(menu, text, partial(theme.choose, colours)))
        action.setCheckable(True)
        action.setChecked(colours is None)


def _add(menu: QMenu, text: str, command: Callable[[], object], keys: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: command())
    return action
