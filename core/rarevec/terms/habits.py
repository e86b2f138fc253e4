"""What the neighbours and the capitals of a word's uses tell of its grammar."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import regex

from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.repeats import BLOCK
from rarevec.corpus.encoded import read_marks, token_id, written_text
from rarevec.model.language_pack import TermRules, WordClass
from rarevec.monitor import Monitor
from rarevec.text.marks import CAPITAL, PAUSE
from rarevec.text.words import WRITTEN_WORD, fold
from rarevec.vectors.arrays import Doubles, Floats, Mask

_INNER_CAPITAL = regex.compile(r"[\w-]\p{Lu}")
ADJECTIVAL = WordClass.ADJECTIVE, WordClass.PARTICIPLE
_STAGE = "Reading the grammar"


class Habits(NamedTuple):
    """Counts of distinct uses, for each id.

    A use is *in prose* after a word in small letters, where no sentence or heading begins.
    """

    capitalised: Doubles
    in_prose: Doubles
    capitalised_in_prose: Doubles
    before_a_capital: Doubles
    """Of those capitalised in prose: where it may be an adjective in a name."""
    before_a_number: Doubles
    after_an_article: Doubles
    """With at most an adjective between."""
    by_gender: Doubles
    """A row for each of the language's genders, of the uses after one of its articles."""


def count_habits(
    corpus: IndexedCorpus, classes: Floats, rules: TermRules, monitor: Monitor
) -> Habits:
    def among(words: frozenset[str]) -> Mask:
        return np.array([*map(words.__contains__, corpus.words), False])  # Last, a line end.

    is_number = np.array([*(word[0].isdigit() for word in corpus.words), False])
    has_letters = np.array([*(word[0].isalpha() for word in corpus.words), False])
    is_adjective = np.append(np.isin(classes.argmax(axis=1), ADJECTIVAL), False)
    of_genders = [among(gender.articles) for gender in rules.genders]
    is_article = np.any([among(rules.articles), *of_genders], axis=0)
    is_adjective &= ~is_article
    sums = np.zeros((len(Habits._fields) - 1 + len(of_genders), len(corpus.words)))
    for start in monitor.track(range(0, corpus.length, BLOCK), _STAGE):
        span = start - 2, min(start + BLOCK, corpus.length) + 1
        ids, marks = corpus.read_ids(*span), read_marks(corpus, *span)
        at = 2 + np.flatnonzero(ids[2:-1] >= 0)
        has_capital, is_joined = marks & CAPITAL > 0, marks & PAUSE == 0
        in_prose = is_joined[at] & has_letters[ids[at - 1]] & ~has_capital[at - 1]
        before = ids[at - 1 - (is_adjective[ids[at - 1]] & is_joined[at - 1])]
        counted = (
            has_capital[at],
            in_prose,
            in_prose & has_capital[at],
            in_prose & has_capital[at] & is_joined[at + 1] & has_capital[at + 1],
            is_joined[at + 1] & is_number[ids[at + 1]],
            *(is_joined[at] & is_own[before] for is_own in (is_article, *of_genders)),
        )
        weights = corpus.postings.read_weights(*span)[at].astype(float)
        for row, counts in zip(sums, counted, strict=True):
            np.add.at(row, ids[at[counts]], weights[counts])
    plain = len(Habits._fields) - 1
    return Habits._make([*sums[:plain], sums[plain:]])


def inner_capitals(corpus: IndexedCorpus, monitor: Monitor) -> dict[int, tuple[str, float]]:
    """By id: the usual spelling with a later capital, as "E-Mail", and the share of all such."""
    spellings = Counter[str]()
    for block in written_text(corpus).blocks(_STAGE, monitor):
        chunks = (chunk for chunk in block.replace("–", "-").split() if not chunk[1:].islower())
        for chunk in filter(_INNER_CAPITAL.search, chunks):
            spellings.update(filter(_INNER_CAPITAL.search, WRITTEN_WORD.findall(chunk)))
    usual, uses = dict[int, str](), Counter[int]()
    for written in sorted(spellings, key=lambda written: (-spellings[written], written)):
        at = token_id(corpus, written)
        if at is not None and corpus.words[at] == fold(written) == written.lower():
            usual.setdefault(at, written)
            uses[at] += spellings[written]
    return {at: (written, uses[at] / max(corpus.counts[at], 1)) for at, written in usual.items()}
