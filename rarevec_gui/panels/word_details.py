"""The selected word: where its vector came from, in three tabs."""

from PySide6.QtWidgets import QTabWidget, QWidget

from rarevec import Inference, Status
from rarevec_gui.commands import Commands
from rarevec_gui.panels.evidence import EvidenceView
from rarevec_gui.panels.fine_tuning import FineTuningView
from rarevec_gui.panels.neighbours import NeighboursView
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, ElidedLabel, Label, boxed, column, row
from rarevec_gui.widgets.placeholder import OrPlaceholder
from rarevec_gui.wording import CONFIDENCE_HELP, name_of, plain_tooltip, verdict_on

_NEAREST_NAMED = 8


class WordDetails(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace = workspace
        self.word = ElidedLabel("title")
        self.verdict = Label()
        self.nearest = ElidedLabel()
        self.summary = Label(role="muted", wrap=True)
        self.evidence = EvidenceView(workspace.inspection, workspace.corrections)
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
        heading = row(self.word, self.verdict, grow=self.word)
        content = boxed(column(heading, self.summary, self.nearest, self.tabs, grow=self.tabs))
        self._body = OrPlaceholder(content, self._open_vectors)
        self.setLayout(column(self._body))
        workspace.words.selection_changed.connect(self._refresh)
        workspace.words.lane.changed.connect(self._refresh)
        workspace.words.editing.changed.connect(self._refresh)
        workspace.base.loading_changed.connect(self._refresh)
        workspace.inspection.changed.connect(self._show_caveat)
        workspace.inspection.neighbours_changed.connect(self._show_nearest)
        workspace.words.listed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        words, recipe = self._workspace.words, self._workspace.setup.recipe
        entry, advise = words.selected, self._body.show_advice
        loading = self._workspace.base.is_loading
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
                "Inferring…",
                "The first time takes longer: a new corpus is indexed, and a new base is studied.",
            )
        elif entry.inference is None:
            first = "Press" if recipe.sources else "Drop a corpus that uses the word, then press"
            advise(f"“{entry.word}” has not been inferred yet", f"{first} Infer.")
        else:
            is_stale = words.is_outdated(entry) and not words.editing.current
            self._show_result(entry.inference, is_stale=is_stale)

    def _show_result(self, inference: Inference, *, is_stale: bool) -> None:
        sentences = [inference.summary]
        sentences += [each for each in inference.failures if each not in inference.summary]
        if is_stale:
            sentences.append("The settings, sources or edits have changed since: press Infer.")
        self.word.setText(inference.word)
        self.verdict.setText(verdict_on(inference))
        self.verdict.setToolTip(plain_tooltip(CONFIDENCE_HELP if inference.confidence else ""))
        self.verdict.set_role("caution" if inference.status == Status.GUESSED else "")
        self.summary.setText(" ".join(sentences))
        self._body.show_content()

    def _show_nearest(self) -> None:
        nearest = [word for word, _ in self._workspace.inspection.neighbours[:_NEAREST_NAMED]]
        self.nearest.setText(f"Nearest words: {', '.join(nearest)}" if nearest else "")

    def _show_caveat(self) -> None:
        inspection, caveat = self._workspace.inspection, ""
        if inspection.method and inspection.is_fitted:
            caveat = (
                "This is the paper's algorithm on the titles. The vector in use is the "
                f"{name_of(inspection.method)} method's."
            )
        elif inspection.inference and inspection.inference.status == Status.REFINED:
            caveat = "The vector in use is a mix of this result and the base's own vector."
        self.fine_tuning.show_caveat(caveat)
