"""The Preview tab: how a corpus was read, what was left out, and the choices that change that."""

from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from rarevec import Extra, LeftOut, SettingError
from rarevec.corpus.document import Document
from rarevec.corpus.files import Preview
from rarevec.corpus.readers.choosing import FORMATS
from rarevec.text.language import get_language, known_languages
from rarevec_gui.state.corpora import CorpusEntry
from rarevec_gui.state.notices import Level, Notice
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Chooser
from rarevec_gui.widgets.displays import Label, described, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, boxed, column, form, side_by_side
from rarevec_gui.widgets.table import Table
from rarevec_gui.wording import ENCODINGS, describe_problem

_OPENING = 120
_EXTRA_NAMES = {
    Extra.FURNITURE: "Headers, footers and menus",
    Extra.CITATIONS: "Citation marks",
    Extra.REFERENCES: "Reference lists",
    Extra.LICENCE: "A distributor's licence",
    Extra.SENDERS: "Senders and speakers",
    Extra.NOTICES: "A program's notices",
    Extra.CODE: "A notebook's code",
}


def language_names() -> dict[str, str | None]:
    return {language.name: language.code for language in known_languages()}


class PreviewView(QWidget):
    """The first documents of a corpus as they were read, and the choices that change that."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: tuple[Preview | None, str | None] = (None, "")
        self.choosers = {
            "format": Chooser("Format", "Change it if the file was taken for another kind"),
            "language": Chooser("Language of this corpus", "Or type a code: nl", editable=True),
            "encoding": Chooser("Encoding", "Change it if letters look wrong", editable=True),
            "member": Chooser("File or sheet", "The part of the archive or workbook to read"),
            "text_column": Chooser("Text column", "The column or field that holds the text"),
            "title_column": Chooser("Title column", "Titles count as evidence for a word"),
        }
        names = {box.accessibleName().partition(" of ")[0]: box for box in self.choosers.values()}
        self._form = form(names)
        for option, chooser in self.choosers.items():
            chooser.chosen.connect(partial(self._set_option, option))
        headings = Column("First documents", _heading, stretch=True)
        self.documents = Table(headings.title, [headings], single=True)
        self.text, self.tokens = _reader("Text as read"), _reader("Its tokens")
        texts = column(
            Label("Text as read", "section"), self.text, Label("Its tokens", "section"), self.tokens
        )
        self._body = OrPlaceholder(texts)
        self.left_out = Table("Text that is not prose", self._extra_columns(), single=True)
        self._extras = boxed(column(Label("Left out, as not prose", "section"), self.left_out))
        read = column(self._body, self._extras, grow=self._body)
        choices = column(self._form, self.documents, grow=self.documents)
        self.setLayout(column(side_by_side(choices, read, 40)))
        self.documents.selection_changed.connect(self._show_document)
        redraw_on(self._refresh, workspace.corpora.changed)

    def _extra_columns(self) -> list[Column[LeftOut]]:
        return [
            Column("Keep", lambda extra: extra.is_kept, help="Read it too", on_tick=self._keep),
            Column("Kind", lambda extra: _EXTRA_NAMES[extra.kind]),
            Column("Pieces", lambda extra: extra.pieces, ",", "In the whole corpus"),
            Column("Examples", lambda extra: "  ·  ".join(extra.examples), stretch=True),
        ]

    def _keep(self, extra: LeftOut, is_kept: bool) -> None:
        if entry := self._workspace.corpora.selected:
            self._workspace.corrections.keep(entry, extra.kind, is_kept)

    def _set_option(self, option: str, value: str | None) -> None:
        workspace = self._workspace
        if entry := workspace.corpora.selected:
            workspace.notices.withdraw(self)
            step = f"set the {self.choosers[option].accessibleName().lower()}"
            try:
                workspace.corrections.set_reading(entry, option, value, step)
            except SettingError as error:
                workspace.notices.post(Notice(Level.ERROR, str(error), topic=self))

    def _refresh(self) -> None:
        if not (entry := self._workspace.corpora.selected):
            return
        self._show_options(entry)
        self._show_left_out(entry)
        documents = entry.preview.documents if entry.preview else ()
        if (shown := (entry.preview, entry.options.language)) != self._shown:
            self._shown = shown
            self.documents.items.set_rows(documents)
            self.documents.selectRow(0)
            self._show_document()
        if documents:
            self._body.show_content()
        elif entry.is_index:
            self._body.show_advice("An index has no preview", "It was read when it was built.")
        elif entry.problem:
            self._body.show_advice(f"{entry.name} {entry.trouble}", describe_problem(entry.problem))
        else:
            self._body.show_advice("Nothing has been read yet", "")

    def _show_left_out(self, entry: CorpusEntry) -> None:
        """A tick follows the options at once, and a kept kind stays listed to be unticked."""
        table, kept = self.left_out, entry.options.keep
        found = {kind: LeftOut(kind, 0, (), True) for kind in kept}
        found |= {extra.kind: extra for extra in entry.left_out}
        rows = [found[kind]._replace(is_kept=kind in kept) for kind in Extra if kind in found]
        table.items.set_rows(rows)
        table.fit_rows(len(rows))
        self._extras.setVisible(bool(rows))

    def _show_options(self, entry: CorpusEntry) -> None:
        seen = entry.preview or Preview(())
        columns = seen.columns or entry.choices.get("text_column", ())
        members = entry.choices.get("member", ())
        formats = {
            own.label: own.name for own in sorted(FORMATS, key=lambda own: own.label.lower())
        }
        offers: dict[str, dict[str, str | None]] = {
            "format": _offer(seen.format, entry.options.format, ()) | formats,
            "language": language_names(),
            "encoding": _offer(seen.encoding, entry.options.encoding, ENCODINGS),
            "member": _offer(None, None, members),
            "text_column": _offer(seen.text_column, entry.options.text_column, columns),
            "title_column": _offer(seen.title_column, entry.options.title_column, columns)
            | {"No titles": ""},
        }
        applies = {"member": members or entry.options.member}
        applies["text_column"] = applies["title_column"] = columns or entry.options.text_column
        for option, chooser in self.choosers.items():
            chooser.show_value(getattr(entry.options, option), offers[option])
            self._form.setRowVisible(chooser, bool(applies.get(option, not entry.is_index)))

    def _show_document(self) -> None:
        for document in self.documents.selected_rows():
            language = get_language(self._shown[1])
            lines = (" · ".join(language.tokenize(line)) for line in document.text.splitlines())
            self.text.setPlainText(document.text)
            self.tokens.setPlainText("\n".join(filter(None, lines)))


def _offer(found: str | None, chosen: str | None, names: tuple[str, ...]) -> dict[str, str | None]:
    automatic = f"Automatic ({found})" if found and chosen is None else "Automatic"
    return {automatic: None, **{name: name for name in names}}


def _heading(document: Document) -> str:
    return " ".join((document.title or document.text[:_OPENING]).split())


def _reader(name: str) -> QPlainTextEdit:
    return described(QPlainTextEdit(readOnly=True, tabChangesFocus=True), name)
