"""Opening users' files: unpacking, decoding, and saying what a wrong file really is."""

import codecs
import io
import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeAlias

from charset_normalizer import from_bytes
from xopen import xopen

from rarevec.errors import FileError, SettingError, require_at_least
from rarevec.language import get_language
from rarevec.monitor import Monitor

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

AnyPath: TypeAlias = str | os.PathLike[str]

_HEAD_SIZE = 1 << 18
# Without "ascii" in the list, charset-normalizer does not settle early on valid UTF-8.
_UNICODE = ["ascii", "utf_8", "utf_16", "utf_32"]
# Each further candidate garbles more short files, so only the language's own are offered.
_USUAL_CODE_PAGES = ["cp1252", "gb18030"]
_CODE_PAGES = {"zh": ["gb18030", "big5"], "ja": ["cp932"], "ko": ["cp949"], "ru": ["cp1251"]}
_MOST_MESS = 0.1
_CHOICES_SHOWN = 20
_COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}
_SIGNATURES = {
    "a PDF document": rb"%PDF-",
    "a zip archive or an Office document": rb"PK\x03\x04",
    "an old Office document": rb"\xd0\xcf\x11\xe0",
    "an RTF document": rb"\{\\rtf",
    "a tar archive": rb".{257}ustar *\x00",
    "a 7-Zip or RAR archive": rb"7z\xbc\xaf|Rar!\x1a",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "an HTML page": (
        rb"(\xef\xbb\xbf)?\s*(?><\?xml[^>]*>\s*|<!--.*?-->\s*)*"
        rb"(?i:<!doctype html|<(html|head|body)[\s>])"
    ),
    "XML": rb"(\xef\xbb\xbf)?\s*(<\?xml|<[\w:]+ xmlns|<doc id=)",
}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a file, where its content cannot tell."""

    encoding: str | None = None
    """The text encoding. By default it is detected."""
    language: str = "en"
    trust_pickle: bool = False
    """Allow gensim's own model files, which can run any code when they are opened."""
    text_column: str | None = None
    """The heading or number of a table's column, or the JSON field, that holds the text."""
    title_column: str | None = None
    """The same for titles. An empty name means that there are none."""
    member: str | None = None
    """The file to read in an archive, or the sheet in a workbook."""
    first_words: int | None = None
    """Read only so many vectors. Most files list the commonest words first."""

    def __post_init__(self) -> None:
        require_at_least(1, first_words=self.first_words)
        get_language(self.language)
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except LookupError:
            raise SettingError(
                f"“{self.encoding}” is not an encoding. Use one such as utf-8, cp1252 or gb18030."
            ) from None


class ChoiceError(FileError):
    """A file can be read in several ways. Set the `option` of `ReadOptions` to one of `choices`."""

    def __init__(self, path: Path, problem: str, option: str, choices: Sequence[str]) -> None:
        super().__init__(path, problem)
        self.args = (path, problem, option, choices)
        self.option = option
        self.choices = tuple(choices)

    def __str__(self) -> str:
        more = ", …" if len(self.choices) > _CHOICES_SHOWN else "."
        shown = ", ".join(self.choices[:_CHOICES_SHOWN]) + more
        return f"{super().__str__()} Choose one (--{self.option.replace('_', '-')}): {shown}"


