"""Typed references to what a project is made from. Each is plain data, and pickles."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from rarevec.corpus.encoded import read_corpus
from rarevec.corpus.files import CorpusFiles
from rarevec.corpus.languages import find_in_language
from rarevec.errors import FileError, SettingError
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.lexicons.choosing import holds_dictionary, open_lexicon
from rarevec.lexicons.wordnet import find_wordnet
from rarevec.model.language_pack import language_pack, load_starter
from rarevec.model.model import Model, as_model
from rarevec.monitor import Monitor
from rarevec.project.fingerprints import fingerprint_file
from rarevec.runtime.executor import THIS_PROCESS, Workers
from rarevec.search.choosing import names_a_service, open_source
from rarevec.search.glossary import Glossary
from rarevec.search.local_index import is_index
from rarevec.search.online.service import without_password
from rarevec.search.zim import is_zim
from rarevec.text.language import DEFAULT_LANGUAGE, get_language
from rarevec.vectors.files import read_vectors
from rarevec.vectors.table import Vectors


@dataclass(frozen=True, kw_only=True)
class Ref:
    name: str
    is_used: bool = True
    """It is ticked: a source is searched, and a benchmark's file is scored."""

    @property
    def key(self) -> Path | str:
        """What tells it from a project's other references, and what `open_source` takes."""
        return self.name

    @property
    def identity(self) -> tuple[object, ...]:
        """All about it that a result depends on. A file's place is no part of that."""
        return (self.name,)

    def checked(self, monitor: Monitor) -> Self | None:
        """As it is now, or `None` if it is not there."""
        return self


@dataclass(frozen=True, kw_only=True)
class BuiltInRef(Ref):
    """The glossary, WordNet, or the lexicon "none"."""

    is_default: bool = False
    """The user did not name it, so it is used only if it is installed and suits the language."""

    @property
    def identity(self) -> tuple[object, ...]:
        return (self.name, Glossary().fingerprint) if self.name == Glossary.name else (self.name,)

    def checked(self, monitor: Monitor) -> Self | None:
        return None if self.name == WORDNET.name and find_wordnet() is None else self


@dataclass(frozen=True, kw_only=True)
class ServiceRef(Ref):
    """An online source or an add-on."""

    refresh: str = ""
    """It changes each time that the service is to be asked afresh."""

    @property
    def identity(self) -> tuple[object, ...]:
        return self.name, self.refresh

    def checked(self, monitor: Monitor) -> Self | None:
        return self if names_a_service(self.name) else None

    def require_no_password(self) -> None:
        if self.name != without_password(self.name):
            raise SettingError(
                "Leave the user name and password out of the address, which is saved with the "
                "project. Put them in the file .netrc in your home folder."
            )


@dataclass(frozen=True, kw_only=True)
class FileRef(Ref):
    """A file or a folder. By itself, it is one of vectors, of pairs or of numbers of senses."""

    path: Path
    options: ReadOptions = field(default_factory=ReadOptions)
    content: str = ""
    """Its fingerprint when it was last checked."""

    @classmethod
    def at(cls, path: AnyPath, options: ReadOptions) -> Self:
        whole = Path(path).absolute()
        name = Path(os.path.abspath(whole)).name  # noqa: PTH100 (keeps links' names)
        return cls(name=name, path=whole, options=options)

    @property
    def key(self) -> Path:
        return self.path

    @property
    def identity(self) -> tuple[object, ...]:
        how = self.options
        return (
            self.content,
            how.encoding,
            how.language,
            how.text_column,
            how.title_column,
            how.member,
            *([how.format, *map(str, how.keep)] if how.format or how.keep else []),
        )

    def hashed(self, monitor: Monitor) -> Self:
        return replace(self, content=fingerprint_file(self.path, monitor))

    def checked(self, monitor: Monitor) -> Self | None:
        try:
            return self.hashed(monitor)
        except FileError:
            return None


@dataclass(frozen=True, kw_only=True)
class CorpusRef(FileRef):
    for_training: bool = True
    lists_words: bool = False
    """Its words that need a vector are added to the project's list."""
    limit: int | None = None
    """The most words to list from it."""
    tokens: int = field(default=0, compare=False)
    """Its size when its language was recognised."""

    @property
    def files(self) -> CorpusFiles:
        return CorpusFiles.find(self.path, self.options)

    def in_language(self, language: str) -> Self:
        return replace(self, options=replace(self.options, language=language))

    def recognised(self, usual: str, monitor: Monitor, workers: Workers = THIS_PROCESS) -> Self:
        """With its size, and with its language if none was named. Non-prose is in the `usual`."""
        options = find_in_language(self.path, self.options, monitor, usual, workers=workers).options
        tokens = read_corpus(self.path, options=options, monitor=monitor).tokens
        return replace(self, options=options, tokens=tokens)


class IndexRef(FileRef):
    """A folder that `build_index` made."""


class ZimRef(FileRef):
    """A whole Wikipedia from Kiwix."""


class DictionaryRef(FileRef):
    """MeSH or Cilin, which can be searched and can be the lexicon."""


WORDNET = BuiltInRef(name="wordnet")
GLOSSARY = BuiltInRef(name=Glossary.name)
DEFAULT_SOURCES = (
    replace(GLOSSARY, is_default=True),
    replace(WORDNET, is_default=True, is_used=False),
)


