"""The tick box that makes WordNet a source, or the offer to download it."""

from PySide6.QtWidgets import QCheckBox, QWidget

from rarevec_gui.state.wordnet import DOWNLOAD, WordNetChoice
from rarevec_gui.widgets.basics import Button, Label, row


class WordNetRow(QWidget):
    def __init__(self, wordnet: WordNetChoice) -> None:
        super().__init__()
        self._wordnet = wordnet
        self.use = QCheckBox("Use WordNet as a source")
        self.use.clicked.connect(wordnet.use)
        self.note = Label(role="muted")
        self.download = Button(DOWNLOAD, wordnet.download)
        self.setLayout(row(self.use, self.note, self.download, None))
        wordnet.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        wordnet = self._wordnet
        self.use.setChecked(wordnet.in_use)
        self.use.setEnabled(wordnet.installed and wordnet.suits_language)
        self.download.setVisible(wordnet.suits_language and not wordnet.installed)
        self.download.setEnabled(not wordnet.downloading.current)
        if not wordnet.suits_language:
            self.note.setText("It has only English words.")
        elif wordnet.installed:
            self.note.setText("A dictionary of English. Its definitions count as evidence.")
        else:
            self.note.setText("This dictionary of English is not installed yet.")
