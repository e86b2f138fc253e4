"""How much each kind of evidence gave to a vector, with the words that led it."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from rarevec import Evidence, Inference, Share
from rarevec.inference.settings import FOUND_EVIDENCE
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.widgets.basics import Label, ProgressBar, boxed, row
from rarevec_gui.widgets.word_ticks import WordTicks
from rarevec_gui.wording import plain_tooltip

_KINDS = {
    Evidence.TITLES: ("Titles", "The titles of the texts that use the word"),
    Evidence.CONTEXTS: ("Contexts", "The words around it, wherever it is used"),
    Evidence.DEFINITIONS: ("Definitions", "Texts that say what it is, and its other names"),
    Evidence.SPELLING: ("Spelling", "Words of the base that are spelled like it"),
    Evidence.BASE: ("The base", "The vector that the base already has for it"),
    Evidence.EDITS: ("Your edits", "The related words and the definition that you gave"),
}


class ShareLine:
    def __init__(self, evidence: Evidence, corrections: Corrections) -> None:
        name, explanation = _KINDS[evidence]
        self.bar = ProgressBar()
        self.bar.setAccessibleName(f"Share of {name.lower()}")
        self.bar.setFixedWidth(64)
        self.percent = Label()
        self.percent.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.percent.setFixedWidth(self.percent.fontMetrics().horizontalAdvance("100%") + 2)
        self.use = QCheckBox()
        self.use.setAccessibleName(f"Use {name.lower()}")
        self.use.setToolTip("Untick it to do without this kind of evidence")
        self.use.clicked.connect(lambda used: corrections.use_evidence(evidence, used))
        self.heading = boxed(row(self.use, Label(name, "section"), None, self.bar, self.percent))
        self.heading.setFocusProxy(self.use)
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.heading.setToolTip(plain_tooltip(explanation))
        self.words = WordTicks(
            f"Leading words: {name}", "Untick a word to leave it out", corrections.use_word
        )


class SharesSection(QWidget):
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
        self.hide()

    def show_inference(self, inference: Inference) -> None:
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
            line.use.setEnabled(not is_used or (is_fitted and share.evidence in FOUND_EVIDENCE))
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
