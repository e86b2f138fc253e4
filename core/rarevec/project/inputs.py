"""What a project is made from, as plain data: sources, lexicons, other files, and the base."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, partial
from pathlib import Path
from typing import Self

from rarevec.corpus.encoded import Corpus, encode_together
from rarevec.corpus.files import CorpusFiles
from rarevec.errors import FileError, SettingError
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.lexicons.choosing import holds_dictionary, open_lexicon
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model, as_model
from rarevec.model.starter import load_starter
from rarevec.monitor import Memo, Monitor
from rarevec.project.fingerprints import fingerprint_file
from rarevec.search.choosing import names_a_service, open_service, open_source
from rarevec.search.glossary import Glossary
from rarevec.search.local_index import is_index
from rarevec.search.online.service import without_password
from rarevec.search.online.source import OnlineOptions
from rarevec.search.source import Source
from rarevec.search.zim import is_zim
from rarevec.vectors.files import read_vectors
from rarevec.vectors.table import Vectors


class InputKind(StrEnum):
    CORPUS = "corpus"
    INDEX = "index"
    GLOSSARY = "glossary"
    WORDNET = "wordnet"
    ZIM = "zim"
    DICTIONARY = "dictionary"
    """MeSH or Cilin, which can be searched and can be the lexicon."""
    LEXICON = "lexicon"
    """Numbers of senses, with nothing to search."""
    ONLINE = "online"
    """A service or an add-on."""
    VECTORS = "vectors"
    PAIRS = "pairs"


@dataclass(frozen=True)
class Input:
    """A file, a folder or a service that a project uses, and how."""

    kind: InputKind
    name: str
    """For a file, what users see. Otherwise, what `open_source` or `open_lexicon` takes."""
    path: Path | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    content: str = ""
    """The file's fingerprint when it was last checked. For a service, when it was asked afresh."""
    is_used: bool = True
    """It is ticked: a source is searched, and a benchmark's file is scored."""
    for_training: bool = False
    lists_words: bool = False
    """The words of this corpus that the base lacks are added to the project's list."""
    is_default: bool = False
    """The user did not name it, so it is searched only for English, and only if it is installed."""

    @classmethod
    def source(cls, name: "AnyPath | Input", options: ReadOptions) -> "Input":
        """A source by any name that `open_source` takes."""
        if isinstance(name, Input):
            return name
        if not isinstance(name, str | os.PathLike):
            raise SettingError(f"A project's source is a name or a path, not {name!r}.")
        if name == "wordnet":
            return WORDNET
        if isinstance(name, str) and not os.path.exists(name):  # noqa: PTH110 (any text is safe)
            if name == GLOSSARY.name:
                return GLOSSARY
            if names_a_service(name):
                return cls(InputKind.ONLINE, name)
            open_source(name)  # Raises the error that suits a missing file or a bare address.
        path = Path(name)
        if is_index(path):
            return cls.file(InputKind.INDEX, path, options)
        if is_zim(path):
            return cls.file(InputKind.ZIM, path, options)
        if holds_dictionary(path, options):
            return cls.file(InputKind.DICTIONARY, path, options)
        return replace(cls.file(InputKind.CORPUS, path, options), for_training=True)

    @classmethod
    def corpus(cls, path: Path, options: ReadOptions) -> "Input":
        """A corpus whose missing words are wanted, or an index."""
        source = cls.source(path, options)
        return replace(source, lists_words=source.kind == InputKind.CORPUS)

    @classmethod
    def lexicon(cls, name: "AnyPath | Input", options: ReadOptions) -> "Input":
        """A lexicon by any name that `open_lexicon` takes."""
        if isinstance(name, Input):
            return name
        if name in ("wordnet", "none"):
            return cls(InputKind.LEXICON, str(name))
        return cls.file(InputKind.LEXICON, Path(name), options)

    @classmethod
    def reference_work(cls, path: Path, options: ReadOptions, monitor: Monitor) -> "Input":
        """A ZIM file, a dictionary or a table of senses. It is opened, so that a fault shows."""
        source = cls.source(path, options)
        if source.kind == InputKind.ZIM:
            open_source(path)
        else:
            open_lexicon(path, options=options, monitor=monitor)
            if source.kind != InputKind.DICTIONARY:
                source = replace(cls.lexicon(path, options), is_used=False)
        return replace(source, content=fingerprint_file(path, monitor))

    @classmethod
    def file(cls, kind: InputKind, path: Path, options: ReadOptions) -> Self:
        return cls(kind, Path(os.path.abspath(path)).name, path, options)  # noqa: PTH100 (keeps links)

    @property
    def key(self) -> Path | str:
        """What tells it from a project's other inputs."""
        return self.path or self.name

    def require_no_password(self) -> None:
        if self.kind == InputKind.ONLINE and self.name != without_password(self.name):
            raise SettingError(
                "Leave the user name and password out of the address, which is saved with the "
                "project. Put them in the file .netrc in your home folder."
            )

    def open_source(self, language: str, online: OnlineOptions, monitor: Monitor) -> Source:
        """A file is opened once, by the first thread to ask, since indexing can take minutes."""
        if self.kind == InputKind.ONLINE:
            return open_service(self.name, language, online)
        if self.kind == InputKind.GLOSSARY:
            return Glossary()
        make = partial(open_source, self.key, options=self.options, monitor=monitor)
        return self._opened.get(self.key, make, monitor)

    @cached_property
    def _opened(self) -> Memo:
        return Memo()

    @cached_property
    def learned(self) -> Memo:
        """What was last learned from this corpus and those after it, while it is in use."""
        return Memo(only_latest=True)

    @cached_property
    def terms(self) -> Memo:
        """The terms of this corpus, alone or with others."""
        return Memo()

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if not isinstance(value, Memo)}


