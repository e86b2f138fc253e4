"""A query's results without and with the synonyms, side by side."""

from collections.abc import Sequence

from PySide6.QtGui import QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser, QWidget

from rarevec import TrialHit
from rarevec_gui.state.synonyms import Synonyms
from rarevec_gui.widgets.displays import ElidedLabel, described, redraw_on
from rarevec_gui.widgets.layouts import column, row

_GAP_BETWEEN_HITS = 8
"""Pixels."""


class TrialResults(QTextBrowser):
    def show_hits(self, hits: Sequence[TrialHit]) -> None:
        """The text is inserted as text, so nothing in a document is taken for markup."""
        plain, bold, added = QTextCharFormat(), QTextCharFormat(), QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        added.setBackground(self.palette().highlight())
        added.setForeground(self.palette().highlightedText())
        title = QTextCharFormat(bold)
        title.setForeground(self.palette().link())
        muted = QTextCharFormat()
        muted.setForeground(self.palette().placeholderText())
        spaced = QTextBlockFormat()
        spaced.setTopMargin(_GAP_BETWEEN_HITS)
        self.clear()
        cursor = QTextCursor(self.document())
        for rank, hit in enumerate(hits, 1):
            if rank > 1:
                cursor.insertBlock(spaced)
            cursor.insertText(f"{rank}   ", muted)  # Many titles begin with a number too.
            cursor.insertText(f"{hit.title}  ", title)
            cursor.insertText(hit.place and f"{hit.place}  ", muted)
            cursor.insertText(" added " * hit.is_added, added)
            cursor.insertBlock(QTextBlockFormat())
            for text, why in hit.parts:
                cursor.insertText(text, {"query": bold, "rule": added}.get(why, plain))
        self.moveCursor(QTextCursor.MoveOperation.Start)


class TrialView(QWidget):
    def __init__(self, synonyms: Synonyms) -> None:
        super().__init__()
        self._synonyms = synonyms
        self.note = ElidedLabel("muted")
        self.headings = ElidedLabel("section"), ElidedLabel("section")
        names = "Results without synonyms", "Results with synonyms"
        self.results = [described(TrialResults(), name) for name in names]
        sides = map(column, self.headings, self.results)
        self.setLayout(column(self.note, both := row(*sides), grow=both, gap=4))
        redraw_on(self._refresh, synonyms.trial.changed)

    def _refresh(self) -> None:
        trial = self._synonyms.trial.value
        self.note.setText(trial.note if trial else "")
        headings = trial.headings if trial else ("Without synonyms", "With synonyms")
        pages = (trial.before, trial.after) if trial else ((), ())
        for side, results in enumerate(self.results):
            self.headings[side].setText(headings[side])
            results.setPlaceholderText("No document was found." if trial else "Searching…")
            results.show_hits(pages[side])
