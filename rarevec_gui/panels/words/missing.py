"""The choice of how many of the missing words to list."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from rarevec_gui.state.survey import Missing
from rarevec_gui.widgets.basics import Label, row
from rarevec_gui.wording import plain_tooltip


class MissingLimit(QWidget):
    def __init__(self, missing: Missing) -> None:
        super().__init__()
        self._missing = missing
        self.limit = QSpinBox(singleStep=500)
        self.limit.setKeyboardTracking(False)
        self.limit.setGroupSeparatorShown(True)
        self.limit.setAccessibleName("Most missing words to list")
        self.limit.valueChanged.connect(missing.set_limit)
        self.total = Label(role="muted")
        self.setToolTip(
            plain_tooltip(
                "The words of your corpora that the base lacks or barely knows are listed, most "
                "used first. Words that you added, edited or inferred always stay."
            )
        )
        self.setLayout(row(Label("List", "muted"), self.limit, self.total, None))
        missing.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        total = self._missing.total
        with QSignalBlocker(self.limit):
            self.limit.setMaximum(total)
            self.limit.setValue(min(self._missing.limit, total))
        self.total.setText(f"most used of {total:,} missing")
        self.setHidden(not total)
