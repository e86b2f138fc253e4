"""The map of the listed words that have a vector."""

from functools import partial

from rarevec import Monitor
from rarevec.project.word_list import WordList
from rarevec.terms.map import TermMap, make_map
from rarevec.warm_up import FOR_MAPS
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.words import Words


class QtTermMap(Derived[object, TermMap]):
    """A map takes seconds, so it is made only while it is watched and no word is being inferred."""

    def __init__(self, words: Words) -> None:
        super().__init__(
            words.project,
            "Making the map",
            lambda: words.entries.vectors_version if words.entries.with_vector else None,
            lambda _: partial(_map_list, words.entries.snapshot(), self.value),
            may_run=lambda: not self.awaits_inference,
            needs_watching=True,
            keeps_stale=True,
            quiet=False,
        )
        self._words = words
        for signal in (words.listed, words.updated, words.lane.changed, words.editing.changed):
            signal.connect(self.refresh)

    @property
    def awaits_inference(self) -> bool:
        return bool(self._words.lane.current or self._words.editing.current)


def _map_list(entries: WordList, earlier: TermMap | None, monitor: Monitor) -> TermMap:
    FOR_MAPS.prepare(monitor)
    results = entries.inferences
    vectors = {result.word: result.vector for result in results if result.vector is not None}
    return make_map(list(vectors), list(vectors.values()), monitor, earlier)
