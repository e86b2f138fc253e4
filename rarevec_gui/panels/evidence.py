"""The Evidence tab: one section for each kind of evidence."""

from PySide6.QtWidgets import QWidget

from rarevec import Status
from rarevec_gui.panels.hits import HitsSection
from rarevec_gui.panels.related import RelatedSection
from rarevec_gui.state.inspection import Inspection
from rarevec_gui.widgets.basics import column, side_by_side
from rarevec_gui.widgets.placeholder import OrPlaceholder


class EvidenceView(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self.hits = HitsSection()
        self.related = RelatedSection()
        self._body = OrPlaceholder(side_by_side(self.hits, self.related, 53))
        self.setLayout(column(self._body))
        inspection.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if (inference := self._inspection.inference) is None:
            return
        for section in (self.hits, self.related):
            section.show_inference(inference)
        if inference.hits:
            self._body.show_content()
        elif inference.status == Status.KNOWN:
            self._body.show_advice(
                "Its vector is the base's own",
                "To make a new one from your sources, tick “Also infer known words” in Advanced.",
            )
        else:
            self._body.show_advice(
                "Nothing was found", "Check the spelling, or drop a corpus that uses the word."
            )
