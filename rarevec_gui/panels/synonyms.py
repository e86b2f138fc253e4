"""The Synonyms page: reviewing the suggested groups, and exporting those that are wanted."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from rarevec.errors import counted
from rarevec.terms.review import Decision, GroupStatus, ListedGroup, describe_statuses
from rarevec.terms.synonyms import Reason, SynonymGroup
from rarevec.text.words import fold
from rarevec_gui import dialogs
from rarevec_gui.commands import Commands
from rarevec_gui.export_dialog import Purpose
from rarevec_gui.panels.concordance import Concordance
from rarevec_gui.panels.review import add_key, decision_buttons, decision_column, filter_box
from rarevec_gui.panels.synonym_trial import TrialView
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Button, Entry, FormDialog, add_action
from rarevec_gui.widgets.displays import ElidedLabel, Label, described, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, Watched, boxed, column, row, stacked
from rarevec_gui.widgets.table import Table, TableModel
from rarevec_gui.wording import describe_progress

_RULE = (
    "A search engine uses only the live groups. One with a doubt is held back until you accept it."
)
_ADDS = (
    "The most documents that a search for one of its terms finds only with this rule. T tries it."
)
_IMPORT = "A list or a log of what people search for. Rules are proposed for the words that fail."


def _status(listed: ListedGroup) -> str:
    return listed.status.value


def _why(listed: ListedGroup) -> str:
    return "  ·  ".join(filter(None, (listed.doubt, listed.group.evidence)))


def _added(listed: ListedGroup) -> str:
    if not listed.added_documents:
        return _ADDS
    return (
        f"A search for “{listed.helped_term}” gains {counted(listed.added_documents, 'document')}."
    )


_COLUMNS: list[Column[ListedGroup]] = [
    decision_column(lambda listed: listed.decision),
    Column("Terms", lambda listed: str(listed.group), stretch=True),
    Column("Adds", lambda listed: listed.added_documents, ",", _ADDS, tooltip=_added),
    Column("Reason", lambda listed: listed.group.reason.value),
    Column(
        "Status",
        _status,
        help=_RULE,
        saved_as={"Status": _status, "Decision": lambda listed: listed.decision.value},
    ),
    Column(
        "Doubt and evidence",
        _why,
        stretch=True,
        saved_as={"Evidence": lambda own: own.group.evidence, "Doubt": lambda own: own.doubt},
    ),
]


class SynonymsPanel(Watched):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace, self._synonyms = workspace, workspace.synonyms
        self._decided: set[tuple[frozenset[str], Decision]] = set()
        self.filter = Entry("Filter the groups", "Filter")
        self.filter.setClearButtonEnabled(True)
        self.filter.textChanged.connect(self._show_groups)
        self.reason = filter_box("reason", Reason, self._show_groups)
        self.decision = filter_box("decision", Decision, self._show_groups)
        self.status = filter_box("status", GroupStatus, self._show_groups)
        model = TableModel(_COLUMNS, lambda each: each.decision == Decision.REJECTED)
        self.table = table = Table("Synonyms", model, sortable=True)
        table.follow(self.filter)
        table.advice = "No group passes the filters. Try fewer letters, or any status."
        self.accept, self.reject = decision_buttons(table, self._decide)
        add_key(table, "Edit…", self._edit, "E", "F2", "Return")
        add_key(table, "Try as a query", self._try_group, "T")
        self.edit = Button("Edit…", self._edit, "Change the group's terms. Key: E")
        self.try_rule = Button("Try", self._try_group, "See what the rule finds. Key: T")
        self.total = ElidedLabel("muted")
        self.uses = Concordance("The group's terms in context")
        self.why = ElidedLabel(lines=2)
        self.query = Entry("Try a query", "Try a query without and with the synonyms")
        self.query.setClearButtonEnabled(True)
        self.query.textChanged.connect(self._try)
        self.trial = TrialView(self._synonyms)
        self.queries = ElidedLabel("muted")
        self.import_queries = Button("Import queries…", commands.import_queries, _IMPORT)
        self.review = Button("Review the proposals", self._review, "List the rules from queries")
        self.remove = Button("Remove the queries", workspace.corrections.remove_queries)
        self._imported = boxed(row(self.queries, self.review, self.remove, grow=self.queries))
        self._add_corpus = Button("Add files…", commands.add_corpus)
        self._again = Button("Look again", self._synonyms.suggested.try_again)
        self.add = Button("Add a group…", lambda: self._type(None))
        export = partial(commands.export, Purpose.SYNONYMS)
        self.export = Button("Export…", export, "Write the synonym file", primary=True)
        filtering = row(self.filter, self.reason, self.status, self.decision, grow=self.filter)
        footer = row(
            self.accept, self.reject, self.edit, self.try_rule, self.total, grow=self.total
        )
        trying = column(self.query, self.uses, self.trial)
        content = stacked(column(filtering, table, footer, self.why, grow=table, gap=4), trying, 62)
        self.trial.hide()
        self._body = OrPlaceholder(content, self._add_corpus, self._again)
        title, rule = Label("Synonyms", "title"), Label(_RULE, "muted", wrap=True)
        header = row(title, rule, self.import_queries, self.add, self.export, grow=rule)
        header.insertSpacing(1, 8)
        self.setLayout(column(header, self._imported, self._body, grow=self._body))
        table.doubleClicked.connect(self._edit)
        table.selection_changed.connect(self._follow_selection)
        self.watched.connect(self._synonyms.watch)
        self._synonyms.changed.connect(self._show_groups)
        uses, finding = self._synonyms.uses, self._synonyms.suggested.lane
        uses.changed.connect(lambda: self.uses.items.set_rows(uses.value or []))
        redraw_on(self._refresh, finding.changed, finding.progressed, self._synonyms.tally.changed)

    def _show_groups(self) -> None:
        text, table = fold(self.filter.text().strip()), self.table
        reason, decision = self.reason.currentData(), self.decision.currentData()
        status = self.status.currentData()
        # After an undo, the group that it changed is the one to look at.
        decided = {
            (each.group.key, each.decision) for each in self._workspace.project.setup.synonyms
        }
        current = [key for key, _ in decided ^ self._decided]
        current += (each.group.key for each in table.selected_rows()[:1])
        self._decided = decided
        top = table.verticalScrollBar().value()
        table.items.set_rows(
            each
            for each in self._synonyms.groups
            if reason in (None, each.group.reason) and decision in (None, each.decision)
            if status in (None, each.status)
            if any(text in term for term in each.group.key)
        )
        table.verticalScrollBar().setValue(top)
        if not table.selected_spans():
            self._select(current)
        self._refresh()

    def _select(self, keys: list[frozenset[str]]) -> None:
        """The first of these groups that is shown, or else the first row."""
        rows = {each.group.key: at for at, each in enumerate(self.table.items.rows)}
        self.table.selectRow(next((rows[key] for key in keys if key in rows), 0))
        self._follow_selection()

    def _follow_selection(self) -> None:
        selected = self.table.selected_rows()
        self._synonyms.show_uses(selected[0].group if len(selected) == 1 else None)
        self.why.setText(_why(selected[0]) if len(selected) == 1 else "")
        self.accept.setEnabled(bool(selected))
        self.reject.setEnabled(bool(selected))
        self.edit.setEnabled(len(selected) == 1)
        self.try_rule.setEnabled(len(selected) == 1 and bool(self._workspace.project.recipe.texts))

    def _decide(self, decision: Decision) -> None:
        """Then select the next group, so that a key can be pressed for each."""
        if spans := self.table.selected_spans():
            groups = [each.group for each in self.table.selected_rows()]
            following = [each.group for each in self.table.items.rows[spans[-1].stop :][:1]]
            self._workspace.corrections.decide_on_groups(groups, decision)
            self._select([each.key for each in (*following, groups[-1])])
            self.table.setFocus()

    def _edit(self) -> None:
        if len(selected := self.table.selected_rows()) == 1:
            self._type(selected[0].group)

    def _type(self, group: SynonymGroup | None) -> None:
        def apply(terms: list[str], is_one_way: bool) -> None:
            typed = self._workspace.corrections.type_group(terms, group, is_one_way=is_one_way)
            self._select([typed.key])

        dialogs.show(GroupDialog(self, group, apply))

    def _try(self, query: str) -> None:
        """The results take the place of the uses."""
        self._synonyms.try_query(query)
        self.uses.setVisible(not self._synonyms.query)
        self.trial.setVisible(bool(self._synonyms.query))

    def _try_group(self) -> None:
        for listed in self.table.selected_rows()[:1]:
            self.query.setText(listed.helped_term or listed.group.in_order[0])
            self._synonyms.try_query(self.query.text(), listed.group)

    def _review(self) -> None:
        self.filter.clear()
        for box in (self.status, self.decision):
            box.setCurrentIndex(0)
        self.reason.setCurrentIndex(self.reason.findData(str(Reason.QUERY)))
        self.table.setFocus()

    def _show_queries(self) -> None:
        queries = self._workspace.project.setup.queries
        proposed = sum(listed.group.reason == Reason.QUERY for listed in self._synonyms.groups)
        tally = self._synonyms.tally.value or ""
        self.queries.setText(f"Imported queries: {len(queries):,}. {tally}")
        self.review.setText(f"Review {counted(proposed, 'proposed rule')}")
        self.review.setEnabled(bool(proposed))
        self._imported.setVisible(bool(queries))

    def _refresh(self) -> None:
        groups, job = self._synonyms.groups, self._synonyms.suggested.lane.current
        recipe, advise = self._workspace.project.recipe, self._body.show_advice
        shown, total = len(self.table.items.rows), counted(len(groups), "group")
        note = total if shown == len(groups) else f"{shown:,} of {total}"
        note += f". In all, {describe_statuses(groups)}."
        if job:
            note += f" {describe_progress(job.progress)}"
        elif recipe.adapted and not self._workspace.words.entries.with_vector:
            note += " Adapting, on the Vectors page, may find more that are near in meaning."
        self.total.setText(note)
        self.query.setEnabled(bool(recipe.texts))
        self._show_queries()
        self.export.setEnabled(any(listed.status != GroupStatus.REJECTED for listed in groups))
        self._add_corpus.setVisible(not job)
        self._again.setVisible(bool(recipe.corpora) and not job)
        if groups:
            self._body.show_content()
        elif job:
            advise("Looking for synonyms…", describe_progress(job.progress))
        elif recipe.corpora:
            advise("No synonyms were found", "Adapt to the corpus, add more text, or add a group.")
        else:
            advise("Synonyms come from your texts", "Drop them anywhere on the window.")


class GroupDialog(FormDialog):
    def __init__(
        self, parent: QWidget, group: SynonymGroup | None, apply: Callable[[list[str], bool], None]
    ) -> None:
        self.terms = described(QPlainTextEdit(tabChangesFocus=True), "The group's terms")
        self.terms.setPlainText("\n".join(group.in_order) if group else "")
        self.terms.moveCursor(QTextCursor.MoveOperation.End)
        self.one_way = QCheckBox("One way: only a search for the first term finds the others")
        self.one_way.setChecked(bool(group and group.only_from))
        terms, one_way = self.terms, self.one_way

        def finish() -> None:
            apply(terms.toPlainText().splitlines(), one_way.isChecked())

        hint = Label("One term on each line. Ctrl+Enter applies.", "muted")
        title = "Edit the group" if group else "Add a group"
        super().__init__(parent, title, [hint, terms, one_way], finish, "Apply")
        add_action(self, "Apply", self.finish, "Ctrl+Return")
