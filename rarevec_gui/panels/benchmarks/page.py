"""The Benchmarks page: which method is best for these words, and is the difference real?"""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from rarevec import Method, Pair
from rarevec_gui.commands import Commands
from rarevec_gui.panels.benchmarks.choices import MethodList, SetList
from rarevec_gui.panels.benchmarks.experiments import ExperimentsView
from rarevec_gui.panels.benchmarks.pairs import PairsView
from rarevec_gui.panels.benchmarks.tables import TablesView
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.widgets.basics import Button, ElidedLabel, Label, boxed, column, row, side_by_side
from rarevec_gui.widgets.placeholder import OrPlaceholder

_MOST_VERDICTS = 4
_HOW = (
    "Tick the sets and the methods on the left, and press Compare.\n"
    "“Add sets” brings in your own rated pairs, or published ones such as Card-660."
)
_NO_SOURCE = "There is no source to search, so only spelling can help. Add a corpus."
_OUTDATED = "The base, the sources or the settings have changed. Compare again."


class BenchmarksPanel(QWidget):
    downloads_wanted = Signal()

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace, self._benchmarks = workspace, workspace.benchmarks
        export = workspace.exporter.table
        self.sets = SetList(workspace, commands.add_pair_set, self.downloads_wanted.emit)
        self.methods = MethodList(workspace)
        self.scores, self.differences = (
            TablesView("Scores", export),
            TablesView("Differences", export),
        )
        self.pairs = PairsView(self._open_pair)
        self.experiments = ExperimentsView(self._benchmarks, export)
        self.run = Button("Compare", self._run, primary=True)
        self.verdicts, self.caution = Label(wrap=True), Label(role="caution")
        self._made_with = ElidedLabel("muted")

        scores = column(self.verdicts, self.scores, self._made_with, grow=self.scores)
        self._scores, self._differences, self._pairs = map(
            OrPlaceholder, (boxed(scores), self.differences, self.pairs)
        )
        self.tabs = QTabWidget()
        for name, page in (
            ("Scores", self._scores),
            ("Differences", self._differences),
            ("Pairs", self._pairs),
            ("Experiments", self.experiments),
        ):
            page.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(page, name)
        header = row(Label("Benchmarks", "title"), None, self.caution, self.run)
        body = side_by_side(boxed(column(self.sets, self.methods)), self.tabs, 24)
        self.setLayout(column(header, body, grow=body))
        self.tabs.currentChanged.connect(self._refresh)
        self._benchmarks.changed.connect(self._refresh)
        self._refresh()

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
        return (
            _OUTDATED if benchmarks.setup.is_stale(recipe) and not benchmarks.lane.current else ""
        )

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
        self.verdicts.setVisible(bool(verdicts))
        self._made_with.setText(report.made_with)
        for page, content, question, advice in (
            (self._scores, report.scores, "Which method is best for these words?", _HOW),
            (
                self._differences,
                report.differences,
                "Is a difference real?",
                "Compare two methods.",
            ),
            (self._pairs, report.sets, "Which pairs go wrong?", "Compare on a set of rated pairs."),
        ):
            if content:
                page.show_content()
            else:
                page.show_advice(question, "Comparing…" if is_running else advice)
