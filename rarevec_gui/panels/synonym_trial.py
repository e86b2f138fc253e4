"""A query's results without and with the synonyms, side by side."""

from collections.abc import Iterator
from itertools import starmap

from PySide6.QtWidgets import QWidget

from rarevec import TrialHit
from rarevec_gui.state.synonyms import Synonyms
from rarevec_gui.widgets.displays import ElidedLabel, redraw_on
from rarevec_gui.widgets.layouts import column, row
from rarevec_gui.widgets.text import (
    ACCENT,
    BOLD,
    MARKED,
    MUTED,
    NEW_LINE,
    PLAIN,
    Piece,
    StyledText,
)

_STYLES = {"query": BOLD, "rule": MARKED}


def _pieces(rank: int, hit: TrialHit) -> Iterator[Piece]:
    yield f"{rank}   ", MUTED  # Many titles begin with a number too.
    yield f"{hit.title}  ", ACCENT
    yield hit.place and f"{hit.place}  ", MUTED
    yield " added " * hit.is_added + NEW_LINE, MARKED
    yield from ((text, _STYLES.get(why, PLAIN)) for text, why in hit.parts)


class TrialView(QWidget):
    def __init__(self, synonyms: Synonyms) -> None:
        super().__init__()
        self._synonyms = synonyms
        self.note = ElidedLabel("muted")
        self.headings = ElidedLabel("section"), ElidedLabel("section")
        names = "Results without synonyms", "Results with synonyms"
        self.results = list(map(StyledText, names))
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
            results.setPlaceholderText(
                "Nothing was found. Try fewer words." if trial else "Searching…"
            )
            results.show_paragraphs(starmap(_pieces, enumerate(pages[side], 1)))
