"""The selected word's senses, with the nearest words and the examples of each."""

from collections.abc import Callable
from typing import NamedTuple

from rarevec import Inference, Monitor
from rarevec.inference.result import SenseUsage
from rarevec.project.senses import sense_examples
from rarevec.search.source import Example
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.inspection import Inspection
from rarevec_gui.state.nearby import Finding, nearest_of
from rarevec_gui.state.words import Words


class SenseRow(NamedTuple):
    word: str
    number: int
    usage: SenseUsage
    nearest: list[str]
    examples: list[Example]


class SenseRows(Derived[tuple[Inference, Finding], list[SenseRow]]):
    def __init__(self, words: Words, inspection: Inspection) -> None:
        super().__init__(
            words.project, "Reading the senses", self._word_and_others, _read, keeps_stale=True
        )
        self._inspection = inspection
        inspection.changed.connect(self.refresh)
        inspection.nearby.outdated.connect(self.refresh)

    @property
    def rows(self) -> list[SenseRow]:
        """After an edit, the word's earlier ones stay until the next are read."""
        shown = self._inspection.inference
        return [row for row in self.value or () if shown and row.word == shown.word]

    def _word_and_others(self) -> tuple[Inference, Finding] | None:
        inference = self._inspection.inference
        if inference and inference.senses:
            return inference, self._inspection.nearby.finding()
        return None


def _read(key: tuple[Inference, Finding]) -> Callable[[Monitor], list[SenseRow]]:
    inference, finding = key

    def read(monitor: Monitor) -> list[SenseRow]:
        return [
            SenseRow(
                sense.word,
                sense.sense,
                sense.usage,
                nearest_of([sense], finding, monitor)[sense.word],
                sense_examples(sense, monitor),
            )
            for sense in inference.senses
            if sense.usage
        ]

    return read
