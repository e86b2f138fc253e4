"""The map of the listed words that have a vector."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor
from rarevec.project.compiling import FOR_MAPS
from rarevec.project.word_list import WordList
from rarevec.terms.map import TermMap, make_map
from rarevec_gui.state.words import Words


class QtTermMap(QObject):
    """A map takes seconds, so it is made only while it is watched and no word is being inferred."""

    changed = Signal()
    """There is another `map`, or none."""

    def __init__(self, words: Words) -> None:
        super().__init__(words)
        self._words = words
        self._is_watched = False
        self._asked: object = None
        self._mapped: object = None
        self.lane = words.project.new_lane()
        self.map: TermMap | None = None
        words.project.replaced.connect(self._forget)
        words.project.replaced.connect(self._follow)
        for signal in (words.listed, words.updated, words.lane.changed, words.editing.changed):
            signal.connect(self._follow)

    @property
    def awaits_inference(self) -> bool:
        return bool(self._words.lane.current or self._words.editing.current)

    @property
    def is_stale(self) -> bool:
        return self._mapped != self._version

    def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched
        self._follow()

    def try_again(self) -> None:
        """After the user has cancelled the job, or it has failed."""
        self._asked = None
        self._follow()

    @property
    def _version(self) -> object:
        return self._words.entries.vectors_version

    def _follow(self) -> None:
        entries = self._words.entries
        if self.map and not entries.with_vector:
            self._forget()
        may_run = self._is_watched and entries.with_vector and not self.awaits_inference
        wanted = self._version if may_run else None
        if wanted != self._asked:
            self._asked = wanted
            self.lane.start_over()
            if wanted and wanted != self._mapped:
                work = partial(_map_list, entries.snapshot(), self.map)
                self.lane.submit("Making the map", work, partial(self._show, wanted))

    def _forget(self) -> None:
        self._asked = None
        self.lane.cancel()
        self._show(None, None)

    def _show(self, version: object, term_map: TermMap | None) -> None:
        self._mapped, self.map = version, term_map
        self.changed.emit()


def _map_list(entries: WordList, earlier: TermMap | None, monitor: Monitor) -> TermMap:
    FOR_MAPS.prepare(monitor)
    vectors = {each.word: each.vector for each in entries.inferences if each.vector is not None}
    return make_map(list(vectors), list(vectors.values()), monitor, earlier)
