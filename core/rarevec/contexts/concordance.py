"""Finding, counting and quoting the uses of words and phrases."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rarevec.contexts.indexed import IndexedCorpus, indexed
from rarevec.contexts.postings import NO_USES, Uses, evenly
from rarevec.contexts.repeats import whole_uses
from rarevec.corpus.encoded import Corpus, token_id, written_text
from rarevec.corpus.written import Quotation
from rarevec.monitor import Monitor
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Longs

_PUNCTUATION = re.compile(r"[^\w '’-]")


class PhraseCount(NamedTuple):
    uses: int
    distinct_uses: int


def token_runs(corpus: Corpus, phrase: str) -> Iterator[tuple[int, ...]]:
    """The ways in which the corpus might have it: as its words, as one token, or as their parts."""
    if phrase.isalnum() and (token := token_id(corpus, phrase)) is not None:
        yield (token,)
        return
    language = get_language(corpus.files.options.language)
    capitals = {language.normalise(word): word for word in phrase.split() if word.isupper()}

    def as_words(split: Callable[[str], list[str]]) -> list[str]:
        return [capitals.get(word, word) for word in split(phrase)]

    def spellings() -> Iterator[list[str]]:
        if " " in phrase and _PUNCTUATION.search(phrase):  # In small letters, "i/o" would be split.
            yield phrase.split()
        yield as_words(language.tokenize) if " " in phrase else [phrase]
        yield [phrase] if " " in phrase else as_words(language.tokenize)
        yield as_words(language.parts)

    for spelling in spellings():
        found = [token_id(corpus, word) for word in spelling]
        if len(tokens := tuple(token for token in found if token is not None)) == len(found) > 0:
            yield tokens


def find_uses(corpus: IndexedCorpus, words: Sequence[str], most: int) -> list[Uses | None]:
    """Of each token, or else phrase that is written as several: at most so many distinct uses."""

    def first_used(word: str) -> Uses | int | None:
        for tokens in token_runs(corpus, word):
            if len(tokens) == 1:
                return tokens[0]
            places = corpus.postings.places(tokens, may_pause=_may_pause(word), only_distinct=True)
            if len(places):
                return Uses(tokens, evenly(places, most), len(places))
        return None

    found = list(map(first_used, words))
    sampled = iter(corpus.postings.sample([one for one in found if isinstance(one, int)], most))
    return [next(sampled) if isinstance(one, int) else one for one in found]


def count_phrases(corpus: Corpus, phrases: Sequence[str], monitor: Monitor) -> list[PhraseCount]:
    """The uses of each word or phrase. If it has none as words, `_` may join them."""
    if not phrases:
        return []
    text, counts = indexed(corpus, monitor), []
    for phrase in monitor.track(phrases, "Finding the uses", "phrases"):
        tokens = next(token_runs(text, phrase), ())
        if len(tokens) == 1:
            count = PhraseCount(int(text.counts[tokens[0]]), int(text.distinct.counts[tokens[0]]))
        elif len(places := all_places(text, tokens, phrase)):
            weight = text.postings.weights_at(places).sum(dtype=float)
            count = PhraseCount(len(places), int(whole_uses(weight)))
        else:
            count = PhraseCount(text.count(phrase), text.distinct.count(phrase))
        counts.append(count)
    return counts


def quote_uses(
    corpus: Corpus, forms: Sequence[str], monitor: Monitor, *, limit: int = 200
) -> list[Quotation]:
    """The first `limit` uses of these forms of a term, in the order of the text."""
    text, quoted = indexed(corpus, monitor), dict[int, Quotation]()
    runs = [next(token_runs(text, form), ()) for form in forms]
    found = [all_places(text, run, form)[:limit] for run, form in zip(runs, forms, strict=True)]
    shown = np.unique(np.concatenate([NO_USES.places, *found]))[:limit]
    for run, places in zip(runs, found, strict=True):
        if len(own := np.intersect1d(places, shown)):
            quoted |= zip(own.tolist(), quote(text, run, own), strict=True)
    return [quoted[place] for place in sorted(quoted)]


def quote(corpus: Corpus, tokens: Sequence[int], places: Longs) -> list[Quotation]:
    return written_text(corpus).quote(places, [corpus.words[token] for token in tokens])


def all_places(text: IndexedCorpus, tokens: tuple[int, ...], phrase: str) -> Longs:
    """Of every use of `phrase` as these `tokens`, in repeated text too."""
    return text.postings.places(tokens, may_pause=_may_pause(phrase)) if tokens else NO_USES.places


def _may_pause(phrase: str) -> bool:
    """Only a phrase that has punctuation may run across punctuation in the text."""
    return bool(_PUNCTUATION.search(phrase))
