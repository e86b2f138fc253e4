"""The abbreviations that a search engine cannot tell from ordinary words."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence, Set
from itertools import compress

from rarevec.contexts.indexed import IndexedCorpus
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.model.word_languages import in_dictionary
from rarevec.monitor import Monitor
from rarevec.terms.analyzer import standard_tokens, stems
from rarevec.terms.reference import GeneralLanguage, general_vectors
from rarevec.text.language import DEFAULT_LANGUAGE, get_language
from rarevec.vectors.arrays import cosine

_SHORTEST_BEGINNING = 2
"""Letters. Porter's stemmer leaves a word of this length as it is."""
_LEAST_COSINE = 0.5
"""Between two starters' vectors for the same letters, if they mean the same."""


def ordinary_words(
    abbreviations: Collection[str], corpus: IndexedCorpus, monitor: Monitor
) -> set[str]:
    """Those that are a stop word or an ordinary word once they are lower-cased and stemmed.

    With a starter, a dictionary says what is ordinary. Otherwise it is what the corpus has in small
    letters, which can tell only of an abbreviation in capitals.
    """
    language = get_language(corpus.files.options.language)
    wanted = {stem for short in abbreviations for stem in stems(short)}
    if (general := general_vectors(corpus, None)) is None:
        words = list(compress(corpus.words, corpus.postings.has_small_letters))
        abbreviations = list(filter(str.isupper, abbreviations))
    else:
        pack = language_pack(language.code)
        known = map(str.lower, general.words) if pack.capitalises_nouns else general.words
        words = list(set(_with_stems(wanted, sorted(filter(str.islower, known)))))
        is_ordinary = GeneralLanguage(words, language, general, monitor).is_ordinary
        words = list(compress(words, is_ordinary))
        if table := pack.word_table:
            words = [w for w in words if not _is_international(table.lemma(w) or w, general)]
    vocabulary = sorted(filter(str.islower, [*words, *language.stop_words]))
    taken = {stems(word)[0] for word in _with_stems(wanted, vocabulary)}

    def is_ordinary_word(short: str) -> bool:
        """Nobody takes a row of single letters for words."""
        return taken.issuperset(stems(short)) and any(len(t) > 1 for t in standard_tokens(short))

    return set(filter(is_ordinary_word, abbreviations))


def _is_international(word: str, starter: Model) -> bool:
    """A pack's dictionary lists "PDF" as a noun. English has it in that meaning, and as no word."""
    english, word = language_pack(DEFAULT_LANGUAGE), word.lower()
    vector = english.starter().get(word)
    if vector is None or in_dictionary(word, english):
        return False
    return cosine(vector, starter[word]) >= _LEAST_COSINE


def _with_stems(wanted: Set[str], vocabulary: Sequence[str]) -> Iterator[str]:
    """The words of a sorted `vocabulary` that have these stems.

    Stemming is slow, but a word begins with all but the last letter of its stem.
    """
    for beginning in {stem[: max(len(stem) - 1, _SHORTEST_BEGINNING)] for stem in wanted}:
        start, stop = (bisect_left(vocabulary, beginning + end) for end in ("", "\U0010ffff"))
        words = vocabulary[start : stop if len(beginning) > 1 else start + 1]
        yield from (word for word in words if len(own := stems(word)) == 1 and own[0] in wanted)
