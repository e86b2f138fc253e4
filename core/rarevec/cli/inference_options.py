"""The options that `infer` and `evaluate` share, and opening the base and sources they name."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Option

import rarevec
from rarevec import Monitor, ReadOptions, Source, Vectors
from rarevec.language import get_language
from rarevec.search.source import LocalSource

Base = Annotated[
    Path | None, Option("--vectors", help="The base vectors.  [default: the English starter model]")
]
Sources = Annotated[
    list[str] | None,
    Option("--source", help="An index, a corpus or “wordnet” to search. May be repeated."),
]
Refine = Annotated[
    bool, Option("--refine", help="Also improve words that the base learned from few occurrences.")
]
Hits = Annotated[int, Option(help="m: search results to read for a word.")]
RelatedWords = Annotated[int, Option(help="n: related words in the coarse vector.")]
TuningEpochs = Annotated[int, Option(help="K: passes of fine-tuning.")]
Step = Annotated[float, Option(help="Δ: the length of a move of fine-tuning.")]


def open_base(vectors: Path | None, options: ReadOptions, monitor: Monitor) -> Vectors:
    if vectors:
        return rarevec.read_vectors(vectors, options=options, monitor=monitor)
    if not is_english(options):
        monitor.warn("the starter model is English. Give vectors of your language with --vectors.")
    return rarevec.load_starter()


def open_sources(
    names: Iterable[str | Path], options: ReadOptions, monitor: Monitor
) -> list[Source]:
    """Open each source once, however it is named, or its hits would count twice."""
    sources: dict[object, Source] = {}
    for name in names:
        source = rarevec.open_source(name, options=options, monitor=monitor)
        sources.setdefault(source.fingerprint if isinstance(source, LocalSource) else name, source)
    return list(sources.values())


def is_english(options: ReadOptions) -> bool:
    return get_language(options.language).code == "en"
