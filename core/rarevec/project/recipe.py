"""Everything that a vector depends on, and the one way to open it."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from rarevec.adaptation.model import ADAPTATION_VERSION
from rarevec.adaptation.senses import SENSES_VERSION
from rarevec.corpus.encoded import FORMAT_VERSION as ENCODING_VERSION
from rarevec.corpus.files import READING_VERSION
from rarevec.errors import FileError, SettingError
from rarevec.files.cache import fingerprint
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.settings import NO_EDITS, Edits, InferenceSettings, Method
from rarevec.lexicons.choosing import open_lexicon
from rarevec.model.language_pack import LanguagePack, language_pack
from rarevec.model.opening import warn_of_other_language
from rarevec.monitor import Monitor
from rarevec.project.loader import Loader
from rarevec.project.refs import (
    DEFAULT_SOURCES,
    BaseRef,
    BuiltInRef,
    CorpusRef,
    FileRef,
    IndexRef,
    Ref,
    ServiceRef,
    lexicon_ref,
    source_ref,
)
from rarevec.runtime.executor import THIS_PROCESS, Workers
from rarevec.search.choosing import distinct_sources
from rarevec.search.online.source import OnlineOptions
from rarevec.search.source import Source
from rarevec.terms.stored import TERMS_VERSION
from rarevec.terms.term import Terms
from rarevec.text.language import get_language
from rarevec.vectors.table import Vectors

PROJECT_SETTINGS = InferenceSettings(refine=True)
"""Those of a new project. `Inferrer` and `rarevec infer` promise to leave known words alone."""


class Provenance(NamedTuple):
    """What a result was made with. It is up to date while the recipe has this `fingerprint`."""

    fingerprint: str
    sources: str = ""
    """A fingerprint of the sources alone."""
    method: Method = Method.FUSED
    is_adapted: bool = False


UNKNOWN = Provenance("")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Plain data that pickles. The same recipe gives the same vectors in every front end."""

    base: BaseRef = field(default_factory=BaseRef)
    """By default, the starter of the settings' language, whatever that is changed to."""
    sources: tuple[Ref, ...] = DEFAULT_SOURCES
    """In the order of searching, with those that are not ticked."""
    lexicon: Ref | None = None
    """By default, that of the language."""
    settings: InferenceSettings = PROJECT_SETTINGS
    adapts: bool = False
    """The fused method learns from the whole of the corpora, and does not merely search them."""

    # The rest describe this computer at this moment, so a project does not store them.
    online: OnlineOptions = field(default_factory=OnlineOptions, compare=False)
    absent: frozenset[Path | str] = field(default=frozenset(), compare=False)
    """The keys of the sources that `checked` did not find. They are not used."""
    unreadable: frozenset[Path] = field(default=frozenset(), compare=False)
    """Corpora that are not used until the user has said how to read them."""
    workers: Workers = field(default=THIS_PROCESS, compare=False)
    loader: Loader = field(default_factory=Loader, compare=False)

    def __post_init__(self) -> None:
        vars(self)["base"] = self.base.for_language(self.settings.language)

    @classmethod
    def of(
        cls,
        vectors: AnyPath | Vectors | None,
        sources: Iterable[AnyPath | Ref] | None,
        lexicon: AnyPath | Ref | None,
        settings: InferenceSettings,
        options: ReadOptions,
        online: OnlineOptions,
    ) -> Self:
        """From names and paths as users give them. `None` stands for the default."""
        named = (source_ref(name, options) for name in sources or ())
        return cls(
            base=BaseRef.of(vectors, options),
            sources=DEFAULT_SOURCES if sources is None else _distinct(named),
            lexicon=None if lexicon is None else lexicon_ref(lexicon, options),
            settings=settings,
            online=online,
        )

    @property
    def pack(self) -> LanguagePack:
        return language_pack(self.settings.language)

    @property
    def searched(self) -> list[Ref]:
        """The ticked sources that can be used."""
        ticked = (source for source in self._usable if source.is_used)
        return [source for source in ticked if self.pack.has_glossary or not _is_default(source)]

    @property
    def texts(self) -> list[CorpusRef]:
        """The corpora among `searched`, as they are read together: in the recipe's language."""
        corpora = (source for source in self.searched if isinstance(source, CorpusRef))
        return [corpus.in_language(self.settings.language) for corpus in corpora]

    @property
    def adapted(self) -> list[CorpusRef]:
        """The corpora that are learned from as a whole."""
        return self.texts if self.adapts and self.settings.method == Method.FUSED else []

    @property
    def is_adapted_model(self) -> bool:
        """The result of the work is the whole base, even while an adapted corpus is lost."""
        return bool(replace(self, absent=frozenset(), unreadable=frozenset()).adapted)

    @property
    def corpora(self) -> list[CorpusRef | IndexRef]:
        """Ticked or not, and found or not."""
        return [source for source in self.sources if isinstance(source, CorpusRef | IndexRef)]

    @property
    def for_training(self) -> list[CorpusRef]:
        return [ref for ref in self._usable if isinstance(ref, CorpusRef) and ref.for_training]

    @property
    def services(self) -> list[str]:
        """The online sources that inferring would send words to."""
        return [source.name for source in self.searched if isinstance(source, ServiceRef)]

    @property
    def files(self) -> list[FileRef]:
        """Among the sources and the lexicon."""
        refs = _distinct(filter(None, (*self.sources, self.lexicon)))
        return [ref for ref in refs if isinstance(ref, FileRef)]

    @property
    def lacking(self) -> list[Ref]:
        """The sources and the lexicon that the user chose, and that are absent."""
        return [ref for ref in self._chosen if ref.key in self.absent]

    @property
    def unavailable(self) -> list[Ref]:
        """What is `lacking`, and the ticked corpora that cannot be read."""
        return [ref for ref in self._chosen if ref.key in self.absent | self.unreadable]

    @property
    def has_only_words(self) -> bool:
        """Nothing but a list of words could tell the language: no base, text or source is named."""
        return self.base.follows_language and not (self.corpora or self._chosen)

    @cached_property
    def provenance(self) -> Provenance:
        settings, lexicon = self.settings, self._usable_lexicon
        covered: dict[str, object] = {
            "model": self.base.fingerprint,
            "sources": fingerprint(*(source.identity for source in self.searched)),
            "lexicon": lexicon and lexicon.identity,
            "method": (settings.method.value, settings.refine, settings.hits),
            "language": get_language(settings.language).code,
            "stop words": _in_order(settings.stop_words),
            "noise words": _in_order(settings.noise_words),
        }
        if settings.method.is_papers:
            covered["n, K and Δ"] = settings.related_words, settings.epochs, settings.step
        if self.adapted:
            versions = TERMS_VERSION, ADAPTATION_VERSION, SENSES_VERSION
            covered["learning"] = self.text_fingerprint, *versions
        sources = str(covered["sources"])
        return Provenance(fingerprint(covered), sources, settings.method, bool(self.adapted))

    @property
    def fingerprint(self) -> str:
        """It covers all that a vector or its evidence depends on, and nothing else."""
        return self.provenance.fingerprint

    @property
    def text_fingerprint(self) -> str:
        """Of the tokens that `texts` give when they are read together."""
        texts = [corpus.identity for corpus in self.texts]
        return fingerprint(texts, READING_VERSION, ENCODING_VERSION)

    def find(self, key: Path | str) -> Ref | None:
        return next((source for source in self.sources if source.key == key), None)

    def with_source(self, source: Ref) -> Self:
        """With `source` in place of the one that has its key, or else after those of its kind."""
        if self.find(source.key):
            sources = [source if old.key == source.key else old for old in self.sources]
            return replace(self, sources=tuple(sources))
        sources = list(self.sources)
        later = (at for at, other in enumerate(sources) if _rank(other) > _rank(source))
        sources.insert(next(later, len(sources)), source)
        return replace(self, sources=tuple(sources))

    def with_found(self, file: FileRef) -> Self:
        """With `file` as a source, in the place of any lost one that had the same content."""
        lost = [ref for ref in self.files if ref in self.lacking and ref.content == file.content]
        recipe = self.with_each(lambda ref: file if ref in lost else ref).with_source(file)
        return replace(recipe, absent=recipe.absent - {file.key})

    def without_source(self, key: Path | str) -> Self:
        lexicon = self.lexicon if self.lexicon and self.lexicon.key != key else None
        sources = tuple(source for source in self.sources if source.key != key)
        return replace(self, sources=sources, lexicon=lexicon)

    def with_lexicon(self, name: str | None) -> Self:
        """`name` is as `open_lexicon` takes it, or `None` to follow the language."""
        known = {str(file.path): file for file in self.files}
        lexicon = name and (known.get(name) or lexicon_ref(name, ReadOptions()))
        return replace(self, lexicon=lexicon or None)

    def with_language(self, language: str) -> Self:
        """With each corpus that was in the language of the settings in the new one too."""

        def change(ref: Ref) -> Ref:
            if isinstance(ref, CorpusRef) and ref.options.language in (None, before):
                return ref.in_language(language)
            return ref

        before = self.settings.language
        return replace(self.with_each(change), settings=replace(self.settings, language=language))

    def with_each(self, change: Callable[[Ref], Ref]) -> Self:
        """With `change` made to each source and to the lexicon."""
        lexicon = self.lexicon and change(self.lexicon)
        return replace(self, sources=_distinct(map(change, self.sources)), lexicon=lexicon)

    def with_each_service(self, change: Callable[[ServiceRef], ServiceRef]) -> Self:
        return self.with_each(lambda ref: change(ref) if isinstance(ref, ServiceRef) else ref)

    def checked(self, monitor: Monitor) -> Self:
        """With the base loaded, and the sources and the lexicon as they are now."""
        return replace(self, base=self.base.checked(monitor)).with_sources_checked(monitor)

    def with_sources_checked(self, monitor: Monitor) -> Self:
        """A file that is absent keeps its fingerprint, so that it is known if it comes back."""
        absent: set[Path | str] = set()

        def check(ref: Ref) -> Ref:
            if (found := ref.checked(monitor)) is None:
                absent.add(ref.key)
            return found or ref

        return replace(self.with_each(check), absent=frozenset(absent))

    def with_languages_recognised(self, monitor: Monitor) -> Self:
        """With a language for each corpus that has none, unless it cannot be read."""

        def recognise(ref: Ref) -> Ref:
            with suppress(FileError):  # The work that follows will say why.
                if isinstance(ref, CorpusRef) and ref.options.language is None:
                    return ref.recognised(self.settings.language, monitor)
            return ref

        return self.with_each(recognise)

    def changed_since(self, earlier: "Recipe") -> list[FileRef]:
        """The files whose content is not as in `earlier`."""
        known = {file.path: file.content for file in earlier.files}
        return [file for file in self.files if known.get(file.path) != file.content]

    def require_all(self, monitor: Monitor) -> None:
        """Raise the reason why a source or the lexicon that the user has just named is absent."""
        for ref in self.lacking:
            self.open_source(ref, monitor)

    def check_edits(self, edits: Edits, earlier: Edits = NO_EDITS) -> None:
        """Refuse a newly added related word that the base lacks."""
        for word in edits.added_words:
            is_new = word not in earlier.added_words and word not in edits.excluded_words
            if is_new and word not in (self.base.model or ()):
                raise SettingError(
                    f"“{word}” cannot be a related word: the base lacks it. Try a commoner one."
                )

    def open(self, monitor: Monitor) -> Inferrer:
        """Raises if a source or the lexicon cannot be opened. Nothing is sent yet."""
        ref, lexicon = self._usable_lexicon, None
        if ref:
            options = ref.options if isinstance(ref, FileRef) else None
            lexicon = open_lexicon(ref.key, options=options, monitor=monitor)
        sources = distinct_sources(self.open_source(ref, monitor) for ref in self.searched)
        base = self.base.load(monitor)
        if not self.base.is_starter:
            warn_of_other_language(base, self.settings.language, monitor)
        return Inferrer(base, sources, self.settings, lexicon=lexicon)

    def open_source(self, source: Ref, monitor: Monitor) -> Source:
        return self.loader.source(source, self.settings.language, self.online, monitor)

    def terms(self, monitor: Monitor) -> Terms:
        """Those of `texts` together. Text in another language is set aside."""
        return self.loader.terms(self.texts, self.base, monitor, self.workers)

    @property
    def _usable(self) -> list[Ref]:
        return [ref for ref in self.sources if ref.key not in self.absent | self.unreadable]

    @property
    def _chosen(self) -> tuple[Ref, ...]:
        ticked = (source for source in self.sources if source.is_used and not _is_default(source))
        return _distinct([*ticked, *filter(None, [self.lexicon])])

    @property
    def _usable_lexicon(self) -> Ref | None:
        is_lost = isinstance(self.lexicon, FileRef) and self.lexicon.key in self.absent
        return None if is_lost else self.lexicon


def _is_default(source: Ref) -> bool:
    return isinstance(source, BuiltInRef) and source.is_default


def _rank(source: Ref) -> int:
    """Where a new source goes in the order of searching."""
    kinds = CorpusRef | IndexRef, BuiltInRef, FileRef, ServiceRef
    return next(rank for rank, kind in enumerate(kinds) if isinstance(source, kind))


def _distinct(refs: Iterable[Ref]) -> tuple[Ref, ...]:
    first: dict[Path | str, Ref] = {}
    for ref in refs:
        first.setdefault(ref.key, ref)
    return tuple(first.values())


def _in_order(words: frozenset[str] | None) -> list[str] | None:
    return None if words is None else sorted(words)
