"""Opening users' files: unpacking, decoding, and saying what a wrong file really is."""

import codecs
import io
import os
import re
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, TypeAlias

from lxml import etree

from rarevec.errors import (
    ChoiceError,
    FileError,
    Problem,
    SettingError,
    require_counts,
    require_type,
)
from rarevec.files.archives import (
    FileOnDisk,
    Member,
    UnpackedStream,
    reporting_damage,
    tar_members,
    zip_members,
)
from rarevec.files.decoding import LateDecoded, detect_encoding
from rarevec.files.left_out import Extra, ExtraTally, as_kinds
from rarevec.files.limits import MAX_ARCHIVE_DEPTH, MAX_LINE
from rarevec.files.paths import content_suffix, unreadable
from rarevec.files.signatures import HEAD_SIZE, Signature, recognise, recognise_zip
from rarevec.monitor import Monitor
from rarevec.text.language import get_language

AnyPath: TypeAlias = str | os.PathLike[str]

_OPENING_SIZE = 1 << 14
# The end of a full head may cut a character, whose bytes alone would suggest another encoding.
_LAST_CHARACTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]{,2}\Z")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a file, where its content cannot tell.

    Attributes:
        encoding: The text encoding. By default it is detected.
        language: The language of the text, as an ISO 639 code. By default a corpus's is
            recognised where it matters, and otherwise it is English.
        trust_pickle: Allow gensim's own model files, which can run any code when they are opened.
        text_column: The heading or number of a table's column, or the JSON field, with the text.
        title_column: The same for titles. An empty name means that there are none.
        member: The file to read in an archive, or the sheet in a workbook.
        first_words: Read only so many vectors. Most files list the commonest words first.
        keep: The kinds of text to read in a corpus although they are not prose.
        format: The name of a corpus's format, such as "text" or "csv". By default it is recognised.

    Example:
        >>> notes = rarevec.read_corpus("notes.txt", options=rarevec.ReadOptions(encoding="cp1252"))
    """

    encoding: str | None = None
    language: str | None = None
    trust_pickle: bool = False
    text_column: str | None = None
    title_column: str | None = None
    member: str | None = None
    first_words: int | None = None
    keep: Sequence[Extra] = ()
    format: str | None = None

    def __post_init__(self) -> None:
        require_counts(self, first_words=1)
        object.__setattr__(self, "keep", as_kinds(self.keep or ()))
        names = ("encoding", "language", "text_column", "title_column", "member", "format")
        require_type(str, **{n: getattr(self, n) or "" for n in names})
        if self.trust_pickle not in (True, False):  # "no" would count as true.
            raise SettingError(f"trust_pickle must be True or False, not {self.trust_pickle!r}.")
        get_language(self.language)
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise SettingError(
                f"“{self.encoding}” is not an encoding. Use one such as utf-8, cp1252 or gb18030.",
                settings=("encoding",),
            ) from None


class InputFile:
    """An open, decompressed file, whose first bytes can be looked at before it is read.

    The `path` of an archive's member is the archive's path and then the member's name.
    """

    def __init__(
        self,
        path: Path,
        stored: IO[bytes],
        stored_size: int,
        options: ReadOptions,
        origin: FileOnDisk,
        stack: ExitStack,
        extras: ExtraTally,
        depth: int = 0,
    ) -> None:
        from xopen import xopen

        self.path = path
        self.options = options
        self.encoding = options.encoding
        self.size = origin.size
        """The size of the file on disk that this is, or is inside."""
        self._origin = origin
        self._stack = stack
        self._extras = extras
        self._depth = depth
        self._is_ascii_so_far = False
        self.dropped = set[Extra]()
        """The kinds of text that its reader has left out."""
        with reporting_damage(path):
            stream = stack.enter_context(xopen(stored, "rb", threads=0))
        self.is_on_disk = stream is origin.raw
        """Whether `path` names a file that holds exactly these bytes."""
        self._length = stored_size if stream is stored else None
        self._unpacked = UnpackedStream(path, stream, origin)
        self.bytes = io.BufferedReader(self._unpacked, HEAD_SIZE)
        self.head = self.bytes.peek(HEAD_SIZE)
        stack.enter_context(self._reporting_wrong_encoding())

    @property
    def position(self) -> int:
        """How many of the `size` bytes on disk have been read."""
        return self._origin.raw.tell()

    def length(self) -> int | None:
        """The decompressed size, which for a compressed file is known only at its end."""
        if self._length is None and not self.bytes.peek(1):
            return self._unpacked.bytes_read
        return self._length

    @cached_property
    def kind(self) -> Signature | None:
        kind = recognise(self.head, content_suffix(self.path))
        return recognise_zip(self.head, self.zip.namelist()) if kind == Signature.ZIP else kind

    @property
    def is_archive(self) -> bool:
        return self.kind in (Signature.ZIP, Signature.TAR)

    def warn(self, text: str, setting: str = "", choices: Sequence[str] = ()) -> None:
        """`setting` is the field of `ReadOptions` that can put it right."""
        if monitor := self._origin.monitor:
            settings = (setting,) if setting else ()
            monitor.warn(Problem(text, self.path, None, settings, tuple(choices)))

    def leaves_out(self, kind: Extra, text: str) -> bool:
        """Whether to drop `text`, which is of this kind. A reader asks before it drops any."""
        self._extras.add(kind, text)
        if (is_dropped := kind not in self.options.keep) and text.strip():
            self.dropped.add(kind)
        return is_dropped

    def error(
        self, text: str, line: int | None = None, settings: tuple[str, ...] = ()
    ) -> FileError:
        return FileError(self.path, text, line, settings=settings)

    def too_long(self, what: str, line: int | None = None) -> FileError:
        text = f"{what} has over {MAX_LINE:,} characters, which is the limit. Split it up."
        return self.error(text, line)

    def refuse_other_kinds(self, wanted: str, remedy: str) -> None:
        """Raise if the file is empty, or is a well-known kind of file, which is not `wanted`."""
        if not self.head:
            raise self.error(f"the file is empty. {remedy}")
        if self.kind:
            raise self.error(f"it is {self.kind}, not {wanted}. {remedy}")

    def opening(self, size: int = _OPENING_SIZE) -> str:
        """The start of the file as text, without consuming it."""
        return self.head[:size].decode(self._codec(), "ignore")

    def opening_lines(self, size: int = _OPENING_SIZE) -> list[str]:
        """The lines of the `opening` that are not blank. Only a first one may be cut short."""
        lines = io.StringIO(self.opening(size), newline=None).readlines()
        if len(self.head) >= size:
            lines = lines[:-1] or lines
        return [line.rstrip("\n") for line in lines if line.strip()]

    def text(self, errors: str = "strict") -> io.TextIOWrapper:
        """The file as text, with every kind of line end read as `\\n`."""
        stream: IO[bytes] = self.bytes
        codec = self._codec()
        # A reader that tolerates bad bytes counts them itself: one cut word is no other encoding.
        if self._is_ascii_so_far and errors == "strict":
            stream = io.BufferedReader(LateDecoded(stream, self._detect_encoding), HEAD_SIZE)
        return self._stack.enter_context(io.TextIOWrapper(stream, codec, errors))

    def lines(self, errors: str = "strict") -> Iterator[str]:
        """The lines of the `text`, none of which may be over the limit."""
        stream, number = self.text(errors), 0
        while line := stream.readline(MAX_LINE + 1):
            number += 1
            if len(line) > MAX_LINE:
                raise self.too_long("the line", number)
            yield line

    def whole_text(self) -> str:
        """For markup that cannot be read in pieces."""
        if len(text := self.text().read(MAX_LINE + 1)) > MAX_LINE:
            raise self.too_long("the file")
        return text

    def require_room(self, size: int) -> None:
        """Refuse a file of which a library has unpacked `size` bytes, if that is over the limit."""
        self._origin.require_room(size)

    def xml_records(self, tags: Sequence[str]) -> Iterator[etree._Element]:
        """The elements with these tags, each freed once the next is asked for."""
        events = etree.iterparse(self.bytes, tag=tags, resolve_entities=False, no_network=True)
        for _, element in events:
            yield element
            element.clear()
            # Only earlier elements may be removed: the parser still points at these.
            for each in [element, *element.iterancestors()][:-1]:
                while each.getprevious() is not None:
                    del each.getparent()[0]

    @cached_property
    def seekable(self) -> IO[bytes]:
        """The file itself or a nameless copy, for the formats that are not read front to back."""
        if self.is_on_disk:
            self._origin.raw.seek(0)
            return self._origin.raw
        with reporting_temporary_errors(self.path):
            copy = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(self.bytes, copy)
            copy.seek(0)
        return copy

    @cached_property
    def zip(self) -> zipfile.ZipFile:
        with reporting_damage(self.path, "archive or document"):
            archive = self._stack.enter_context(zipfile.ZipFile(self.seekable))
        self._origin.require_room(sum(entry.file_size for entry in archive.infolist()))
        return archive

    def members(self) -> Iterator[Member]:
        """The files in this archive, or the one that `options` names."""
        if self._depth >= MAX_ARCHIVE_DEPTH:
            raise self.error(
                f"archives are nested over {MAX_ARCHIVE_DEPTH} deep, which is the limit. "
                "Unpack the outer ones first."
            )
        is_zip, wanted, names = self.kind == Signature.ZIP, self.options.member, []
        found = zip_members(self.path, self.zip) if is_zip else tar_members(self.path, self.bytes)
        for each in found:
            names.append(each.name)
            if wanted is None:
                yield each
            elif wanted == each.name:
                yield each
                return
        if not names:
            raise self.error("the archive has no files.")
        if wanted is not None:
            raise ChoiceError(self.path, f"it has no file “{wanted}”.", "member", names)

    @contextmanager
    def open(self, member: Member) -> Iterator["InputFile"]:
        path, depth = self.path / member.name, self._depth + 1
        options = replace(self.options, member=None)
        with ExitStack() as stack:
            with reporting_damage(path):
                stored = io.BufferedReader(UnpackedStream(path, stack.enter_context(member.open())))
            yield InputFile(
                path, stored, member.size, options, self._origin, stack, self._extras, depth
            )

    @contextmanager
    def _reporting_wrong_encoding(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            raise self.error(
                f"part of it is not {self.encoding} text. Save it again as UTF-8, or name its "
                "encoding, such as cp1252 for Western text from Windows.",
                settings=("encoding",),
            ) from error

    def _codec(self) -> str:
        encoding = self.encoding or self._detect_encoding(_whole_characters(self.head))
        codec = codecs.lookup(encoding).name
        return "utf-8-sig" if codec == "utf-8" else codec

    def _detect_encoding(self, data: bytes) -> str:
        if (encoding := detect_encoding(data)) is None:
            raise self.error(
                "it does not look like text in a usual encoding. If it is text, name its encoding.",
                settings=("encoding",),
            )
        self._is_ascii_so_far = encoding == "utf-8" and data.isascii()
        self.encoding = encoding.removesuffix("-sig")
        if not encoding.startswith("utf"):
            self.warn(
                f"the text is not UTF-8, and was read as {encoding}. "
                "If words look wrong, name the encoding.",
                "encoding",
            )
        return encoding


def _whole_characters(head: bytes) -> bytes:
    last = _LAST_CHARACTER.search(head, HEAD_SIZE - 3)
    return head[: last.start()] if last else head


@contextmanager
def open_input(
    path: Path,
    options: ReadOptions,
    monitor: Monitor | None = None,
    extras: ExtraTally | None = None,
) -> Iterator[InputFile]:
    """Open a file that may be compressed. Faults in reading it are raised as `FileError`."""
    with ExitStack() as stack:
        try:
            if not stat.S_ISREG((status := path.stat()).st_mode):
                kind = "a folder" if path.is_dir() else "a pipe or a device"
                raise FileError(path, f"it is {kind}, not a file.")
            # Opened by descriptor, so that xopen goes by the content and never by the name.
            descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
            raw = stack.enter_context(os.fdopen(descriptor, "rb"))
        except OSError as error:
            raise unreadable(path, error) from error
        origin = FileOnDisk(path, raw, status.st_size, monitor)
        yield InputFile(path, raw, origin.size, options, origin, stack, extras or ExtraTally())


@contextmanager
def open_chosen(
    path: Path, options: ReadOptions, monitor: Monitor, suits: Callable[[InputFile], bool]
) -> Iterator[InputFile]:
    """`open_input`, but of an archive: the named member, the only one, or the one that `suits`."""
    with open_input(path, options, monitor) as file:
        if not file.is_archive:
            yield file
            return
    options = replace(options, member=options.member or _choose(path, options, monitor, suits))
    with open_input(path, options, monitor) as archive:
        members = archive.members()  # A tar stays open only while this does.
        with archive.open(next(members)) as file:
            yield file


def _choose(
    path: Path, options: ReadOptions, monitor: Monitor, suits: Callable[[InputFile], bool]
) -> str:
    names, suitable = [], []
    with open_input(path, replace(options, member=None)) as archive:
        for member in archive.members():
            monitor.report(f"Looking into {path.name}", archive.position, archive.size, "bytes")
            names.append(member.name)
            with suppress(FileError), archive.open(member) as file:
                suitable += [member.name] if suits(file) else []
    if len(choices := suitable or names) > 1:
        problem = "several files that could be meant" if suitable else "no file of the right kind"
        raise ChoiceError(path, f"the archive seems to hold {problem}.", "member", choices)
    return choices[0]


@contextmanager
def reporting_temporary_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(
            path, f"it cannot be unpacked to the temporary folder ({error.strerror})."
        ) from error
