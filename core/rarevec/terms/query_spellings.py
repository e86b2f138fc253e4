"""How a corpus writes what a query writes otherwise: together, apart, or with other letters."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from rarevec.terms.general_words import GeneralWords
from rarevec.terms.stemmed import StemmedCorpus
from rarevec.text.speller import Speller
from rarevec.text.words import JOINT

_SHORTEST_PART = 2
"""Letters of a word in a compound."""
_SHORTEST_RESPELLED = 4
"""Letters. A shorter word that the corpus lacks is more likely an abbreviation than a slip."""
_SHORTEST_UNCHECKED = 7
"""The same, in a language whose words are not known: shorter ones are often one slip apart."""
_SHORTEST_BY_RULE = 6
"""Letters of a word whose regional spelling no vector confirms: "four" is not "for"."""
_LONGEST = 60
"""Letters of a word that is tried in two parts."""
_LEAST_CHANCE = 0.8
"""Of the correction of a slip."""
_LEAST_COSINE = 0.6
"""Between two known words that are taken for spellings of one."""
_LEAST_KEYNESS = 2
"""How many times as often as general text the corpus must use a compound with a stop word."""
_GENERAL_WORDS = 60_000
"""The commonest words of the base. A slip may be for one of them, and not for the corpus's."""
_GENERAL_WEIGHT = 0.2
"""Of general text against the corpus, in the words that users mean to type."""
_DEFINED_SHARE = 1e-7
"""The frequency of a word that only the glossary has: about that of the starter's rarest."""


class Respeller:
    """Without `general`, nothing tells a slip from a real word that the corpus lacks."""

    def __init__(self, text: StemmedCorpus, general: GeneralWords | None) -> None:
        self._text, self._general = text, general
        self._by_letters: dict[str, str] = {}
        for word in text.counts:
            if (letters := _bare_letters(word)) != word:
                self._by_letters.setdefault(letters, word)

    def together(self, phrase: str) -> Iterator[str]:
        """Two words as one."""
        text, words = self._text, phrase.split()
        if len(words) != 2 or len(words[1]) < _SHORTEST_PART or words[0].isdigit():
            return
        is_grammar = [word in text.pack.rules.stop_words for word in words]
        # "up stream" and "log in" are one word, but "me an" and "my file" are not.
        for joined in () if all(is_grammar) else ("".join(words), "_".join(words)):
            own = text.as_written(joined)
            if not own or text.is_stop_word(own) or text.is_stop_word(text.singular(own)):
                continue
            is_exact = text.singular(own) == text.singular(joined)
            if not any(is_grammar) or (is_exact and self._is_key_word(own, is_grammar[1])):
                yield own

    def apart(self, word: str) -> Iterator[str]:
        """One word with a hyphen, an underscore or a space in it, most used first."""
        if len(word) < 2 * _SHORTEST_PART:
            return
        text = self._text
        forms = (self._by_letters.get(_bare_letters(form), "") for form in self._forms(word))
        found = [form for form in forms if JOINT.search(form)]
        cuts = (
            range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1) if len(word) <= _LONGEST else ()
        )
        for first, second in ((word[:cut], word[cut:]) for cut in cuts):
            if first in text.counts and second in text.counts and self._is_compound(first, second):
                found.append(f"{first} {second}")
        found += [word.replace("_", " ")] if "_" in word.strip("_") else []
        yield from sorted(found, key=text.uses, reverse=True)

    def regional(self, word: str) -> Iterator[str]:
        """With other accents, or by the language's rules of spelling."""
        bare = _bare_letters(word)
        if word.isalpha():
            accented = (self._by_letters.get(bare, ""), bare)
            used = (form for form in accented if form.isalpha() and form in self._text.counts)
            # Accents are left out for ease, but added only on purpose: "maïs" is not "mais".
            is_own = word != bare and self._general and self._general.is_defined(word)
            yield from (form for form in used if not is_own or self._is_variant(word, form))
        for pair in self._text.pack.term_rules.spellings:
            for old, new in (pair, pair[::-1]):
                other = new.join(word.rsplit(old, 1))
                own = other != word and self._text.as_written(other)
                if own and (own == other or self._is_known(other)) and self._is_variant(word, own):
                    yield own

    def corrected(self, word: str) -> Iterator[str]:
        """The word that it is most likely a slip for."""
        if len(word) < (_SHORTEST_RESPELLED if self._general else _SHORTEST_UNCHECKED):
            return
        if self._text.pack.is_packed and self._general and self._general.is_defined(word):
            return  # A pack's dictionary lists no slips, as the glossary does.
        text, chances = self._text, defaultdict[tuple[str, ...], float](float)
        meant = self._speller.meant(word, self._general_share(word))
        for other, chance in meant:
            chances[text.key(other)] += chance
        if meant and chances[text.key(best := meant[0][0])] >= _LEAST_CHANCE:
            own = text.as_written(best)
            yield from [own] if own and not text.is_stop_word(own) else []

    def _is_key_word(self, word: str, is_surely_word: bool) -> bool:
        if not (self._general and word.isalpha()):
            return False
        is_word = is_surely_word or self._general.is_defined(word)
        return is_word and self._general.keyness(word) >= _LEAST_KEYNESS

    def _is_compound(self, first: str, second: str) -> bool:
        stop_words = self._text.pack.rules.stop_words
        return stop_words.isdisjoint((first, second)) and self._text.uses(f"{first} {second}") > 1

    def _is_known(self, word: str) -> bool:
        return bool(self._general and self._general.general_share(word))

    def _is_variant(self, word: str, other: str) -> bool:
        if self._general:
            one, two = map(self._general.in_general, (word, other))
            if one is not None and two is not None:
                return float(one @ two) >= _LEAST_COSINE
        return len(word) >= _SHORTEST_BY_RULE

    def _forms(self, word: str) -> list[str]:
        return self._general.plain_forms(word) if self._general else [word]

    def _general_share(self, word: str) -> float:
        own = self._text.counts.get(word, 0) / self._text.corpus.distinct.tokens
        if not self._general:
            return own
        share = self._general.general_share(word)
        share = share or _DEFINED_SHARE * self._general.is_defined(word)
        return max(own, _GENERAL_WEIGHT * share)

    @cached_property
    def _speller(self) -> Speller:
        tokens = self._text.corpus.distinct.tokens
        shares = {word: count / tokens for word, count in self._text.counts.items()}
        if general := self._general:
            for word in map(str.lower, islice(general.space.words, _GENERAL_WORDS)):
                shares[word] = shares.get(word, 0) + _GENERAL_WEIGHT * general.general_share(word)
        return Speller(list(shares), list(shares.values()))


def _bare_letters(word: str) -> str:
    """Without accents, hyphens and underscores."""
    if not word.isascii():
        word = "".join(
            c for c in unicodedata.normalize("NFD", word) if not "\u0300" <= c <= "\u036f"
        )
    return word if word.isalnum() else JOINT.sub("", word)
