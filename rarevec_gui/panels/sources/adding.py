"""The dialog that adds an online source."""

from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from rarevec import RareVecError
from rarevec.search.choosing import installed_plugins
from rarevec_gui.state.sources import Sources
from rarevec_gui.widgets.basics import Entry, Label


class _Kind(NamedTuple):
    name: str
    title: str
    asks_for: str
    example: str
    note: str


_CODE = "The code stands before wikipedia.org in the address of that language's site."
_KINDS = [
    _Kind(
        "searxng",
        "SearXNG (the whole web)",
        "Address",
        "http://localhost:8888",
        "A search server that you or your organisation run. Its settings must allow JSON, which "
        "most public ones do not.",
    ),
    _Kind(
        "mediawiki",
        "Any MediaWiki site",
        "Address",
        "https://wiki.example.org/w/api.php",
        "The wiki's page Special:Version gives the address of its api.php.",
    ),
    _Kind("wikipedia", "Wikipedia in another language", "Language", "de", _CODE),
    _Kind("wiktionary", "Wiktionary in another language", "Language", "de", _CODE),
]


class AddOnlineDialog(QDialog):
    def __init__(self, parent: QWidget, sources: Sources) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add an online source")
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 75)
        self._sources = sources
        self._kinds = _KINDS + [
            _Kind(name, f"{name} (add-on)", "Setting", "", "See the add-on's own manual.")
            for name in installed_plugins()
        ]
        self.kind = QComboBox()
        self.kind.setAccessibleName("Kind")
        self.kind.addItems([kind.title for kind in self._kinds])
        self.kind.currentIndexChanged.connect(self._show_kind)
        self.argument, self._asks_for = Entry("Address", ""), Label()
        self.note = Label(wrap=True)
        self.note.setMinimumHeight(4 * self.fontMetrics().lineSpacing())
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        add = buttons.addButton("Add", QDialogButtonBox.ButtonRole.AcceptRole)
        add.setProperty("role", "primary")
        buttons.accepted.connect(self._add)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow(Label("Kind"), self.kind)
        form.addRow(self._asks_for, self.argument)
        form.addRow(Label(), self.note)
        form.addRow(buttons)
        self._show_kind()
        self.argument.setFocus()

    def _show_kind(self) -> None:
        kind = self._kinds[self.kind.currentIndex()]
        self._asks_for.setText(kind.asks_for)
        self.argument.setAccessibleName(kind.asks_for)
        self.argument.setPlaceholderText(kind.example)
        self.note.setText(kind.note)
        self.note.set_role("muted")

    def _add(self) -> None:
        kind, argument = self._kinds[self.kind.currentIndex()], self.argument.text().strip()
        try:
            self._sources.add_online(f"{kind.name}:{argument}" if argument else kind.name)
        except RareVecError as error:
            self.note.setText(str(error))
            self.note.set_role("caution")
        else:
            self.accept()
