"""The sources other than corpora, and the lexicon: choosing, fetching and watching them."""

import secrets
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from rarevec import OnlineOptions, ReadOptions, SettingError, download
from rarevec.downloads.catalogue import Item, ItemKind, catalogue
from rarevec.file_kinds import FileKind
from rarevec.project.opening import describe_changes
from rarevec.project.recipe import Recipe
from rarevec.project.refs import (
    DEFAULT_SOURCES,
    WORDNET,
    FileRef,
    Ref,
    ServiceRef,
    ZimRef,
    reference_work_ref,
)
from rarevec.project.state import Checked
from rarevec.search.choosing import open_service
from rarevec_gui.jobs import Job, Jobs
from rarevec_gui.preferences import Preferences
from rarevec_gui.state.notices import Level, Notice, Notices
from rarevec_gui.state.project import QtProject

_CHECK_MS = 3000
_SERVICES = ("wikipedia", "wiktionary", "europepmc", "baidu")
USUAL_SOURCES = tuple(
    replace(source, is_used=False)
    for source in (*DEFAULT_SOURCES, *(ServiceRef(name=name) for name in _SERVICES))
)
"""These are always offered, and are unticked in a project that does not name them."""


class Sources:
    def __init__(self, project: QtProject, preferences: Preferences) -> None:
        self._project = project
        self._preferences = preferences
        self.lane = project.new_lane()
        with suppress(SettingError):
            project.change_recipe(online=OnlineOptions(contact=preferences.text("contact")))

    @property
    def offered(self) -> list[Ref]:
        recipe = self._project.recipe
        named = {source.key: source for source in (*USUAL_SOURCES, *recipe.sources)}.values()
        others = (source for source in named if source not in recipe.corpora)
        return sorted(others, key=lambda source: isinstance(source, ServiceRef))

    @property
    def online(self) -> OnlineOptions:
        return self._project.recipe.online

    def set_online(self, online: OnlineOptions) -> None:
        """Asking afresh makes every result that came from an online source out of date."""
        recipe = self._project.recipe
        if online.refresh and not recipe.online.refresh:
            recipe = recipe.with_each_service(partial(replace, refresh=secrets.token_hex(8)))
        self._preferences.put("contact", online.contact)  # It is personal, so not the project's.
        self._project.change(recipe=replace(recipe, online=online))

    def add_online(self, name: str) -> None:
        """Raises `SettingError` or `SourceError` for a wrong address. Nothing is sent."""
        source = ServiceRef(name=name)
        source.require_no_password()
        open_service(name, self._project.recipe.settings.language, self.online)
        self.use(source, True)

    def add_file(self, path: Path, options: ReadOptions) -> None:
        """Search a ZIM file; make a table the lexicon; do both with MeSH or Cilin."""
        examine = partial(reference_work_ref, path, ReadOptions(encoding=options.encoding))
        self.lane.submit(f"Reading {path.name}", examine, self._add_examined)

    def use(self, source: Ref, is_used: bool) -> None:
        recipe = self._project.recipe
        source = replace(recipe.find(source.key) or source, is_used=is_used)
        self._project.change(recipe=recipe.with_source(source))

    def remove(self, source: Ref) -> None:
        self._project.change(recipe=self._project.recipe.without_source(source.key))

    def use_lexicon(self, name: str | None) -> None:
        self._project.change(recipe=self._project.recipe.with_lexicon(name))

    def _add_examined(self, source: FileRef) -> None:
        recipe = self._project.recipe.with_source(source)
        lexicon = recipe.lexicon if isinstance(source, ZimRef) else source
        self._project.change(recipe=replace(recipe, lexicon=lexicon))


class SourceWatcher(QObject):
    """Notices when a source is edited, removed or installed while the window is open."""

    def __init__(self, jobs: Jobs, project: QtProject, notices: Notices) -> None:
        super().__init__(project)
        self._jobs = jobs
        self._project = project
        self._notices = notices
        self._lane = project.new_lane(quiet=True)
        self.timer = QTimer(self, interval=_CHECK_MS)
        self.timer.timeout.connect(self._check_if_idle)

    def check(self) -> None:
        recipe = self._project.recipe
        self._lane.submit(
            "Checking the sources",
            recipe.with_sources_checked,
            lambda checked: self._apply(recipe, checked),
        )

    def _check_if_idle(self) -> None:
        """A file that is still being written must not stop a batch again and again."""
        if not self._jobs.running:
            self.check()

    def _apply(self, before: Recipe, checked: Recipe) -> None:
        now = self._project.recipe
        if (now.sources, now.lexicon) != (before.sources, before.lexicon):
            self.check()
        elif (checked, checked.absent) != (before, before.absent):
            self._project.state.apply(Checked(now, replace(checked, base=now.base)))
            self._project.changed.emit()
            if changed := checked.changed_since(before):
                self._notices.post(Notice(Level.WARNING, describe_changes(changed, "on disk")))
            for source in checked.lacking:
                if source.key not in before.absent:
                    text = f"{source.name} is no longer there, so it is not used."
                    self._notices.post(Notice(Level.WARNING, text, about=Path(source.key)))


class Downloads(QObject):
    """Fetches items of the catalogue, and puts each to use once it is here."""

    changed = Signal()
    ready = Signal(list, object)
    """Carries the path, in a list, and its `FileKind`: what `Opener.open` takes."""
    wordnet_installed = Signal()

    def __init__(self, jobs: Jobs, project: QtProject) -> None:
        super().__init__(jobs)
        self._project = project
        self._lane = jobs.new_lane()
        self._wordnet_lane = jobs.new_lane()  # Inference may wait for it, so it waits for nothing.
        self._jobs: dict[Item, Job] = {}
        self.items = list(catalogue().values())
        project.changed.connect(self.changed)
        for lane in (self._lane, self._wordnet_lane):
            lane.changed.connect(self.changed)
            lane.progressed.connect(self.changed)

    def is_here(self, item: Item) -> bool:
        if item.kind == ItemKind.WORDNET:  # Looking for it may import nltk, which takes seconds.
            return WORDNET.key not in self._project.recipe.absent
        return bool(item.find())

    def job_of(self, item: Item) -> Job | None:
        job = self._jobs.get(item)
        return job if job and not job.cancelled else None

    def use(self, item: Item) -> None:
        """Open the item, after fetching it if it is not here."""
        if not self.job_of(item):
            lane = self._wordnet_lane if item.kind == ItemKind.WORDNET else self._lane
            self._jobs[item] = lane.submit(
                f"Waiting to download {item.name}",
                lambda monitor: download(item.name, monitor=monitor),
                partial(self._finish, item),
                lambda _: self._jobs.pop(item),
            )
            self.changed.emit()

    def _finish(self, item: Item, path: Path) -> None:
        del self._jobs[item]
        if item.kind == ItemKind.WORDNET:
            self.wordnet_installed.emit()
        else:
            self.ready.emit([path], FileKind(item.kind))
