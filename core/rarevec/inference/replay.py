"""Going through a finished fine-tuning, state by state."""

from bisect import bisect_left, bisect_right

import numpy as np

from rarevec.inference.paper import FineTuning
from rarevec.vectors.arrays import project


class Replay:
    """Asking about a state is quick, however long the run."""

    def __init__(self, tuning: FineTuning) -> None:
        self.tuning = tuning
        self.cosines = tuning.cosines()
        self.last = len(tuning.moves)
        ends = {move.epoch: state for state, move in enumerate(tuning.moves, 1)}
        self._epoch_ends = [0, *ends.values()]
        path, count = tuning.path(), len(tuning.words)
        landmarks = np.vstack([tuning.targets, path[[0, -1]]])
        points, self.kept = project(np.vstack([tuning.targets, path]), landmarks)
        self.places = points[:count]
        """Of the related words, in two dimensions that show the share `kept` of their spread."""
        self.trail = points[count:]
        """The word's place among them in each state."""

    def epoch_end_after(self, state: int) -> int:
        later = bisect_right(self._epoch_ends, state)
        return self._epoch_ends[min(later, len(self._epoch_ends) - 1)]

    def epoch_end_before(self, state: int) -> int:
        return self._epoch_ends[max(bisect_left(self._epoch_ends, state) - 1, 0)]

    def ranks(self, state: int) -> list[int]:
        """The place of each related word by its cosine. Fine-tuning aims at 0, 1, 2 and so on."""
        ranks: list[int] = np.argsort(np.argsort(-self.cosines[state], kind="stable")).tolist()
        return ranks
