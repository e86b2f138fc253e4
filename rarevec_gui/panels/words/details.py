"""The selected word: where its vector came from, and the means to correct it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from rarevec import Inference, Status
from rarevec.errors import counted
from rarevec.project.word_list import WordEntry
from rarevec.text.language import DEFAULT_LANGUAGE
from rarevec_gui.commands import Commands
from rarevec_gui.panels.concordance import TermConcordance
from rarevec_gui.panels.words.evidence import EvidenceView
from rarevec_gui.panels.words.meaning import MeaningBar
from rarevec_gui.panels.words.neighbours import NeighboursView
from rarevec_gui.panels.words.senses import SensesView
from rarevec_gui.panels.words.story import StoryView
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button
from rarevec_gui.widgets.displays import ElidedLabel, Label, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, boxed, column, row, tabbed
from rarevec_gui.wording import CONFIDENCE_HELP, describe_held, plain_tooltip, verdict_on

_FIRST_TIME = "The first time takes longer: a new corpus and a new base are studied."
_NEAREST_IF_NARROW = 6


class WordDetails(OrPlaceholder):
    """It is narrow beside a list, until `set_wide` gives it the width of a page."""

    widen_wanted = Signal()

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        self._workspace, words = workspace, workspace.words
        self.word, self.verdict = ElidedLabel("title"), Label()
        self.summary = ElidedLabel("muted")
        """Or what is wrong with the result."""
        self.nearest, self.english = Label(wrap=True), Label(wrap=True)
        self.meaning = MeaningBar(workspace)
        self.again = Button("Try again", words.infer_selected, role="link")
        self.infer = Button("Infer this word", words.infer_selected)
        self._pending = OrPlaceholder(QWidget(), self.infer)
        self.story = StoryView(workspace)
        self.evidence = EvidenceView(workspace.inspection, workspace.corrections)
        self.neighbours, self.senses = NeighboursView(workspace), SensesView(workspace)
        self.uses = TermConcordance("The word in context", workspace.project)
        self.uses_heading = Label(role="section", wrap=True)
        self.uses_tab = boxed(column(self.uses_heading, self.uses, grow=self.uses))
        tabs = {"Vector": self._pending, "Step by step": self.story, "Evidence": self.evidence}
        tabs |= {"Neighbours": self.neighbours, "Senses": self.senses, "Uses": self.uses_tab}
        self.tabs = tabbed("Details of the word", tabs, (0, 8, 0, 0))
        self._open_vectors = Button("Open vectors…", commands.open_vectors)
        self._top = row(self.word, self.verdict, grow=self.word, gap=4)
        summary = row(self.summary, self.again, grow=self.summary)
        parts = (self._top, summary, self.nearest, self.english, self.meaning)
        content = column(*parts, self.tabs, grow=self.tabs, gap=4)
        super().__init__(content, self._open_vectors)
        self._is_wide = True
        self.set_wide(False)
        self.story.widen.clicked.connect(self.widen_wanted)
        self.tabs.currentChanged.connect(self._note_tab)
        self.uses.uses.watch(False)
        self.uses.uses.changed.connect(self._count_uses)
        used = workspace.missing.usage_changed
        work = (words.lane.changed, words.editing.changed, workspace.base.loading_changed)
        redraw_on(self._refresh, words.selection_changed, words.listed, used, *work)
        redraw_on(self._show_uses, words.selection_changed, used)
        redraw_on(self._show_nearest, workspace.inspection.nearest_changed, workspace.base.changed)

    def set_wide(self, is_wide: bool) -> None:
        """Wide, it turns to the paper's steps, and narrow to the evidence."""
        if is_wide == self._is_wide:
            return
        self._is_wide, ways = is_wide, self._top.Direction
        self._usual_tab: QWidget = self.story if is_wide else self.evidence
        self._chosen_tab: QWidget = self._usual_tab
        self._top.setDirection(ways.LeftToRight if is_wide else ways.TopToBottom)
        self._top.setStretch(0, is_wide)
        self.story.set_wide(is_wide)
        self.neighbours.beside.setVisible(is_wide)
        self.summary.set_lines(1 if is_wide else 2)
        for label in (self.nearest, self.english):  # Or the tabs would jump.
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            label.setMinimumHeight(label.fontMetrics().lineSpacing() * (1 if is_wide else 2))
        self._refresh()
        self._show_nearest()

    def _refresh(self) -> None:
        words, project, advise = self._workspace.words, self._workspace.project, self.show_advice
        entry, loading = words.selected, self._workspace.base.is_loading
        self._open_vectors.setVisible(not project.has_base and not loading)
        if not project.has_base and loading:
            advise("Reading the base vectors…", "Meanwhile, you can add words.")
        elif not project.has_base:
            advise("There are no base vectors yet", "Train some, or drop a vector file.")
        elif entry is None and self._is_wide:
            advise("Which word?", "Type it above, to see how it gets its vector.")
        elif entry is None and not words.entries:
            advise("Which words do you need?", "Type or paste them on the left, or drop a list.")
        elif entry is None:
            advise("No word is selected", "Select one to see where its vector came from.")
        else:
            self.word.setText(entry.word)
            self._show_result(entry, is_busy=bool(words.editing.current))
            self._show_tabs(entry.inference)
            self.show_content()

    def _show_result(self, entry: WordEntry, *, is_busy: bool) -> None:
        words, inference = self._workspace.words, entry.inference
        self.infer.setVisible(not is_busy)
        if inference is None:
            advice = "Infer it here, or drop a text that uses it first."
            is_due = is_busy or words.lane.current
            heading = "Inferring…" if is_due else "It has not been inferred yet"
            self._pending.show_advice(heading, _FIRST_TIME if is_due else advice)
            self.verdict.show_as("", "No vector yet")
            self.summary.show_as("muted", "")
            self.again.hide()
            return
        is_guess = inference.status == Status.GUESSED
        self.verdict.show_as("caution" if is_guess else "", verdict_on(inference))
        self.verdict.setToolTip(plain_tooltip(CONFIDENCE_HELP if inference.confidence else ""))
        problems = list(inference.failures)
        if is_held := words.is_held(entry):
            problems.append(describe_held(self._workspace.project.recipe))
        elif words.is_stale(entry) and not is_busy:
            problems.append("The settings, sources or edits have changed since this was inferred.")
        if problems and not is_busy:
            self.summary.show_as("caution", " ".join(problems))
        else:
            self.summary.show_as("muted", "Updating…" if is_busy else inference.summary)
        self.again.setText("Try again" if inference.failures else "Update")
        self.again.setEnabled(not is_busy)
        self.again.setVisible(bool(problems) and not is_held)

    def _show_tabs(self, inference: Inference | None) -> None:
        """The tab that the user chose comes back with the next word that has it."""
        tabs, chosen = self.tabs, self._chosen_tab
        senses = len(inference.senses) if inference else 0
        shown: dict[QWidget, object] = {self._pending: not inference, self.senses: senses}
        shown |= dict.fromkeys((self.story, self.evidence, self.neighbours), bool(inference))
        shown[self.uses_tab] = bool(self._workspace.missing.usage.corpora)
        wanted = next(filter(shown.get, (chosen, self._usual_tab, self._pending)))
        tabs.setTabText(tabs.indexOf(self.senses), f"Senses ({senses})")
        for tab, is_shown in shown.items():
            tabs.setTabVisible(tabs.indexOf(tab), bool(is_shown))
        tabs.setCurrentWidget(wanted)
        self._chosen_tab = chosen

    def _note_tab(self) -> None:
        self._chosen_tab = self.tabs.currentWidget()
        self.uses.uses.watch(self._chosen_tab is self.uses_tab)

    def _show_uses(self) -> None:
        entry, usage = self._workspace.words.selected, self._workspace.missing.usage
        if entry and usage.corpora:
            self.uses.show_forms(*usage.where(entry.word))
        else:
            self.uses.show_nothing()

    def _count_uses(self) -> None:
        if uses := self.uses.uses.value:
            self.uses_heading.setText(f"{counted(len(uses), 'use')} in {uses.text.name}")
        else:
            self.uses_heading.setText("Your text never uses it. Try another form or spelling.")

    def _show_nearest(self) -> None:
        nearest, found = self._workspace.inspection.nearest, self._workspace.inspection.inference
        is_guess = found and found.status == Status.GUESSED
        heading = "Nearest words, by spelling only" if is_guess else "Nearest words"
        names = {self.nearest: heading, self.english: "Nearest in English"}
        for label, words in zip(names, (nearest.now, nearest.english), strict=True):
            shown = ", ".join(words if self._is_wide else words[:_NEAREST_IF_NARROW])
            label.setText(shown and f"{names[label]}: {shown}")
        self.english.setVisible(self._workspace.project.recipe.base.language != DEFAULT_LANGUAGE)
