"""The Compare page: choosing two sides, and the words that they use differently."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import islice

from PySide6.QtWidgets import QWidget

from rarevec.errors import counted
from rarevec_gui import dialogs
from rarevec_gui.commands import Commands
from rarevec_gui.panels.differences import DifferencesView
from rarevec_gui.state.comparison import grouping_columns
from rarevec_gui.state.corpora import CorpusEntry
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.controls import Button, Chooser, Entry, drop_down
from rarevec_gui.widgets.displays import Label, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, boxed, column, row

_KINDS = ("Two corpora", "Groups of a table")
_GROUPS_OFFERED, _NARROWEST_BOX, _WIDEST_LIST = 300, 70, 500
_FORMATS = "CSV (*.csv);;JSON (*.json)"
_PURPOSE = (
    "RareVec lists the words whose meaning differs most between two corpora, or two groups of a "
    "table's rows, with each side's neighbours and examples."
)


class ComparisonPanel(QWidget):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._model = model = workspace.comparison
        self.kind = drop_down("What to compare", _KINDS)
        self.first = _chooser("First corpus or table", partial(self._choose_corpus, "first"))
        self.second = _chooser("Second corpus", partial(self._choose_corpus, "second"))
        self.column = _chooser("Column of the groups", lambda name: model.choose(column=name))
        self.groups = [
            _chooser(name, partial(model.choose_group, side))
            for side, name in enumerate(("First group", "Second group"))
        ]
        self.compare = Button("Compare", model.run, primary=True)
        self.find_word = Entry("Find a compared word", "Find a word")
        self.save = Button("Save the table…", self._choose_file, "Every word, as CSV or JSON")
        self._of_corpora = boxed(row(Label("with"), self.second))
        self._of_groups = boxed(
            row(Label("by"), self.column, self.groups[0], Label("with"), self.groups[1])
        )
        self._adding = (
            Button("Add files…", commands.add_corpus),
            Button("Add a folder…", commands.add_folder),
        )
        self._content = column()
        self._body = OrPlaceholder(self._content, *self._adding)
        choices = row(self.kind, self.first, self._of_corpora, self._of_groups, self.compare, None)
        self.setLayout(column(Label("Compare", "title"), choices, self._body, grow=self._body))
        self.kind.activated.connect(lambda at: model.choose(by_groups=bool(at)))
        redraw_on(self._draw, model.changed)

    @cached_property
    def results(self) -> DifferencesView:
        """Built for the first result, so that the window starts without it."""
        view = DifferencesView(self.find_word, self.save)
        self._content.addWidget(view)
        for child in view.findChildren(QWidget):
            child.setAcceptDrops(False)  # The window takes drops.
        return view

    def _draw(self) -> None:
        model, obstacle = self._model, self._model.obstacle
        is_running = model.is_running
        self._draw_choices()
        self.compare.setEnabled(not obstacle)
        for button in self._adding:
            button.setVisible(not is_running)
        if is_running:
            self._body.show_advice("Comparing…", "The bar below shows progress, and can cancel.")
        elif model.result:
            self.results.show_comparison(model.result)
            self._body.show_content()
        else:
            self._body.show_advice(obstacle or "Press Compare.", _PURPOSE)

    def _draw_choices(self) -> None:
        model, sides = self._model, self._model.sides
        self.kind.setCurrentIndex(bool(sides.by_groups))
        self._of_corpora.setVisible(not sides.by_groups)
        self._of_groups.setVisible(bool(sides.by_groups))
        _offer_corpora(self.first, sides.first, model.tables if sides.by_groups else model.corpora)
        others = [each for each in model.corpora if each is not sides.first]
        _offer_corpora(self.second, sides.second, others)
        columns = grouping_columns(sides.first) if sides.first else []
        _offer(self.column, sides.column or None, {name: name for name in columns}, "Column…")
        sizes = model.grouping.sizes if model.grouping else {}
        values: dict[str, str | None] = {
            f"{value} ({counted(size, 'row')})": value
            for value, size in islice(sizes.items(), _GROUPS_OFFERED)
        }
        first, second = [*sides.groups, None, None][:2]
        _offer(self.groups[0], first, values, "Group")
        rest = {"All other rows": None} if len(sizes) > 2 else {}
        _offer(self.groups[1], second, rest | values, "Group")

    def _choose_corpus(self, side: str, path: str) -> None:
        entry = next((each for each in self._model.corpora if str(each.path) == path), None)
        self._model.choose(**{side: entry})

    def _choose_file(self) -> None:
        dialogs.choose_output(self, "comparison", self._model.save, "Save the table", _FORMATS)


def _chooser(name: str, choose: Callable[[str], object]) -> Chooser:
    box = Chooser(name, name, letters=16)
    box.setMinimumWidth(_NARROWEST_BOX)  # Five in a row must not widen the window.
    box.chosen.connect(choose)
    return box


def _offer(box: Chooser, value: str | None, values: dict[str, str | None], prompt: str) -> None:
    box.setEnabled(bool(values))
    box.show_value(value, values if value in values.values() else {prompt: value} | values)
    box.view().setMinimumWidth(min(box.view().sizeHintForColumn(0) + 30, _WIDEST_LIST))


def _offer_corpora(box: Chooser, chosen: CorpusEntry | None, entries: list[CorpusEntry]) -> None:
    """A name that two share gives way to their paths."""
    names = [each.name for each in entries]
    values: dict[str, str | None] = {
        each.name if names.count(each.name) == 1 else str(each.path): str(each.path)
        for each in entries
    }
    _offer(box, str(chosen.path) if chosen else None, values, "None yet")