def source_ref(name: AnyPath | Ref, options: ReadOptions) -> Ref:
    """A source by any name that `open_source` takes."""
    if isinstance(name, Ref):
        return name
    if not isinstance(name, str | os.PathLike):
        raise SettingError(f"A project's source is a name or a path, not {name!r}.")
    if name == WORDNET.name:
        return WORDNET
    if isinstance(name, str) and not os.path.exists(name):  # noqa: PTH110 (any text is safe)
        if name == GLOSSARY.name:
            return GLOSSARY
        if names_a_service(name):
            return ServiceRef(name=name)
        open_source(name)  # Raises the error that suits a missing file or a bare address.
    path = Path(name)
    if is_index(path):
        return IndexRef.at(path, options)
    if is_zim(path):
        return ZimRef.at(path, options)
    return (DictionaryRef if holds_dictionary(path, options) else CorpusRef).at(path, options)


def corpus_ref(path: Path, options: ReadOptions) -> CorpusRef | IndexRef:
    """A corpus whose words are to be listed, or an index."""
    if is_index(path):
        return IndexRef.at(path, options)
    return replace(CorpusRef.at(path, options), lists_words=True)


def lexicon_ref(name: AnyPath | Ref, options: ReadOptions) -> Ref:
    """A lexicon by any name that `open_lexicon` takes."""
    if isinstance(name, Ref):
        return name
    return BuiltInRef(name=str(name)) if name in ("wordnet", "none") else FileRef.at(name, options)


def reference_work_ref(path: Path, options: ReadOptions, monitor: Monitor) -> FileRef:
    """A ZIM file, a dictionary or a table of senses. It is opened, so that a fault shows."""
    source = source_ref(path, options)
    if isinstance(source, ZimRef):
        open_source(path)
        return source.hashed(monitor)
    open_lexicon(path, options=options, monitor=monitor)
    if isinstance(source, DictionaryRef):
        return source.hashed(monitor)
    return replace(FileRef.at(path, options), is_used=False).hashed(monitor)


@dataclass(frozen=True, kw_only=True)
class BaseRef:
    """A starter, a file of vectors, or vectors that the project holds whole."""

    name: str = "English starter model"
    language: str = DEFAULT_LANGUAGE
    """Which starter it is."""
    is_fixed: bool = False
    """It is a starter that the user gave as vectors, so it does not follow the language."""
    file: FileRef | None = None
    is_trained: bool = False
    """The vectors came from no file, so they are saved and pickled with the recipe."""
    is_exported: bool = field(default=True, compare=False)
    model: Model | None = field(default=None, compare=False)
    """`None` until it is loaded."""
    vectors_fingerprint: str = ""
    """It is empty until the base is checked."""
    space: str = ""
    """Results mean nothing in another space. Every starter has the English one's fingerprint."""
    fingerprint: str = ""
    """The model's, which covers its fit too. Under another fit, results are out of date."""

    @classmethod
    def of(cls, vectors: AnyPath | Vectors | None, options: ReadOptions) -> Self:
        if isinstance(vectors, str | os.PathLike):
            file = FileRef.at(vectors, options)
            return cls(name=file.name, file=file)
        if vectors is None:
            return cls()
        if not isinstance(vectors, Vectors):
            raise SettingError(f"A base is Vectors or the path of a file, not {vectors!r}.")
        model = as_model(vectors)
        if (pack := language_pack(model.language)).is_starter(model):
            return cls.starter(pack.rules.code, is_fixed=True)
        return cls.trained(model, "own vectors")

    @classmethod
    def starter(cls, language: str, *, is_fixed: bool = False) -> Self:
        """That of the language, or the English one if it has none."""
        pack = language_pack(language)
        rules = pack.rules if pack.has_starter else get_language(DEFAULT_LANGUAGE)
        return cls(name=f"{rules.name} starter model", language=rules.code, is_fixed=is_fixed)

    @classmethod
    def trained(cls, vectors: Vectors, name: str, *, is_exported: bool = False) -> Self:
        return cls(name=name, is_trained=True, is_exported=is_exported, model=as_model(vectors))

    @property
    def is_starter(self) -> bool:
        return not (self.file or self.is_trained)

    @property
    def follows_language(self) -> bool:
        return self.is_starter and not self.is_fixed

    def for_language(self, language: str) -> Self:
        """Itself, or another starter, which is not loaded yet."""
        if self.follows_language and (other := self.starter(language)).language != self.language:
            return replace(other, space=self.space)
        return self

    def load(self, monitor: Monitor) -> Model:
        """Refuses vectors other than those that were checked, as another computer may have."""
        if self.model is not None:
            return self.model
        if file := self.file:
            model = as_model(read_vectors(file.path, options=file.options, monitor=monitor))
        else:
            model = as_model(load_starter(self.language))
        if self.fingerprint and self.fingerprint != model.fingerprint:
            raise other_copy(file.path if file else self.name)
        return model

    def checked(self, monitor: Monitor) -> Self:
        """With its model loaded and its fingerprints taken."""
        if self.model is not None and self.fingerprint:
            return self
        model = self.load(monitor)
        model.find("")  # The first miss builds a table, which must not stall a window.
        of_vectors, whole = model.vectors_fingerprint, model.fingerprint
        is_packed = self.language != DEFAULT_LANGUAGE
        space = as_model(load_starter()).vectors_fingerprint if is_packed else of_vectors
        return replace(
            self, model=model, vectors_fingerprint=of_vectors, space=space, fingerprint=whole
        )

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"model": self.model if self.is_trained else None}


def other_copy(path: Path | str) -> FileError:
    return FileError(
        Path(path), "it is not what the work began with. Every worker needs the same copy."
    )


def title_of_source(name: str) -> str:
    """As the window calls it. There, a glossary is something that the user makes."""
    return {GLOSSARY.name: "Built-in dictionary", WORDNET.name: "WordNet"}.get(name, name)
