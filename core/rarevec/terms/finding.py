"""From a corpus to its ranked terms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rarevec.contexts.capitals import uses_in_capitals
from rarevec.contexts.concordance import count_phrases
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.repeats import whole_uses
from rarevec.corpus.encoded import token_id, written_text
from rarevec.inference.missing import usual_min_count
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.monitor import Monitor
from rarevec.search.glossary import Glossary
from rarevec.terms.abbreviations import OtherName, find_abbreviations
from rarevec.terms.aliases import AliasFinder
from rarevec.terms.candidates import Candidates, WordFacts, find_candidates
from rarevec.terms.junk import LostSpaces, is_code
from rarevec.terms.ranking import IN_GLOSSARY, IS_DEFINED, doubt, score_candidates
from rarevec.terms.reference import GeneralLanguage
from rarevec.terms.term import Term, TermKind, plain_kind
from rarevec.terms.variants import Variants
from rarevec.text.words import HAN_RUN
from rarevec.vectors.arrays import Doubles, Floats

_LEAST_SCORE = -3.5
_POSSESSIVE = re.compile(r"'s? ")
_COMMON = 2e-5
"""Share of general text. So common a word is an alias only of a name that is `_ALIKE` it."""
_FAMILIAR = 2e-6
"""Share of general text. A word above it is no alias of a name whose known words are unlike it."""
_ALIKE = 0.5
"""A cosine."""
_MOSTLY = 0.75
"""Share of a term's uses that have capitals, above which it is a name or an abbreviation."""
_LONGEST_UNDEFINED = 5
"""Letters of an abbreviation that the text does not define."""
_IN_PROSE, _IN_SMALL_LETTERS = 0.3, 0.05
"""Shares of a word's uses in capitals, and of all its uses, without which case does not matter."""


class FoundTerms(NamedTuple):
    """The fields of `Terms` that finding gives."""

    corpus: IndexedCorpus
    ranked: list[Term]
    abbreviations: list[OtherName]
    aliases: list[OtherName]
    spellings: list[tuple[str, ...]]
    junk: frozenset[str]


