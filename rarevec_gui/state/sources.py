"""Online services, ZIM files and thesauri as sources, and the choice of lexicon."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import (
    Monitor,
    OnlineOptions,
    RareVecError,
    ReadOptions,
    SettingError,
    Source,
    open_lexicon,
    open_source,
)
from rarevec.lexicons.choosing import holds_dictionary
from rarevec.search.choosing import SERVICES, kind_of, names_a_service, open_service
from rarevec.search.online.service import without_password
from rarevec.search.zim import is_zim
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.corpora import Corpora, LazySource
from rarevec_gui.state.preferences import Preferences


class LexiconKind(StrEnum):
    AUTOMATIC = "automatic"
    WORDNET = "wordnet"
    NONE = "none"


@dataclass(frozen=True)
class OnlineChoice:
    name: str
    """As `open_source` takes it."""
    is_used: bool = False

    def title(self, language: str) -> str:
        """The name that its hits carry. An add-on is not loaded just to ask."""
        with suppress(RareVecError):
            if kind_of(self.name) in SERVICES:
                return open_service(self.name, language, OnlineOptions()).name
        return self.name


@dataclass(frozen=True)
class FileChoice:
    path: Path
    is_used: bool | None
    """Whether it is searched. A table of sense counts cannot be."""
    is_lexicon: bool = False
    can_be_lexicon: bool = False
    encoding: str | None = None


USUAL_SERVICES = ("wikipedia", "wiktionary", "europepmc", "baidu")


@dataclass(frozen=True)
class Choices:
    """What a project keeps of this. The contact is personal, and stays with the preferences."""

    online: tuple[OnlineChoice, ...] = tuple(map(OnlineChoice, USUAL_SERVICES))
    files: tuple[FileChoice, ...] = ()
    lexicon: LexiconKind = LexiconKind.AUTOMATIC
    """It applies unless one of the files is the lexicon."""

    def __post_init__(self) -> None:
        for choice in self.online:
            if not names_a_service(choice.name):
                raise SettingError(f"There is no online source “{choice.name}”.")


@dataclass(frozen=True)
class Service:
    """An online source in a recipe. Another contact gives the same answers, so it outdates none."""

    name: str
    options: ReadOptions
    edition: int
    online: OnlineOptions = field(compare=False)

    def open(self, monitor: Monitor) -> Source:
        return open_service(self.name, self.options.language, self.online)


class Sources(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, corpora: Corpora, preferences: Preferences) -> None:
        super().__init__(jobs)
        self._corpora = corpora
        self._preferences = preferences
        self._lane = jobs.new_lane()
        self._opened: dict[Path, LazySource] = {}
        self._edition = 0
        self.choices = Choices()
        try:
            self.online = OnlineOptions(contact=preferences.text("contact"))
        except SettingError:
            self.online = OnlineOptions()

    @property
    def in_use(self) -> list[LazySource | Service]:
        options = ReadOptions(language=self._corpora.options.language)
        paths = [file.path for file in self.choices.files if file.is_used]
        names = [choice.name for choice in self.choices.online if choice.is_used]
        return [
            *(self._opened.setdefault(path, LazySource(path, options)) for path in paths),
            *(Service(name, options, self._edition, self.online) for name in names),
        ]

    @property
    def lexicon(self) -> str | None:
        """As `open_lexicon` takes it, or `None` to follow the language."""
        if files := [str(file.path) for file in self.choices.files if file.is_lexicon]:
            return files[0]
        return None if self.choices.lexicon == LexiconKind.AUTOMATIC else self.choices.lexicon.value

    @property
    def lexicon_encoding(self) -> str | None:
        return next((file.encoding for file in self.choices.files if file.is_lexicon), None)

    def restore(self, choices: Choices) -> None:
        self._lane.cancel()
        self._opened.clear()
        self._choose(choices)

    def set_online(self, online: OnlineOptions) -> None:
        """Asking again makes every result that came from an online source out of date."""
        self._edition += online.refresh and not self.online.refresh
        self.online = online
        self._preferences.put("contact", online.contact)
        self.changed.emit()

    def add_online(self, name: str) -> None:
        """Raises `SettingError` or `SourceError` for a wrong address. Nothing is sent."""
        if name != without_password(name):
            raise SettingError(
                "Leave the user name and password out of the address, which is saved with the "
                "project. Put them in the file .netrc in your home folder."
            )
        added = OnlineChoice(name, is_used=True)
        others = (choice for choice in self.choices.online if choice.name != name)
        choices = replace(self.choices, online=(*others, added))
        open_service(name, self._corpora.options.language, self.online)
        self._choose(choices)

    def add_file(self, path: Path, options: ReadOptions | None = None) -> None:
        """Search a ZIM file; make a table the lexicon; do both with MeSH or Cilin."""
        encoding = options.encoding if options else None
        examine = partial(_examine, path, ReadOptions(encoding=encoding))
        self._lane.submit(f"Reading {path.name}", examine, self._add_examined)

    def use(self, source: str | Path, is_used: bool) -> None:
        online = (
            replace(c, is_used=is_used) if c.name == source else c for c in self.choices.online
        )
        files = (replace(c, is_used=is_used) if c.path == source else c for c in self.choices.files)
        self._choose(replace(self.choices, online=tuple(online), files=tuple(files)))

    def remove(self, source: str | Path) -> None:
        online = tuple(each for each in self.choices.online if each.name != source)
        files = tuple(each for each in self.choices.files if each.path != source)
        self._choose(replace(self.choices, online=online, files=files))

    def use_lexicon(self, name: str) -> None:
        """`name` is a `LexiconKind`, or the path of a file that has been added."""
        files = (replace(file, is_lexicon=str(file.path) == name) for file in self.choices.files)
        kind = LexiconKind(name) if name in list(LexiconKind) else LexiconKind.AUTOMATIC
        self._choose(replace(self.choices, files=tuple(files), lexicon=kind))

    def _add_examined(self, added: FileChoice) -> None:
        self._opened.pop(added.path, None)
        others = (file for file in self.choices.files if file.path != added.path)
        self._choose(replace(self.choices, files=(*others, added)))
        if added.can_be_lexicon:
            self.use_lexicon(str(added.path))

    def _choose(self, choices: Choices) -> None:
        self.choices = choices
        self.changed.emit()


def _examine(path: Path, options: ReadOptions, monitor: Monitor) -> FileChoice:
    if is_zim(path):
        open_source(path)
        return FileChoice(path, is_used=True)
    open_lexicon(path, options=options, monitor=monitor)
    is_used = holds_dictionary(path, options) or None
    return FileChoice(path, is_used, can_be_lexicon=True, encoding=options.encoding)
