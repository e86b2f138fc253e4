"""What an empty view shows instead: the next thing to do."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from rarevec_gui.widgets.basics import Label, column, row


class OrPlaceholder(QStackedWidget):
    def __init__(self, content: QWidget, *buttons: QWidget) -> None:
        super().__init__()
        self._content = content
        self._heading = Label(role="section", wrap=True)
        self._advice = Label(role="muted", wrap=True)
        for label in (self._heading, self._advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(None, self._heading, self._advice, row(None, *buttons, None), None)
        layout.setContentsMargins(24, 8, 24, 8)
        layout.setSpacing(12)
        self._placeholder = QFrame()
        self._placeholder.setObjectName("placeholder")
        self._placeholder.setLayout(layout)
        self.addWidget(self._placeholder)
        self.addWidget(content)

    def show_content(self) -> None:
        self.setCurrentWidget(self._content)

    def show_advice(self, heading: str, advice: str) -> None:
        self._heading.setText(heading)
        self._advice.setText(advice)
        self.setCurrentWidget(self._placeholder)
