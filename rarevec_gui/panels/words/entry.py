"""One entry of the glossary, to be edited with all its uses in view."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from rarevec.corpus.written import Quotation
from rarevec.errors import counted
from rarevec.project.entry_list import text_of
from rarevec.terms.glossary.compiling import Compiled
from rarevec_gui.panels.concordance import TermConcordance
from rarevec_gui.panels.review import add_key
from rarevec_gui.state.corrections import quoted
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Entry, offers_history_key
from rarevec_gui.widgets.displays import ElidedLabel, Label, described
from rarevec_gui.widgets.layouts import OrPlaceholder, column, form, row


class _Paragraph(QPlainTextEdit):
    def __init__(self, name: str, placeholder: str, lines: int) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=placeholder)
        described(self, name)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)

    text, setText = QPlainTextEdit.toPlainText, QPlainTextEdit.setPlainText  # noqa: N815


class EntryView(OrPlaceholder):
    def __init__(self, workspace: Workspace) -> None:
        self._glossary = workspace.glossary
        self._shown: Compiled | None = None
        self._uses_key: object = None
        self.boxes: dict[str, Entry | _Paragraph] = {
            "headword": Entry("Headword", ""),
            "definition": _Paragraph("Definition", "Write one, or choose a use below.", 3),
            "example": _Paragraph("Example", "Choose a use below.", 2),
            "related": Entry("Related terms", "Any terms, with semicolons between them"),
            "note": _Paragraph("Note", "For the readers of the glossary", 2),
        }
        self.names, self.source = ElidedLabel("muted"), ElidedLabel("muted")
        tip = "The next sentence that defines it"
        self.another = Button("Another sentence", self._suggest, tip, role="link")
        self.uses = TermConcordance("The term in context", workspace.project)
        self.total, self.take = ElidedLabel("section"), dict[str, Button]()
        for field, key in (("definition", "D"), ("example", "X")):
            text, take = f"Use as {field}", partial(self._take, field)
            self.take[field] = Button(text, take, f"The selected use's whole sentence. Key: {key}")
            add_key(self.uses, text, take, key)
        headword, definition, *others = self.boxes.values()
        headword.setObjectName("headword")
        defining = column(definition, row(self.source, self.another, grow=self.source), gap=0)
        fields = form({"Definition": defining, **{box.accessibleName(): box for box in others}})
        choosing = row(self.total, *self.take.values(), grow=self.total)
        self.sentence = Label(wrap=True)
        self.sentence.setFixedHeight(3 * self.sentence.fontMetrics().lineSpacing())
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        parts = headword, self.names, fields, choosing, self.sentence, self.uses
        super().__init__(column(*parts, grow=self.uses, gap=6))
        for field, box in self.boxes.items():
            box.textChanged.connect(partial(self._type, field))
            box.installEventFilter(self)
            if isinstance(box, QLineEdit):
                box.editingFinished.connect(self._end_typing)
        self.uses.selection_changed.connect(self._show_uses)
        self.uses.uses.changed.connect(self._show_uses)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """Typing is a step of the project's history, so the window gets the keys that undo."""
        return offers_history_key(event)

    def show_entry(self, compiled: Compiled | None) -> None:
        glossary = self._glossary
        if not (compiled and glossary.typing and glossary.is_typing(compiled, glossary.typing[1])):
            glossary.typing = None
        self._shown, compiler = compiled, glossary.compiler
        if not (compiled and compiler):
            self.show_advice("No term is selected", "Select one to see its entry and its uses.")
            return
        concept, entry = compiled
        for field, box in self.boxes.items():
            text = text_of(glossary.edits, compiled, field)
            if not glossary.is_typing(compiled, field) and text != box.text().strip():
                with QSignalBlocker(box):
                    box.setText(text)
                if isinstance(box, QLineEdit) and not box.hasFocus():
                    box.setCursorPosition(0)
        also = filter(None, (entry.abbreviation, *entry.other_names, *entry.variants))
        self.names.setText("  ·  ".join([entry.kind.capitalize(), *also]))
        is_own = entry.definition and not entry.definition_source
        self.source.setText("Not quoted from the texts" if is_own else entry.definition_source)
        found = compiler.definitions(concept)
        self.another.setEnabled(any(sentence.text != entry.definition for sentence in found))
        if (key := (compiler, concept.terms, concept.senses)) != self._uses_key:
            self._uses_key = key
            self.uses.show_found(partial(compiler.uses, concept))
        self.show_content()

    def _selected_use(self) -> Quotation | None:
        """With its whole sentence. None while the uses are still those of another entry."""
        uses, spans = self.uses.uses, self.uses.selected_spans()
        if uses.value and spans and not uses.is_stale:
            return next(uses.value[spans[0]].quotations(whole=True))
        return None

    def _show_uses(self) -> None:
        others = ", with its other names" if self._shown and self._shown.concept.terms[1:] else ""
        self.total.setText(counted(len(self.uses.items.rows), "use") + others)
        use, hint = self._selected_use(), "Select a use to read its whole sentence here."
        self.sentence.show_as("" if use else "muted", use.text if use else hint)
        for button in self.take.values():
            button.setEnabled(use is not None)

    def _type(self, field: str, *_: str) -> None:
        if self._shown:
            self._glossary.type(self._shown, field, self.boxes[field].text())

    def _end_typing(self) -> None:
        self._glossary.typing = None
        self.show_entry(self._shown)

    def _take(self, field: str) -> None:
        if use := self._selected_use():
            self._quote(field, use.text, use.citation)

    def _suggest(self) -> None:
        if self._shown and (compiler := self._glossary.compiler):
            found = compiler.definitions(self._shown.concept)
            texts, now = [sentence.text for sentence in found], self.boxes["definition"].text()
            following = texts.index(now) + 1 if now in texts else 0
            self._quote("definition", *found[following % len(found)])

    def _quote(self, field: str, text: str, source: str) -> None:
        if shown := self._shown:
            changes = {field: text, f"{field}_source": source}
            edits = self._glossary.edits.changed([shown.concept.edit], **changes)
            self._glossary.change(f"the {field} of {quoted(shown.entry.headword)}", edits, shown)
            self.show_entry(shown)
