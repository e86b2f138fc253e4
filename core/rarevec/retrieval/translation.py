"""A query in another language than the corpus's, whose words find their nearest there.

All the starters are in one space. A word's translations count as uses of it, each by its chance, as
in the structured queries of Darwish and Oard (2003).
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from rarevec.errors import SettingError
from rarevec.model.language_pack import LanguagePack, language_pack
from rarevec.model.word_languages import in_dictionary, likeliest_language, starter_packs
from rarevec.monitor import Monitor, unheard
from rarevec.retrieval.results import MatchKind
from rarevec.retrieval.stems import Alternative, CorpusStems, QueryWord
from rarevec.retrieval.substitutes import Substitutes
from rarevec.retrieval.tokens import splitter_for
from rarevec.text.language import DEFAULT_LANGUAGE
from rarevec.text.words import WRITTEN_WORD, fold
from rarevec.vectors.arrays import Doubles, Floats, Longs, Mask, top, unit

Infer: TypeAlias = Callable[[str, str], Floats | None]
"""Gives a word that its language's base lacks a vector, if it can. It takes the language's code."""

_MOST_WORDS = 200
"""Different words of a query that are translated: the first."""
_MOST_TOKENS = 40_000
"""Of the corpus, among which translations are sought: the most used."""
_NEAREST = 30
"""Tokens whose frequency is looked at."""
_TRANSLATIONS = 8
_LEAST_COSINE = 0.3
_SURE_COSINE = 0.7
"""A word whose best translation is less near weighs less, down to nothing at `_LEAST_COSINE`."""
_TEMPERATURE = 0.15
"""A translation whose cosine is higher by so much is e times as likely."""
_POWER_OF_USE = 0.15
"""Its chance also grows with the passages that have it, to this power.

This, the temperature, the sure cosine and the number of translations were chosen on GIMP's manual.
"""
_OF_A_LOAN = 0.15
"""Taken from the cosine of an English word in other text. It has the English starter's own vector,
and would outdo every native word."""
_OF_A_FALSE_FRIEND = 0.15
"""A word of the same letters is no translation if its cosine is so far below the best. The encoder
that placed a starter's words saw them without their language, and so draws such words together."""
_LEAST_STRENGTH = 0.1
"""Of a translation, where the likeliest has 1."""
_OF_A_PART = 0.5
"""The weight of a part of a compound or of a dictionary's phrase, if the whole is translated."""
_LONGEST_PHRASE = 4
"""Words."""


class _TranslationTargets(NamedTuple):
    """The corpus's tokens that have a vector. One with a vector of the project's is here twice."""

    tokens: list[str]
    stems: Longs
    directions: Floats
    is_loan: Mask
    """The English dictionary has it, and that of the corpus's language does not."""


