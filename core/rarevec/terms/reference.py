"""What is known of a corpus's words from general language: frequency, meaning, part of speech."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rarevec.corpus.encoded import Corpus, token_id
from rarevec.model.language_pack import WordClass, language_pack
from rarevec.model.model import Model
from rarevec.monitor import Monitor
from rarevec.terms.compounds import WordAnalyser
from rarevec.text.language import Language
from rarevec.text.word_index import tracked
from rarevec.vectors.arrays import Doubles, Floats, Longs, Mask, cosine, unit
from rarevec.vectors.table import Vectors, folded_rows

_WORDS_SAMPLED = 2000
_SHARED_IF_TRAINED = 0.95
"""Share of a base's words. It is below 1, since another program may have split the text."""


class GeneralLanguage:
    """Each array has an entry for each of `words`. With no `general` vectors, little is known."""

    def __init__(
        self, words: Sequence[str], language: Language, general: Model | None, monitor: Monitor
    ) -> None:
        self.space = None if general is None else general.space(monitor)
        pack = language_pack(language.code)
        known_classes = (
            pack.word_classes if general is not None and pack.is_starter(general) else None
        )
        self.has_word_classes = known_classes is not None
        self.rows: Longs = np.full(len(words), -1)
        """In the general vectors, or -1."""
        self._head_rows: Longs = self.rows.copy()
        """Those of an unknown compound's last part, which tells what kind of thing it is."""
        self._modifier_rows: Longs = self.rows.copy()
        """Those of the part before it, if the language writes its compounds as one word."""
        table = pack.word_table if self.has_word_classes else None
        self.analyser = WordAnalyser(pack, table) if table else None
        if general is not None:
            all_words = tracked(words, "Looking up the words", monitor)
            self.rows[:] = self._head_rows[:] = folded_rows(general, all_words)
            compounds = [at for at in np.flatnonzero(self.rows < 0).tolist() if "-" in words[at]]
            heads = (words[at].rpartition("-")[2] for at in compounds)
            self._head_rows[compounds] = folded_rows(general, heads)
        class_rows = self._head_rows.copy()
        if self.analyser:
            for at, word in enumerate(tracked(words, "Looking up the words", monitor)):
                _, class_rows[at], modifier = self.analyser.analyse(word)
                if self.rows[at] < 0 <= class_rows[at]:
                    self._head_rows[at], self._modifier_rows[at] = class_rows[at], modifier
        self.is_stop_word = np.array([word in language.stop_words for word in words], bool)
        self.classes: Floats = np.zeros((len(words), len(WordClass)), np.float32)
        """The share of a word's uses in each `WordClass`."""
        if known_classes is not None:
            self.classes += known_classes[class_rows] / np.float32(255)
            self.classes[class_rows < 0] = 0
        self.is_listed: Mask = self.classes.max(axis=1) > 0
        """A dictionary has it or its last part, and not as a name."""
        self.is_ordinary = self.is_stop_word | (self.is_listed & (class_rows == self.rows))
        self.is_ordinary |= np.array(list(map(str.isupper, words)), bool)
        """A dictionary has it in small letters. Only such a word is set apart in capitals."""
        unlisted = np.flatnonzero(~self.is_listed)
        if self.has_word_classes:
            self.classes[
                unlisted, [pack.class_by_ending(words[at]) for at in unlisted.tolist()]
            ] = 1
        else:
            self.classes[unlisted, WordClass.NOUN] = 1

    @cached_property
    def shares(self) -> Doubles:
        """Of all the tokens of general text. It is 0 for an unknown word."""
        if self.space is None:
            return np.zeros(len(self.rows))
        shares: Doubles = self.space.counts[self.rows] / self.space.total_count * (self.rows >= 0)
        return shares

    def directions(self, ids: Longs) -> Floats:
        """Zeros for a word of which nothing is known."""
        directions = self.row_directions(self._head_rows[ids])
        directions[self._head_rows[ids] < 0] = 0
        if len(compounds := np.flatnonzero(self._modifier_rows[ids] >= 0)):
            modifiers = self.row_directions(self._modifier_rows[ids[compounds]])
            directions[compounds] = unit(directions[compounds] + modifiers)
        return directions

    def row_directions(self, rows: Sequence[int] | Longs) -> Floats:
        """Of the general vectors. A pack's are those of the lemmas."""
        if self.space is None:
            return np.zeros((len(rows), 1), np.float32)
        own = self.analyser.table.lemmas[rows] if self.analyser else rows
        return self.space.direction(self.space.base.matrix[own])

    def cosine(self, first: str, second: str) -> float | None:
        """`None` unless both words are known."""
        if self.space is None:
            return None
        base = self.space.base
        if (one := base.find(first)) is None or (other := base.find(second)) is None:
            return None
        return cosine(base.matrix[one], base.matrix[other])


def general_vectors(corpus: Corpus, base: Model | None) -> Model | None:
    """The starter of the corpus's language, or else a `base` that is of other text in it."""
    pack = language_pack(corpus.files.language)
    if pack.has_starter:
        return pack.starter()
    if base is None or base.language not in (None, pack.rules.code) or is_trained_on(base, corpus):
        return None
    return base


def is_trained_on(base: Vectors, corpus: Corpus) -> bool:
    """Vectors of general text have many words that any one corpus lacks."""
    sample = base.words[:: len(base) // _WORDS_SAMPLED + 1]
    shared = sum(token_id(corpus, word) is not None for word in sample)
    return shared >= _SHARED_IF_TRAINED * len(sample)
