"""The Evidence tab: what a vector was made from, and the means to correct it."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from rarevec import Edits, Evidence, Inference, Method, Share, Status
from rarevec.errors import counted
from rarevec.inference.settings import EXCLUDABLE_EVIDENCE
from rarevec_gui.panels.words.hits import HitsSection
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.state.inspection import Inspection
from rarevec_gui.state.words import Draft
from rarevec_gui.widgets.columns import Cell
from rarevec_gui.widgets.controls import Button, Entry, WordTicks, add_action
from rarevec_gui.widgets.displays import RIGHT, Label, ProgressBar, described
from rarevec_gui.widgets.layouts import OrPlaceholder, boxed, column, row
from rarevec_gui.widgets.table import Sheet, TableRequests
from rarevec_gui.wording import plain_tooltip

_KINDS = {
    Evidence.TITLES: ("Titles", "The titles of the texts that use the word"),
    Evidence.CONTEXTS: ("Contexts", "The words around it, wherever it is used"),
    Evidence.DEFINITIONS: ("Definitions", "Texts that say what it is, and its other names"),
    Evidence.SPELLING: ("Spelling", "Words of the base that are spelled like it"),
    Evidence.PARTS: ("Parts", "The words that it is made of, the most telling first"),
    Evidence.LONG_FORM: ("Long form", "The words that the corpus says it stands for"),
    Evidence.MAIN_FORM: ("Main form", "The words around its most used form"),
    Evidence.BASE: ("The base", "The vector that the base already has for it"),
    Evidence.EDITS: ("Your edits", "The related words and the definition that you gave"),
}


class EvidenceView(QWidget):
    def __init__(self, inspection: Inspection, corrections: Corrections) -> None:
        super().__init__()
        self._inspection = inspection
        self.shares = SharesSection(corrections)
        self.hits = HitsSection(corrections)
        self.edit_bar = EditBar(corrections)
        self._body = OrPlaceholder(self.hits)
        self.setLayout(column(self.shares, self._body, self.edit_bar, grow=self._body))
        inspection.changed.connect(self._refresh)
        inspection.hits_changed.connect(self._show_hits)

    def _refresh(self) -> None:
        if inference := self._inspection.inference:
            self.shares.show_inference(inference)
            self.edit_bar.show_inference(inference)
            self._show_hits()

    def _show_hits(self) -> None:
        inspection, hits, method = self._inspection, self._inspection.hits, self._inspection.method
        if not ((inference := inspection.inference) and method):
            return
        heading = counted(len(hits or ()), "search result")
        heading = "Examples and definitions" if inspection.is_adapted else heading
        self.hits.show_hits(inference.word, hits, heading, fitted=not method.is_papers)
        if hits or (hits is None and inference.evidence.body):
            self._body.show_content()
        else:
            self._body.show_advice(*_without_hits(inference, method))


def _without_hits(inference: Inference, method: Method) -> tuple[str, str]:
    if inference.status == Status.KNOWN:
        return "Its vector is the base's own", "To change it, add a related word or a definition."
    if inference.failures:
        return "No source answered", "Try again, choose another source, or say below what it means."
    if method == Method.SPELLING:
        return "The Spelling method does not search", "Choose Fused to use your sources too."
    return "No source has this word", (
        "Check the spelling, drop a text that uses it, say below what it means, or search "
        "Wikipedia under Step by step."
    )


class ShareLine:
    def __init__(self, evidence: Evidence, corrections: Corrections) -> None:
        name, explanation = _KINDS[evidence]
        self.bar = ProgressBar(f"Share of {name.lower()}")
        self.bar.setFixedWidth(64)
        self.percent = Label()
        self.percent.setAlignment(RIGHT)
        self.percent.setFixedWidth(self.percent.fontMetrics().horizontalAdvance("100%") + 2)
        self.use = described(QCheckBox(), f"Use {name.lower()}")
        self.use.setToolTip("Untick it to do without this kind of evidence")
        self.use.clicked.connect(lambda used: corrections.use_evidence(evidence, used))
        self.heading = boxed(row(self.use, Label(name, "section"), None, self.bar, self.percent))
        self.heading.setFocusProxy(self.use)
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.heading.setToolTip(plain_tooltip(explanation))
        self.words = WordTicks(
            f"Leading words: {name}", "Untick a word to leave it out", corrections.use_word
        )


def _as_sheet(shares: Iterable[Share]) -> Sheet:
    rows: list[list[Cell]] = [
        [_KINDS[each.evidence][0], each.share, ", ".join(each.words)] for each in shares
    ]
    return Sheet("Evidence", ["Evidence", "Share", "Leading words"], lambda _: rows)


class SharesSection(QWidget):
    """How much each kind of evidence gave to a vector, with the words that led it."""

    def __init__(self, corrections: Corrections) -> None:
        super().__init__()
        self._corrections = corrections
        self.lines = {evidence: ShareLine(evidence, corrections) for evidence in Evidence}
        self.excluded = WordTicks(
            "Excluded words", "Tick a word to restore it", corrections.use_word
        )
        self._excluded_heading = Label("Excluded by you", "muted")
        for heading in (self._excluded_heading, *(line.heading for line in self.lines.values())):
            heading.setContentsMargins(0, 3, 0, 0)  # Level with the first line of its words.
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(2)
        self._grid.setColumnStretch(1, 1)
        self._word = ""
        self._order: list[Evidence] = []
        # Parented now, or they would come last in the order of the Tab key.
        for line in self.lines.values():
            for widget in (line.heading, line.words):
                widget.setParent(self)
        self.excluded.setParent(self)
        self._sheet = _as_sheet(())
        asked = partial(TableRequests.of, self)
        add_action(self, "Copy the whole table", lambda: asked().copy_requested.emit(self._sheet))
        add_action(self, "Save the table…", lambda: asked().save_requested.emit(self._sheet))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.hide()

    def show_inference(self, inference: Inference) -> None:
        self._sheet = _as_sheet(inference.shares)
        edits = self._corrections.edits
        added = [word for word in edits.added_words if word not in edits.excluded_words]
        shown: list[tuple[QWidget, WordTicks]] = []
        # The paper's methods have only titles, and no confidence.
        is_fitted = inference.confidence is not None or not inference.shares
        shares = {share.evidence: share for share in inference.shares}
        for evidence in sorted(edits.excluded_evidence):
            shares.setdefault(evidence, Share(evidence, 0, ()))
        # An edit must not move the line that has just been clicked from under the pointer.
        kept = self._order if inference.word == self._word else []
        self._word, self._order = inference.word, list(dict.fromkeys([*kept, *shares]))
        for share in (shares[evidence] for evidence in self._order if evidence in shares):
            line = self.lines[share.evidence]
            is_used = share.evidence not in edits.excluded_evidence
            line.use.setChecked(is_used)
            line.use.setEnabled(
                not is_used or (is_fitted and share.evidence in EXCLUDABLE_EVIDENCE)
            )
            line.bar.show_share(share.share)
            line.percent.setText(f"{share.share:.0%}")
            own = added if share.evidence == Evidence.EDITS else []
            line.words.show_words(dict.fromkeys([*own, *share.words]), ticked=True)
            shown.append((line.heading, line.words))
        self.excluded.show_words(sorted(edits.excluded_words), ticked=False)
        if edits.excluded_words:
            shown.append((self._excluded_heading, self.excluded))
        self._lay_out(shown)

    def _lay_out(self, lines: list[tuple[QWidget, WordTicks]]) -> None:
        before = set(self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly))
        for widget in before:
            self._grid.removeWidget(widget)
        for place, line in enumerate(lines):
            for side, widget in enumerate(line):
                self._grid.addWidget(widget, place, side, Qt.AlignmentFlag.AlignTop)
                widget.show()
        controls = (each for line in lines for each in line if each is not self._excluded_heading)
        for first, second in pairwise(controls):
            self.setTabOrder(first, second)
        for widget in before.difference(*lines):
            widget.hide()
        self.setVisible(bool(lines))


class EditBar(QWidget):
    """Telling RareVec what the selected word means, and taking it all back."""

    def __init__(self, corrections: Corrections) -> None:
        super().__init__()
        self._corrections = corrections
        self._word = ""
        self.related = Entry("Add a related word", "Add a related word, then Enter")
        self.related.returnPressed.connect(self._add)
        self.related.editingFinished.connect(corrections.enter_draft)
        self.definition = Entry("Your definition", "Or say what it means, then Enter")
        self.definition.editingFinished.connect(self._define)
        for box in (self.related, self.definition):
            box.textEdited.connect(self._draft)
        self.clear = Button("Clear edits", corrections.clear, "Drop all your changes to this word")
        stack = corrections.undo_stack
        self.undo = Button("Undo", stack.undo)
        self.undo.setEnabled(False)
        stack.canUndoChanged.connect(self.undo.setEnabled)
        stack.undoTextChanged.connect(self._explain_undo)
        self.setLayout(
            column(row(self.related, self.undo), row(self.definition, self.clear), gap=4)
        )

    def show_inference(self, inference: Inference) -> None:
        edits, is_another = self._corrections.edits, inference.word != self._word
        self._word = inference.word
        if is_another:
            self.related.clear()
        if self._corrections.words.draft is None and self.definition.text() != edits.definition:
            self.definition.setText(edits.definition)
            self.definition.setCursorPosition(0)
        self.clear.setEnabled(edits != Edits())

    def _explain_undo(self, step: str) -> None:
        self.undo.setToolTip(plain_tooltip(step and f"Undo {step.replace('&&', '&')}"))

    def _add(self) -> None:
        if self._corrections.add_words(self.related.text()):
            self.related.setText("")

    def _draft(self) -> None:
        self._corrections.words.set_draft(Draft(self._word, self.definition.text()))

    def _define(self) -> None:
        self.definition.setText(self.definition.text())  # Undo now takes back the whole edit.
        self._corrections.enter_draft()
