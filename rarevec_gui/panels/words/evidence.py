"""The Evidence tab: what a vector was made from, and the means to correct it."""

from PySide6.QtWidgets import QWidget

from rarevec import Inference, Method, Status
from rarevec_gui.panels.words.edit_bar import EditBar
from rarevec_gui.panels.words.hits import HitsSection
from rarevec_gui.panels.words.related import RelatedSection
from rarevec_gui.panels.words.shares import SharesSection
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.state.inspection import Inspection
from rarevec_gui.widgets.basics import column, side_by_side
from rarevec_gui.widgets.placeholder import OrPlaceholder


class EvidenceView(QWidget):
    def __init__(self, inspection: Inspection, corrections: Corrections) -> None:
        super().__init__()
        self._inspection = inspection
        self.shares = SharesSection(corrections)
        self.hits = HitsSection(corrections)
        self.related = RelatedSection(corrections)
        self.edit_bar = EditBar(corrections)
        self._body = OrPlaceholder(side_by_side(self.hits, self.related, 45))
        self.setLayout(column(self.shares, self._body, self.edit_bar, grow=self._body))
        inspection.changed.connect(self._refresh)

    def _refresh(self) -> None:
        inspection = self._inspection
        if (inference := inspection.inference) is None:
            return
        self.shares.show_inference(inference)
        self.edit_bar.show_inference(inference)
        for section in (self.hits, self.related):
            section.show_inference(inference, fitted=inspection.is_fitted)
        if inference.hits:
            self._body.show_content()
        else:
            self._body.show_advice(*_without_hits(inference, inspection.method))


def _without_hits(inference: Inference, method: Method | None) -> tuple[str, str]:
    if inference.status == Status.KNOWN:
        return "Its vector is the base's own", "To change it, add a related word or a definition."
    if inference.failures:
        return (
            "No source answered with a result",
            "Try again, choose another source, or say below what it means.",
        )
    if method == Method.SPELLING:
        return "The Spelling method does not search", "Choose Fused to use your sources too."
    return (
        "No source has this word",
        "Check the spelling, drop a corpus that uses the word, or say below what it means.",
    )
