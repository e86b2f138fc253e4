"""One entry of the glossary, to be edited with all its uses in view."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QPlainTextEdit

from rarevec.errors import counted
from rarevec.terms.glossary.cells import join_names, split_names
from rarevec.terms.glossary.compiling import Compiled
from rarevec_gui.panels.concordance import TermConcordance
from rarevec_gui.panels.review import add_key
from rarevec_gui.panels.words.evidence import EditEntry
from rarevec_gui.state.corrections import quoted
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button
from rarevec_gui.widgets.displays import ElidedLabel, described
from rarevec_gui.widgets.layouts import OrPlaceholder, column, form, row


class _Paragraph(QPlainTextEdit):
    editingFinished = Signal()  # noqa: N815 (as a line of text has)

    def __init__(self, name: str, placeholder: str, lines: int) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=placeholder)
        described(self, name)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)
        self.text, self.setText = self.toPlainText, self.setPlainText
        self.isModified = self.document().isModified

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.editingFinished.emit()


class EntryView(OrPlaceholder):
    def __init__(self, workspace: Workspace) -> None:
        self._glossary = workspace.glossary
        self._shown: Compiled | None = None
        self._uses_key: object = None
        self.headword = EditEntry("Headword", "")
        self.headword.setObjectName("headword")
        self.names = ElidedLabel("muted")
        self.definition = _Paragraph("Definition", "Write one, or choose a use below.", 4)
        self.example = _Paragraph("Example", "Choose a use below.", 2)
        self.related = EditEntry("Related terms", "Any terms, with semicolons between them")
        self.note = EditEntry("Note", "For the readers of the glossary")
        self._boxes: dict[str, EditEntry | _Paragraph] = {
            "headword": self.headword,
            "definition": self.definition,
            "example": self.example,
            "related": self.related,
            "note": self.note,
        }
        for field, box in self._boxes.items():
            box.editingFinished.connect(partial(self._enter, field))
        self.source = ElidedLabel("muted")
        self.another = Button(
            "Another", self._suggest, "The next sentence that defines it", role="link"
        )
        self.uses, self.total = (
            TermConcordance("The term in context", workspace.project),
            ElidedLabel("section"),
        )
        as_definition, as_example = (
            partial(self._take, field) for field in ("definition", "example")
        )
        self.as_definition = Button(
            "Use as definition", as_definition, "Its whole sentence. Key: D"
        )
        self.as_example = Button("Use as example", as_example, "Its whole sentence. Key: X")
        add_key(self.uses, "Use as definition", as_definition, "D")
        add_key(self.uses, "Use as example", as_example, "X")
        defining = column(self.definition, row(self.source, self.another, grow=self.source), gap=0)
        fields = form(
            {
                "Definition": defining,
                "Example": self.example,
                "Related": self.related,
                "Note": self.note,
            }
        )
        choosing = row(self.total, self.as_definition, self.as_example, grow=self.total)
        parts = self.headword, self.names, fields, choosing, self.uses
        super().__init__(column(*parts, grow=self.uses, gap=6))
        self.uses.selection_changed.connect(self._show_uses)
        self.uses.uses.changed.connect(self._show_uses)

    def show_entry(self, compiled: Compiled | None) -> None:
        if self._shown and not (
            compiled and compiled.concept.edit.key == self._shown.concept.edit.key
        ):
            for field in self._boxes:
                self._enter(field)
        self._shown, compiler = compiled, self._glossary.compiler
        if not (compiled and compiler):
            self.show_advice("No term is shown", "Choose another view, or clear the search box.")
            return
        concept, entry = compiled
        for field, box in self._boxes.items():
            text = join_names(entry.related) if field == "related" else getattr(entry, field)
            if not box.isModified() and text != box.text():
                box.setText(text)
        also = filter(None, (entry.abbreviation, *entry.other_names, *entry.variants))
        self.names.setText("  ·  ".join([entry.kind.capitalize(), *also]))
        is_own = entry.definition and not entry.definition_source
        self.source.setText("In your own words" if is_own else entry.definition_source)
        self.another.setVisible(
            any(s.text != entry.definition for s in compiler.definitions(concept))
        )
        if (key := (compiler, concept.terms, concept.senses)) != self._uses_key:
            self._uses_key = key
            self.uses.show_found(partial(compiler.uses, concept))
        self.show_content()

    def _show_uses(self) -> None:
        self.total.setText(counted(len(self.uses.items.rows), "use"))
        for button in (self.as_definition, self.as_example):
            button.setEnabled(bool(self.uses.selected_spans()))

    def _enter(self, field: str) -> None:
        if (box := self._boxes[field]).isModified():
            box.setText(text := box.text().strip())  # Undo now takes back the whole edit.
            self._change(field, {field: split_names(text) if field == "related" else text})

    def _take(self, field: str) -> None:
        if (uses := self.uses.uses.value) and (spans := self.uses.selected_spans()):
            use = next(uses[spans[0]].quotations(whole=True))
            self._change(field, {field: use.text, f"{field}_source": use.citation})

    def _suggest(self) -> None:
        if self._shown and (compiler := self._glossary.compiler):
            found = compiler.definitions(self._shown.concept)
            texts = [sentence.text for sentence in found]
            now = self._shown.entry.definition
            text, source = found[(texts.index(now) + 1) % len(found) if now in texts else 0]
            self._change("definition", {"definition": text, "definition_source": source})

    def _change(self, field: str, changes: dict[str, object]) -> None:
        if self._shown:
            edits = self._glossary.edits.changed([self._shown.concept.edit], **changes)
            self._glossary.change(f"the {field} of {quoted(self._shown.entry.headword)}", edits)
