"""Following words through groups, or comparing two of them: the choices, and the result."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from rarevec import CorpusComparison, Monitor, WordTrends
from rarevec.comparison.ordering import KeyedCorpus
from rarevec.comparison.settings import ComparisonSettings
from rarevec.corpus.files import CorpusFiles
from rarevec.corpus.groups import RowGrouping
from rarevec.errors import FileError, SettingError
from rarevec.monitor import WithoutWarnings
from rarevec.project.comparisons import KeptComparison, corpus_labels, with_comparison
from rarevec.project.inspection import compare_on_base
from rarevec.project.refs import FileRef
from rarevec.runtime.worker import run_in_worker
from rarevec_gui.state.corpora import Corpora, CorpusEntry
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.exporting import Exporter
from rarevec_gui.state.notices import Level, Notice, Notices
from rarevec_gui.state.project import QtProject


@dataclass(frozen=True)
class ComparisonChoices:
    """What the user has picked. Whatever is `None`, or is gone, has a default."""

    follows_words: bool | None = None
    table: str | None = None
    """The corpus whose rows are grouped. If it is empty, each corpus is a group."""
    by: str | None = None
    bin: str | None = None
    where: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    """Two groups, or one to compare with the rest."""
    words: tuple[str, ...] = ()
    near: tuple[str, ...] = ()
    forms: bool = False


class TableGroups(NamedTuple):
    columns: tuple[str, ...] = ()
    grouping: RowGrouping = RowGrouping()
    names: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()
    problem: str = ""


class QtComparison(QObject):
    """The result is dropped as soon as anything that it came from changes."""

    changed = Signal()

    def __init__(
        self, project: QtProject, corpora: Corpora, exporter: Exporter, notices: Notices
    ) -> None:
        super().__init__(project)
        self._notices = notices
        self._project, self._corpora, self.exporter = project, corpora, exporter
        self.lane = project.new_lane()
        self.chosen = ComparisonChoices()
        self.result: CorpusComparison | WordTrends | None = None
        self._inputs: object = None
        self._is_wanted = False
        """It is to run as soon as the groups are listed."""
        self.listing = Derived[tuple[FileRef, ComparisonChoices], TableGroups](
            project,
            "Listing the groups",
            self._listing_key,
            lambda key: partial(_list_groups, *key),
            may_run=lambda: not any(entry.is_reading for entry in self.corpora.values()),
            needs_watching=True,
            keeps_stale=True,
        )
        self.listing.changed.connect(self._follow)
        self.lane.changed.connect(self.changed)
        corpora.changed.connect(self._follow)
        project.replaced.connect(self._forget_choices)

    @property
    def corpora(self) -> dict[str, CorpusEntry]:
        entries = [entry for entry in self._corpora.entries if not entry.is_index]
        return dict(zip(corpus_labels(entry.source for entry in entries), entries, strict=True))

    @property
    def kept(self) -> tuple[KeptComparison, ...]:
        return self._project.setup.comparisons

    @property
    def table(self) -> str:
        labels, chosen = list(self.corpora), self.chosen.table
        return labels[0] if len(labels) == 1 else str(chosen) * (chosen in labels)

    @property
    def follows_words(self) -> bool:
        chosen = self.chosen.follows_words
        return len(self.corpora) != 2 if chosen is None else chosen

    @property
    def groups(self) -> TableGroups:
        if self.table:
            return self.listing.value or TableGroups()
        return TableGroups(grouping=RowGrouping(where=self.chosen.where), names=tuple(self.corpora))

    @property
    def asked(self) -> KeptComparison:
        """The choices with their defaults."""
        chosen, (_, grouping, names, pair, _), follows = (
            self.chosen,
            self.groups,
            self.follows_words,
        )
        groups = chosen.groups if chosen.groups and set(chosen.groups) <= set(names) else ()
        groups = groups or (names if follows else pair or (*names[:1], *names[1:][-1:]))
        settings = ComparisonSettings(
            follows_words=follows,
            grouping=replace(grouping, groups=groups if self.table and not follows else ()),
            words=chosen.words,
            near=chosen.near if follows else (),
            forms=chosen.forms,
        )
        return KeptComparison((self.table,) if self.table else groups, settings)

    @property
    def obstacle(self) -> str:
        """What stands in the way, if anything."""
        if not self.corpora:
            return "Add a table with a column beside the text, or several corpora."
        for entry in map(self.corpora.__getitem__, self.asked.corpora):
            if entry.problem:
                return f"{entry.name} {entry.trouble}. See the Texts page."
        if self._is_listing:
            return "Listing the groups…"
        if self.groups.problem:
            return self.groups.problem
        return "Type words to follow, and press Enter." * (
            self.follows_words and not self.chosen.words
        )

    @property
    def is_running(self) -> bool:
        job = self.lane.current
        return bool(job and (not job.cancelled or self.lane.waiting))

    def choose(self, **changes: object) -> None:
        """Change fields of the choices. Words that are being followed are followed anew."""
        was_shown = isinstance(self.result, WordTrends) or self.is_running
        self.chosen = replace(self.chosen, **changes)  # type: ignore[arg-type]
        self._is_wanted = self.follows_words and (was_shown or self._is_wanted)
        self._follow()

    def choose_group(self, side: int, value: str | None) -> None:
        """`None` is the rest. Choosing the other side's group swaps the two."""
        groups = [*(self.asked.settings.grouping.groups or self.asked.corpora), None][:2]
        if groups[1 - side] == value:
            groups.reverse()
        groups[side] = value
        self.choose(groups=tuple(filter(None, groups)))

    def reopen(self, kept: KeptComparison) -> None:
        if lost := [label for label in kept.corpora if label not in self.corpora]:
            text = f"That comparison needs {lost[0]}, which is not in the project. Add it again."
            self._notices.post(Notice(Level.WARNING, text))
            return
        settings, grouping = kept.settings, kept.settings.grouping
        table, groups = (kept.corpora[0], grouping.groups) if grouping.by else ("", kept.corpora)
        rows = table, grouping.by, str(grouping.bin or ""), grouping.where, groups
        words = settings.words, settings.near, settings.forms
        self.chosen = ComparisonChoices(settings.follows_words, *rows, *words)
        self.run()

    def tell(self, news: str) -> None:
        self._notices.post(Notice(Level.DONE, news))

    def forget(self) -> None:
        self._project.change(comparisons=tuple(kept for kept in self.kept if kept != self.asked))
        self.changed.emit()

    def run(self) -> None:
        self._is_wanted = True
        self._follow()

    def save(self, path: Path) -> None:
        if result := self.result:
            self.exporter.view("the table", result.write, path)

    def _start(self) -> None:
        asked, base = self.asked, self._project.recipe.base
        sources = [self.corpora[label].source for label in asked.corpora]

        def work(monitor: Monitor) -> CorpusComparison | WordTrends:
            files = [CorpusFiles.find(source.path, source.options) for source in sources]
            return run_in_worker(partial(compare_on_base, files, asked.settings, base), monitor)

        def show(result: CorpusComparison | WordTrends) -> None:
            self.result = result
            self._project.change(comparisons=with_comparison(self.kept, asked))
            self.changed.emit()

        self.lane.submit("Comparing", work, show)

    def _forget_choices(self) -> None:
        self.chosen, self._is_wanted = ComparisonChoices(), False

    @property
    def _is_listing(self) -> bool:
        return bool(self.table) and (self.listing.is_stale or not self.listing.value)

    def _listing_key(self) -> tuple[FileRef, ComparisonChoices] | None:
        if not self.table:
            return None
        entry, chosen = self.corpora[self.table], self.chosen
        rows = ComparisonChoices(self.follows_words, None, chosen.by, chosen.bin, chosen.where)
        return _as_file(entry.source), rows

    def _follow(self) -> None:
        self.listing.refresh()
        asked, base, obstacle = self.asked, self._project.recipe.base, self.obstacle
        files = [_as_file(self.corpora[label].source) for label in asked.corpora]
        vectors = None if base.is_starter else base.vectors_fingerprint
        if (inputs := (files, asked, vectors, obstacle)) != self._inputs:
            self._inputs, self.result = inputs, None
            self.lane.start_over()
        if self._is_wanted and not (obstacle or self.result or self.is_running):
            self._start()
        self._is_wanted &= self._is_listing
        self.changed.emit()


def _list_groups(table: FileRef, chosen: ComparisonChoices, monitor: Monitor) -> TableGroups:
    found, monitor = TableGroups(), WithoutWarnings(monitor)
    try:
        rows = KeyedCorpus.read(CorpusFiles.find(table.path, table.options), monitor).rows
        if not rows.cells:
            return TableGroups(problem="Add a second corpus, or a table with more columns.")
        by = chosen.by if chosen.by in rows.cells else None
        by = by or rows.suggested_column(prefers_time=bool(chosen.follows_words))
        width = rows.suggested_bin(by) if chosen.bin is None else chosen.bin or None
        found = TableGroups(tuple(rows.cells), RowGrouping(by, width))
        found = found._replace(grouping=RowGrouping.checked(by, width, chosen.where, ()))
        groups = found.grouping.series(rows, monitor)
        return found._replace(names=groups.names, pair=groups.suggested_pair)
    except (FileError, SettingError) as error:
        return found._replace(problem=f"{table.name}: {error.details.text}")


def _as_file(source: FileRef) -> FileRef:
    """Without its ticks, on which no comparison depends."""
    return FileRef(
        name=source.name, path=source.path, options=source.options, content=source.content
    )
