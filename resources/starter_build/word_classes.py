"""How often each of the starter's words is a noun, a verb and so on, by WordNet's tagged texts."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rarevec.lexicons.nltk_reader import QuickWordNetReader
from rarevec.model.language_pack import WordClass
from rarevec.vectors.arrays import Bytes

_CLASSES = {
    "n": WordClass.NOUN, "v": WordClass.VERB, "a": WordClass.ADJECTIVE, "r": WordClass.ADVERB,
}  # fmt: skip
_PARTS_BY_NUMBER = dict(zip("12345", "nvara", strict=True))
_UNTAGGED_SENSE = 0.5
_INFLECTED = 0.3
"""An inflected form has this share of its lemma's uses."""


def word_classes(words: Sequence[str], wordnet: Path) -> Bytes:
    """Shares of 255, by `WordClass`. A word that WordNet has only with capitals gets zeros."""
    reader, tagged = QuickWordNetReader(wordnet), Counter[tuple[str, str]]()
    for line in (wordnet / "cntlist.rev").read_text().splitlines():
        key, _, count = line.split()
        lemma, _, sense = key.partition("%")
        tagged[lemma, _PARTS_BY_NUMBER[sense[0]]] += int(count)

    weights = np.zeros((len(words), len(WordClass)))
    for row, word in enumerate(words):
        for part, usual in _CLASSES.items():
            for lemma in set(reader._morphy(word, part)):
                senses = sum(lemma in each.lemma_names() for each in reader.synsets(lemma, part))
                weight = tagged[lemma, part] + _UNTAGGED_SENSE * senses if senses else 0
                is_inflected = lemma != word
                is_participle = is_inflected and part == "v" and not word.endswith("s")
                column = WordClass.PARTICIPLE if is_participle else usual
                weights[row, column] += weight * (_INFLECTED if is_inflected else 1)
    totals = np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    shares: Bytes = np.rint(255 * weights / totals).astype(np.uint8)
    return shares
