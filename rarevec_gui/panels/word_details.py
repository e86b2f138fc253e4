"""The selected word: where its vector came from, in three tabs."""

from PySide6.QtWidgets import QTabWidget, QWidget

from rarevec_gui.commands import Commands
from rarevec_gui.panels.evidence import EvidenceView
from rarevec_gui.panels.fine_tuning import FineTuningView
from rarevec_gui.panels.neighbours import NeighboursView
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, ElidedLabel, Label, boxed, column
from rarevec_gui.widgets.placeholder import OrPlaceholder


class WordDetails(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        self.word = ElidedLabel("title")
        self.summary = Label(role="muted", wrap=True)
        self.evidence = EvidenceView(workspace.inspection)
        self.fine_tuning = FineTuningView(workspace.inspection.playback)
        self.neighbours = NeighboursView(workspace.inspection)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Details of the word")
        for title, view in (
            ("Evidence", self.evidence),
            ("Fine-tuning", self.fine_tuning),
            ("Neighbours", self.neighbours),
        ):
            view.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(view, title)
        self._open_vectors = Button("Open vectors…", commands.open_vectors)
        content = boxed(column(self.word, self.summary, self.tabs, grow=self.tabs))
        self._body = OrPlaceholder(content, self._open_vectors)
        self.setLayout(column(self._body))
        workspace.words.selection_changed.connect(self._refresh)
        workspace.words.lane.changed.connect(self._refresh)
        workspace.base.lane.changed.connect(self._refresh)
        workspace.words.listed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        words, recipe = self._workspace.words, self._workspace.setup.recipe
        entry, advise = words.selected, self._body.show_advice
        loading = self._workspace.base.lane.current is not None
        self._open_vectors.setVisible(recipe is None and not loading)
        if recipe is None and loading:
            advise("Reading the base vectors…", "Meanwhile, you can add words on the left.")
        elif recipe is None:
            advise(
                "There are no base vectors yet", "Train some on a corpus, or drop a vector file."
            )
        elif not words.entries:
            advise("Which words do you need?", "Type or paste them on the left, or drop a list.")
        elif entry is None:
            advise("No word is selected", "Select one to see where its vector came from.")
        elif entry.inference is None and words.lane.current:
            advise(
                "Inferring…", "The first search of a corpus takes longer, because it is indexed."
            )
        elif entry.inference is None:
            first = "Press" if recipe.sources else "Drop a corpus that uses the word, then press"
            advise(f"“{entry.word}” has not been inferred yet", f"{first} Infer.")
        else:
            inference = entry.inference
            sentences = [inference.summary]
            sentences += [each for each in inference.failures if each not in inference.summary]
            if words.is_outdated(entry):
                sentences.append("The settings or sources have changed since: press Infer.")
            self.word.setText(entry.word)
            self.summary.setText(f"{inference.status.capitalize()}  ·  {' '.join(sentences)}")
            self._body.show_content()
