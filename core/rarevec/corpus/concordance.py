"""Finding, counting and quoting the uses of words and phrases."""

import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from rarevec.corpus.encoded import Corpus, read_marks, token_id, written_text
from rarevec.corpus.repeats import whole_uses
from rarevec.corpus.written import Quotation
from rarevec.monitor import Monitor
from rarevec.text.language import get_language
from rarevec.text.marks import PAUSE
from rarevec.vectors.arrays import Floats, Longs

_BLOCK = 1 << 20
_PUNCTUATION = re.compile(r"[^\w '’-]")


def token_runs(corpus: Corpus, phrase: str) -> Iterator[tuple[int, ...]]:
    """The ways in which the corpus might have it: as its words, as one token, or as their parts."""
    language = get_language(corpus.files.options.language)
    capitals = {language.normalise(word): word for word in phrase.split() if word.isupper()}

    def as_words(split: Callable[[str], list[str]]) -> list[str]:
        return [capitals.get(each, each) for each in split(phrase)]

    def spellings() -> Iterator[list[str]]:
        yield as_words(language.tokenize) if " " in phrase else [phrase]
        yield [phrase] if " " in phrase else as_words(language.tokenize)
        yield as_words(language.parts)

    for spelling in spellings():
        found = [token_id(corpus, each) for each in spelling]
        if len(tokens := tuple(each for each in found if each is not None)) == len(found) > 0:
            yield tokens


def has_punctuation(phrase: str) -> bool:
    """Only such a phrase may run across punctuation in the text."""
    return bool(_PUNCTUATION.search(phrase))


def count_phrases(
    corpus: Corpus, phrases: Sequence[str], monitor: Monitor, weights: Floats | None = None
) -> list[int]:
    """The uses of each word or phrase. If it has none as words, `_` may join them.

    With `use_weights`, and a corpus `with_distinct_counts`, they are the distinct uses.
    """
    runs = [next(token_runs(corpus, phrase), ()) for phrase in phrases]
    sums = [float(corpus.counts[run[0]]) if len(run) == 1 else 0.0 for run in runs]
    longer = {
        at: (run, has_punctuation(phrases[at])) for at, run in enumerate(runs) if len(run) > 1
    }
    for at, places in _places(corpus, longer, monitor):
        sums[at] += len(places) if weights is None else weights[places].sum(dtype=float)
    counts = list(map(int, sums if weights is None else whole_uses(sums)))
    return [count or corpus.count(phrase) for count, phrase in zip(counts, phrases, strict=True)]


def quote_uses(
    corpus: Corpus, forms: Sequence[str], monitor: Monitor, *, limit: int = 200
) -> list[Quotation]:
    """The first `limit` uses of these forms of a term, in the order of the text."""
    spelled = ((next(token_runs(corpus, form), ()), has_punctuation(form)) for form in forms)
    runs = dict(enumerate({each for each in spelled if each[0]}))
    found: list[tuple[int, int]] = []
    for at, places in _places(corpus, runs, monitor):
        found += ((place, at) for place in places[:limit].tolist())
        if len(found) >= limit and at == len(runs) - 1:
            break
    found, text, quoted = sorted(found)[:limit], written_text(corpus), dict[int, Quotation]()
    for at, (run, _) in runs.items():
        own = [place for place, other in found if other == at]
        quotations = text.quote(np.array(own, np.int64), [corpus.words[token] for token in run])
        quoted |= dict(zip(own, quotations, strict=True))
    return [quoted[place] for place in sorted(quoted)]


def _places(
    corpus: Corpus, runs: dict[int, tuple[tuple[int, ...], bool]], monitor: Monitor
) -> Iterator[tuple[int, Longs]]:
    """Block by block, the key and the places of each run, which may or may not cross pauses."""
    if not runs:
        return
    begins, longest = (
        np.zeros(len(corpus.words) + 1, bool),
        max(len(run) for run, _ in runs.values()),
    )
    begins[[run[0] for run, _ in runs.values()]] = True
    for start in range(0, corpus.length, _BLOCK):
        monitor.report("Finding the uses", start, corpus.length, "tokens")
        size = min(_BLOCK, corpus.length - start)
        span = start, start + size + longest
        ids, is_joined = corpus.read_ids(*span), read_marks(corpus, *span) & PAUSE == 0
        starts = np.flatnonzero(begins[ids[:size]])
        starts = starts[np.argsort(ids[starts], kind="stable")]
        firsts = ids[starts].astype(np.int64)
        for key, (run, may_pause) in runs.items():
            places = starts[slice(*firsts.searchsorted([run[0], run[0] + 1]))]
            for distance, token in enumerate(run[1:], 1):
                places = places[ids[places + distance] == token]
                places = places[is_joined[places + distance] | may_pause]
            yield key, start + places
