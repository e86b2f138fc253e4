"""The variants of a word: its plural, its other spellings, and its parts joined or hyphenated."""

import re
from collections.abc import Mapping, Sequence, Set

from rarevec.model.language_pack import TermRules
from rarevec.monitor import Monitor
from rarevec.terms.reference import GeneralLanguage

_WORD = re.compile(r"[^ '-]+")
_TOKEN = re.compile(r"[^ -]+")
LEAST_COSINE = 0.55
"""Between known words that look like variants: "new" is not the singular of "news"."""
_LEAST_IF_LONG = 0.4
"""The same for a long word and its regular plural, which seldom look alike by chance."""
_SHORTEST_SINGULAR = 3
"""Letters. It is the least for any variant."""
_SHORTEST_RESPELLED = 7
"""Letters of an unknown word, for which only the spelling speaks."""
_STAGE = "Grouping variants"


class Variants:
    """A word is a variant only of another that the corpus uses, by the first rule that fits.

    If the words' `lemmas` are known, they take the place of the rules for plurals.
    """

    def __init__(
        self,
        words: Sequence[str],
        rules: TermRules,
        general: GeneralLanguage,
        lemmas: Mapping[str, str] | None,
        monitor: Monitor,
    ) -> None:
        self._general = general
        self._singulars = dict(lemmas or {})
        respelled: dict[str, str] = {}
        parts = dict.fromkeys(part for word in words for part in word.split("-")).keys()
        endings, steps = (
            tuple(old for old, _ in rules.plurals),
            len(rules.plurals + rules.spellings),
        )
        plurals = [word for word in parts if word.endswith(endings)] if lemmas is None else []
        for done, (old, new) in enumerate(rules.plurals):
            monitor.report(_STAGE, done, steps)
            for word in [word for word in plurals if word.endswith(old)]:
                # "-a" and "-i" end too many other words to be trusted without the vectors.
                shortest = _SHORTEST_SINGULAR if old.endswith(("s", "x")) else len(word) + 2
                self._try(self._singulars, word, word.removesuffix(old) + new, shortest, parts)
        for done, (old, new) in enumerate(rules.spellings, len(rules.plurals)):
            monitor.report(_STAGE, done, steps)
            for word in [word for word in parts if old in word and word.isalpha()]:
                self._try(
                    respelled, word, new.join(word.rsplit(old, 1)), _SHORTEST_RESPELLED, parts
                )
        self._keys = respelled | {
            plural: respelled.get(word, word) for plural, word in self._singulars.items()
        }

    def key(self, word: str) -> str:
        """The keys of a term's words, joined, are the same text in each variant."""
        if "-" in word:
            word = self._singulars.get(word, word)
            return "".join([self._keys.get(part, part) for part in word.split("-")])
        return self._keys.get(word, word)

    def agree(self, first: str, second: str) -> bool:
        """Whether two forms with one key are variants, as "managed" and "men aged" are not."""
        one, other = _WORD.findall(first), _WORD.findall(second)
        if len(one) == len(other) or self._singulars.keys().isdisjoint(one[:-1] + other[:-1]):
            return True
        return "".join(one[:-1]) in "".join(other) and "".join(other[:-1]) in "".join(one)

    def in_singular(self, term: str) -> str:
        return _TOKEN.sub(lambda token: self._singular(token[0]), term)

    def _singular(self, token: str) -> str:
        """An apostrophe may be within a word, or follow one."""
        words = [token] if token in self._singulars else token.split("'")
        return "'".join([self._singulars.get(word, word) for word in words])

    def _try(
        self, found: dict[str, str], word: str, other: str, shortest: int, parts: Set[str]
    ) -> None:
        """Add `other` to `found` if it is the first variant of `word`."""
        if other in parts and len(other) >= _SHORTEST_SINGULAR and word not in found:
            cosine = self._general.cosine(word, other)
            is_long_plural = len(other) >= _SHORTEST_RESPELLED and word[:-1] == other
            least = _LEAST_IF_LONG if is_long_plural else LEAST_COSINE
            if len(other) >= shortest if cosine is None else cosine >= least:
                found[word] = other