class InputFile:
    """An open, unpacked file, whose first bytes can be looked at before it is read."""

    def __init__(
        self,
        path: Path,
        raw: IO[bytes],
        unpacked: IO[bytes],
        options: ReadOptions,
        monitor: Monitor,
    ) -> None:
        self.path = path
        self.size = os.fstat(raw.fileno()).st_size
        self.bytes = io.BufferedReader(_NamedFaults(path, unpacked), _HEAD_SIZE)
        self.head = self.bytes.peek(_HEAD_SIZE)
        self.encoding = options.encoding
        self._language = get_language(options.language).code
        self._raw = raw
        self._monitor = monitor

    @property
    def position(self) -> int:
        """How many of the file's `size` bytes have been read."""
        return self._raw.tell()

    def refuse_other_kinds(self, wanted: str, remedy: str) -> None:
        """Raise if the file is empty, or is a well-known kind of file that is not `wanted`."""
        if not self.head:
            raise FileError(self.path, f"the file is empty. {remedy}")
        for kind, signature in _SIGNATURES.items():
            if re.match(signature, self.head, re.DOTALL):
                raise FileError(self.path, f"it is {kind}, not {wanted}. {remedy}")

    def opening(self) -> str:
        """The start of the file as text, without consuming it."""
        return self.head[:4096].decode(self._codec(), "ignore")

    def text(self) -> io.TextIOWrapper:
        """The file as text, with every kind of line end read as `\\n`."""
        return io.TextIOWrapper(self.bytes, self._codec())

    def _codec(self) -> str:
        self.encoding = self.encoding or self._detect_encoding()
        codec = codecs.lookup(self.encoding).name
        return "utf-8-sig" if codec == "utf-8" else codec

    def _detect_encoding(self) -> str:
        match = from_bytes(
            _whole_characters(self.head),
            threshold=_MOST_MESS,
            cp_isolation=_UNICODE + _CODE_PAGES.get(self._language, _USUAL_CODE_PAGES),
            preemptive_behaviour=False,
        ).best()
        if match is None or "\0" in str(match):
            raise FileError(
                self.path,
                "it does not look like text. If it is, name its encoding (--encoding).",
            )
        if match.encoding not in _UNICODE:
            self._monitor.warn(
                f"{self.path} is not UTF-8 and was read as {match.encoding}. "
                "If words look wrong, name its encoding (--encoding)."
            )
        # Only the head was seen, and accents may come later.
        return "utf-8" if match.encoding in ("ascii", "utf_8") else match.encoding


@contextmanager
def open_input(path: Path, options: ReadOptions, monitor: Monitor) -> Iterator[InputFile]:
    """Open a file that may be compressed. Faults in reading it are raised as `FileError`."""
    with ExitStack() as stack:
        try:
            if not stat.S_ISREG(path.stat().st_mode):
                kind = "a folder" if path.is_dir() else "a pipe or a device"
                raise FileError(path, f"it is {kind}, not a file.")
            # Opened by descriptor, so that xopen goes by the content and never by the name.
            descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
            raw = stack.enter_context(os.fdopen(descriptor, "rb"))
            unpacked = stack.enter_context(xopen(raw, "rb", threads=0))
        except OSError as error:
            raise unreadable(path, error) from error
        file = InputFile(path, raw, unpacked, options, monitor)
        try:
            yield file
        except UnicodeError as error:
            raise FileError(
                path,
                f"part of it is not {file.encoding} text. "
                "Name its encoding (--encoding), or save it again as UTF-8.",
            ) from error


def is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError as error:
        raise unreadable(path, error) from error


def content_suffix(path: Path) -> str:
    """The suffix that says what a file holds: `.txt` for `a.TXT` and for `a.txt.gz`."""
    unpacked = path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path
    return unpacked.suffix.lower()


def unreadable(path: Path, error: OSError) -> FileError:
    if isinstance(error, FileNotFoundError):
        return FileError(path, "there is no such file or folder. Check the name.")
    return FileError(path, f"it cannot be read ({error.strerror}).")


def _whole_characters(head: bytes) -> bytes:
    """Cut a file's head before a space, since half a character would rule out its encoding."""
    if len(head) < _HEAD_SIZE:
        return head
    cut = next((at for at in range(len(head) - 2, 0, -2) if head[at] in b" \n"), len(head))
    return head[:cut]


class _NamedFaults(io.RawIOBase):
    """Gives one meaning to the exceptions of the several decompression libraries."""

    def __init__(self, path: Path, stream: IO[bytes]) -> None:
        self._path = path
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        try:
            data = self._stream.read(len(view))
        except EOFError as error:
            raise FileError(
                self._path, "the compressed file is incomplete. Download or copy it again."
            ) from error
        except Exception as error:
            raise FileError(self._path, f"the file is damaged ({error}).") from error
        view[: len(data)] = data
        return len(data)
