"""The selected word: where its vector came from, and the means to correct it."""

from rarevec import Inference, Status
from rarevec.text.language import DEFAULT_LANGUAGE
from rarevec_gui.commands import Commands
from rarevec_gui.panels.words.evidence import EvidenceView
from rarevec_gui.panels.words.fine_tuning import FineTuningView
from rarevec_gui.panels.words.meaning import MeaningBar
from rarevec_gui.panels.words.neighbours import NeighboursView
from rarevec_gui.panels.words.senses import SensesView
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button
from rarevec_gui.widgets.displays import ElidedLabel, Label, described, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, boxed, column, row, tabbed
from rarevec_gui.wording import CONFIDENCE_HELP, describe_held, plain_tooltip, verdict_on

_FIRST_TIME = "The first time takes longer: a new corpus and a new base are studied."


class WordDetails(OrPlaceholder):
    """The selected word: where its vector came from, in tabs."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        self._workspace = workspace
        words = workspace.words
        self.word = ElidedLabel("title")
        self.verdict = Label()
        self.nearest = ElidedLabel()
        self.english = ElidedLabel()
        self.meaning = MeaningBar(workspace)
        self.summary = ElidedLabel("muted")
        self.problem = Label(role="caution", wrap=True)
        self.again = Button("Try again", words.infer_selected)
        self._trouble = boxed(row(self.problem, self.again, grow=self.problem))
        self.evidence = EvidenceView(workspace.inspection, workspace.corrections)
        self.fine_tuning = FineTuningView(workspace.inspection)
        self.neighbours = NeighboursView(workspace)
        self.senses = SensesView(workspace)
        tabs = {
            "Evidence": self.evidence,
            "Fine-tuning": self.fine_tuning,
            "Neighbours": self.neighbours,
            "Senses": self.senses,
        }
        self.tabs = described(tabbed(tabs, (0, 8, 0, 0)), "Details of the word")
        self._open_vectors = Button("Open vectors…", commands.open_vectors)
        self.infer = Button("Infer this word", words.infer_selected)
        heading = row(self.word, self.verdict, grow=self.word)
        lines = (self.summary, self.english, self.nearest)
        parts = (heading, *lines, self.meaning, self._trouble, self.tabs)
        super().__init__(column(*parts, grow=self.tabs, gap=4), self._open_vectors, self.infer)
        work = (words.lane.changed, words.editing.changed, workspace.base.loading_changed)
        redraw_on(self._refresh, words.selection_changed, words.listed, *work)
        redraw_on(self._show_nearest, workspace.inspection.nearest_changed, workspace.base.changed)

    def _refresh(self) -> None:
        words, recipe = self._workspace.words, self._workspace.project.recipe
        has_base = self._workspace.project.has_base
        entry, advise = words.selected, self.show_advice
        loading, is_busy = self._workspace.base.is_loading, bool(words.editing.current)
        self._open_vectors.setVisible(not has_base and not loading)
        self.infer.setVisible(bool(has_base and entry and not entry.inference and not is_busy))
        if not has_base and loading:
            advise("Reading the base vectors…", "Meanwhile, you can add words on the left.")
        elif not has_base:
            advise(
                "There are no base vectors yet", "Train some on a corpus, or drop a vector file."
            )
        elif entry is None and not words.entries:
            advise("Which words do you need?", "Type or paste them on the left, or drop a list.")
        elif entry is None:
            advise("No word is selected", "Select one to see where its vector came from.")
        elif entry.inference is None and (is_busy or words.lane.current):
            advise("Inferring…" if is_busy else "Inferring the list…", _FIRST_TIME)
        elif entry.inference is None:
            advice = "Infer it alone here, or press the button above for the whole list."
            if not recipe.searched:
                advice = "Drop a corpus that uses the word, or infer it now from its spelling."
            advise(f"“{entry.word}” has not been inferred yet", advice)
        else:
            self._show_result(entry.inference, is_busy=is_busy)
            is_held = words.is_held(entry)
            is_stale = words.is_stale(entry) and not is_busy
            self._show_trouble(entry.inference, is_stale=is_stale, is_held=is_held)
            self.again.setEnabled(not is_busy)
            self.again.setVisible(not is_held)

    def _show_result(self, inference: Inference, *, is_busy: bool) -> None:
        self.word.setText(inference.word)
        is_guess = inference.status == Status.GUESSED
        self.verdict.show_as("caution" if is_guess else "", verdict_on(inference))
        self.verdict.setToolTip(plain_tooltip(CONFIDENCE_HELP if inference.confidence else ""))
        summary = "The search failed." if inference.status == Status.FAILED else inference.summary
        self.summary.setText("Updating…" if is_busy else summary)
        tab = self.tabs.indexOf(self.senses)
        if not inference.senses and self.tabs.currentIndex() == tab:
            self.tabs.setCurrentWidget(self.evidence)
        self.tabs.setTabVisible(tab, bool(inference.senses))
        self.tabs.setTabText(tab, f"Senses ({len(inference.senses)})")
        self.show_content()

    def _show_trouble(self, inference: Inference, *, is_stale: bool, is_held: bool) -> None:
        problems = list(inference.failures)
        if is_held:
            problems.append(describe_held(self._workspace.project.recipe))
        elif is_stale:
            problems.append("The settings, sources or edits have changed since this was inferred.")
        self.problem.setText("\n".join(problems))
        self.again.setText("Try again" if inference.failures else "Update")
        self._trouble.setVisible(bool(problems))

    def _show_nearest(self) -> None:
        nearest, found = self._workspace.inspection.nearest, self._workspace.inspection.inference
        is_guess = found and found.status == Status.GUESSED
        heading = "Nearest words, by spelling only" if is_guess else "Nearest words"
        self.nearest.setText(f"{heading}: {', '.join(nearest.now)}" if nearest.now else "")
        self.english.setText(
            f"Nearest in English: {', '.join(nearest.english)}" if nearest.english else ""
        )
        # Its line stays while the words are sought, or the tabs would jump at each selection.
        self.english.setVisible(self._workspace.project.recipe.base.language != DEFAULT_LANGUAGE)
