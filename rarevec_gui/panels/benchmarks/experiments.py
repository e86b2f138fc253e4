"""Choosing and running an experiment of either paper, and its tables and plots."""

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QTabWidget, QWidget

from rarevec import Scaling
from rarevec.evaluation.tables import Curve, ResultTable
from rarevec.experiments.design import Experiment
from rarevec_gui.panels.benchmarks.results import Export, NameBox, TablesView
from rarevec_gui.plots.benchmarks import SweepPlot
from rarevec_gui.state.benchmarks import Benchmarks
from rarevec_gui.widgets.controls import Disclosure
from rarevec_gui.widgets.displays import Label
from rarevec_gui.widgets.layouts import OrPlaceholder, boxed, column, row, tabbed
from rarevec_gui.widgets.settings_form import Editor, Field, SettingsForm, choice, flag, number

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


_TITLES = choice(_DESCRIPTIONS, name=lambda experiment: _DESCRIPTIONS[experiment][0])
_EXPERIMENT = (Field("experiment", "Experiment", _TITLES, "It runs on the ticked sets."),)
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
        self.views = tabbed({"Table": self.tables, "Plot": figure})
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
