"""Making the fit of a model that has none, and keeping it in memory and on disk."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from rarevec.errors import FileError, SourceError
from rarevec.files.cache import cache_entry, fingerprint, store_file
from rarevec.inference.fused.fitting import fitting_rows, make_fit
from rarevec.model.fit import USUAL_LOG_ODDS, Fit
from rarevec.model.model import Model, starter_fit
from rarevec.monitor import Monitor
from rarevec.search.source import LocalSource, Source
from rarevec.text.language import Language

_HIDDEN_WORDS = 3000
"""Words of the base that fitting hides, and infers as if they were new."""


def fit_for(model: Model, sources: Sequence[Source], language: Language, monitor: Monitor) -> Fit:
    """The model's own fit, or else one that is made once for these sources."""
    if model.fit:
        return model.fit
    local, name = _local(sources), _file_name(model, sources, language)

    def load_or_make() -> Fit:
        # A damaged archive can raise nearly anything, and the remedy is always to fit again.
        with suppress(Exception), cache_entry("fits", name).open("rb") as file:
            return Fit.from_arrays(np.load(file))
        rows = fitting_rows(space := model.space(monitor), _HIDDEN_WORDS)
        fit = make_fit(space, local, language, rows, starter_fit(), monitor)
        try:
            if fit.failures:
                raise SourceError(fit.failures[0])
            write = partial(np.savez, allow_pickle=False, **fit.to_arrays())
            store_file(cache_entry("fits", name), write)
        except (FileError, SourceError) as error:
            monitor.warn(f"The fit will have to be made again next time. {error}")
        return fit

    return model.prepared.get(name, load_or_make, monitor, keep=lambda fit: not fit.failures)


def keep_fit(model: Model, fit: Fit, sources: Sequence[Source], language: Language) -> None:
    """Have `fit_for` give what it gave in another process."""
    model.prepared.get(_file_name(model, sources, language), lambda: fit, Monitor())


def with_own_fit(
    model: Model,
    sources: Sequence[LocalSource],
    language: Language,
    monitor: Monitor,
    *,
    rows: Sequence[int] | None = None,
    afresh: bool = False,
) -> Model:
    """A copy with a fit of its own, made on `rows`, from the starter's unless `afresh`."""
    space, prior = model.space(monitor), None if afresh else starter_fit()
    rows = fitting_rows(space, _HIDDEN_WORDS) if rows is None else rows
    fit = make_fit(space, sources, language, rows, prior, monitor)
    if fit.failures:
        raise SourceError(fit.failures[0])
    return Model(
        model, language.code, fit, model.sense_counts, model.pseudo_count, model.commonness
    )


def _file_name(model: Model, sources: Sequence[Source], language: Language) -> str:
    # The order of the sources decides which hits are read. Fitting uses no stop words.
    local = [source.fingerprint for source in _local(sources)]
    evidence = local, language.code, sorted(language.noise_words)
    return f"{fingerprint(model.fingerprint, evidence, _HIDDEN_WORDS, USUAL_LOG_ODDS)}.npz"


def _local(sources: Sequence[Source]) -> list[LocalSource]:
    return [source for source in sources if isinstance(source, LocalSource)]
