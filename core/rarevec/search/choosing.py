"""Opening a source from the way in which a user names it."""

import os
from collections.abc import Iterable
from pathlib import Path

from rarevec.errors import FileError
from rarevec.language import get_language
from rarevec.lexicons.choosing import holds_dictionary, open_lexicon
from rarevec.lexicons.listed import ListedDictionary
from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, ReadOptions
from rarevec.search.dictionaries import DictionarySource, wordnet_source
from rarevec.search.indexing import build_index
from rarevec.search.local_index import LocalIndex, is_index
from rarevec.search.online.service import Service
from rarevec.search.online.source import OnlineOptions, OnlineSource
from rarevec.search.plugins import Plugin, installed_plugins
from rarevec.search.source import LocalSource, Source

SERVICES = ("wikipedia", "wiktionary", "europepmc", "baidu", "mediawiki", "searxng")


def open_source(
    source: AnyPath,
    *,
    options: ReadOptions | None = None,
    online: OnlineOptions | None = None,
    monitor: Monitor | None = None,
) -> Source:
    """Open a source by its name or its path. Nothing is sent until it is searched.

    The names are `wordnet`, `wikipedia[:LANG]`, `wiktionary[:LANG]`, `europepmc`, `baidu`,
    `mediawiki:API_URL`, `searxng:URL`, and those of add-ons. A path leads to an index, a ZIM file,
    MeSH, Cilin, or a corpus, which is indexed once and cached.
    """
    options, online, monitor = (
        options or ReadOptions(),
        online or OnlineOptions(),
        monitor or Monitor(),
    )
    if source == "wordnet":
        return wordnet_source()
    # A file wins over a service of the same name, so that a slip never sends words away.
    if isinstance(source, str) and not os.path.exists(source):  # noqa: PTH110 (any text is safe)
        kind, _, argument = source.partition(":")
        if (kind := kind.lower()) in SERVICES:
            language = get_language(options.language).code
            return OnlineSource(_service(kind, argument, language, online.contact), online)
        if plugin := installed_plugins().get(kind):
            return Plugin(plugin, argument)
        if kind in ("http", "https"):
            raise FileError(
                Path(source.split("/")[2] if "//" in source else source),
                "say what kind of site this is, with mediawiki: or searxng: before its address.",
            )
    return _open_file(Path(source), options, monitor)


def names_a_service(name: str) -> bool:
    """Whether `name` is that of an online source or an add-on."""
    kind = name.partition(":")[0].lower()
    return kind in SERVICES or kind in installed_plugins()


def distinct_sources(sources: Iterable[Source]) -> list[Source]:
    """Each source once, however it was named, or its hits would count twice."""

    def identity(source: Source) -> str:
        if isinstance(source, OnlineSource):
            return source.url
        return source.fingerprint if isinstance(source, LocalSource) else source.name

    return list({identity(source): source for source in sources}.values())


def _service(kind: str, argument: str, language: str, contact: str) -> Service:
    from rarevec.search.online.baidu import Baidu
    from rarevec.search.online.europe_pmc import EuropePMC
    from rarevec.search.online.mediawiki import MediaWiki
    from rarevec.search.online.searxng import SearXNG

    match kind:
        case "mediawiki":
            return MediaWiki(argument, contact)
        case "searxng":
            return SearXNG(argument, language)
        case "europepmc":
            return EuropePMC(argument)
        case "baidu":
            return Baidu(argument)
        case _:
            return MediaWiki.of_wikimedia(kind, argument.lower() or language, contact)


def _open_file(path: Path, options: ReadOptions, monitor: Monitor) -> Source:
    from rarevec.search.zim import ZimFile, is_zim

    if is_index(path):
        return LocalIndex(path)
    if is_zim(path):
        return ZimFile(path)
    if holds_dictionary(path, options):
        dictionary = open_lexicon(path, options=options, monitor=monitor)
        assert isinstance(dictionary, ListedDictionary)
        return DictionarySource(dictionary.name, dictionary.fingerprint, lambda _: dictionary)
    return build_index(path, options=options, monitor=monitor)