class TermFinder:
    """The `general` vectors stand for general language."""

    def __init__(self, corpus: IndexedCorpus, general: Model | None, monitor: Monitor) -> None:
        self._monitor = monitor
        pack = language_pack(corpus.files.language)
        self._language = language = pack.rules
        self._rules, self._vectors = pack.term_rules, general
        self._glossary = Glossary() if pack.has_glossary else None
        self._text = written_text(corpus)
        self._abbreviations = [
            found
            for block in self._text.blocks("Finding abbreviations", monitor)
            for found in find_abbreviations(block, language.stop_words)
        ]
        self._whole = self._with_case(corpus)
        self._corpus = self._whole.distinct
        self._distinct_uses: dict[str, int] = {}
        """Of each form of each term."""
        self._in_capitals = frozenset(self._corpus.words[len(corpus.words) :])
        self._general = GeneralLanguage(self._corpus.words, language, self._vectors, monitor)
        self._variants = Variants(self._corpus.words, self._rules, self._general)
        self._junk = frozenset(self._find_junk())
        self._facts = self._describe_words()

    def find(self, min_count: int | None) -> FoundTerms:
        corpus, monitor, rules = self._corpus, self._monitor, self._rules
        min_count = min_count or max(usual_min_count(corpus.tokens) - 1, 1)
        candidates = find_candidates(self._whole, self._facts, min_count, monitor)
        vague = rules.general or self._language.stop_words
        scores = score_candidates(candidates, corpus, self._facts, self._general, vague, monitor)
        finder = AliasFinder(self._language, self._classes_of)
        blocks = self._text.blocks("Finding aliases", monitor)
        named = (found for block in blocks for found in finder.find(block))
        aliases = self._distinct(filter(self._is_specific, named))
        abbreviations = self._distinct(self._abbreviations)
        terms = self._with_names(self._terms(candidates, scores), abbreviations, aliases)
        used = (term for term in terms if self._count_distinct(term) >= min_count)
        ranked = sorted(
            (term for term in used if term.score >= _LEAST_SCORE),
            key=lambda term: (-term.score, term.text),
        )
        spelled = (self._spellings(term, min(min_count, 2)) for term in ranked)
        spellings = [forms for forms in spelled if len(forms) > 1]
        return FoundTerms(self._whole, ranked, abbreviations, aliases, spellings, self._junk)

    def _count_distinct(self, term: Term) -> int:
        return sum(self._distinct_uses[form] for form in term.forms)

    def _with_case(self, corpus: IndexedCorpus) -> IndexedCorpus:
        """Set apart the ordinary words that the text also uses in capitals, as terms."""
        uses, in_prose = uses_in_capitals(corpus, self._monitor)
        distinct = corpus.distinct
        is_term = whole_uses(in_prose) > usual_min_count(distinct.tokens)
        is_term &= in_prose >= _IN_PROSE * uses
        defined = (token_id(corpus, name.first) for name in self._abbreviations)
        is_term[[at for at in defined if at is not None and uses[at]]] = True
        ids = np.flatnonzero(is_term)
        words = [corpus.words[at] for at in ids]
        general = GeneralLanguage(words, self._language, self._vectors, self._monitor)
        has_both = distinct.counts[ids] - uses[ids] > _IN_SMALL_LETTERS * distinct.counts[ids]
        has_case = np.array(list(map(self._has_case, words)), bool)
        ids = ids[has_case & (general.is_stop_word | (general.is_ordinary & has_both))]
        return corpus.with_capitals_apart(ids.tolist())

    def _has_case(self, word: str) -> bool:
        return len(word) > 1 and self._language.normalise(word.upper()) == word != word.upper()

    def _find_junk(self) -> Iterator[str]:
        corpus = self._corpus
        words = self._monitor.track(corpus.words, "Counting the words", "words")
        counts = dict(zip(words, corpus.counts.tolist(), strict=True))
        lost_spaces = LostSpaces(counts, self._language.stop_words)
        unknown = [corpus.words[at] for at in np.flatnonzero(self._general.rows < 0).tolist()]
        for word in self._monitor.track(unknown, "Leaving out junk", "words"):
            # Without a dictionary, an ordinary word could pass for two that were run together.
            if is_code(word) or (
                self._glossary and lost_spaces.made(word) and not self._glossary.has(word)
            ):
                yield word

    def _describe_words(self) -> WordFacts:
        words, general = self._corpus.words, self._general
        excluded = self._junk | self._rules.general | self._language.stop_words
        is_content = [
            word not in excluded and word[0] != "<" and any(map(str.isalpha, word))
            if len(word) > 1
            else word not in excluded and bool(HAN_RUN.match(word))
            for word in self._monitor.track(words, "Looking up the words", "words")
        ]
        return WordFacts(
            is_content=np.array([*is_content, False]),
            is_link=np.array([*map(self._rules.links.__contains__, words), False]),
            is_stop_word=np.append(general.is_stop_word, False),
            is_ordinary=np.append(general.is_ordinary, False),
            classes=np.pad(general.classes, ((0, 1), (0, 0))),
            keys=[*self._variants.keys(self._monitor), ""],
        )

    def _classes_of(self, written: str) -> Floats | None:
        at = token_id(self._corpus, written)
        is_content = at is not None and self._facts.is_content[at]
        return self._general.classes[at] if is_content else None

    def _is_specific(self, alias: OtherName) -> bool:
        """In "the condition, also known as…", a common word only points back to the name."""
        for word, other in (alias[:2], alias[1::-1]):
            at = token_id(self._corpus, word)
            if at is None or not (word.islower() or self._general.is_ordinary[at]):
                continue
            share = self._general.shares[at]
            names = [other] if share >= _COMMON else other.split()
            cosines = [c for name in names if (c := self._general.cosine(word, name)) is not None]
            if share >= _FAMILIAR and max(cosines, default=share < _COMMON) < _ALIKE:
                return False
        return True

    def _terms(self, candidates: Candidates, scores: Doubles) -> Iterator[Term]:
        bounds = list(pairwise([*candidates.heads.tolist(), len(candidates.uses)]))
        hopeful = np.flatnonzero(scores >= _LEAST_SCORE - IN_GLOSSARY / 2).tolist()
        for group in self._monitor.track(hopeful, "Ranking terms", "terms"):
            first, forms, distinct = bounds[group][0], dict[str, int](), Counter[str]()
            for at in range(*bounds[group]):
                tokens = candidates.tokens[at].tolist()
                form = self._spelled(tokens, candidates.apostrophes[at].tolist())
                forms[form] = forms.get(form, 0) + candidates.uses.item(at)
                distinct[form] += candidates.distinct_uses.item(at)
            self._distinct_uses.update(distinct)
            text, score = next(iter(forms)), float(scores[group])
            if len(text) == 1:  # Such as a Chinese character for "year".
                continue
            is_phrase = candidates.tokens[first, 1] >= 0
            if is_phrase and self._glossary and self._glossary.has(text):
                score += IN_GLOSSARY
            kind = TermKind.PHRASE if is_phrase else TermKind.WORD
            if not is_phrase and candidates.in_capitals[group] > _MOSTLY:
                is_ordinary = self._general.is_ordinary[candidates.tokens[first, 0]]
                is_short = len(text) <= _LONGEST_UNDEFINED and not is_ordinary
                kind = TermKind.ABBREVIATION if is_short and text.isalnum() else kind
            elif candidates.capitalised[group] > _MOSTLY:
                kind = TermKind.NAME
            yield Term(
                text,
                kind,
                score,
                {
                    form: uses
                    for form, uses in forms.items()
                    if form == text or self._variants.agree(text, form)
                },
                distinct_uses=distinct[text],
            )

    def _spelled(self, tokens: Sequence[int], apostrophes: Sequence[bool]) -> str:
        words, text = [self._corpus.words[token] for token in tokens if token >= 0], ""
        for word, following, has_apostrophe in zip(words, words[1:], apostrophes, strict=False):
            if word in self._rules.elided:
                text += f"{word}'"
            elif has_apostrophe:
                text += f"{word}' " if word.endswith("s") else f"{word}'s "
            else:
                is_unspaced = self._language.code == "zh" and HAN_RUN.fullmatch(word + following)
                text += word if is_unspaced else f"{word} "
        return text + words[-1]

    def _as_term(self, written: str) -> str:
        words = written.split()
        return " ".join(w if w in self._in_capitals else self._language.normalise(w) for w in words)

    def _key(self, written: str) -> str:
        ids = (token_id(self._corpus, each) for each in self._language.tokenize(written))
        return "".join(self._facts.keys[at] for at in ids if at is not None)

    def _distinct(self, names: Iterable[OtherName]) -> list[OtherName]:
        """One for each pair of terms, in its most used spelling. The most often given lead."""
        alike: defaultdict[frozenset[str], list[OtherName]] = defaultdict(list)
        for each in sorted(set(names), reverse=True):
            alike[frozenset(map(self._key, each[:2]))].append(each)
        groups = sorted((each for keys, each in alike.items() if len(keys) == 2), key=len)[::-1]
        usual = (Counter(each[:2] for each in group).most_common(1)[0][0] for group in groups)
        return [
            next(each for each in group if each[:2] == pair)
            for group, pair in zip(groups, usual, strict=True)
        ]

    def _with_names(
        self, terms: Iterable[Term], abbreviations: list[OtherName], aliases: list[OtherName]
    ) -> list[Term]:
        """Whatever the text gives another name is a term, however long it is."""
        by_text = {term.text: term for term in terms}
        heads = {form: term.text for term in by_text.values() for form in term.forms}
        others: defaultdict[str, list[str]] = defaultdict(list)
        for first, second, _ in [*abbreviations, *aliases]:
            for name, other in ((first, second), (second, first)):
                others[heads.get(text := self._as_term(name), text)].append(other)
        new = [text for text in others if text not in by_text]
        for text, counts in zip(new, count_phrases(self._whole, new, self._monitor), strict=True):
            uses, distinct = (max(count, 1) for count in counts)
            self._distinct_uses[text] = distinct
            by_text[text] = Term(text, plain_kind(text), -IS_DEFINED, {text: uses}, (), distinct)
        for text, names in others.items():
            term = by_text[text]
            score = term.score + IS_DEFINED * doubt(float(self._count_distinct(term)))
            by_text[text] = replace(term, score=score, other_names=tuple(dict.fromkeys(names)))
        for short in (self._as_term(name.first) for name in abbreviations):
            text = heads.get(short, short)
            by_text[text] = replace(by_text[text], kind=TermKind.ABBREVIATION)
        return list(by_text.values())

    def _spellings(self, term: Term, min_count: int) -> tuple[str, ...]:
        """Each spelling once, in the singular if the corpus has that."""
        used = (form for form in term.forms if self._distinct_uses[form] >= min_count)
        forms = [form for form in used if len(form) > 3 and not _POSSESSIVE.search(form)]
        words = [self._variants.in_singular(form).split() for form in forms if len(forms) > 1]
        # Where only a part of the term varies, that part has a group of its own.
        if not words or any(len({each[end] for each in words}) == 1 for end in (0, -1)):
            return ()
        spellings: dict[str, str] = {}
        for form, singular in zip(forms, map(" ".join, words), strict=True):
            spellings.setdefault(singular, singular if singular in term.forms else form)
        return tuple(spellings.values())
