"""Opening users' files: unpacking, decoding, and saying what a wrong file really is."""

import codecs
import io
import os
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

from xopen import xopen

from rarevec.errors import FileError, Problem, SettingError, require_at_least
from rarevec.files.archives import (
    ExpansionLimit,
    Member,
    UnpackedStream,
    reporting_damage,
    tar_members,
    zip_members,
)
from rarevec.files.limits import MAX_ARCHIVE_DEPTH, MAX_LINE
from rarevec.files.paths import content_suffix, unreadable
from rarevec.files.signatures import (
    HEAD_SIZE,
    Signature,
    detect_encoding,
    is_data,
    recognise,
    recognise_zip,
)
from rarevec.monitor import Monitor
from rarevec.text.language import get_language

AnyPath: TypeAlias = str | os.PathLike[str]
OnWarning: TypeAlias = Callable[[Path, str], None]

_OPENING_SIZE = 1 << 14
_CHOICES_SHOWN = 20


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

    @property
    def details(self) -> Problem:
        return Problem(self.problem, self.path, settings=(self.option,), choices=self.choices)

    @property
    def remedy(self) -> str:
        more = ", …" if len(self.choices) > _CHOICES_SHOWN else "."
        shown = ", ".join(self.choices[:_CHOICES_SHOWN]) + more
        return f"Choose one (--{self.option.replace('_', '-')}): {shown}"

    def __str__(self) -> str:
        return f"{super().__str__()} {self.remedy}"


@dataclass(frozen=True)
class _FileOnDisk:
    """What a file on disk shares with the members that are opened inside it."""

    raw: IO[bytes]
    size: int
    limit: ExpansionLimit
    on_warning: OnWarning
    depth: int = 0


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
        origin: _FileOnDisk,
        stack: ExitStack,
    ) -> None:
        self.path = path
        self.options = options
        self.encoding = options.encoding
        self.size = origin.size
        """The size of the file on disk that this is, or is inside."""
        self._origin = origin
        self._stack = stack
        with reporting_damage(path):
            stream = stack.enter_context(xopen(stored, "rb", threads=0))
        self.is_on_disk = stream is origin.raw
        """Whether `path` names a file that holds exactly these bytes."""
        self._length = stored_size if stream is stored else None
        self._unpacked = UnpackedStream(path, stream, origin.limit)
        self.bytes = io.BufferedReader(self._unpacked, HEAD_SIZE)
        self.head = self.bytes.peek(HEAD_SIZE)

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

    def warn(self, problem: str) -> None:
        self._origin.on_warning(self.path, problem)

    def refuse_other_kinds(self, wanted: str, remedy: str) -> None:
        """Raise if the file is empty, or is a well-known kind of file, which is not `wanted`."""
        if not self.head:
            raise FileError(self.path, f"the file is empty. {remedy}")
        if self.kind:
            raise FileError(self.path, f"it is {self.kind}, not {wanted}. {remedy}")

    def opening(self) -> str:
        """The start of the file as text, without consuming it."""
        return self.head[:_OPENING_SIZE].decode(self._codec(), "ignore")

    def opening_lines(self) -> list[str]:
        """The lines of the `opening` that are not blank. Only a first one may be cut short."""
        lines = io.StringIO(self.opening(), newline=None).readlines()
        if len(self.head) > _OPENING_SIZE:
            lines = lines[:-1] or lines
        return [line.rstrip("\n") for line in lines if line.strip()]

    def text(self, errors: str = "strict") -> io.TextIOWrapper:
        """The file as text, with every kind of line end read as `\\n`."""
        return self._stack.enter_context(io.TextIOWrapper(self.bytes, self._codec(), errors))

    def lines(self) -> Iterator[str]:
        """The lines of the `text`, none of which may be over the limit."""
        stream, number = self.text(), 0
        while line := stream.readline(MAX_LINE + 1):
            number += 1
            if len(line) > MAX_LINE:
                raise too_long(self.path, "the line", number)
            yield line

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
        self._origin.limit.check(sum(entry.file_size for entry in archive.infolist()))
        return archive

    def members(self) -> Iterator[Member]:
        """The files in this archive, or the one that `options` names."""
        if self._origin.depth >= MAX_ARCHIVE_DEPTH:
            raise FileError(
                self.path,
                f"archives are nested over {MAX_ARCHIVE_DEPTH} deep, which is the limit. "
                "Unpack the outer ones first.",
            )
        is_zip, wanted, names = self.kind == Signature.ZIP, self.options.member, []
        for each in (
            zip_members(self.path, self.zip) if is_zip else tar_members(self.path, self.bytes)
        ):
            names.append(each.name)
            if wanted is None:
                yield each
            elif wanted == each.name:
                yield each
                return
        if not names:
            raise FileError(self.path, "the archive has no files.")
        if wanted is not None:
            raise ChoiceError(self.path, f"it has no file “{wanted}”.", "member", names)

    @contextmanager
    def open(self, member: Member) -> Iterator["InputFile"]:
        path, options = self.path / member.name, replace(self.options, member=None)
        origin = replace(self._origin, depth=self._origin.depth + 1)
        with ExitStack() as stack:
            with reporting_damage(path):
                stored = io.BufferedReader(UnpackedStream(path, stack.enter_context(member.open())))
            with _reporting_wrong_encoding(
                InputFile(path, stored, member.size, options, origin, stack)
            ) as file:
                yield file

    def _codec(self) -> str:
        self.encoding = self.encoding or self._detect_encoding()
        codec = codecs.lookup(self.encoding).name
        return "utf-8-sig" if codec == "utf-8" else codec

    def _detect_encoding(self) -> str:
        encoding = detect_encoding(self.head, get_language(self.options.language).code)
        if encoding is None or is_data(self.head.decode(encoding, "ignore")):
            raise FileError(
                self.path,
                "it does not look like text in a usual encoding. "
                "If it is text, name its encoding (--encoding) or its language (--language).",
            )
        if not encoding.startswith("utf"):
            self.warn(
                f"the text is not UTF-8, and was read as {encoding}. "
                "If words look wrong, name the encoding (--encoding)."
            )
        return encoding


@contextmanager
def open_input(
    path: Path, options: ReadOptions, monitor: Monitor | OnWarning | None = None
) -> Iterator[InputFile]:
    """Open a file that may be compressed. Faults in reading it are raised as `FileError`.

    Warnings go to the monitor or the function, and without either are dropped.
    """

    def on_warning(where: Path, problem: str) -> None:
        if isinstance(monitor, Monitor):
            monitor.warn(f"{where}: {problem}")
        elif monitor:
            monitor(where, problem)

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
        origin = _FileOnDisk(
            raw, status.st_size, ExpansionLimit(path, raw, status.st_size), on_warning
        )
        with _reporting_wrong_encoding(
            InputFile(path, raw, origin.size, options, origin, stack)
        ) as file:
            yield file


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


def too_long(path: Path, what: str, line: int | None = None) -> FileError:
    return FileError(
        path, f"{what} has over {MAX_LINE:,} characters, which is the limit. Split it up.", line
    )


@contextmanager
def reporting_temporary_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(
            path, f"it cannot be unpacked to the temporary folder ({error.strerror})."
        ) from error


@contextmanager
def _reporting_wrong_encoding(file: InputFile) -> Iterator[InputFile]:
    try:
        yield file
    except UnicodeError as error:
        raise FileError(
            file.path,
            f"part of it is not {file.encoding} text. "
            "Name its encoding (--encoding), such as cp1252 for Western text from Windows, "
            "or save it again as UTF-8.",
        ) from error
