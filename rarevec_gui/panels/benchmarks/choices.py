"""The two lists of the Benchmarks page: what to test on, and what to compare."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton, QWidget

from rarevec import Method
from rarevec.project.benchmarks import HIDDEN_COUNT
from rarevec.project.file_kinds import FileKind
from rarevec_gui import dialogs
from rarevec_gui.panels.fields import METHOD_HELP
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, Label, column, row
from rarevec_gui.widgets.table import Table
from rarevec_gui.widgets.table_model import Column, TableModel
from rarevec_gui.wording import name_of

_HIDDEN_HELP = (
    "Needs no ratings: words of the base are hidden, inferred and compared with the truth"
)


@dataclass(frozen=True)
class Option:
    name: str
    size: int | None
    help: str
    removable: Path | None
    is_ticked: Callable[[], bool] = field(compare=False)
    tick: Callable[[bool], object] = field(compare=False)


class OptionList(QWidget):
    def __init__(self, title: str, workspace: Workspace, add: QPushButton) -> None:
        super().__init__()
        self._benchmarks = workspace.benchmarks
        columns: list[Column[Option]] = [
            Column("", lambda o: o.is_ticked(), on_tick=lambda o, ticked: o.tick(ticked)),
            Column(title, lambda o: o.name, stretch=True, tooltip=lambda o: o.help),
            Column("", lambda o: "" if o.size is None else f"{o.size:,}", ">"),
        ]
        self.table = Table(title, TableModel(columns))
        self.table.horizontalHeader().hide()
        self.remove = Button("Remove", lambda: self._benchmarks.remove(self._removable()))
        buttons = row(add, None, self.remove)
        self.setLayout(column(Label(title, "section"), self.table, buttons, grow=self.table))
        self.table.selectionModel().selectionChanged.connect(self._offer_removal)
        self.table.clicked.connect(self._tick_by_name)

    def show_options(self, options: list[Option]) -> None:
        self.table.items.set_rows(options)
        self._offer_removal()

    def _tick_by_name(self, index: QModelIndex) -> None:
        """As with any tick box, a click on its label counts."""
        if index.column():
            option = self.table.items.rows[index.row()]
            option.tick(not option.is_ticked())

    def _removable(self) -> list[Path]:
        return [each.removable for each in self.table.selected_rows() if each.removable]

    def _offer_removal(self) -> None:
        self.remove.setEnabled(bool(self._removable()))


class SetList(OptionList):
    def __init__(
        self, workspace: Workspace, add_files: Callable[[], object], download: Callable[[], object]
    ) -> None:
        add = QPushButton("Add sets")
        super().__init__("Sets of rated pairs", workspace, add)
        self._open = partial(workspace.opener.open, kind=FileKind.PAIRS)
        self.menu = QMenu(self)
        self.menu.addAction("From files…", add_files)
        self.menu.addAction("From a folder…", self._choose_folder)
        self.menu.addAction("Download published sets…", download)
        add.setMenu(self.menu)

    def refresh(self, *, with_hidden_words: bool) -> None:
        benchmarks = self._benchmarks

        def option(path: Path) -> Option:
            read = benchmarks.pair_sets.get(path)
            return Option(
                read.name if read else path.name,
                len(read.pairs) if read else None,
                str(path),
                None if path in benchmarks.bundled else path,
                lambda: benchmarks.listed.get(path, False),
                partial(benchmarks.tick_file, path),
            )

        hidden = Option(
            "No ratings: hide words",
            HIDDEN_COUNT,
            _HIDDEN_HELP,
            None,
            lambda: benchmarks.setup.hidden_words,
            lambda ticked: benchmarks.choose(hidden_words=ticked),
        )
        self.show_options([*map(option, benchmarks.listed), *[hidden] * with_hidden_words])

    def _choose_folder(self) -> None:
        mode = QFileDialog.FileMode.Directory
        dialogs.choose_inputs(self, "Add a folder of rated word pairs", mode, self._open)


class MethodList(OptionList):
    def __init__(self, workspace: Workspace) -> None:
        add = Button(
            "Add vectors…", self._choose_files, "Score another system's vectors beside these"
        )
        super().__init__("Methods", workspace, add)
        self._corpora = workspace.corpora

    def refresh(self) -> None:
        benchmarks = self._benchmarks

        def of_method(method: Method) -> Option:
            return Option(
                name_of(method),
                None,
                METHOD_HELP[method],
                None,
                lambda: method in benchmarks.setup.methods,
                partial(benchmarks.tick_method, method),
            )

        def of_rival(path: Path) -> Option:
            return Option(
                path.name,
                None,
                str(path),
                path,
                lambda: any(r.is_used for r in benchmarks.setup.rivals if r.path == path),
                partial(benchmarks.tick_file, path),
            )

        alone = Option(
            "Base alone",
            None,
            "The base as it is, with no word inferred",
            None,
            lambda: benchmarks.setup.base_alone,
            lambda ticked: benchmarks.choose(base_alone=ticked),
        )
        rivals = (of_rival(Path(rival.key)) for rival in benchmarks.setup.rivals)
        self.show_options([alone, *map(of_method, Method), *rivals])

    def _choose_files(self) -> None:
        def add(paths: list[Path]) -> None:
            for path in paths:
                self._benchmarks.add_rival(path, self._corpora.options)

        dialogs.choose_inputs(
            self, "Add vectors to compare", QFileDialog.FileMode.ExistingFiles, add
        )
