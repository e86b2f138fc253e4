"""The Search page: a question, the passages that answer it, and the selected one whole."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QShortcut

from rarevec.errors import counted
from rarevec.text.language import get_language
from rarevec_gui.commands import Commands
from rarevec_gui.export_dialog import Purpose
from rarevec_gui.panels.passages import PassageList, PassageText, legend
from rarevec_gui.panels.review import add_key
from rarevec_gui.state.search import Answer, Question
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Chooser, Entry, Key
from rarevec_gui.widgets.displays import ElidedLabel, Label, ProgressBar
from rarevec_gui.widgets.layouts import OrPlaceholder, Watched, column, row, side_by_side
from rarevec_gui.wording import describe_progress, shortened

_LONGEST_NOTE = 400
_LONGEST_QUOTE = 90
_INVITATION = "Type a question or a few words, and press Enter."
_LANGUAGE_HELP = (
    "A question may be in another language than your text. Name it if the guess is wrong."
)


class SearchPanel(Watched):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace, self._search = workspace, (search := workspace.search)
        self._shown: Answer | None = None
        self.query = Entry("What to search for", "A question, or a few words")
        self.query.setClearButtonEnabled(True)
        self.first_box = self.query
        self.language = Chooser("Language of the question", _LANGUAGE_HELP, letters=12)
        self.language.chosen.connect(search.use_language)
        self.find_passages = Button("Search", self._ask, primary=True)
        export = partial(commands.export, Purpose.SYNONYMS)
        self.export = Button(
            "Export…", export, "The synonyms, an encoder, or a vector for each document"
        )
        self.status, self._bar = ElidedLabel("muted", lines=2), ProgressBar("Progress of preparing")
        self._bar.setFixedWidth(200)
        self.cancel = Button("Cancel", search.cancel)
        self.go_on = Button("Go on", search.go_on)
        self.note = ElidedLabel(lines=2)
        self.hits, self.passage = PassageList(), PassageText()
        self.back = Button("Back", search.go_back, "To the earlier hits. Key: Alt+Left")
        self.more = Button("More hits", search.ask_for_more)
        self.save = Button("Save the hits…", self.hits.save, "As a table for a spreadsheet")
        self.like = Button("More like this", self._ask_for_like, "Key: Enter, in the list")
        self.copy = Button("Copy the passage", self._copy)
        self._add_corpus = Button("Add files…", commands.add_corpus)
        listing = column(self.hits, row(self.more, self.save, None, *legend()))
        reading = column(self.passage, row(self.like, self.copy, None))
        self.body = OrPlaceholder(side_by_side(listing, reading, 58), self._add_corpus)
        work = self._bar, self.cancel, self.go_on
        news = row(self.back, self.status, self.note, *work, grow={self.status: 1, self.note: 2})
        asking = self.query, self.language, self.find_passages, self.export
        header = row(Label("Search", "title"), *asking, grow=self.query)
        header.insertSpacing(1, 8)
        self.setLayout(column(header, news, self.body, grow=self.body))
        add_key(self.hits, "More like this", self._ask_for_like, "Return", "Enter")
        QShortcut(Key.Back, self, search.go_back)
        add_key(self.query, "Go to the hits", self._go_to_hits, "Down")
        self.query.returnPressed.connect(self._ask)
        self.hits.selection_changed.connect(self._show_passage)
        self.watched.connect(search.watch)
        search.changed.connect(self._refresh)
        workspace.project.replaced.connect(self.query.clear)

    def _ask(self) -> None:
        self._search.ask(self.query.text())

    def _ask_for_like(self) -> None:
        if self.passage.hit:
            self._search.ask_for_like(self.passage.hit)

    def _go_to_hits(self) -> None:
        if self.hits.isVisible():
            self.hits.setFocus()

    def _copy(self) -> None:
        if self.passage.hit:
            QGuiApplication.clipboard().setText(self.passage.hit.passage)

    def _show_passage(self) -> None:
        self.passage.show_hit(next(iter(self.hits.selected_rows()), None))
        self.like.setEnabled(bool(self.passage.hit))
        self.copy.setEnabled(bool(self.passage.hit))

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        search, project = self._search, self._workspace.project
        found, job = search.answer, search.preparing
        # While a new question waits for long, the hits of the last would be taken for its own.
        is_waiting = search.is_stopped or not search.is_ready
        if found and found.question != search.question and is_waiting:
            found = None
        if found is not self._shown:
            self._show_hits(found)
        self.back.setVisible(bool(found and found.question.like))
        self.language.show_value(search.language, {"Any language": None, **search.languages})
        self.language.setVisible(bool(search.languages))
        self._show_note(found)
        self.export.setEnabled(project.has_base and bool(project.recipe.texts))
        self._add_corpus.setVisible(not (project.recipe.texts or job))
        if found and (found.result.hits or found.question.like):
            hits = counted(len(found.result.hits), "passage")
            is_answer = found.question == search.question
            self._show_work(f"{hits} {_subject(found.question)}" if is_answer else "Searching…")
            self.body.show_content()
        else:
            self._show_work("")
            self.body.show_advice(*self._advice(found))

    def _show_work(self, if_idle: str) -> None:
        job, is_stopped = self._search.preparing, self._search.is_stopped
        self._bar.setVisible(bool(job))
        self.cancel.setVisible(bool(job))
        self.go_on.setVisible(is_stopped)
        if job:
            self._bar.show_progress(job.progress)
            self.status.setText(describe_progress(job.progress))
        elif is_stopped:
            self.status.setText("The hits are out of date." if self._shown else "Stopped.")
        else:
            self.status.setText(if_idle)

    def _show_note(self, found: Answer | None) -> None:
        recipe, notes = self._workspace.project.recipe, []
        if found and found.result.hits:
            notes.append(found.result.note)
        if recipe.texts and (lost := self._lost):
            notes.append(f"{lost} cannot be read, and is not searched.")
        elif found and self._workspace.words.can_adapt and not self._search.is_stopped:
            notes.append("For better hits, press “Adapt to the corpus” on the Vectors page.")
        note = " ".join(filter(None, notes))
        self.note.show_as("caution", note)
        self.note.setVisible(bool(note))

    def _show_hits(self, found: Answer | None) -> None:
        """The selection is on the first new hit, on the one that was left, or where it was."""
        before, self._shown, chosen = self._shown, found, self.passage.hit
        self.hits.show_hits(hits := found.result.hits if found else ())
        if found:
            question, numbers, at = found.question, [hit.number for hit in hits], 0
            earlier = before.question if before else None
            if earlier and earlier.earlier == question:
                chosen = earlier.like
            elif earlier != question:
                chosen = None
                if earlier and (earlier.text, earlier.like) == (question.text, question.like):
                    at = earlier.limit if earlier.limit < question.limit else 0
            at = numbers.index(chosen.number) if chosen and chosen.number in numbers else at
            self.hits.selectRow(at := min(at, len(hits) - 1))
            self.hits.scrollTo(self.hits.items.index(at, 0), PassageList.ScrollHint.PositionAtTop)
            has_more, like = len(hits) == question.limit, question.like
            if (self.back.hasFocus() and not like) or (self.more.hasFocus() and not has_more):
                self.hits.setFocus()
            self.more.setEnabled(has_more)
        self._show_passage()

    @property
    def _lost(self) -> str:
        recipe = self._workspace.project.recipe
        return ", ".join(ref.name for ref in recipe.unavailable if ref in recipe.corpora)

    def _advice(self, found: Answer | None) -> tuple[str, str]:
        workspace, search = self._workspace, self._search
        recipe = workspace.project.recipe
        if search.preparing or (recipe.texts and workspace.base.is_loading):
            if search.question:
                return "Preparing the search…", "Your question is answered as soon as that is done."
            return "Preparing the search…", "You can type your question now, and press Enter."
        if not recipe.texts and self._lost:
            advice = "Drop it on the window from its new place, or see why on the Texts page."
            return f"{self._lost} cannot be read", advice
        if not recipe.texts and recipe.corpora:
            advice = "Tick Source beside a corpus on the Texts page, or drop your texts here."
            return "There is no text to search", advice
        if not recipe.texts:
            return "Search your own texts", "Drop files or folders anywhere on the window."
        if not workspace.project.has_base:
            return "There are no base vectors", "Choose File > Use the starter model."
        if search.is_stopped:
            return "The search did not finish", "Press Go on, or ask another question."
        if found and found.question == search.question:
            note = shortened(found.result.note, _LONGEST_NOTE)
            return f"No passages {_subject(found.question)}", note
        if search.question:
            return "Searching…", ""
        heading = "Search " + ", ".join(f"“{ref.name}”" for ref in recipe.texts)
        if workspace.needs_base:
            language = get_language(recipe.settings.language).name
            first = f"The first search trains vectors for {language}, which can take minutes."
            return heading, f"{_INVITATION} {first}"
        if workspace.words.can_adapt and not search.is_ready:
            return heading, f"{_INVITATION} The first search takes longer: it learns your text."
        return heading, f"{_INVITATION} Words may be misspelt, or other than the text's own."


def _subject(question: Question) -> str:
    if question.like:
        return f"like “{shortened(question.like.passage, _LONGEST_QUOTE)}”"
    return f"for “{shortened(question.text, _LONGEST_QUOTE)}”"
