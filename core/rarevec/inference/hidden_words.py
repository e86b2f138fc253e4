"""Making examples to fit on, by hiding base words and gathering their clues as if they were new.

A base word has far more evidence than a rare word. Fitted on all of it, the weights would trust
snippets alone, so each example keeps only a few hits, and often none.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from rarevec.inference.clue import Kind
from rarevec.inference.fitting import Example
from rarevec.inference.space import COMMON_WORDS, Space
from rarevec.inference.spelling_clues import Speller
from rarevec.inference.text_clues import Reading, text_clues
from rarevec.monitor import Monitor
from rarevec.search.source import Source, search_all
from rarevec.text.language import Language

_HITS_SEARCHED = 40
_HITS_KEPT = (0, 0, 1, 1, 2, 3, 5, 10, 30)
_EXAMPLES_PER_WORD = 3
_DEFINITION_KEPT = 0.5
_MISSPELLED = 0.1
_SPELLING_KEPT = 0.6
_FEWEST_TO_CHOOSE_FROM = 5000


def choose_hidden(space: Space, count: int, random: np.random.Generator) -> list[int]:
    """Rows that are common enough to have a sound vector, and not so common as to be grammar."""
    words, size = space.base.words, min(len(space.base), COMMON_WORDS)
    rows = [
        row
        for row in range(size // 50, max(size // 4, min(size, _FEWEST_TO_CHOOSE_FROM)))
        if words[row][:1].isalpha()
    ]
    return [rows[at] for at in random.permutation(len(rows))[:count]]


def hidden_examples(
    space: Space,
    speller: Speller,
    sources: Sequence[Source],
    language: Language,
    count: int,
    monitor: Monitor,
) -> Iterator[Example]:
    random = np.random.default_rng(0)
    rows = choose_hidden(space, count, random)
    for row in monitor.track(rows, "Fitting to the base (once only)", "words"):
        word, truth = space.base.words[row], space.directions([row])[0]
        hidden = space.rows_of(word)
        spelling = speller.clues(word, hidden, lambda _: None)
        hits, _ = search_all(sources, word, _HITS_SEARCHED, monitor)
        readings = [Reading(word, hit, language) for hit in hits]
        for _ in range(_EXAMPLES_PER_WORD if readings else 1):
            # A rare word also has fewer relatives in the base than a common one has.
            kept = [
                c for c in spelling if c.kind == Kind.NGRAMS or random.random() < _SPELLING_KEPT
            ]
            if clues := kept + text_clues(thin_out(readings, random), space, hidden):
                yield Example(row, clues, truth)
        typo = _misspell(word, random)
        is_used = random.random() < _MISSPELLED and space.row(typo) is None
        if is_used and (clues := speller.clues(typo, frozenset(), lambda _: None)):
            yield Example(row, clues, truth)


def thin_out(readings: Sequence[Reading], random: np.random.Generator) -> list[Reading]:
    """As many hits as a rare word might have. Some such words have a definition, and some none."""
    naming = [reading for reading in readings if reading.other_names is not None]
    others = [reading for reading in readings if reading.other_names is None]
    kept = [others[at] for at in random.permutation(len(others))[: random.choice(_HITS_KEPT)]]
    return naming + kept if random.random() < _DEFINITION_KEPT else kept


def _misspell(word: str, random: np.random.Generator) -> str:
    at = int(random.integers(1, max(len(word), 2)))
    before, after, letter = word[:at], word[at:], word[random.integers(len(word))]
    slips = (after[1:], before[-1] + after, after[1:2] + after[:1] + after[2:], letter + after[1:])
    return before + slips[random.integers(len(slips))]
