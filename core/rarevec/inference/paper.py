"""The method of Li et al. (2021): coarse-tuning (Algorithm 1) and fine-tuning (Algorithm 2)."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rarevec.errors import SettingError, counted
from rarevec.inference.settings import Edits, InferenceSettings
from rarevec.lexicons.lexicon import Lexicon
from rarevec.monitor import Monitor
from rarevec.search.source import Definition, Hit
from rarevec.text.language import Language
from rarevec.text.words import parts
from rarevec.vectors.arrays import Floats, project, unit
from rarevec.vectors.table import Vectors

EXCLUDED = "excluded by you"
SET_ASIDE = "a sense that does not fit the corpus"

_MOST_MOVES = 2_000_000
"""Every state is a vector in `FineTuning.path`, so more would not fit in memory."""


@dataclass(frozen=True, slots=True)
class ReadHit:
    """A search result, and what became of its title.

    Attributes:
        hit: The search result.
        words: The distinct words of the title that counted.
        dropped: Why the whole title was set aside, if it was.

    Example:
        >>> hits = rarevec.Inferrer(rarevec.load_starter(), "papers").infer("blood clot").hits
        >>> titles = [read.hit.title for read in hits if not read.dropped]
    """

    hit: Hit
    words: tuple[str, ...]
    dropped: str | None = None


@dataclass(frozen=True, slots=True)
class RelatedWord:
    """A word from the titles of the hits.

    Attributes:
        word: The word, which the base has.
        titles: How many titles hold it.
        senses: How many meanings the lexicon gives it.

    Example:
        >>> rarevec.RelatedWord("clot", titles=6, senses=4).score
        1.5
    """

    word: str
    titles: int
    senses: int

    @property
    def score(self) -> float:
        """Equation 5: titles that hold the word ÷ its number of senses."""
        return self.titles / self.senses


class SenseCounts(dict[str, int]):
    """The number of senses of each token that may be a related word, and 0 for any other."""

    def __init__(self, base: Vectors, lexicon: Lexicon, language: Language) -> None:
        self._base, self._lexicon, self._stop_words = base, lexicon, language.stop_words

    def __missing__(self, token: str) -> int:
        is_word = token not in self._stop_words and any(map(str.isalpha, token))
        self[token] = self._lexicon.senses(token) if is_word and token in self._base else 0
        return self[token]


def read_titles(
    word: str, hits: Sequence[Hit], senses: Mapping[str, int], language: Language, edits: Edits
) -> list[ReadHit]:
    """Lines 5–15: split each title into distinct words, and keep those that can be used."""
    if not hits:
        return []
    own = parts(language.normalise(word))
    start, excluded = tuple(own[:1]), set(map(language.normalise, edits.excluded_words))

    def usable(tokens: Iterable[str]) -> tuple[str, ...]:
        known = [token for token in tokens if senses[token] > 0 and token not in excluded]
        return tuple([w for w in known if not (w.startswith(start) and parts(w) == own)])

    def read(hit: Hit) -> ReadHit:
        if edits.excluded_hits and hit in edits.excluded_hits:
            return ReadHit(hit, (), EXCLUDED)
        if isinstance(hit, Definition):  # Its keywords are to a word what the web's titles are.
            tokens = dict.fromkeys(language.tokenize(f"{hit.title} {hit.snippet}"))
            return ReadHit(hit, usable(tokens))
        tokens = dict.fromkeys(language.tokenize(hit.title))
        if noise := next(filter(language.noise_words.__contains__, tokens), None):
            return ReadHit(hit, (), f"has the noise word “{noise}”")
        return ReadHit(hit, usable(tokens))

    return list(map(read, hits))


def rank_related(hits: Iterable[ReadHit], senses: Mapping[str, int]) -> list[RelatedWord]:
    """Lines 16–24: score every candidate, best first. Equal scores keep their first appearance."""
    titles = Counter(word for hit in hits for word in hit.words)
    candidates = (RelatedWord(word, count, senses[word]) for word, count in titles.items())
    return sorted(candidates, key=lambda candidate: -candidate.score)


class Move(NamedTuple):
    """One use of equation 4. Words are given by their positions in `FineTuning.words`.

    Attributes:
        epoch: The pass in which it was made, from 1.
        toward: The more relevant word.
        away_from: The less relevant word, to which the vector was too near.

    Example:
        >>> epoch, toward, away_from = rarevec.Move(1, 0, 2)
    """

    epoch: int
    toward: int
    away_from: int


@dataclass(frozen=True, eq=False)
class FineTuning:
    """Every step from the coarse vector to the fine one. State 0 is coarse; move k gives k + 1.

    Attributes:
        words: The related words, most relevant first.
        targets: Their vectors.
        step: Δ, the length of a move.
        moves: Every move, in order.
        converged: A whole epoch needed no move, so further epochs would change nothing.

    Example:
        >>> tuning = rarevec.FineTuning(("a", "b"), np.eye(2), 0.25, (rarevec.Move(1, 0, 1),), True)
        >>> tuning.path().tolist()
        [[0.5, 0.5], [0.75, 0.25]]
    """

    words: tuple[str, ...]
    targets: Floats = field(repr=False)
    step: float
    moves: tuple[Move, ...] = field(repr=False)
    converged: bool

    def path(self) -> Floats:
        """The vector in each state: one row more than there are moves."""
        shifts = [_shift(self.targets, move, self.step) for move in self.moves]
        return np.cumsum([self.targets.mean(axis=0), *shifts], axis=0, dtype=np.float32)

    def cosines(self) -> Floats:
        """The cosine to each related word (columns) in each state (rows)."""
        return self._cosines

    def violations(self, state: int) -> list[tuple[int, int]]:
        """The pairs i < j whose cosines are in the wrong order in `state` (equation 3).

        Args:
            state: A row of `path`. The last is -1.
        """
        cosines = self.cosines()[state]
        return [(i, j) for i, j in np.argwhere(np.triu(cosines[:, None] < cosines)).tolist()]

    @cached_property
    def _cosines(self) -> Floats:
        """Kept, because a replay asks about one state after another."""
        cosines: Floats = unit(self.path()) @ unit(self.targets).T
        cosines.flags.writeable = False
        return cosines


def tune_related(
    candidates: Iterable[str],
    base: Vectors,
    settings: InferenceSettings,
    monitor: Monitor | None = None,
) -> FineTuning | None:
    """Fine-tune on the first n of `candidates`, which are words of `base`, most relevant first."""
    ranked: dict[int | None, str] = {}  # By row, so that "Otter" and "otter" count once.
    for each in candidates:
        ranked.setdefault(base.find(each), each)
    if not (words := tuple(ranked.values())[: settings.related_words]):
        return None
    targets = np.array([base[each] for each in words])
    return fine_tune(words, targets, settings.epochs, settings.step, monitor)


def fine_tune(
    words: tuple[str, ...],
    targets: Floats,
    epochs: int,
    step: float,
    monitor: Monitor | None = None,
) -> FineTuning:
    """Move the mean of `targets` until it is closer to each than to all that come after it."""
    vector, directions = targets.mean(axis=0), unit(targets)
    cosines = directions @ unit(vector)
    moves: list[Move] = []
    for epoch in range(1, epochs + 1):
        earlier_moves = len(moves)
        for i in range(len(words) - 1):
            if monitor:
                monitor.check()
            if len(moves) > _MOST_MOVES:
                raise SettingError("Fine-tuning does not settle. Lower epochs or related-words.")
            rel_i = cosines[i]  # As in the listing, this is not refreshed after a move.
            for j in range(i + 1, len(words)):
                if rel_i < cosines[j]:
                    moves.append(Move(epoch, i, j))
                    vector = vector + _shift(targets, moves[-1], step)
                    cosines = directions @ unit(vector)
        if len(moves) == earlier_moves:
            return FineTuning(words, targets, step, tuple(moves), converged=True)
    return FineTuning(words, targets, step, tuple(moves), converged=False)


def _shift(targets: Floats, move: Move, step: float) -> Floats:
    shift: Floats = (targets[move.toward] - targets[move.away_from]) * np.float32(step)
    return shift


class Replay:
    """Goes through a fine-tuning state by state, quickly however long the run."""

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

    def describe(self, state: int) -> str:
        """The move that led to it."""
        if not self.last:
            return "No move is needed: the fine vector is the related words' mean."
        if not state:
            return (
                f"The coarse vector is the related words' mean. {counted(self.last, 'move')} to go."
            )
        words, move, end = self.tuning.words, self.tuning.moves[state - 1], ""
        if state == self.last:
            end = " Done." if self.tuning.converged else " That was the last epoch."
        return (
            f"Move {state:,} of {self.last:,}, epoch {move.epoch}: "
            f"towards “{words[move.toward]}”, away from “{words[move.away_from]}”.{end}"
        )

    def ranks(self, state: int) -> list[int]:
        """The place of each related word by its cosine. Fine-tuning aims at 0, 1, 2 and so on."""
        ranks: list[int] = np.argsort(np.argsort(-self.cosines[state], kind="stable")).tolist()
        return ranks
