"""Opening a source by the name that a user gives. Dictionaries and add-ons are sources too.

An add-on declares an entry point in the group `rarevec.sources`. It names a function that takes the
text after the colon in `NAME:ARGUMENT`, or "", and returns a `Source`.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import EntryPoint, entry_points
from itertools import islice
from pathlib import Path

from rarevec.errors import CancelledError, SettingError, SourceError
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.lexicons.choosing import holds_dictionary, open_lexicon
from rarevec.lexicons.lexicon import Dictionary, ListedDictionary, headword
from rarevec.lexicons.wordnet import WordNetMissingError, find_wordnet, load_wordnet
from rarevec.monitor import Monitor
from rarevec.search.glossary import Glossary
from rarevec.search.local_index import LocalIndex, build_index, is_index
from rarevec.search.online.baidu import Baidu
from rarevec.search.online.europe_pmc import EuropePMC
from rarevec.search.online.mediawiki import MediaWiki, wikimedia_api
from rarevec.search.online.searxng import SearXNG
from rarevec.search.online.service import WebService
from rarevec.search.online.source import OnlineOptions, OnlineSource
from rarevec.search.online.wiktionary import Wiktionary
from rarevec.search.source import Hit, LocalSource, Source
from rarevec.search.zim import ZimFile, is_zim
from rarevec.text.language import get_language

SERVICES = ("wikipedia", "wiktionary", "europepmc", "baidu", "mediawiki", "searxng")


def open_source(
    source: AnyPath,
    *,
    options: ReadOptions | None = None,
    online: OnlineOptions | None = None,
    monitor: Monitor | None = None,
) -> Source:
    """Open a source by its name or its path. Nothing is sent until it is searched.

    Args:
        source: `glossary`, `wordnet`, `wikipedia[:LANG]`, `wiktionary[:LANG]`, `europepmc`,
            `baidu`, `mediawiki:API_URL`, `searxng:URL` or an add-on's name; or the path of an
            index, a ZIM file, MeSH, Cilin, or a corpus, which is indexed once and cached.
        options: How to read files, and the default language of a wiki.
        online: How to ask an online source.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> rarevec.open_source("papers").name
        'papers'
    """
    options, online = options or ReadOptions(), online or OnlineOptions()
    if source == "":  # As a path, it would be the current folder.
        raise SettingError("A source needs a name or a path.")
    if source == "wordnet":
        if find_wordnet() is None:
            raise WordNetMissingError
        return DictionarySource("WordNet", "wordnet-3.0", load_wordnet)
    # A file wins over a service of the same name, so that a slip never sends words away.
    if isinstance(source, str) and not os.path.exists(source):  # noqa: PTH110 (any text is safe)
        if source == Glossary.name:
            return Glossary()
        if names_a_service(source):
            return open_service(source, options.language, online)
        if "://" in source:
            raise SettingError(
                "A source on the web needs its kind before its address: mediawiki: or searxng:, "
                "as in searxng:http://localhost:8888."
            )
    return _open_file(Path(source), options, monitor or Monitor())


def open_service(name: str, language: str | None, online: OnlineOptions) -> Source:
    """Open what `names_a_service`, even if there is a file of that name."""
    kind, argument = kind_of(name), name.partition(":")[2]
    if kind not in SERVICES:
        return Plugin(installed_plugins()[kind], argument)
    code = get_language(language).code
    edition = argument.lower() or code
    service: WebService
    match kind:
        case "mediawiki":
            service = MediaWiki(argument, online.contact)
        case "searxng":
            service = SearXNG(argument, code)
        case "europepmc":
            service = EuropePMC(argument)
        case "baidu":
            service = Baidu(argument)
        case "wikipedia":
            url = wikimedia_api(kind, edition)
            service = MediaWiki(url, online.contact, f"Wikipedia ({edition})")
        case _:
            service = Wiktionary(wikimedia_api(kind, edition), online.contact, edition)
    return OnlineSource(service, online)


def kind_of(name: str) -> str:
    return name.partition(":")[0].lower()


def names_a_service(name: str) -> bool:
    """Whether `name` is that of an online source or an add-on."""
    return kind_of(name) in SERVICES or kind_of(name) in installed_plugins()


def distinct_sources(sources: Iterable[Source]) -> list[Source]:
    """Each source once, however it was named, or its hits would count twice."""

    def identity(source: Source) -> str:
        if isinstance(source, OnlineSource):
            return source.url
        return source.fingerprint if isinstance(source, LocalSource) else source.name

    return list({identity(source): source for source in sources}.values())


def _open_file(path: Path, options: ReadOptions, monitor: Monitor) -> Source:
    if is_index(path):
        return LocalIndex(path, monitor)
    if is_zim(path):
        return ZimFile(path, get_language(options.language).code)
    if holds_dictionary(path, options):
        dictionary = open_lexicon(path, options=options, monitor=monitor)
        assert isinstance(dictionary, ListedDictionary)
        return DictionarySource(dictionary.name, dictionary.fingerprint, lambda _: dictionary)
    return build_index(path, options=options, monitor=monitor)


class DictionarySource:
    """Each meaning of a word is a hit, titled with its synonyms.

    `load` is called only when a word is searched for, since it may take seconds.
    """

    def __init__(self, name: str, fingerprint: str, load: Callable[[Monitor], Dictionary]) -> None:
        self.name = name
        self.fingerprint = fingerprint
        self._load = load

    def search(self, word: str, limit: int, monitor: Monitor) -> list[Hit]:
        hits = []
        for names, definition, examples in self._load(monitor).meanings(word)[:limit]:
            # An inflected word finds its base form, whose meanings are its own.
            inflected = [] if headword(word) in map(headword, names) else [word]
            title = ", ".join([*inflected, *names])
            hits.append(Hit(title, "\n".join([definition, *examples]), self.name))
        return hits


def installed_plugins() -> dict[str, EntryPoint]:
    return {each.name.lower(): each for each in entry_points(group="rarevec.sources")}


class Plugin:
    """Another package's source. Its faults stay its own, and it is never asked about base words."""

    def __init__(self, entry_point: EntryPoint, argument: str) -> None:
        self._origin = entry_point.value
        with self._reporting_errors():
            self._source: Source = entry_point.load()(argument)
            self.name = self._source.name

    def search(self, word: str, limit: int, monitor: Monitor) -> Iterator[Hit]:
        with self._reporting_errors():
            for hit in islice(self._source.search(word, limit, monitor), limit):
                yield Hit(str(hit.title), str(hit.snippet), self.name, str(hit.location))

    @contextmanager
    def _reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except (SourceError, CancelledError):
            raise
        except Exception as error:
            raise SourceError(
                f"the add-on {self._origin} has a fault ({error!r}). Tell its author."
            ) from error
