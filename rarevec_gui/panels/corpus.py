"""The Texts page: what has been added, what each is used for, and how one is read."""

from PySide6.QtWidgets import QWidget

from rarevec import SettingError
from rarevec_gui.commands import Commands
from rarevec_gui.panels.preview import PreviewView, language_names
from rarevec_gui.panels.review import add_key
from rarevec_gui.state.corpora import CorpusEntry
from rarevec_gui.state.notices import Level, Notice
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Button, Chooser
from rarevec_gui.widgets.displays import Label, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, column, row
from rarevec_gui.widgets.table import Table, TableModel
from rarevec_gui.wording import describe_problem

_MOST_ROWS_SHOWN = 3.5
"""Half a row shows that there are more."""


class CorpusPanel(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        self._corpora = corpora = workspace.corpora
        model = TableModel(self._columns(), lambda entry: bool(entry.problem))
        self.table = Table("Corpora", model, single=True)
        add_key(self.table, "Remove", self._remove, "Del")
        self.language = Chooser(
            "Language", "The language of your words. Or type a code, such as nl.", editable=True
        )
        self.remove = Button("Remove", self._remove, "Take it off the list. The file is kept.")
        self._read_again = Button("Read again", self._read_selected, "After the file has changed")
        self.preview = PreviewView(workspace)
        self._body = OrPlaceholder(column(self.table, self.preview, grow=self.preview))
        adding = (
            Button("Add files…", commands.add_corpus),
            Button("Add folder…", commands.add_folder),
        )
        controls = Label("Language"), self.language, self._read_again, self.remove, *adding
        header = row(Label("Texts", "title"), None, *controls)
        self.setLayout(column(header, self._body, grow=self._body))
        self.language.chosen.connect(self._set_language)
        self.table.selection_changed.connect(self._choose_entry)
        redraw_on(self._refresh, corpora.changed)

    def _columns(self) -> list[Column[CorpusEntry]]:
        return [
            Column("Name", lambda e: e.name, stretch=True, tooltip=lambda e: str(e.path)),
            Column("Documents", lambda e: e.corpus and e.corpus.documents, ","),
            Column("Tokens", lambda e: e.corpus and e.corpus.tokens, ",", "Words of running text"),
            Column("Distinct words", lambda e: e.corpus and len(e.corpus.words), ","),
            Column(
                "Train",
                lambda e: None if e.problem else getattr(e.source, "for_training", None),
                help="Train vectors on this text",
                on_tick=self._corpora.use_for_training,
            ),
            Column(
                "Source",
                lambda e: None if e.problem else e.source.is_used,
                help="Search this text for evidence on words. It is indexed when first searched.",
                on_tick=self._corpora.use_for_search,
            ),
            Column("Status", _status, tooltip=_problem),
        ]

    def _set_language(self, language: str) -> None:
        self._workspace.notices.withdraw(self)
        try:
            self._corpora.set_language(language)
        except SettingError as error:
            self._workspace.notices.post(Notice(Level.ERROR, str(error), topic=self))

    def _choose_entry(self) -> None:
        for entry in self.table.selected_rows():
            if entry in self._corpora.entries:
                self._corpora.select(entry)

    def _remove(self) -> None:
        if entry := self._corpora.selected:
            self._corpora.remove(entry)

    def _read_selected(self) -> None:
        if entry := self._corpora.selected:
            self._corpora.add(entry.path, entry.options)

    def _refresh(self) -> None:
        entries, chosen, table = self._corpora.entries, self._corpora.selected, self.table
        table.items.set_rows(entries)
        if chosen in entries and table.selected_rows() != [chosen]:
            table.selectRow(entries.index(chosen))
        table.fit_rows(_MOST_ROWS_SHOWN)
        self.language.show_value(self._corpora.options.language, language_names())
        for button in (self.remove, self._read_again):
            button.setVisible(bool(entries))
        if entries:
            self._body.show_content()
        else:
            self._body.show_advice("There are no texts yet", "Drop them anywhere on the window.")


def _problem(entry: CorpusEntry) -> str:
    return describe_problem(entry.problem) if entry.problem else ""


def _status(entry: CorpusEntry) -> str:
    if entry.problem:
        return entry.trouble.capitalize()
    if entry.job:
        return "Reading…" if entry.is_reading else "Cancelled"
    return "Index" if entry.is_index else "Ready"
