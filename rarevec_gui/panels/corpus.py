"""The Corpus page: what has been added, how it is read, and what it is used for."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QWidget

from rarevec import SettingError
from rarevec.errors import counted
from rarevec_gui.commands import Commands
from rarevec_gui.panels.missing import describe_missing
from rarevec_gui.panels.wordnet import WordNetRow
from rarevec_gui.state.corpora import CorpusEntry
from rarevec_gui.state.notices import Level, Notice
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, Label, boxed, column, row
from rarevec_gui.widgets.placeholder import OrPlaceholder
from rarevec_gui.widgets.table import Table
from rarevec_gui.widgets.table_model import Column, TableModel

_LANGUAGES = {
    "English": "en", "Chinese": "zh", "French": "fr", "German": "de", "Russian": "ru",
    "Spanish": "es",
}  # fmt: skip
_DETECT = "Detect"
_ENCODINGS = (_DETECT, "utf-8", "utf-16", "cp1252", "cp1251", "gb18030", "big5", "shift_jis")


class CorpusPanel(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands, go_on: Callable[[], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self._corpora = corpora = workspace.corpora
        self.table = Table("Corpora", TableModel(self._columns(), lambda each: bool(each.problem)))
        self.language = self._chooser("Language", list(_LANGUAGES), "or type a code, such as nl")
        self.encoding = self._chooser("Encoding", list(_ENCODINGS), "or type its name")
        self.remove = Button("Remove", self._remove, "Take it off the list. The file is kept.")
        self._read_again = Button("Read again", self._read_selected)
        self.go_on = Button("", go_on, primary=True)
        self.advice = Label(wrap=True)
        self.wordnet = WordNetRow(workspace.wordnet)
        footer = row(self._read_again, self.remove, self.advice, self.go_on, grow=self.advice)
        self._body = OrPlaceholder(
            boxed(column(self.table, footer)),
            Button("Open sample", commands.open_sample, "An excerpt of Wikipedia", primary=True),
            Button("Open files…", commands.open_anything),
            Button("Type words", go_on, "The starter model needs no text to begin with"),
        )
        header = row(
            Label("Corpus", "title"),
            None,
            Label("Language"),
            self.language,
            Label("Encoding"),
            self.encoding,
            Button("Add files…", commands.add_corpus),
            Button("Add folder…", commands.add_folder),
        )
        self.setLayout(column(header, self._body, self.wordnet, grow=self._body))
        corpora.changed.connect(self._refresh)
        words = workspace.words
        for signal in (
            workspace.setup.changed,
            workspace.missing.changed,
            words.listed,
            words.lane.changed,
        ):
            signal.connect(self._refresh_next_step)
        self.table.selectionModel().selectionChanged.connect(self._refresh_buttons)
        self._refresh()

    def _columns(self) -> list[Column[CorpusEntry]]:
        return [
            Column("Name", lambda e: e.name, stretch=True, tooltip=lambda e: str(e.path)),
            Column("Documents", lambda e: e.corpus and e.corpus.documents, ","),
            Column("Tokens", lambda e: e.corpus and e.corpus.tokens, ",", "Words of running text"),
            Column("Distinct words", lambda e: e.corpus and len(e.corpus.words), ","),
            Column(
                "Train",
                lambda e: None if e.is_index or e.problem else e.for_training,
                help="Train vectors on this text",
                on_tick=self._corpora.use_for_training,
            ),
            Column(
                "Source",
                lambda e: None if e.problem else e.for_search,
                help="Search this text for evidence on words. It is indexed when first searched.",
                on_tick=self._corpora.use_for_search,
            ),
            Column("Status", _status, tooltip=lambda e: e.problem),
        ]

    def _chooser(self, name: str, choices: list[str], tip: str) -> QComboBox:
        box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        box.addItems(choices)
        box.setAccessibleName(name)
        box.setToolTip(f"Choose the {name.lower()} of your files, {tip}")
        box.activated.connect(self._apply_options)
        if editor := box.lineEdit():
            editor.editingFinished.connect(self._apply_options)
        return box

    def _apply_options(self) -> None:
        language, encoding = (
            self.language.currentText().strip(),
            self.encoding.currentText().strip(),
        )
        self._workspace.notices.withdraw(self)
        try:
            self._corpora.set_options(
                _LANGUAGES.get(language, language), None if encoding in (_DETECT, "") else encoding
            )
        except SettingError as error:
            self._workspace.notices.post(Notice(Level.ERROR, str(error), topic=self))

    def _remove(self) -> None:
        for entry in self.table.selected_rows():
            self._corpora.remove(entry)

    def _read_selected(self) -> None:
        for entry in self.table.selected_rows():
            self._corpora.read(entry)

    def _refresh(self) -> None:
        self.table.items.set_rows(self._corpora.entries)
        self._refresh_buttons()
        self._refresh_next_step()
        if self._corpora.entries:
            self._body.show_content()
        else:
            self._body.show_advice(
                "Drop your texts here",
                "Plain text, JSON Lines, Wikipedia dumps or whole folders, compressed or not.\n"
                "Vectors, word lists and benchmark sets can be dropped anywhere too.",
            )

    def _refresh_next_step(self) -> None:
        workspace = self._workspace
        if workspace.base.vectors is None:
            self.go_on.setText("Next: train")
            self.advice.setText("Train vectors on this text, or drop vectors that you have.")
            return
        pending = 0 if workspace.words.lane.current else len(workspace.words.pending)
        self.go_on.setText(f"Infer {counted(pending, 'word')}" if pending else "Next: words")
        self.advice.setText(describe_missing(workspace.missing))

    def _refresh_buttons(self) -> None:
        for button in (self.remove, self._read_again):
            button.setEnabled(bool(self.table.selected_rows()))


def _status(entry: CorpusEntry) -> str:
    if entry.problem:
        return "Cannot be read"
    if entry.job:
        return "Reading…" if entry.is_reading else "Cancelled"
    return "Index" if entry.is_index else "Ready"
