"""The Benchmarks page: which method is best for these words, and is the difference real?"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QMenu, QPushButton, QTabWidget, QWidget

from rarevec import Method, Pair, Scaling
from rarevec.evaluation.tables import Curve, ResultTable
from rarevec.experiments.design import Experiment
from rarevec.project.benchmarks import HIDDEN_COUNT
from rarevec_gui.commands import Commands
from rarevec_gui.panels.benchmark_results import Export, NameBox, PairsView, TablesView
from rarevec_gui.panels.fields import METHOD_HELP
from rarevec_gui.plots.charts import SweepPlot
from rarevec_gui.state.benchmarks import Benchmarks
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.columns import Column
from rarevec_gui.widgets.controls import Button, Disclosure, add_action
from rarevec_gui.widgets.displays import ElidedLabel, Label, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, boxed, column, row, side_by_side, tabbed
from rarevec_gui.widgets.settings_form import Editor, Field, SettingsForm, choice, flag, number
from rarevec_gui.widgets.table import Table
from rarevec_gui.wording import name_of

_MOST_VERDICTS = 4
_HOW = (
    "Tick the sets and the methods on the left, and press Compare.\n"
    "“Add sets” brings in your own rated pairs, or published ones such as Card-660."
)
_NEEDS_TWO = "Compare two methods."
_NO_SOURCE = "There is no source to search, so only spelling can help. Add a corpus."
_OUTDATED = "The base, the sources or the settings have changed. Compare again."
_BASE_HELP = "The base as it is, with no word inferred"
_HIDDEN_HELP = (
    "Needs no ratings: words of the base are hidden, inferred and compared with the truth"
)
_ALL_SETS = "All sets"
_DESCRIPTIONS = {
    Experiment.METHODS: (
        "All methods against their baselines",
        "Tables 1 and 2 of Li et al. With a base of its own, the baselines are CBOW and fastText.",
    ),
    Experiment.RELATED_WORDS: (
        "How many related words (n)?",
        "Figure 2 of Li et al.: fine-tuning with 1 to 10 related words, on a third of each set.",
    ),
    Experiment.HITS: (
        "How many search results (m)?",
        "Figure 3 of Li et al.: fine-tuning with 20 to 200 search results, on a third of each set.",
    ),
    Experiment.DIMENSIONS: (
        "Coarse against fine, by vector size",
        "Figure 4 of Li et al. It trains four bases, of 100 to 400 dimensions.",
    ),
    Experiment.INITIALIZATION: (
        "Training rare words: five inputs",
        "Table 1 of Sergienya and Schütze. It trains 20 models in each of 5 runs.",
    ),
}
_BASE = (
    Field("train_base", "Train its own base", flag).explained(
        "CBOW on the corpora that are ticked for training, as in the paper. Otherwise the "
        "window's base is used."
    ),
)
_TITLES = choice(_DESCRIPTIONS, name=lambda experiment: _DESCRIPTIONS[experiment][0])
_EXPERIMENT = (Field("experiment", "Experiment", _TITLES, "It runs on the ticked sets."),)


class BenchmarksPanel(QWidget):
    def __init__(
        self, workspace: Workspace, commands: Commands, show_downloads: Callable[[], None]
    ) -> None:
        super().__init__()
        self._workspace, self._benchmarks = workspace, workspace.benchmarks
        export = workspace.exporter.table
        self.sets = SetList(self._benchmarks, commands, show_downloads)
        self.methods = MethodList(self._benchmarks, commands)
        self.scores = TablesView("Scores", export)
        self.differences = TablesView("Differences", export)
        self.pairs = PairsView(self._open_pair)
        self.experiments = ExperimentsView(self._benchmarks, export)
        self.run = Button("Compare", self._run, primary=True)
        self.verdicts, self.caution = ElidedLabel(lines=_MOST_VERDICTS), Label(role="caution")
        self._made_with = Label(role="muted", wrap=True)

        scores = column(self.verdicts, self.scores, self._made_with, grow=self.scores)
        self._scores = OrPlaceholder(scores)
        self._differences, self._pairs = OrPlaceholder(self.differences), OrPlaceholder(self.pairs)
        results = {"Scores": self._scores, "Differences": self._differences, "Pairs": self._pairs}
        self.tabs = tabbed("Results", {**results, "Experiments": self.experiments}, (0, 8, 0, 0))
        header = row(Label("Benchmarks", "title"), None, self.caution, self.run)
        body = side_by_side(column(self.sets, self.methods), self.tabs, 24)
        self.setLayout(column(header, body, grow=body))
        redraw_on(self._refresh, self.tabs.currentChanged, self._benchmarks.changed)

    @property
    def _is_experimenting(self) -> bool:
        return self.tabs.currentWidget() is self.experiments

    def _run(self) -> None:
        if self._is_experimenting:
            self._benchmarks.run_experiment()
        else:
            self._benchmarks.run()

    def _open_pair(self, pair: Pair) -> None:
        """List both words, and end on one that had to be inferred."""
        base = self._workspace.base.vectors or ()
        for word in sorted((pair.second, pair.first), key=lambda word: word not in base):
            self._workspace.words.show(word)

    def _refresh(self) -> None:
        benchmarks, is_experimenting = self._benchmarks, self._is_experimenting
        self.sets.refresh(with_hidden_words=not is_experimenting)
        self.methods.refresh()
        self.methods.setVisible(not is_experimenting)
        self.experiments.refresh()
        lane = benchmarks.experimenting if is_experimenting else benchmarks.lane
        obstacle = benchmarks.experiment_obstacle if is_experimenting else benchmarks.obstacle
        self.run.setText("Run experiment" if is_experimenting else "Compare")
        self.run.setEnabled(not (obstacle or lane.current))
        self.caution.setText(obstacle or ("" if is_experimenting else self._warning()))
        self.caution.setVisible(bool(self.caution.text()))
        self._show_report()

    def _warning(self) -> str:
        recipe, benchmarks = self._workspace.project.recipe, self._benchmarks
        if not recipe.searched and benchmarks.setup.methods - {Method.SPELLING}:
            return _NO_SOURCE
        is_outdated = benchmarks.setup.is_stale(recipe) and not benchmarks.lane.current
        return _OUTDATED if is_outdated else ""

    def _show_report(self) -> None:
        report, is_running = self._benchmarks.setup.report, bool(self._benchmarks.lane.current)
        self.scores.show_tables(report.scores)
        self.differences.show_tables(report.differences)
        self.pairs.show_sets(report.sets)
        verdicts = list(report.verdicts)
        done, wanted = self._benchmarks.results_done, self._benchmarks.results_wanted
        if is_running:
            verdicts = [f"Comparing… {done} of {wanted} results are in."]
        elif 0 < done < wanted:  # The next method could have overturned any verdict.
            verdicts = [f"The comparison stopped after {done} of {wanted} results."]
        elif len(verdicts) > _MOST_VERDICTS:
            verdicts[_MOST_VERDICTS - 1 :] = ["The Differences tab covers every set."]
        self.verdicts.setText("\n".join(verdicts))
        self._made_with.setText(report.made_with)
        for page, content, question, advice in (
            (self._scores, report.scores, "Which method is best for these words?", _HOW),
            (self._differences, report.differences, "Is a difference real?", _NEEDS_TWO),
            (self._pairs, report.sets, "Which pairs go wrong?", "Compare on a set of rated pairs."),
        ):
            if content:
                page.show_content()
            else:
                page.show_advice(question, "Comparing…" if is_running else advice)


@dataclass(frozen=True)
class Option:
    """A row of the lists of what to test on and what to compare."""

    name: str
    help: str
    is_ticked: bool = field(compare=False)
    tick: Callable[[bool], object] = field(compare=False)
    size: int | None = None
    removable: Path | None = None


def _size_text(option: Option) -> str:
    return "" if option.size is None else f"{option.size:,}"


class OptionList(QWidget):
    def __init__(self, title: str, benchmarks: Benchmarks, add: QPushButton) -> None:
        super().__init__()
        self._benchmarks = benchmarks
        columns: list[Column[Option]] = [
            Column("", lambda o: o.is_ticked, on_tick=lambda o, ticked: o.tick(ticked)),
            Column(title, lambda o: o.name, stretch=True, tooltip=lambda o: o.help),
            Column("", _size_text, ">", saved_as={"Size": lambda o: o.size}),
        ]
        self.table = Table(title, columns)
        self.table.horizontalHeader().hide()
        self.remove = Button("Remove", lambda: self._benchmarks.remove(self._removable()))
        buttons = row(add, None, self.remove)
        self.setLayout(column(Label(title, "section"), self.table, buttons, grow=self.table))
        self.table.selection_changed.connect(self._offer_removal)
        self.table.clicked.connect(self._tick_by_name)

    def show_options(self, options: list[Option]) -> None:
        self.table.items.set_rows(options)
        self._offer_removal()

    def _tick_by_name(self, index: QModelIndex) -> None:
        """As with any tick box, a click on its label counts."""
        if index.column():
            self.table.items.toggle(index.siblingAtColumn(0))

    def _removable(self) -> list[Path]:
        return [each.removable for each in self.table.selected_rows() if each.removable]

    def _offer_removal(self) -> None:
        self.remove.setEnabled(bool(self._removable()))


class SetList(OptionList):
    def __init__(
        self, benchmarks: Benchmarks, commands: Commands, download: Callable[[], None]
    ) -> None:
        add = QPushButton("Add sets")
        super().__init__("Sets of rated pairs", benchmarks, add)
        self.menu = QMenu(self)
        add_action(self.menu, "From files…", commands.add_pair_set)
        add_action(self.menu, "From a folder…", commands.add_pair_folder)
        add_action(self.menu, "Download published sets…", download)
        add.setMenu(self.menu)

    def refresh(self, *, with_hidden_words: bool) -> None:
        benchmarks = self._benchmarks

        def option(path: Path) -> Option:
            read = benchmarks.pair_sets.get(path)
            return Option(
                read.name if read else path.name,
                str(path),
                benchmarks.listed[path],
                partial(benchmarks.tick_file, path),
                size=len(read.pairs) if read else None,
                removable=None if path in benchmarks.bundled else path,
            )

        hidden = Option(
            "No ratings: hide words",
            _HIDDEN_HELP,
            benchmarks.setup.hidden_words,
            lambda ticked: benchmarks.choose(hidden_words=ticked),
            size=HIDDEN_COUNT,
        )
        self.show_options([*map(option, benchmarks.listed), *[hidden] * with_hidden_words])


class MethodList(OptionList):
    def __init__(self, benchmarks: Benchmarks, commands: Commands) -> None:
        tip = "Score another system's vectors beside these"
        super().__init__("Methods", benchmarks, Button("Add vectors…", commands.add_rivals, tip))

    def refresh(self) -> None:
        benchmarks, setup = self._benchmarks, self._benchmarks.setup

        def tick_base(ticked: bool) -> None:
            benchmarks.choose(base_alone=ticked)

        options = [Option("Base alone", _BASE_HELP, setup.base_alone, tick_base)]
        for method in Method:
            tick, name = partial(benchmarks.tick_method, method), name_of(method)
            options.append(Option(name, METHOD_HELP[method], method in setup.methods, tick))
        for rival in setup.rivals:
            path = Path(rival.key)
            tick = partial(benchmarks.tick_file, path)
            options.append(Option(path.name, str(path), rival.is_used, tick, removable=path))
        self.show_options(options)


def _tokens() -> Editor:
    editor = number(0, 1e11, automatic=True)()
    box = editor.widget
    assert isinstance(box, QDoubleSpinBox)
    box.setSpecialValueText("All")
    box.setGroupSeparatorShown(True)
    box.setSingleStep(1e6)
    return editor


def _address() -> Editor:
    line = QLineEdit(placeholderText="This computer")

    def write(text: str) -> None:
        if text != line.text():  # Or the cursor would jump to the end at each key.
            line.setText(text)

    return Editor(line, line.textChanged, line.text, write)


_ADVANCED = (
    Field("tokens", "Words of text", _tokens, "How much of the corpus's beginning to train on."),
    Field("dim", "Vector size", number(0, 2000, automatic=True), "Automatic is the paper's."),
    Field("training_epochs", "Passes", number(0, 1000, automatic=True), "Over the text."),
    Field("runs", "Runs", number(0, 100, automatic=True), "Of each model. Automatic is 5."),
    Field("scaling", "Context scaling", choice(Scaling), "Unit is what the Train page uses."),
    Field("jobs", "Models at once", number(0, 256, automatic=True)).explained(
        "Each needs a core, and memory."
    ),
    Field("scheduler", "Dask scheduler", _address).explained(
        "The address of a cluster that you trust, such as tcp://10.0.0.5:8786. Its workers must "
        "find your files at the same paths."
    ),
)


class ExperimentsView(QWidget):
    """Choosing and running an experiment of either paper, and its tables and plots."""

    def __init__(self, benchmarks: Benchmarks, export: Export) -> None:
        super().__init__()
        self._benchmarks = benchmarks
        self.experiment = SettingsForm(_EXPERIMENT, benchmarks.set_plan)
        self.base = SettingsForm(_BASE, benchmarks.set_plan)
        self.advanced = SettingsForm(_ADVANCED, benchmarks.set_plan, columns=3)
        self.tables = TablesView("Experiment", export)
        self.plot, self.plotted = SweepPlot(), NameBox("Set to plot", self._draw)
        self._plot_title = Label(role="section")
        plot_header = row(self._plot_title, None, self.plotted)
        bars = Label("Bars show the table's 95% intervals or standard deviations.", "muted")
        figure = boxed(column(plot_header, self.plot, bars, grow=self.plot))
        self.views = tabbed("Form of the results", {"Table": self.tables, "Plot": figure})
        self.views.setTabPosition(QTabWidget.TabPosition.South)
        self.views.setTabBarAutoHide(True)
        self._results = OrPlaceholder(self.views)
        header = row(self.experiment, self.base, None, Disclosure(self.advanced))
        self.setLayout(column(header, self.advanced, self._results, grow=self._results))
        self.tables.turned.connect(self._offer_plots)

    def refresh(self) -> None:
        plan, tables = self._benchmarks.plan, self._benchmarks.experiment_tables
        for form in (self.experiment, self.base, self.advanced):
            form.show_settings(plan)
        self.base.setVisible(plan.can_use_base)
        for name, editor in self.advanced.editors.items():
            editor.widget.setEnabled(name in ("jobs", "scheduler") or plan.takes(name))
        self.tables.show_tables(tables)
        if tables:
            self._results.show_content()
            return
        name, description = _DESCRIPTIONS[plan.experiment]
        if plan.trains and plan.tokens:
            description += f"\nIt reads at most {plan.tokens:,} words of text (see Advanced)."
        resumes = "What has been measured is kept, so after Cancel it goes on where it stopped."
        self._results.show_advice(name, f"{description}\n{resumes}")

    def _offer_plots(self) -> None:
        if table := self.tables.shown:
            self.views.setTabVisible(1, bool(table.x_heading))
            self.views.tabBar().setVisible(bool(table.x_heading))
            has_one_curve = len({row.labels for row in table.without_published().rows}) == 1
            self.plotted.offer([_ALL_SETS] if has_one_curve else table.figure_headings)
            self.plotted.setVisible(not has_one_curve)
            self._plot_title.setText(table.title)
            self._draw()

    def _draw(self) -> None:
        if table := self.tables.shown:
            one_set = table.curves(self.plotted.currentIndex())
            curves = _by_set(table) if self.plotted.isHidden() else one_set
            self.plot.show_curves(table.x_heading, curves)


def _by_set(table: ResultTable) -> dict[str, Curve]:
    return {
        name: curve
        for column, name in enumerate(table.figure_headings)
        for curve in table.curves(column).values()
    }