class Translator:
    def __init__(self, stems: CorpusStems, substitutes: Substitutes, infer: Infer) -> None:
        self._stems, self._substitutes, self._infer = stems, substitutes, infer
        self._pack = language_pack(stems.tokens.splitter.language.code)
        self._is_possible = self._pack.is_starter(stems.material.base)

    def language_of(self, query: str, named: str | None) -> str:
        """The code of the language in which it is read."""
        own = self._pack.rules
        if named is None:
            if not self._is_possible:
                return own.code
            words = own.tokenize(query)[:_MOST_WORDS]
            shares = {word: self._substitutes.share_as_typed(word) for word in words}
            return likeliest_language(words, own.code, shares)
        asked = language_pack(named)
        if asked.rules.code != own.code and not (asked.has_starter and self._is_possible):
            codes = ", ".join(sorted(pack.rules.code for pack in starter_packs()))
            raise SettingError(
                f"A query in {asked.rules.name} cannot search this text in {own.name}. Both "
                f"languages must have a starter model ({codes}), and the base must be the text's.",
                settings=("query_language",),
            )
        return asked.rules.code

    def read(self, query: str, language: str, monitor: Monitor) -> tuple[list[QueryWord], str]:
        """Its translated words, and those to be read as they stand: names, codes and slips."""
        pack, read, untranslated = language_pack(language), list[QueryWord](), list[str]()
        words = self._words(query, pack)
        in_phrases: set[str] = set()
        for phrase, key in self._phrases(words, pack):
            if (whole := self._translated(key, pack)).weight:
                whole.typed = " ".join(phrase)
                read.append(whole)
                in_phrases.update(phrase)
        telling = [word for word in words if word not in pack.rules.stop_words]
        by_word: dict[str, QueryWord] = {}
        for word in list(dict.fromkeys(telling))[:_MOST_WORDS]:
            monitor.check()
            if self._is_shared(word, pack):
                untranslated.append(word)
                continue
            by_word[word] = whole = self._translated(word, pack)
            parts = [self._translated(part, pack) for part in self._parts(word, pack)]
            parts = [part for part in parts if part.weight]
            for part in parts:
                part.typed, part.is_lacking = word, False
                part.scale(_OF_A_PART if whole.weight else 1)
            whole.is_lacking = bool(whole.weight) or not parts
            whole.scale(_OF_A_PART if word in in_phrases else 1)
            read += whole, *parts
        for pair in pairwise(telling):
            if all(word in by_word for word in pair):
                self._add_compound(by_word[pair[0]], by_word[pair[1]])
        typed = {fold(word): word for word in WRITTEN_WORD.findall(query)}
        for found in read:
            found.typed = typed.get(found.typed, found.typed)
        return read, " ".join(typed.get(word, word) for word in untranslated)

    def _words(self, query: str, pack: LanguagePack) -> list[str]:
        """A hyphenated one stays whole if the starter has it."""
        rules, starter = pack.rules, pack.starter()
        return [
            part
            for word in rules.tokenize(query)
            for part in ([word] if starter.find_folded(word) is not None else rules.parts(word))
        ]

    def _phrases(
        self, words: Sequence[str], pack: LanguagePack
    ) -> Iterator[tuple[Sequence[str], str]]:
        """The runs of words that the starter has as one row, each with that row's key."""
        starter, stop_words = pack.starter(), pack.rules.stop_words
        words = words[:_MOST_WORDS]
        lemmas = list(map(pack.folded_lemma, words))
        for start in range(len(words)):
            for stop in range(start + 2, min(start + _LONGEST_PHRASE, len(words)) + 1):
                run, plain = words[start:stop], lemmas[start:stop]
                forms = run, [plain[0], *run[1:]], [*run[:-1], plain[-1]], plain
                keys = [key for key in map("_".join, forms) if starter.find_folded(key) is not None]
                if keys and run[0] not in stop_words and run[-1] not in stop_words:
                    yield run, keys[0]

    def _parts(self, word: str, pack: LanguagePack) -> Sequence[str]:
        if len(parts := pack.rules.parts(word)) > 1:
            return [part for part in parts if part not in pack.rules.stop_words]
        return splitter_for(pack.rules.code).parts(word)

    def _is_shared(self, word: str, pack: LanguagePack) -> bool:
        """Whether it is a number, or a name or jargon of the corpus that the language lacks."""
        if not any(map(str.isalpha, word)):
            return True
        if in_dictionary(word, pack):
            return False
        is_unknown = pack.starter().find_folded(word) is None
        return self._substitutes.has(word) or (
            is_unknown
            and not splitter_for(pack.rules.code).parts(word)
            and any(chance > 0.5 for _, chance in self._substitutes.corrections(word))
        )

    def _translated(self, word: str, pack: LanguagePack) -> QueryWord:
        stems, starter = self._stems, pack.starter()
        row = starter.find(word)
        vector = self._infer(word, pack.rules.code) if row is None else starter.matrix[row]
        read = QueryWord(word, 0, stems.row(0), is_lacking=True)
        if vector is None:
            return read
        space = starter.space(unheard())
        read.meaning = space.direction(vector)
        found, nearest = self._translations(word, read.meaning)
        if not in_dictionary(word, self._pack) and self._substitutes.has(word):
            # A loan, or a passage that is in the query's language.
            same = stems.alternatives([word], 1, MatchKind.SPELLING)
            found = same + [other for other in found if other.stems not in [s.stems for s in same]]
            nearest = max(nearest, _SURE_COSINE)
        sureness = np.clip((nearest - _LEAST_COSINE) / (_SURE_COSINE - _LEAST_COSINE), 0, 1)
        if found and sureness:
            chances = np.array([other.strength for other in found], np.float32)
            chances *= sureness / chances.sum()
            read.alternatives = found
            read.weight = float(chances @ [stems.match_weight(other.stems) for other in found])
            read.vector = chances @ np.array([stems.sum(other.stems) for other in found])
        return read

    def _translations(self, word: str, meaning: Floats) -> tuple[list[Alternative], float]:
        """Likeliest first, and the highest cosine."""
        targets = self._targets
        cosines = targets.directions @ meaning
        near = [at for at in top(cosines, _NEAREST).tolist() if cosines[at] >= _LEAST_COSINE]
        own = self._stems.tokens.stems.get(self._stems.tokens.splitter.stems([word])[0])
        alike = [cosines[at] for at in near if targets.stems[at] == own]
        if alike and alike[0] < cosines[near[0]] - _OF_A_FALSE_FRIEND:
            near = [at for at in near if targets.stems[at] != own]
        if not near:
            return [], 0
        scores: Doubles = cosines[near] - _OF_A_LOAN * targets.is_loan[near]
        odds = np.exp(scores / _TEMPERATURE)
        odds *= self._stems.frequencies[targets.stems[near]] ** _POWER_OF_USE
        found: dict[int, Alternative] = {}
        for place in np.argsort(-odds, kind="stable").tolist():
            stem, strength = int(targets.stems[near[place]]), float(odds[place] / odds.max())
            if strength >= _LEAST_STRENGTH and stem not in found:
                token = targets.tokens[near[place]]
                kind = MatchKind.SPELLING if token == word else MatchKind.MEANING
                found[stem] = Alternative((stem,), strength, kind, token)
        return list(found.values())[:_TRANSLATIONS], float(scores.max())

    def _add_compound(self, first: QueryWord, second: QueryWord) -> None:
        """One word of the corpus answers both, if it is nearer to their sum than to either."""
        if first.meaning is None or second.meaning is None or not len(self._targets.stems):
            return
        targets, both = self._targets, unit(first.meaning + second.meaning)
        direction = targets.directions[at := int((targets.directions @ both).argmax())]
        cosine, stem = direction @ both, int(targets.stems[at])
        if cosine >= max(_SURE_COSINE, direction @ first.meaning, direction @ second.meaning):
            for word in (first, second):
                others = [other for other in word.alternatives if other.stems != (stem,)]
                compound = Alternative((stem,), 1, MatchKind.MEANING, targets.tokens[at])
                word.alternatives = [*others, compound]

    @cached_property
    def _targets(self) -> _TranslationTargets:
        stems, material, tokens = self._stems, self._stems.material, self._stems.tokens
        uses = material.uses * (stems.frequencies[tokens.own_stems] > 0)
        numbers, vectors = [], []
        for number in top(uses.astype(np.float32), _MOST_TOKENS).tolist():
            token = tokens.tokens[number]
            if uses[number] and token.isalpha() and token not in tokens.stop_words:
                own = material.vectors(token)
                numbers += [number] * len(own)
                vectors += own
        matrix = np.array(vectors, np.float32).reshape(-1, material.base.dim)
        names = [tokens.tokens[number] for number in numbers]
        english = language_pack(DEFAULT_LANGUAGE)
        loans = [
            in_dictionary(name, english) and not in_dictionary(name, self._pack) for name in names
        ]
        directions = stems.space.direction(matrix)
        return _TranslationTargets(
            names, tokens.own_stems[numbers], directions, np.array(loans, bool)
        )
