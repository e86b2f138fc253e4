"""What finding terms needs to know of each word of a corpus."""

from collections.abc import Iterable, Iterator, Sequence, Set

import numpy as np

from rarevec.contexts.capitals import uses_in_capitals
from rarevec.contexts.indexed import IndexedCorpus
from rarevec.contexts.repeats import whole_uses
from rarevec.corpus.encoded import token_id
from rarevec.inference.missing import usual_min_count
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.monitor import Monitor, part
from rarevec.search.glossary import Glossary
from rarevec.terms.grammar import Grammar
from rarevec.terms.junk import LostSpaces, is_code
from rarevec.terms.reference import GeneralLanguage
from rarevec.terms.shapes import Shapes
from rarevec.terms.tally import WordFacts
from rarevec.terms.variants import Variants
from rarevec.text.word_index import tracked
from rarevec.text.words import HAN_RUN
from rarevec.vectors.arrays import Hashes, Mask

_IN_PROSE = 0.3
"""Share of a word's uses in capitals that must be outside headings, for case to matter."""
_IN_SMALL_LETTERS = 0.05
"""Share of all its uses that must be in small letters, for case to matter."""
_AS_MODIFIER = np.array([1, 0.7, 0, 0.3, 0], np.float32)
"""By `WordClass`: how likely a word before a run is to be part of the same noun phrase."""
_AS_CONTINUATION = np.array([1, 1, 0, 0, 0], np.float32)
"""The same for a word after it. A language's shapes take the place of both."""


def ids_with_case(
    corpus: IndexedCorpus, abbreviations: Sequence[str], vectors: Model | None, monitor: Monitor
) -> list[int]:
    """The ordinary words that the text also uses in capitals, as terms."""
    uses, in_prose = uses_in_capitals(corpus, monitor)
    distinct, language = corpus.distinct, language_pack(corpus.files.language).rules
    is_term = whole_uses(in_prose) > usual_min_count(distinct.tokens)
    is_term &= in_prose >= _IN_PROSE * uses
    defined = (token_id(corpus, short) for short in set(abbreviations))
    is_term[[at for at in defined if at is not None and uses[at]]] = True
    ids = np.flatnonzero(is_term)
    words = [corpus.words[at] for at in ids]
    general = GeneralLanguage(words, language, vectors, monitor)
    has_both = distinct.counts[ids] - uses[ids] > _IN_SMALL_LETTERS * distinct.counts[ids]
    has_case = np.array(
        [
            len(word) > 1 and language.normalise(word.upper()) == word != word.upper()
            for word in words
        ],
        bool,
    )
    return list(ids[has_case & (general.is_stop_word | (general.is_ordinary & has_both))].tolist())


class DescribedWords:
    """The `vectors` stand for general language."""

    def __init__(self, corpus: IndexedCorpus, vectors: Model | None, monitor: Monitor) -> None:
        self.corpus, self.pack = corpus, language_pack(corpus.files.language)
        self.glossary = Glossary() if self.pack.has_glossary else None
        self.general = GeneralLanguage(corpus.words, self.pack.rules, vectors, part(monitor, 0.3))
        self.junk = frozenset(self._find_junk(part(monitor, 0.3)))
        rules = self.pack.term_rules
        self.grammar = self.shapes = None
        if self.general.analyser and rules.shapes:
            self.grammar = Grammar(corpus, self.general, self.general.analyser, part(monitor, 0.1))
            self.shapes = Shapes(corpus.words, self.grammar.classes, rules)
        self.classes = (self.grammar or self.general).classes
        lemmas = self.grammar.keys if self.grammar else None
        self.variants = Variants(corpus.words, rules, self.general, lemmas, part(monitor, 0.15))
        self.facts = self._describe(part(monitor, 0.15))

    def key(self, ids: Iterable[int]) -> str:
        """That of a run of tokens, which its variants share."""
        return "".join(self.variants.key(self.corpus.words[at]) for at in ids)

    def _find_junk(self, monitor: Monitor) -> Iterator[str]:
        words, counts = self.corpus.words, self.corpus.distinct.counts
        lost_spaces = LostSpaces(words, counts, self.pack.rules.stop_words)
        unknown = np.flatnonzero(self.general.rows < 0)
        ids = tracked(unknown.tolist(), "Leaving out junk", monitor)
        for at, uses in zip(ids, counts[unknown].tolist(), strict=True):
            word = words[at]
            # Without a dictionary, an ordinary word could pass for two that were run together.
            if is_code(word) or (
                self.glossary and lost_spaces.made(word, uses) and not self.glossary.has(word)
            ):
                yield word

    def _describe(self, monitor: Monitor) -> WordFacts:
        words, general, rules = self.corpus.words, self.general, self.pack.term_rules
        excluded = self.junk | rules.general | self.pack.rules.stop_words
        is_content = _are_content(words, excluded, monitor)
        modifying, continuing = _AS_MODIFIER, _AS_CONTINUATION
        may_be_name = np.ones(len(words) + 1, bool)
        if self.grammar and self.shapes:
            may_be_name = self.grammar.may_be_name
            is_content &= ~self.grammar.says_little
            modifying, continuing = self.shapes.before_a_noun, self.shapes.after_a_noun
        keys, shifts = hash_keys([*map(self.variants.key, words), ""])
        return WordFacts(
            is_content=np.append(is_content, False),
            is_link=np.array([*map(rules.linking_words.__contains__, words), False]),
            is_stop_word=np.append(general.is_stop_word, False),
            is_ordinary=np.append(general.is_ordinary, False),
            may_be_name=np.append(is_content, False) & may_be_name,
            modifies=np.pad(np.vecdot(self.classes, modifying) * is_content, (0, 1)),
            continues=np.pad(np.vecdot(self.classes, continuing) * is_content, (0, 1)),
            keys=keys,
            shifts=shifts,
        )


def hash_keys(keys: Sequence[str]) -> tuple[Hashes, Hashes]:
    """As `WordFacts.keys` and `shifts`."""
    from rarevec.terms.kernels import hash_lines

    hashes, shifts = np.zeros(len(keys), np.uint64), np.ones(len(keys), np.uint64)
    hash_lines(np.frombuffer("\n".join(keys).encode(), np.uint8), hashes, shifts)
    return hashes, shifts


def _are_content(words: Sequence[str], excluded: Set[str], monitor: Monitor) -> Mask:
    """Which may begin or end a term."""
    return np.array(
        [
            word not in excluded
            and word[0] != "<"
            and (word[0].isalpha() or any(map(str.isalpha, word)))
            if len(word) > 1
            else word not in excluded and bool(HAN_RUN.match(word))
            for word in tracked(words, "Looking up the words", monitor)
        ],
        bool,
    )