def read_together(corpora: Sequence[Input], monitor: Monitor) -> Corpus:
    return encode_together([CorpusFiles.find(each.key, each.options) for each in corpora], monitor)


WORDNET = Input(InputKind.WORDNET, "wordnet")
GLOSSARY = Input(InputKind.GLOSSARY, Glossary.name)
DEFAULT_SOURCES = (
    replace(GLOSSARY, is_default=True),
    replace(WORDNET, is_default=True, is_used=False),
)


@dataclass(frozen=True, kw_only=True)
class Base:
    """A recipe's model: the starter, a file of vectors, or vectors that the project holds whole."""

    name: str = "starter model"
    file: Input | None = None
    is_trained: bool = False
    """The vectors came from no file, so they are saved and pickled with the recipe."""
    is_exported: bool = field(default=True, compare=False)
    vectors: Model | None = field(default=None, compare=False)
    """`None` until it is loaded."""
    vectors_fingerprint: str = ""
    """Results mean nothing beside other vectors. It is empty until the base is checked."""
    fingerprint: str = ""
    """The `Model`'s, which covers its fit too. Under another fit, results are out of date."""

    @classmethod
    def of(cls, vectors: AnyPath | Vectors | None, options: ReadOptions) -> Self:
        if isinstance(vectors, str | os.PathLike):
            file = Input.file(InputKind.VECTORS, Path(vectors), options)
            return cls(name=file.name, file=file)
        if vectors is None or (
            isinstance(vectors, Model) and language_pack(vectors.language).is_starter(vectors)
        ):
            return cls()
        if not isinstance(vectors, Vectors):
            raise SettingError(f"A base is Vectors or the path of a file, not {vectors!r}.")
        return cls.trained(vectors, "own vectors")

    @classmethod
    def trained(cls, vectors: Vectors, name: str, *, is_exported: bool = False) -> Self:
        return cls(name=name, is_trained=True, is_exported=is_exported, vectors=as_model(vectors))

    @property
    def is_starter(self) -> bool:
        return not (self.file or self.is_trained)

    def load(self, monitor: Monitor) -> Model:
        """Refuses vectors other than those that were checked, as another computer may have."""
        if self.vectors is not None:
            return self.vectors
        if self.file:
            vectors = read_vectors(self.file.key, options=self.file.options, monitor=monitor)
        else:
            vectors = load_starter()
        model = as_model(vectors)
        if self.fingerprint and self.fingerprint != model.fingerprint:
            raise other_copy(self.file.key if self.file else self.name)
        return model

    def loaded(self, monitor: Monitor) -> Self:
        return replace(self, vectors=self.load(monitor))

    def checked(self, monitor: Monitor) -> Self:
        """With its vectors loaded and its fingerprints taken."""
        if self.vectors is not None and self.fingerprint:
            return self
        vectors, file = self.load(monitor), self.file
        vectors.find("")  # The first miss builds a table, which must not stall a window.
        if file and file.path:
            content = fingerprint_file(file.path, monitor)
            file = replace(file, path=file.path.absolute(), content=content)
        return replace(
            self,
            file=file,
            vectors=vectors,
            vectors_fingerprint=vectors.vectors_fingerprint,
            fingerprint=vectors.fingerprint,
        )

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"vectors": self.vectors if self.is_trained else None}


def other_copy(path: Path | str) -> FileError:
    return FileError(
        Path(path), "it is not what the work began with. Every worker needs the same copy."
    )
