"""Cutting each definition down to the few words of the starter that best stand for it."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from rarevec import Monitor, Vectors
from rarevec.inference.fused.keywords import weight_at
from rarevec.model.model import as_model
from rarevec.search.glossary import WIKIPEDIA, GlossarySense, headword_key
from rarevec.text.language import get_language
from rarevec.text.words import fold, parts, tokenize
from rarevec.vectors.arrays import Floats, unit
from starter_build.definitions import Definition
from starter_build.teaching import Encode, ridge

_MOST_KEYWORDS, _FEWEST_KEYWORDS = 6, 3
_MOST_SYNONYMS, _MOST_SENSES = 4, 6
_LEAST_GAIN = 0.002
"""In cosine. A word that adds less is filler."""


def make_entries(
    senses: Mapping[str, Sequence[Definition]], starter: Vectors, encode: Encode, monitor: Monitor
) -> dict[str, list[GlossarySense]]:
    """`senses` and the result are by `headword_key`."""
    chooser, targets = KeywordChooser(starter, monitor), _targets(senses, starter, encode)

    def keywords_of(definition: Definition, key: str) -> tuple[str, ...]:
        tokens = tokenize(definition.text)
        words = (word for each in tokens for word in ([each] if each in starter else parts(each)))
        return chooser.choose((w for w in words if w != key), targets.get(definition.as_sentence))

    entries = {}
    for key in monitor.track(senses, "Choosing keywords", "headwords"):
        found = []
        for each in senses[key]:
            # A form such as "plural of X" has X as its other name, and the keywords of X.
            of_lemma = (x for x in senses.get(headword_key(each.form_of), ()) if x.text)
            defined = each if each.text else next(of_lemma, None)
            names = [
                fold(name) for name in (*each.names, each.form_of) if headword_key(name) != key
            ]
            synonyms = tuple(dict.fromkeys(name for name in names if name in starter))
            keywords = keywords_of(defined, key) if defined else ()
            if keywords or synonyms:
                found.append(GlossarySense(each.origin, synonyms[:_MOST_SYNONYMS], keywords))
        if found and not key.isdigit():  # "1/4" has the key of "14".
            entries[key] = list(dict.fromkeys(found))[:_MOST_SENSES]
    return entries


class KeywordChooser:
    def __init__(self, starter: Vectors, monitor: Monitor) -> None:
        self._starter = starter
        self._weighted = starter.matrix * as_model(starter).space(monitor).importance[:, None]
        stop_words = get_language("en").stop_words
        self._rows = {
            word: row
            for row, word in enumerate(starter.words)
            if word not in stop_words and len(word) > 1 and not word[0].isdigit()
        }

    def choose(self, words: Iterable[str], target: Floats | None) -> tuple[str, ...]:
        """Each next word is the one that brings their weighted sum nearest to `target`.

        By default that is the sum of all the words, in which the first count most.
        """
        rows = [self._rows[word] for word in dict.fromkeys(words) if word in self._rows]
        vectors = self._weighted[rows]
        if target is None:
            target = (1 / (1 + np.arange(len(rows), dtype=np.float32) / 10)) @ vectors
        target = unit(target)
        chosen: list[int] = []
        total, best = np.zeros_like(target), -1.0
        for place in range(min(_MOST_KEYWORDS, len(rows))):
            sums = total + weight_at(place) * vectors
            cosines = unit(sums) @ target
            cosines[chosen] = -np.inf
            if (
                cosines[at := int(cosines.argmax())] < best + _LEAST_GAIN
                and place >= _FEWEST_KEYWORDS
            ):
                break
            chosen.append(at)
            total, best = sums[at], cosines[at]
        return tuple(self._starter.words[rows[at]] for at in chosen)


def _targets(
    senses: Mapping[str, Sequence[Definition]], starter: Vectors, encode: Encode
) -> dict[str, Floats]:
    """Where the encoder puts each definition among the starter's words.

    Wikipedia's are left out: they are most of the text, and plain enough without it.
    """
    wanted = (x for some in senses.values() for x in some if x.text and x.origin != WIKIPEDIA)
    texts = {text: at for at, text in enumerate(dict.fromkeys(x.as_sentence for x in wanted))}
    encoded = encode(list(texts))
    encoded -= encoded.mean(axis=0)
    known = [
        (texts[some[0].as_sentence], row)
        for row, word in enumerate(starter.words)
        if 0 < len(some := senses.get(headword_key(word), ())) <= 2 and some[0].as_sentence in texts
    ]
    inputs, rows = np.transpose(known)
    mapped = unit(encoded @ ridge(encoded[inputs], starter.matrix[rows]))
    return dict(zip(texts, mapped, strict=True))
