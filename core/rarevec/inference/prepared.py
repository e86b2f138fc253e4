"""A base made ready for the fitted methods: fitted once, then kept on disk and in memory."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from rarevec.errors import FileError, SourceError
from rarevec.files.cache import cache_entry, fingerprint
from rarevec.files.writing import replacing_file
from rarevec.inference.fusion import FORMAT_VERSION, Fusion, fusion_from_arrays, fusion_to_arrays
from rarevec.inference.model import Starter, starter_fusion
from rarevec.inference.space import COMMON_WORDS, Space
from rarevec.inference.spelling_clues import Speller
from rarevec.monitor import Monitor
from rarevec.search.source import Hit, LocalSource, Source
from rarevec.text.language import Language
from rarevec.vectors.table import Vectors

_HIDDEN_WORDS = 3000


class Prepared(NamedTuple):
    space: Space
    speller: Speller
    fusion: Fusion


_latest: dict[object, Prepared] = {}
"""One entry. Programs make many an `Inferrer` for one base, and should prepare it only once."""


def prepare(
    base: Vectors, sources: Sequence[Source], language: Language, monitor: Monitor
) -> Prepared:
    local = [source for source in sources if isinstance(source, LocalSource)]
    evidence = (language.code, *sorted(source.fingerprint for source in local))
    key = base if isinstance(base, Starter) else (base, evidence)
    if (prepared := _latest.get(key)) is None:
        monitor.report("Preparing the base")
        space = Space(base)
        if isinstance(base, Starter):
            fusion = base.fusion
        else:
            fusion = _cached_fit(space, local, language, evidence, monitor)
        prepared = Prepared(space, Speller(space, fusion.rules), fusion)
        _latest.clear()
        _latest[key] = prepared
    return prepared


def fit(
    space: Space,
    sources: Sequence[Source],
    language: Language,
    words: int,
    monitor: Monitor,
    *,
    afresh: bool = False,
) -> Fusion:
    """Fit on `words` hidden words of the base, beginning from the starter's fit unless `afresh`."""
    from rarevec.inference.affixes import learn_rules
    from rarevec.inference.fitting import fit_fusion
    from rarevec.inference.hidden_words import hidden_examples

    rules = learn_rules(space, monitor)
    examples = hidden_examples(space, Speller(space, rules), sources, language, words, monitor)
    return fit_fusion(list(examples), rules, space.base.dim, None if afresh else starter_fusion())


class _Watched:
    """A source that remembers a failure: a fit made without its evidence must not be kept."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.name = source.name
        self.failure: SourceError | None = None

    def search(self, word: str, limit: int, monitor: Monitor) -> list[Hit]:
        try:
            return list(self._source.search(word, limit, monitor))
        except SourceError as error:
            self.failure = error
            raise


def _cached_fit(
    space: Space, sources: Sequence[Source], language: Language, evidence: object, monitor: Monitor
) -> Fusion:
    content = hashlib.sha256(np.ascontiguousarray(space.base.matrix[:COMMON_WORDS]).data)
    content.update("\n".join(space.base.words).encode(errors="replace"))
    content.update(space.counts.data)
    name = f"{fingerprint(FORMAT_VERSION, content.hexdigest(), evidence)}.npz"
    # A damaged archive can raise nearly anything, and the remedy is always to fit again.
    with suppress(Exception), cache_entry("fits", name).open("rb") as file:
        return fusion_from_arrays(np.load(file))
    watched = [_Watched(source) for source in sources]
    arrays = fusion_to_arrays(fit(space, watched, language, _HIDDEN_WORDS, monitor))
    try:
        for source in watched:
            if source.failure:
                raise source.failure
        with replacing_file(cache_entry("fits", name)) as out:
            np.savez(out, allow_pickle=False, **arrays)
    except (FileError, SourceError) as error:
        monitor.warn(f"The fit will have to be made again next time. {error}")
    return fusion_from_arrays(arrays)
