"""The terms of one corpus, each in context, and how much of it the base covers."""

from math import isnan

from PySide6.QtCore import Qt

from rarevec.errors import counted
from rarevec.inference.missing import Familiarity
from rarevec.terms.vocabulary import CorpusVocabulary, Listed, Listing
from rarevec_gui.panels.concordance import TermConcordance
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Button, Entry, drop_down
from rarevec_gui.widgets.displays import ElidedLabel, Label, ProgressBar
from rarevec_gui.widgets.layouts import OrPlaceholder, column, row, side_by_side
from rarevec_gui.widgets.table import Table
from rarevec_gui.wording import USES, USES_AS_SPELLED, describe_progress, percentage

_SCORE_HELP = (
    "How characteristic of this corpus the term is, by its uses, how much likelier it is here than "
    "in general text, its subject and its grammar."
)
_BAR_WIDTH = 100
_IN_THE_BASE = {
    Familiarity.KNOWN: "known",
    Familiarity.BARELY_KNOWN: "barely known",
    Familiarity.MISSING: "missing",
    Familiarity.NUMBER: "missing number",
}


def _columns(vocabulary: CorpusVocabulary, listing: Listing) -> list[Column[Listed]]:
    term = vocabulary.term

    def text(listed: Listed) -> str:
        return term(listed).text

    def also(listed: Listed) -> str:
        return "; ".join([*term(listed).other_names, *term(listed).variants])

    def score(listed: Listed) -> float | None:
        return None if isnan(value := term(listed).score) else value

    title, meaning = USES if listing.has_terms else USES_AS_SPELLED
    uses: Column[Listed] = Column(title, lambda listed: term(listed).uses, ",", meaning)
    known: Column[Listed] = Column("In the base", lambda e: _IN_THE_BASE[vocabulary.familiarity(e)])
    if not listing.has_terms:
        return [Column("Word", text, stretch=True, tooltip=text), uses, known]
    return [
        Column("Term", text, stretch=True, tooltip=text),
        Column("Also written", also, stretch=True, help="Other names and variants", tooltip=also),
        Column("Kind", lambda each: term(each).kind.value),
        uses,
        Column("Score", score, "z.1f", _SCORE_HELP),
        known,
    ]


