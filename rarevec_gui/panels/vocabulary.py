"""The words of one corpus: what the base covers, and each word in context."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from rarevec.corpus.written import Quotation
from rarevec.errors import counted
from rarevec.inference.missing import Coverage, Familiarity
from rarevec_gui.state.survey import Group
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Entry, drop_down
from rarevec_gui.widgets.displays import RIGHT, ElidedLabel, Label, ProgressBar
from rarevec_gui.widgets.layouts import OrPlaceholder, column, row, side_by_side
from rarevec_gui.widgets.table import Column, Index, Table
from rarevec_gui.wording import percentage

_BAR_WIDTH = 100
_IN_THE_BASE = {
    Familiarity.KNOWN: "known",
    Familiarity.BARELY_KNOWN: "barely known",
    Familiarity.MISSING: "missing",
    Familiarity.NUMBER: "missing number",
}
_CONTEXT_COLUMNS: list[Column[Quotation]] = [
    Column("Before", lambda use: use.before.rstrip(), stretch=True, tooltip=lambda use: use.text),
    Column("Word", lambda use: use.word, tooltip=lambda use: use.text),
    Column("After", lambda use: use.after.lstrip(), stretch=True, tooltip=lambda use: use.text),
]


class _Concordance(QStyledItemDelegate):
    """Lines the uses up on the word, and cuts each at its far ends."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.column() == 0:
            option.displayAlignment = RIGHT
            option.textElideMode = Qt.TextElideMode.ElideLeft
        elif index.column() == 1:
            option.font.setBold(True)
            option.displayAlignment = Qt.AlignmentFlag.AlignCenter
            option.palette.setColor(QPalette.ColorRole.Text, option.palette.link().color())


def _word_columns(coverage: Coverage) -> list[Column[int]]:
    word = coverage.corpus.words.__getitem__
    return [
        Column("Word", word, stretch=True, tooltip=word),
        Column("Uses", lambda each: int(coverage.corpus.counts[each]), ","),
        Column("In the base", lambda each: _IN_THE_BASE[Familiarity(coverage.familiarity[each])]),
    ]


class VocabularyView(OrPlaceholder):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._survey = survey = workspace.survey
        self.covered = Label(role="section")
        self.uncovered = Label(role="muted", wrap=True)
        self._bar = ProgressBar("Share of the text that the base covers")
        self._bar.setFixedWidth(_BAR_WIDTH)
        self.group = drop_down("Words to show", Group)
        self.find_word = Entry("Find a word of the corpus", "Find a word")
        self._count = Label(role="muted")
        self.words: Table[int] = Table("Words of the corpus", [], single=True)
        self.words.follow(self.find_word)
        self.uses_heading = ElidedLabel("section")
        self.infer = Button("Infer this word", self._infer, "Give it a vector, on the Words page")
        self.uses = Table("The word in context", _CONTEXT_COLUMNS)
        self.uses.setItemDelegate(_Concordance(self.uses))
        self.uses.horizontalHeader().hide()
        words = column(
            row(self.group, self.find_word, self._count, grow=self.find_word), self.words
        )
        uses = column(row(self.uses_heading, self.infer, grow=self.uses_heading), self.uses)
        body = side_by_side(words, uses, 42)
        coverage = row(self.covered, self._bar, self.uncovered, grow=self.uncovered, gap=12)
        super().__init__(column(coverage, body, grow=body))
        self.group.currentTextChanged.connect(self._narrow)
        self.find_word.textChanged.connect(self._narrow)
        self.words.selection_changed.connect(self._choose_word)
        self.words.activated.connect(self._infer)
        survey.measured.connect(self._show_coverage)
        survey.listed.connect(self._show_words)
        survey.contexts_changed.connect(self._show_uses)
        for signal in (survey.entry_changed, survey.measured, workspace.corpora.changed):
            signal.connect(self._show_state)

    @property
    def _coverage(self) -> Coverage:
        assert self._survey.coverage
        return self._survey.coverage

    def _narrow(self) -> None:
        self._survey.narrow(Group(self.group.currentText()), self.find_word.text())

    def _choose_word(self) -> None:
        for word_id in self.words.selected_rows():
            if word_id != self._survey.word_id:
                self._survey.show_uses(word_id)

    def _infer(self) -> None:
        if (word_id := self._survey.word_id) is not None:
            self._workspace.words.show(self._coverage.corpus.words[word_id])

    def _show_state(self) -> None:
        entry = self._survey.entry
        if entry is None or self._survey.coverage:
            self.show_content()
        elif entry.problem:
            remedy = "The Preview tab sets how it is read."
            self.show_advice(f"{entry.name} {entry.trouble}", f"{entry.problem}\n{remedy}")
        elif entry.is_index:
            advice = "It can be searched for evidence. To count its words, add the text as well."
            self.show_advice(f"{entry.name} is an index", advice)
        elif entry.job and not entry.is_reading:
            self.show_advice("Reading was cancelled", "Press Read again to count its words.")
        else:
            advice = "Meanwhile, the Preview tab shows how the text is being read."
            self.show_advice(f"Counting the words of {entry.name}…", advice)

    def _show_coverage(self) -> None:
        if not (coverage := self._survey.coverage):
            return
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
        self.words.set_columns(_word_columns(coverage))

    def _show_words(self) -> None:
        self.words.items.set_rows([])  # The same ids may now stand for other words.
        self.words.items.set_rows(self._survey.ids)
        self._count.setText(counted(len(self._survey.ids), "word"))
        self.words.selectRow(0)

    def _show_uses(self) -> None:
        survey = self._survey
        self.uses.items.set_rows(survey.contexts)
        self.infer.setEnabled(bool(survey.contexts))
        if survey.contexts and survey.word_id is not None:
            uses, shown = int(self._coverage.corpus.counts[survey.word_id]), len(survey.contexts)
            which = counted(uses, "use") if shown == uses else f"first {shown:,} of {uses:,} uses"
            self.uses_heading.setText(f"{survey.contexts[0].word} in context ({which})")
        elif survey.group == Group.ALL:
            self.uses_heading.setText("No such word is in this corpus.")
        else:
            self.uses_heading.setText(f"No such word is in this list. Try “{Group.ALL}”.")
