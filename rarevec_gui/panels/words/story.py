"""The steps of Li et al. for one word, from left to right: titles, related words, fine-tuning."""

from functools import partial
from operator import attrgetter

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from rarevec import Method, RelatedWord
from rarevec.errors import counted
from rarevec.project.story import Story
from rarevec.project.wikipedia import WikipediaAnswer, describe_request, search_wikipedia
from rarevec_gui.panels import fields
from rarevec_gui.panels.words.fine_tuning import FineTuningView
from rarevec_gui.panels.words.hits import TitlesSection
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Button, Disclosure
from rarevec_gui.widgets.displays import ElidedLabel, Label, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, boxed, column, row
from rarevec_gui.widgets.settings_form import SettingsForm
from rarevec_gui.widgets.table import Table, TableModel

_TUNING_FIELDS = ("related_words", "epochs", "step")
_SCORE: Column[RelatedWord] = Column(
    "Titles ÷ senses",
    lambda related: f"{related.titles:,} ÷ {related.senses} = {related.score:.2f}",
    "s",
    "How relevant the word is: many titles raise its score, and many meanings lower it",
    saved_as={name: attrgetter(name.lower()) for name in ("Titles", "Senses", "Score")},
)


class StoryView(OrPlaceholder):
    def __init__(self, workspace: Workspace) -> None:
        self._inspection = inspection = workspace.inspection
        self.titles = TitlesSection(workspace.corrections, "Retrieved titles")
        self.titles.heading.setProperty("role", "muted")
        self.wikipedia = WikipediaBar(workspace)
        self.related = RelatedSection(workspace.corrections)
        self.fine_tuning = FineTuningView(inspection.playback)
        self.nearest, self.caveat = Label(wrap=True), Label(role="muted", wrap=True)
        tunable = [field for field in fields.ADVANCED_INFERENCE if field.name in _TUNING_FIELDS]
        self.settings = SettingsForm(tunable, inspection.try_tuning, columns=len(tunable))
        self.adopt = Button("Use for all words", inspection.adopt_trial)
        self.revert = Button("Revert", lambda: inspection.try_tuning(None))
        trial = boxed(row(None, self.settings, self.revert, self.adopt))
        self.advanced, self.widen = Disclosure(trial), QPushButton("Look into this word")
        self.advanced.setText("Try other settings")
        self._titles = OrPlaceholder(self.titles)
        parts = {
            "1  Retrieved titles": self._titles,
            "2  Related words": self.related,
            "3  Fine-tuning": self.fine_tuning,
        }
        titles, related, tuning = (
            column(Label(title, "section"), part, grow=part, gap=4) for title, part in parts.items()
        )
        found = row(titles, related, grow={titles: 1, related: 1}, gap=16)
        left = column(found, self.wikipedia, grow=found)
        steps = row(left, tuning, grow={left: 48, tuning: 52}, gap=16)
        result = column(self.nearest, self.caveat, gap=2)
        self._steps = boxed(
            column(steps, row(result, self.advanced, grow=result), trial, grow=steps)
        )
        content, ignored = boxed(column(self._steps)), QSizePolicy.Policy.Ignored
        content.setSizePolicy(ignored, ignored)  # Or the details could never be narrow.
        super().__init__(content, self.widen)
        inspection.story.changed.connect(self._refresh)
        redraw_on(self._hide_if_stale, inspection.changed, inspection.story.changed)
        redraw_on(self._show_settings, inspection.story.lane.changed)
        inspection.tuned_nearest.changed.connect(self._show_nearest)

    def set_wide(self, is_wide: bool) -> None:
        self.show_advice("See how a vector is made", "Titles, related words and fine-tuning, live.")
        if is_wide:
            self.show_content()

    def showEvent(self, _: QShowEvent) -> None:
        """The work is put off until now, so that going down the list of words stays quick."""
        self._inspection.story.watch(True)

    def hideEvent(self, _: QHideEvent) -> None:
        self._inspection.story.watch(False)

    def _hide_if_stale(self) -> None:
        """After an edit the word's earlier steps stay in view, but never another word's."""
        story, shown = self._inspection.story.value, self._inspection.inference
        self._steps.setVisible(bool(story and shown and story.result.inference.word == shown.word))

    def _refresh(self) -> None:
        if (story := self._inspection.story.value) is None:
            return
        word, titles = story.result.inference.word, story.titles
        self.titles.show_hits(word, titles, counted(len(titles), "title"))
        self._titles.show_content()
        if story.result.provenance.method == Method.SPELLING:
            self._titles.show_advice("The Spelling method does not search", "Choose Fused.")
        elif not titles:
            self._titles.show_advice("No titles", "Search Wikipedia, or add titled texts.")
        self.related.show_story(story)
        self.caveat.setText(story.caveat if story.replay else "")

    def _show_settings(self) -> None:
        self.settings.show_settings(self._inspection.tuning_settings)
        for button in (self.adopt, self.revert):
            button.setEnabled(self._inspection.trial is not None)

    def _show_nearest(self) -> None:
        words = ", ".join(found[1].now) if (found := self._inspection.tuned_nearest.value) else ""
        self.nearest.setText(words and f"Nearest after fine-tuning: {words}")


class WikipediaBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._words, self._corrections = workspace.words, workspace.corrections
        self._project, self._lane = workspace.project, workspace.project.new_lane()
        self._answer = WikipediaAnswer("")
        self.button = Button("Search Wikipedia", self._press)
        self.note = ElidedLabel("muted", lines=3)
        self.setLayout(row(self.button, self.note, grow=self.note))
        changes = self._words.selection_changed, workspace.project.changed, self._lane.changed
        redraw_on(self._refresh, *changes)

    def _press(self) -> None:
        if (entry := self._words.selected) and entry.edits.added_hits:
            self._corrections.set_hits(entry.word, ())
        elif entry and not self._lane.current:
            search = partial(search_wikipedia, entry.word, self._project.recipe)
            self._lane.submit("Searching Wikipedia", search, self._receive)

    def _receive(self, answer: WikipediaAnswer) -> None:
        self._answer = answer
        if answer.hits:
            self._corrections.set_hits(answer.word, answer.hits)

    def _refresh(self) -> None:
        if entry := self._words.selected:
            hits, is_busy, recipe = entry.edits.added_hits, self._lane.current, self._project.recipe
            action = "Searching…" if is_busy else "Search Wikipedia"
            self.button.setText("Remove Wikipedia's results" if hits else action)
            kept = f"{counted(len(hits), 'result')} kept with this word."
            note = kept if hits else describe_request(entry.word, recipe)
            self.button.setAccessibleDescription(note)
            if self._answer.failure and self._answer.word == entry.word and not is_busy:
                self.note.show_as("caution", self._answer.failure)
            else:
                self.note.show_as("muted", note)


class RelatedSection(QWidget):
    """The words that the titles relate to a word, and how each came by its score."""

    def __init__(self, corrections: Corrections) -> None:
        super().__init__()
        self._word, self._used = "", set[str]()
        self.heading = ElidedLabel("muted")
        use: Column[RelatedWord] = Column(
            "",
            lambda related: related.word not in corrections.edits.excluded_words,
            help="Untick a word to leave it out",
            on_tick=lambda related, used: corrections.use_word(related.word, used),
        )
        word = Column("Word", attrgetter("word"), stretch=True)
        model = TableModel([use, word, _SCORE], lambda related: related.word not in self._used)
        self.table = Table("Related words", model)
        self.table.advice = "They are taken from the titles."
        self.setLayout(column(self.heading, self.table, gap=4))

    def show_story(self, story: Story) -> None:
        table, words = self.table, {related.word for related in story.related}
        self._used = words.intersection(story.replay.tuning.words if story.replay else ())
        self.heading.setText(
            f"{len(self._used)} of {len(words):,} used, by relevance score" if words else "None yet"
        )
        place, scrolled = table.currentIndex().row(), table.verticalScrollBar().value()
        table.items.set_rows(story.related)
        table.setMinimumWidth(min(sum(map(table.sizeHintForColumn, range(3))) + 40, 360))
        if story.result.inference.word == self._word:  # The user may be unticking words in turn.
            table.setCurrentIndex(table.items.index(min(place, len(words) - 1), 0))
            table.verticalScrollBar().setValue(scrolled)
        else:
            table.scrollToTop()
        self._word = story.result.inference.word
