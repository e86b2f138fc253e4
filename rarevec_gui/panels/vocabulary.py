"""The words of one corpus: what the base covers, which are rare, and each in context."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from rarevec.corpus.written import Quotation
from rarevec.errors import counted
from rarevec.inference.missing import Coverage, Familiarity
from rarevec_gui.plots.charts import RankFrequencyPlot
from rarevec_gui.state.survey import Group
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Entry, count_box, drop_down
from rarevec_gui.widgets.displays import RIGHT, ElidedLabel, Label, ProgressBar
from rarevec_gui.widgets.layouts import OrPlaceholder, column, row, side_by_side
from rarevec_gui.widgets.table import Column, Index, Table
from rarevec_gui.wording import percentage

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
_RARE_HELP = (
    "A word that occurs at most θ times is rare. Training describes such a word by the words "
    "around it, which gives it a better vector. Drag the line in the plot, or type a number."
)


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


class VocabularyView(OrPlaceholder):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._survey = survey = workspace.survey
        self.covered = Label(role="section", wrap=True)
        self.uncovered = Label(role="muted", wrap=True)
        self._bar = ProgressBar("Share of the text that the base covers")
        self.plot = RankFrequencyPlot()
        self.theta = count_box("Rare up to (θ)", self._set_theta, _RARE_HELP)
        self.theta.setFixedWidth(self.theta.fontMetrics().horizontalAdvance("0000000") + 24)
        self.rare = ElidedLabel("muted")
        self.group = drop_down("Words to show", Group)
        self.find_word = Entry("Find a word of the corpus", "Find a word")
        self._count = Label(role="muted")
        self.words = Table("Words of the corpus", self._word_columns(), single=True)
        self.words.follow(self.find_word)
        self.uses_heading = ElidedLabel("section")
        self.infer = Button("Infer this word", self._infer, "Give it a vector, on the Words page")
        self.uses = Table("The word in context", _CONTEXT_COLUMNS)
        self.uses.setItemDelegate(_Concordance(self.uses))
        self.uses.horizontalHeader().hide()
        rare = row(Label("Rare up to (θ)"), self.theta, self.rare, grow=self.rare)
        left = column(self.covered, self._bar, self.uncovered, self.plot, rare, grow=self.plot)
        right = column(
            row(self.group, self.find_word, self._count, grow=self.find_word),
            self.words,
            row(self.uses_heading, self.infer, grow=self.uses_heading),
            self.uses,
        )
        super().__init__(side_by_side(left, right, 42))
        self.plot.dragged.connect(self._show_rare)
        self.plot.dropped.connect(self._set_theta)
        self.group.currentTextChanged.connect(self._narrow)
        self.find_word.textChanged.connect(self._narrow)
        self.words.selection_changed.connect(self._choose_word)
        self.words.activated.connect(self._infer)
        survey.measured.connect(self._show_coverage)
        survey.listed.connect(self._show_words)
        survey.contexts_changed.connect(self._show_uses)
        for signal in (survey.entry_changed, survey.measured, workspace.corpora.changed):
            signal.connect(self._show_state)
        workspace.training.changed.connect(self._show_theta)

    @property
    def _coverage(self) -> Coverage:
        assert self._survey.coverage
        return self._survey.coverage

    def _word_columns(self) -> list[Column[int]]:
        def word(word_id: int) -> str:
            return self._coverage.corpus.words[word_id]

        return [
            Column("Word", word, stretch=True, tooltip=word),
            Column("Uses", lambda each: int(self._coverage.corpus.counts[each]), ","),
            Column("In the base", lambda each: _IN_THE_BASE[self._coverage.familiarity[each]]),
        ]

    def _narrow(self) -> None:
        self._survey.narrow(Group(self.group.currentText()), self.find_word.text())

    def _choose_word(self) -> None:
        for word_id in self.words.selected_rows():
            if word_id != self._survey.word_id:
                self._survey.show_uses(word_id)

    def _infer(self) -> None:
        if (word_id := self._survey.word_id) is not None:
            self._workspace.words.show(self._coverage.corpus.words[word_id])

    def _set_theta(self, theta: int) -> None:
        self._workspace.training.set_theta(theta)
        self.plot.show_theta(theta)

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
        self.plot.show_frequencies(coverage.frequencies)
        self._show_theta()

    def _show_theta(self) -> None:
        training = self._workspace.training
        if not self.plot.line.moving:
            self.plot.show_theta(training.settings.theta)
            self._show_rare(training.settings.theta)
        self.theta.setEnabled(not training.lane.current)
        self.plot.line.setMovable(not training.lane.current)

    def _show_rare(self, theta: int) -> None:
        with QSignalBlocker(self.theta):
            self.theta.setValue(theta)
        if coverage := self._survey.coverage:
            rare = coverage.frequencies.rare(theta)
            share = percentage(rare.tokens, coverage.corpus.tokens)
            self.rare.setText(f"{counted(rare.words, 'word')}, {share} of the text")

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
