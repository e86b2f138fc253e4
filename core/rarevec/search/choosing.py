"""Opening a source from the way in which a user names it."""

from pathlib import Path

from rarevec.errors import SourceError
from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, ReadOptions
from rarevec.search.local_index import LocalIndex, build_index, is_index
from rarevec.search.source import Source
from rarevec.search.wordnet import WordNetSource

_ONLINE = frozenset({"wikipedia", "wiktionary", "europepmc", "baidu", "mediawiki", "searxng"})


def open_source(
    source: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> Source:
    """Open "wordnet", an index, or a corpus, which is indexed once and cached."""
    if source == "wordnet":
        return WordNetSource()
    path = Path(source)
    is_online = isinstance(source, str) and source.partition(":")[0].lower() in _ONLINE
    if (is_online and not path.exists()) or path.suffix.lower() == ".zim":
        kind = "online sources" if is_online else "ZIM files"
        raise SourceError(
            f"“{source}” cannot be searched: {kind} are not built yet. "
            "Give a corpus, an index or “wordnet”."
        )
    if is_index(path):
        return LocalIndex(source)
    return build_index(source, options=options, monitor=monitor)
