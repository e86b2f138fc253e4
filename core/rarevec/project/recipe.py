"""Everything that an inferred vector depends on, and the one way to open it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Self

from rarevec.adaptation.adapter import Adapter
from rarevec.adaptation.model import ADAPTATION_VERSION, adapted_model
from rarevec.errors import FileError, SettingError
from rarevec.files.cache import fingerprint
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.inference.inferrer import Inferrer, infer_edited
from rarevec.inference.result import Inference
from rarevec.inference.settings import NO_EDITS, Edits, InferenceSettings, Method, language_of
from rarevec.lexicons.choosing import open_lexicon
from rarevec.lexicons.lexicon import Lexicon
from rarevec.lexicons.wordnet import find_wordnet
from rarevec.model.language_pack import LanguagePack, language_pack
from rarevec.model.opening import warn_of_other_language
from rarevec.monitor import Monitor
from rarevec.project.fingerprints import fingerprint_file
from rarevec.project.inputs import (
    DEFAULT_SOURCES,
    Base,
    Input,
    InputKind,
    read_together,
)
from rarevec.search.choosing import distinct_sources, names_a_service
from rarevec.search.glossary import Glossary
from rarevec.search.online.source import OnlineOptions
from rarevec.search.source import Source
from rarevec.terms.stored import terms_of
from rarevec.terms.term import Terms
from rarevec.text.language import get_language
from rarevec.vectors.table import Vectors

PROJECT_SETTINGS = InferenceSettings(refine=True)
"""Those of a new project. `Inferrer` and `rarevec infer` promise to leave known words alone."""

_PLACES = {
    InputKind.CORPUS: 0,
    InputKind.INDEX: 0,
    InputKind.GLOSSARY: 1,
    InputKind.WORDNET: 1,
    InputKind.ONLINE: 3,
}
"""Where a new source goes in the order of searching. Other files come after WordNet."""


@dataclass(frozen=True)
class Provenance:
    """What a result was made with. It is up to date while the recipe has this `fingerprint`."""

    fingerprint: str
    sources: str = ""
    """A fingerprint of the sources alone."""
    settings: InferenceSettings | None = None
    """Without the lists of words, which are long."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Plain data that pickles. The same recipe gives the same vectors in every front end."""

    base: Base = field(default_factory=Base)
    sources: tuple[Input, ...] = DEFAULT_SOURCES
    """In the order of searching, with those that are not ticked."""
    lexicon: Input | None = None
    """By default, WordNet for English and none for other languages."""
    settings: InferenceSettings = PROJECT_SETTINGS
    adapts: bool = False
    """The fused method learns from the whole of the corpora, and does not merely search them."""

    # The rest describe this computer at this moment, so a project does not store them.
    online: OnlineOptions = field(default_factory=OnlineOptions, compare=False)
    quotes: bool = field(default=True, compare=False)
    """Adapted words get example sentences, which take time, and serve nobody if none is kept."""
    absent: frozenset[Path | str] = field(default=frozenset(), compare=False)
    """The keys of the inputs that `checked` did not find. They are not used."""
    unreadable: frozenset[Path] = field(default=frozenset(), compare=False)
    """Corpora that are not used until the user has said how to read them."""

    @classmethod
    def of(
        cls,
        vectors: AnyPath | Vectors | None,
        sources: Iterable[AnyPath | Input] | None,
        lexicon: AnyPath | Input | None,
        settings: InferenceSettings,
        options: ReadOptions,
        online: OnlineOptions,
    ) -> Self:
        """From names and paths as users give them. `None` stands for the default."""
        named = (Input.source(name, options) for name in sources or ())
        return cls(
            base=Base.of(vectors, options),
            sources=DEFAULT_SOURCES if sources is None else _distinct(named),
            lexicon=None if lexicon is None else Input.lexicon(lexicon, options),
            settings=settings,
            online=online,
        )

    @property
    def pack(self) -> LanguagePack:
        return language_pack(self.settings.language)

    @property
    def searched(self) -> list[Input]:
        unusable = self.absent | self.unreadable
        ticked = (each for each in self.sources if each.is_used and each.key not in unusable)
        return [each for each in ticked if self.pack.has_glossary or not each.is_default]

    @property
    def adapted(self) -> list[Input]:
        """The corpora that are learned from as a whole."""
        is_adapting = self.adapts and self.settings.method == Method.FUSED
        return [each for each in self.searched if is_adapting and each.kind == InputKind.CORPUS]

    @property
    def is_adapted_model(self) -> bool:
        """The result of the work is the whole base, even while an adapted corpus is lost."""
        return bool(replace(self, absent=frozenset(), unreadable=frozenset()).adapted)

    @property
    def lists_barely_known(self) -> bool:
        """Adapting finds for itself the known words that it changes."""
        return self.settings.refine and not self.adapted

    @property
    def corpora(self) -> list[Input]:
        return [each for each in self.sources if each.kind in (InputKind.CORPUS, InputKind.INDEX)]

    @property
    def for_training(self) -> list[Input]:
        unusable = self.absent | self.unreadable
        return [each for each in self.sources if each.for_training and each.key not in unusable]

    @property
    def services(self) -> list[str]:
        """The online sources that inferring would send words to."""
        return [each.name for each in self.searched if each.kind == InputKind.ONLINE]

    @property
    def lacking(self) -> list[Input]:
        """The sources and the lexicon that the user chose, and that are absent."""
        chosen = [each for each in self.sources if each.is_used and not each.is_default]
        chosen += filter(None, [self.lexicon])
        return [each for each in _distinct(chosen) if each.key in self.absent]

    @property
    def unavailable(self) -> list[Input]:
        """What is `lacking`, and the ticked corpora that cannot be read."""
        unread = (each for each in self.sources if each.is_used and each.key in self.unreadable)
        return list(_distinct([*self.lacking, *unread]))

    @cached_property
    def provenance(self) -> Provenance:
        """It covers the model with its fit, and the content of files but not their places."""
        lexicon = self._usable_lexicon
        sources = fingerprint(*map(_identity, self.searched))
        settings = {
            name: sorted(value) if isinstance(value, frozenset) else str(value)
            for name, value in asdict(self.settings).items()
        }
        if self.adapted:
            settings["adaptation"] = str(ADAPTATION_VERSION)
        return Provenance(
            fingerprint(self.base.fingerprint, sources, lexicon and _identity(lexicon), settings),
            sources,
            replace(self.settings, stop_words=None, noise_words=None),
        )

    @property
    def fingerprint(self) -> str:
        return self.provenance.fingerprint

    def find(self, key: Path | str) -> Input | None:
        return next((each for each in self.sources if each.key == key), None)

    def with_source(self, source: Input) -> Self:
        """With `source` in place of the one that has its key, or else after those of its kind."""
        if self.find(source.key):
            sources = [source if each.key == source.key else each for each in self.sources]
        else:
            sources, place = list(self.sources), _PLACES.get(source.kind, 2)
            later = (at for at, each in enumerate(sources) if _PLACES.get(each.kind, 2) > place)
            sources.insert(next(later, len(sources)), source)
        return replace(self, sources=tuple(sources))

    def with_moved(self, source: Input) -> Self:
        """With `source` in the place of any lost input that had the same content."""
        moved = [each for each in self.lacking if each.path and each.content == source.content]
        return self.with_each(lambda each: source if each in moved else each)

    def without_source(self, key: Path | str) -> Self:
        lexicon = self.lexicon if self.lexicon and self.lexicon.key != key else None
        sources = tuple(each for each in self.sources if each.key != key)
        return replace(self, sources=sources, lexicon=lexicon)

    def with_lexicon(self, name: str | None) -> Self:
        """`name` is as `open_lexicon` takes it, or `None` to follow the language."""
        known = {str(each.path): each for each in (*self.sources, self.lexicon) if each}
        lexicon = name and (known.get(name) or Input.lexicon(name, ReadOptions()))
        return replace(self, lexicon=lexicon or None)

    def with_language(self, language: str) -> Self:
        """With each corpus that was in the language of the settings in the new one too."""

        def change(each: Input) -> Input:
            follows = each in self.corpora and each.options.language in (
                None,
                self.settings.language,
            )
            options = replace(each.options, language=language)
            return replace(each, options=options) if follows and options != each.options else each

        return replace(self.with_each(change), settings=replace(self.settings, language=language))

    def with_each(self, change: Callable[[Input], Input]) -> Self:
        """With `change` made to each source and to the lexicon."""
        lexicon = self.lexicon and change(self.lexicon)
        return replace(self, sources=_distinct(map(change, self.sources)), lexicon=lexicon)

    def with_each_service(self, change: Callable[[Input], Input]) -> Self:
        return self.with_each(lambda each: change(each) if each.kind == InputKind.ONLINE else each)

    def checked(self, monitor: Monitor) -> Self:
        """With the base loaded, and the sources and the lexicon as they are now."""
        recipe = replace(self, base=self.base.checked(monitor))
        return recipe.with_sources_checked(monitor)

    def with_sources_checked(self, monitor: Monitor) -> Self:
        """A file that is absent keeps its fingerprint, so that it is known if it comes back."""
        absent: set[Path | str] = set()

        def check(each: Input) -> Input:
            if each.path is None:
                absent.update([] if _is_installed(each) else [each.name])
                return each
            path, content = each.path.absolute(), each.content
            try:
                content = fingerprint_file(path, monitor)
            except FileError:
                absent.add(path)
            is_same = (path, content) == (each.path, each.content)
            return each if is_same else replace(each, path=path, content=content)

        return replace(self.with_each(check), absent=frozenset(absent))

    def changed_since(self, earlier: "Recipe") -> list[Input]:
        """The files among the sources and the lexicon whose content is not as in `earlier`."""
        known = {each.path: each.content for each in (*earlier.sources, earlier.lexicon) if each}
        files = (each for each in (*self.sources, self.lexicon) if each and each.path)
        return [each for each in _distinct(files) if known.get(each.path) != each.content]

    def require_all(self, monitor: Monitor) -> None:
        """Raise the reason why a source or the lexicon that the user has just named is absent."""
        for each in self.lacking:
            each.open_source(self.settings.language, self.online, monitor)

    def open(self, monitor: Monitor) -> Inferrer:
        """Raises if a source or the lexicon cannot be opened. Nothing is sent yet."""
        lexicon, sources = self.open_lexicon(monitor), self.open_sources(monitor)
        base = self.base.load(monitor)
        if not self.base.is_starter:
            warn_of_other_language(base, self.settings.language, monitor)
        return Inferrer(base, sources, self.settings, lexicon=lexicon)

    def open_sources(self, monitor: Monitor) -> list[Source]:
        return distinct_sources(
            each.open_source(self.settings.language, self.online, monitor) for each in self.searched
        )

    def open_lexicon(self, monitor: Monitor) -> Lexicon | None:
        if (lexicon := self._usable_lexicon) is None:
            return None
        return open_lexicon(lexicon.key, options=lexicon.options, monitor=monitor)

    def terms(self, corpora: Sequence[Input], monitor: Monitor) -> Terms:
        """Those of these corpora together. Only the first call has to find them."""
        corpus = read_together(self._in_one_language(corpora), monitor)
        needs_base = not (language_pack(corpus.files.language).has_starter or self.base.is_starter)
        base = self.base.load(monitor) if needs_base else None
        return corpora[0].terms.get(
            (corpus.files.fingerprint, needs_base and self.base.vectors_fingerprint),
            lambda: terms_of(corpus, base, monitor),
            monitor,
        )

    def _in_one_language(self, corpora: Sequence[Input]) -> Sequence[Input]:
        """Corpora that differ in language are read in the work's, which sets the others aside."""
        if len({get_language(corpus.options.language).code for corpus in corpora}) == 1:
            return corpora
        language = self.settings.language
        return [replace(c, options=replace(c.options, language=language)) for c in corpora]

    def open_adapter(self, monitor: Monitor) -> Adapter:
        """For a recipe with `adapted` corpora. Only the first call has to learn from them."""
        corpora, model = self.adapted, self.base.load(monitor)
        terms = self.terms(corpora, monitor)
        stop_words = language_of(self.settings).stop_words
        learned = corpora[0].learned.get(
            (terms.corpus.files.fingerprint, model.vectors_fingerprint, stop_words),
            lambda: adapted_model(terms.corpus, terms.phrases, model, stop_words, monitor),
            monitor,
        )
        others = tuple(each for each in self.sources if each not in corpora)
        loaded = replace(self.base, vectors=model)
        inferrer = replace(self, base=loaded, sources=others).open(monitor)
        return Adapter(learned, inferrer, terms.long_forms, self.quotes)

    def infer(self, words: Iterable[tuple[str, Edits]], monitor: Monitor) -> Iterator[Inference]:
        loaded = replace(self, base=self.base.loaded(monitor))
        if self.adapted:
            base = loaded.base.load(monitor)
            usable = ((word, applicable(edits, base)) for word, edits in words)
            yield from loaded.open_adapter(monitor).infer(usable, monitor)
        else:
            yield from infer_with(loaded.open(monitor), words, monitor)

    def check_edits(self, edits: Edits, earlier: Edits = NO_EDITS) -> None:
        """Refuse a newly added related word that the base lacks."""
        for word in edits.added_words:
            is_new = word not in earlier.added_words and word not in edits.excluded_words
            if is_new and word not in (self.base.vectors or ()):
                raise SettingError(
                    f"“{word}” cannot be a related word: the base lacks it. Try a commoner one."
                )

    @property
    def _usable_lexicon(self) -> Input | None:
        is_absent = self.lexicon and self.lexicon.path in self.absent
        return None if is_absent else self.lexicon


