"""Opening a source from the way in which a user names it."""

from pathlib import Path

from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, ReadOptions
from rarevec.search.local_index import LocalIndex, build_index, is_index
from rarevec.search.source import Source
from rarevec.search.wordnet import WordNetSource


def open_source(
    source: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> Source:
    """Open "wordnet", an index, or a corpus, which is indexed once and cached."""
    if source == "wordnet":
        return WordNetSource()
    if is_index(Path(source)):
        return LocalIndex(source)
    return build_index(source, options=options, monitor=monitor)
