"""Remembering the window's place and size, and where its splitters stand."""

from collections.abc import Iterator, Mapping

from PySide6.QtWidgets import QSplitter, QWidget

from rarevec_gui.state.preferences import Preferences


def restore_layout(window: QWidget, pages: Mapping[str, QWidget], preferences: Preferences) -> None:
    window.restoreGeometry(preferences.state("geometry"))
    for key, splitter in _splitters(pages):
        splitter.restoreState(preferences.state(key))
        splitter.splitterMoved.connect(
            lambda *_, key=key, splitter=splitter: preferences.put(key, splitter.saveState())
        )


def save_layout(window: QWidget, preferences: Preferences) -> None:
    preferences.put("geometry", window.saveGeometry())
    preferences.flush()


def _splitters(pages: Mapping[str, QWidget]) -> Iterator[tuple[str, QSplitter]]:
    for name, page in pages.items():
        for place, splitter in enumerate(page.findChildren(QSplitter)):
            yield f"splitters/{name}-{place}", splitter
