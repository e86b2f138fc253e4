"""The lemma of any word of a packed language: from the table, from its last part, or its ending."""

from math import log
from typing import NamedTuple

from rarevec.model.language_pack import LanguagePack, WordClass, plain_forms
from rarevec.model.packed import WordTable
from rarevec.vectors.arrays import Mask

_SHORTEST_PART = 3
"""Letters."""
_SHORTEST_LONE_HEAD = 5
"""Letters of a last part, if the table has nothing that comes before it."""
_FEWEST_OF_A_LONE_HEAD = 100
"""Its count in the table. Many a name ends in some rare word."""
_LONGEST_PART = 30
"""Letters."""
_OF_A_LETTER = 1.5
_OF_A_KNOWN_MODIFIER = 4.0
"""Both are added to the log count of a last part, to choose between the ways to split a word."""


class Analysis(NamedTuple):
    lemma: str
    """Folded."""
    row: int = -1
    """That of the word whose classes it has: itself, its last part or its plain form."""
    modifier: int = -1
    """The row of the part before the last."""


class WordAnalyser:
    def __init__(self, pack: LanguagePack, table: WordTable) -> None:
        self.pack, self.table = pack, table
        self._has_classes: Mask = table.classes.max(axis=1) > 0
        self._may_be_head = self._has_classes & (table.classes.argmax(axis=1) != WordClass.ADVERB)
        self._found: dict[str, Analysis] = {}

    def analyse(self, word: str) -> Analysis:
        """`word` is a token. A name, and a word of which nothing is known, have no rows."""
        if (found := self._found.get(word)) is None:
            found = self._found[word] = self._analyse(word)
        return found

    def last_part(self, word: str) -> str:
        """Also of a compound that the table has. It is `word`, if that cannot be split."""
        split = self._as_compound(last := word.rpartition("-")[2] or word)
        if split is None or split.modifier < 0:
            return last
        return self.last_part(self.table.words[split.row].lower())

    def _analyse(self, word: str) -> Analysis:
        row = self.table.row(word)
        if row is not None and self._has_classes[row]:
            return Analysis(self._lemma(row), row)
        if row is not None and self.table.sense_counts[row]:  # A name that a dictionary has.
            return Analysis(self._lemma(row))
        start, hyphen, last = word.rpartition("-")
        if start and last:
            lemma, head, _ = self.analyse(last)
            return Analysis(start + hyphen + lemma, head, self._last_word(start))
        return self._as_compound(word) or self._by_ending(word) or Analysis(word)

    def _as_compound(self, word: str) -> Analysis | None:
        if not self.pack.rules.joints:
            return None
        splits: list[tuple[float, Analysis]] = []
        first = max(_SHORTEST_PART, len(word) - _LONGEST_PART)
        for cut in range(first, len(word) - _SHORTEST_PART + 1):
            row = self.table.row(last := word[cut:])
            if row is None or not self._may_be_head[row] or last in self.pack.rules.stop_words:
                continue
            modifier = self._last_word(word[:cut], may_be_name=len(last) >= _SHORTEST_LONE_HEAD)
            count = self.table.counts[row]
            is_sure = len(last) >= _SHORTEST_LONE_HEAD and count >= _FEWEST_OF_A_LONE_HEAD
            if modifier >= 0 or is_sure:
                merit = log(count) + _OF_A_LETTER * len(last)
                merit += _OF_A_KNOWN_MODIFIER * (modifier >= 0)
                splits.append((merit, Analysis(word[:cut] + self._lemma(row), row, modifier)))
        return max(splits)[1] if splits else None

    def _last_word(self, start: str, *, may_be_name: bool = True) -> int:
        """The row of the longest word that ends `start`, before any joint, or -1.

        It must be a dictionary's, unless it is all of `start` and `may_be_name`.
        """
        joints = [joint for joint in self.pack.rules.joints if start.endswith(joint)]
        stems = [start, *map(start.removesuffix, joints)]
        cuts = range(max(len(start) - _LONGEST_PART, 1), len(start) - _SHORTEST_LONE_HEAD + 1)
        for cut in (0, *cuts):
            for stem in stems:
                row = self.table.row(stem[cut:]) if len(stem) - cut >= _SHORTEST_PART else None
                if row is not None and (self._has_classes[row] or (may_be_name and not cut)):
                    return row
        return -1

    def _by_ending(self, word: str) -> Analysis | None:
        for plain in plain_forms(word, self.pack.inflections):
            row = self.table.row(plain)
            if row is not None and self._may_be_head[row] and len(plain) >= _SHORTEST_LONE_HEAD:
                return Analysis(self._lemma(row), row)
        return None

    def _lemma(self, row: int) -> str:
        lemma: str = self.table.words[self.table.lemmas[row]]
        return lemma.lower()