class VocabularyView(OrPlaceholder):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._survey = survey = workspace.survey
        self.covered = Label(role="section")
        self.uncovered = Label(role="muted", wrap=True)
        self._bar = ProgressBar("Share of the text that the base covers")
        self._bar.setFixedWidth(_BAR_WIDTH)
        self.group = drop_down("Terms or words to show", Listing)
        self.find_word = Entry("Find a term of the corpus", "Find a term or a phrase")
        self._count = Label(role="muted")
        self.words: Table[Listed] = Table("Terms of the corpus", [], single=True)
        self.words.follow(self.find_word)
        self.uses_heading = ElidedLabel("section")
        self.infer = Button("Infer this term", self._infer, "Give it a vector, on the Words page")
        self.uses = TermConcordance("The term in context", workspace.project)
        self.save_uses = Button("Save uses…", self.uses.save, "Save every use, with its document")
        self.save = Button("Save…", self.words.save, "Save this list as a table")
        words = column(
            row(self.group, self.find_word, self._count, self.save, grow=self.find_word), self.words
        )
        heading = row(self.uses_heading, self.save_uses, self.infer, grow=self.uses_heading)
        uses = column(heading, self.uses)
        body = side_by_side(words, uses, 56)
        coverage = row(self.covered, self._bar, self.uncovered, grow=self.uncovered, gap=12)
        super().__init__(column(coverage, body, grow=body))
        self.group.currentTextChanged.connect(self._narrow)
        self.find_word.textChanged.connect(self._narrow)
        self.words.selection_changed.connect(self._choose_word)
        self.words.activated.connect(self._infer)
        survey.vocabulary.changed.connect(self._show_coverage)
        survey.rows.changed.connect(self._show_words)
        survey.chosen_changed.connect(self._show_uses)
        for signal in (
            survey.entry_changed,
            survey.vocabulary.changed,
            survey.vocabulary.lane.progressed,
            workspace.corpora.changed,
        ):
            signal.connect(self._show_state)

    def _narrow(self) -> None:
        self._survey.narrow(Listing(self.group.currentText()), self.find_word.text())

    def _choose_word(self) -> None:
        for listed in self.words.selected_rows():
            if listed != self._survey.chosen:
                self._survey.choose(listed)

    def _infer(self) -> None:
        if (vocabulary := self._survey.vocabulary.value) and self._survey.chosen is not None:
            self._workspace.words.show(vocabulary.term(self._survey.chosen).text)

    def _show_state(self) -> None:
        entry = self._survey.entry
        if entry is None or self._survey.vocabulary.value:
            self.show_content()
        elif entry.problem:
            remedy = "The Preview tab sets how it is read."
            self.show_advice(
                f"{entry.name} {entry.trouble}", f"{entry.problem.statement}\n{remedy}"
            )
        elif entry.is_index:
            advice = "It can be searched for evidence. To count its words, add the text as well."
            self.show_advice(f"{entry.name} is an index", advice)
        elif entry.job and not entry.is_reading:
            self.show_advice("Reading was cancelled", "Press Read again to count its words.")
        elif job := self._survey.vocabulary.lane.current:
            self.show_advice(f"Finding the terms of {entry.name}…", describe_progress(job.progress))
        else:
            advice = "Meanwhile, the Preview tab shows how the text is being read."
            self.show_advice(f"Counting the words of {entry.name}…", advice)

    def _show_coverage(self) -> None:
        if not self._survey.vocabulary.value:
            return
        coverage = self._survey.vocabulary.value.coverage
        tokens, portions = coverage.corpus.tokens, coverage.portions
        lacking, numbers = portions[Familiarity.MISSING], portions[Familiarity.NUMBER]
        covered = tokens - lacking.tokens - numbers.tokens
        words = len(coverage.ranked)
        known = percentage(words - lacking.words - numbers.words, words)
        self.covered.setText(f"The base covers {percentage(covered, tokens)} of this text")
        self._bar.show_share(covered / tokens)
        gaps = [
            f"{verb} {counted(portion.words, noun)}"
            for verb, portion, noun in (
                ("lacks", lacking, "word"),
                ("lacks", numbers, "number"),
                ("barely knows", portions[Familiarity.BARELY_KNOWN], "word"),
            )
            if portion.words
        ]
        but = f", but {' and '.join(gaps).replace(' and lacks ', ' and ')}" if gaps else ""
        self.uncovered.setText(f"It has {known} of the distinct words{but}.")

    def _show_words(self) -> None:
        survey, table = self._survey, self.words
        table.items.set_rows([])  # The same ids may now stand for other words.
        table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(survey.listing.has_terms)  # Sorting all words would stall.
        if survey.vocabulary.value:
            table.set_columns(_columns(survey.vocabulary.value, survey.listing))
        table.items.set_rows(rows := survey.rows.value or [])
        self._count.setText(counted(len(rows), "term" if survey.listing.has_terms else "word"))
        self.save.setEnabled(bool(rows))
        table.selectRow(0)

    def _show_uses(self) -> None:
        survey = self._survey
        vocabulary, chosen = survey.vocabulary.value, survey.chosen
        for button in (self.infer, self.save_uses):
            button.setEnabled(chosen is not None)
        if vocabulary and chosen is not None:
            term = vocabulary.term(chosen)
            self.uses.show_forms(vocabulary.corpus_of(chosen), term.forms)
            uses = counted(term.uses, "use") + " as spelled" * isinstance(chosen, int)
            self.uses_heading.setText(f"{term.text} in context ({uses})")
            return
        self.uses.show_nothing()
        if survey.listing == Listing.WORDS:
            self.uses_heading.setText("No such word is in this corpus.")
        else:
            self.uses_heading.setText(f"Nothing like it is in this list. Try “{Listing.WORDS}”.")
