"""All that there is to show of a comparison, as plain data that a project can hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from rarevec.evaluation.comparison import Result, difference_table, score_table, verdicts
from rarevec.evaluation.hidden import HiddenResult, hidden_table
from rarevec.evaluation.pairs import PairSet
from rarevec.evaluation.scores import Cosines
from rarevec.evaluation.tables import ResultTable


@dataclass(frozen=True)
class SetCosines:
    pair_set: PairSet
    methods: tuple[str, ...]
    cosines: tuple[Cosines, ...]
    """For each method."""

    def __post_init__(self) -> None:
        if list(map(len, self.cosines)) != [len(self.pair_set.pairs)] * (len(self.methods) or 1):
            raise ValueError("The cosines do not fit their pairs.")


@dataclass(frozen=True)
class Report:
    scores: tuple[ResultTable, ...] = ()
    """On the rated pairs, and on hidden words."""
    differences: tuple[ResultTable, ...] = ()
    verdicts: tuple[str, ...] = ()
    sets: tuple[SetCosines, ...] = ()
    made_with: str = ""

    @classmethod
    def of(
        cls, scored: Sequence[Result], hidden: Sequence[HiddenResult], made_with: str = ""
    ) -> Self:
        scores = [score_table(scored)] if scored else []
        scores += [hidden_table(hidden)] if hidden else []
        differences = difference_table(scored, "Spearman"), difference_table(hidden, "cosine", 3)
        sets = []
        for name, pair_set in {result.test: result.pair_set for result in scored}.items():
            own = {result.method: result.score.cosines for result in scored if result.test == name}
            sets.append(SetCosines(pair_set, tuple(own), tuple(own.values())))
        return cls(
            scores=tuple(scores),
            differences=tuple(table for table in differences if table.rows),
            verdicts=(*verdicts(scored), *verdicts(hidden)),
            sets=tuple(sets),
            made_with=made_with,
        )
