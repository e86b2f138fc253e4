"""The papers' experiments on the window's corpora, base and sources."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor, OnlineOptions, PairSet, Scaling
from rarevec.evaluation.tables import ResultTable
from rarevec.experiments.design import CHOICES, Design, Experiment
from rarevec.experiments.running import open_executor, run_experiment
from rarevec.project.contents import SavedFile
from rarevec.search.local_index import LocalIndex
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.base import Base
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.recipe import Recipe, Setup

_TRAINING = ("tokens", "runs", "dim", "training_epochs", "scaling")


@dataclass(frozen=True)
class Plan:
    """What the user has set. `None` is the paper's choice, or all of the corpus."""

    experiment: Experiment = Experiment.METHODS
    train_base: bool = False
    tokens: int | None = 10_000_000
    runs: int | None = None
    dim: int | None = None
    training_epochs: int | None = None
    scaling: Scaling = Scaling.PAPER
    jobs: int | None = None
    scheduler: str = ""

    @property
    def can_use_base(self) -> bool:
        return "vectors" in CHOICES[self.experiment]

    @property
    def trains(self) -> bool:
        return self.train_base or not self.can_use_base

    @property
    def searches(self) -> bool:
        return "sources" in CHOICES[self.experiment]

    def takes(self, choice: str) -> bool:
        """Whether a setting of training has any effect."""
        return self.trains and choice in CHOICES[self.experiment]


@dataclass(frozen=True)
class Finished:
    experiment: Experiment
    tables: tuple[ResultTable, ...]


class Experiments(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, base: Base, corpora: Corpora, setup: Setup) -> None:
        super().__init__(jobs)
        self._base, self._corpora, self._setup = base, corpora, setup
        self.lane = jobs.new_lane()
        self.plan = Plan()
        self.finished: tuple[Finished, ...] = ()
        """The latest result of each experiment."""
        for signal in (self.lane.changed, corpora.changed, setup.changed):
            signal.connect(self.changed)

    @property
    def tables(self) -> tuple[ResultTable, ...]:
        return next((f.tables for f in self.finished if f.experiment == self.plan.experiment), ())

    @property
    def obstacle(self) -> str:
        """What the user must do before the experiment can run, if anything."""
        plan, recipe, corpora = self.plan, self._setup.recipe, self._corpora.for_training
        if plan.trains and not corpora:
            return "This experiment trains vectors. Add a corpus on the Corpus page."
        if plan.trains and len({entry.options for entry in corpora}) > 1:
            return "The corpora are read in different ways. Tick one for training, on their page."
        if plan.searches and not (recipe and recipe.sources):
            return "This experiment searches for words. Add a corpus, or tick a source."
        if not plan.trains and self._base.is_trained:
            return "Export the base and open that file, or let the experiment train its own."
        return ""

    def set_plan(self, plan: Plan) -> None:
        self.plan = plan
        self.changed.emit()

    def run(self, pair_sets: tuple[PairSet, ...]) -> None:
        plan, recipe, corpora = self.plan, self._setup.recipe, self._corpora
        if self.obstacle or not pair_sets:
            return
        if plan.trains:
            files = [SavedFile(entry.path, entry.options) for entry in corpora.for_training]
        else:
            files = list(filter(None, [self._base.saved_file]))
        options = files[0].options if files else corpora.options
        options = replace(options, language=corpora.options.language)
        paths = tuple(file.path for file in files)

        def work(monitor: Monitor) -> Finished:
            searched = recipe if plan.searches else None
            design = Design(
                experiment=plan.experiment,
                pair_sets=pair_sets,
                options=options,
                corpus=paths if plan.trains else (),
                vectors=None if plan.trains else next(iter(paths), None),
                sources=_source_names(searched, monitor) if searched else (),
                online=searched.online if searched else OnlineOptions(),
                lexicon=searched.lexicon_name if searched else None,
                **{name: getattr(plan, name) for name in _TRAINING if plan.takes(name)},
            )
            with open_executor(plan.scheduler.strip(), plan.jobs, monitor) as executor:
                return Finished(plan.experiment, tuple(run_experiment(design, executor, monitor)))

        self.lane.start_over()
        self.lane.submit("Starting the experiment", work, self._keep)

    def restore(self, finished: tuple[Finished, ...]) -> None:
        self.lane.start_over()
        self.finished = finished
        self.set_plan(Plan(finished[-1].experiment) if finished else Plan())

    def _keep(self, new: Finished) -> None:
        self.finished = (*(old for old in self.finished if old.experiment != new.experiment), new)
        self.changed.emit()


def _source_names(recipe: Recipe, monitor: Monitor) -> tuple[str, ...]:
    """A corpus goes by its index, which was built with that corpus's own options."""
    opened = ((lazy, lazy.open(monitor)) for lazy in recipe.sources)
    return tuple(str(s.path) if isinstance(s, LocalIndex) else lazy.name for lazy, s in opened)