def infer_with(
    plain: Inferrer, words: Iterable[tuple[str, Edits]], monitor: Monitor, *, bare: bool = False
) -> Iterator[Inference]:
    """An edited word is always refined, or edits to a word of the base would do nothing."""
    refining = plain.varied(settings=replace(plain.settings, refine=True))
    for is_edited, group in groupby(words, lambda each: each[1] != NO_EDITS):
        usable = ((word, applicable(edits, plain.base)) for word, edits in group)
        yield from infer_edited(refining if is_edited else plain, usable, monitor, bare=bare)


def applicable(edits: Edits, base: Vectors) -> Edits:
    """Without the added words that only an earlier base had."""
    kept = tuple(word for word in edits.added_words if word in base)
    return edits if kept == edits.added_words else replace(edits, added_words=kept)


def joined_edits(earlier: Edits, later: Edits) -> Edits:
    return Edits(
        excluded_hits=earlier.excluded_hits | later.excluded_hits,
        excluded_words=earlier.excluded_words.difference(later.added_words) | later.excluded_words,
        excluded_evidence=earlier.excluded_evidence | later.excluded_evidence,
        added_words=tuple(dict.fromkeys(earlier.added_words + later.added_words)),
        definition=later.definition or earlier.definition,
        meaning=later.meaning or earlier.meaning,
    )


def _distinct(inputs: Iterable[Input]) -> tuple[Input, ...]:
    first: dict[Path | str, Input] = {}
    for each in inputs:
        first.setdefault(each.key, each)
    return tuple(first.values())


def _identity(each: Input) -> tuple[object, ...]:
    if each.kind == InputKind.GLOSSARY:
        return each.name, Glossary().fingerprint
    if each.path is None:
        return each.name, each.content
    # The other two options concern only vectors.
    return each.content, replace(each.options, trust_pickle=False, first_words=None)


def _is_installed(each: Input) -> bool:
    if each.kind == InputKind.ONLINE:
        return names_a_service(each.name)
    return each.kind != InputKind.WORDNET or find_wordnet() is not None
