"""One pass through the files of a corpus. Other processes may read its small files ahead."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from rarevec.corpus.document import KINDS_TO_GIVE, Document, DocumentStream
from rarevec.errors import ChoiceError, FileError, Problem
from rarevec.files.archives import Member
from rarevec.files.left_out import ExtraTally
from rarevec.files.reading import InputFile, ReadOptions, open_input
from rarevec.monitor import Monitor, unheard
from rarevec.runtime.executor import THIS_PROCESS, Workers, map_blocks
from rarevec.runtime.processes import usable_cores
from rarevec.text.scripts import is_unsegmented

Documents: TypeAlias = Generator[tuple[Path, Document], None, None]
"""Each with the path of its file."""

SAMPLE_OF_SCRIPT = 5000
"""Characters: enough to tell how a text is written."""

_OTHERS_NAMED = 9
_ROOM_FOR_NAMES = 120
"""Characters: about a line. Longer lists of files buried the cause that follows them."""
_BLOCK_BYTES = 1 << 19
"""Of files in a block. Reading them takes far longer than sending their text."""
_LARGEST_SHARED = 1 << 22
"""Bytes. A larger file is streamed by the process that wants its text."""
_MOST_BLOCK_TEXT = 1 << 23
"""Characters that a block may hold in memory, however far its files unpack."""
_SECONDS_WORTH_SHARING = 1.5
"""Of reading that is left. Each process takes a third of that to start."""
_UNSEGMENTED = (
    "it has no spaces between its words, so whole phrases count as words. Segment it first, with a "
    "program such as MeCab for Japanese or PyThaiNLP for Thai."
)


class _FileText(NamedTuple):
    """All that reading a file gave."""

    size: int
    documents: list[tuple[str, str, str, bool, str]]
    """The name within an archive, and the `text`, `title`, `continues` and `place` of each."""
    warnings: list[Problem]
    """Their paths are relative to the file's."""
    extras: ExtraTally


class CorpusReader:
    """One pass through the files of a corpus and into their archives, past unreadable ones."""

    current: tuple[InputFile, DocumentStream]
    """The file that the latest document came from, and how it is being read."""

    def __init__(
        self, stage: str, size: int, monitor: Monitor, extras: ExtraTally | None = None
    ) -> None:
        self.extras = extras or ExtraTally()
        self._stage = stage
        self._size = size
        self._monitor = monitor
        self._done = self._furthest = self._documents = 0
        self.found = unheard()
        """Holds the warnings until the end."""

    def documents(
        self, paths: Sequence[Path], options: ReadOptions, workers: Workers = THIS_PROCESS
    ) -> Documents:
        """Warnings come at the end, so that files with the same problem share one.

        Documents that other `workers` read have no fields.
        """
        alone = len(paths) == 1
        with closing(_read_ahead(paths, self._size, options, workers, self._monitor)) as texts:
            files = (
                (path, self._replay(path, text) if text else self.read_file(path, options, alone))
                for path, text in zip(paths, texts, strict=True)
            )
            try:
                yield from self._read_all(files, alone)
            except GeneratorExit:
                self._warn()
                raise
        self._warn()
        self._monitor.report(self._stage, self._size, self._size, "bytes")

    def read_file(self, path: Path, options: ReadOptions, alone: bool) -> Documents:
        if path.is_dir():
            raise FileError(path, "the folder cannot be read. Check its permissions.")
        with open_input(path, options, self.found, self.extras) as file:
            try:
                yield from self._read(file, alone)
            finally:
                self._done += file.size

    def _read_member(self, archive: InputFile, member: Member) -> Documents:
        with archive.open(member) as file:
            yield from self._read(file, alone=False)

    def _replay(self, path: Path, text: _FileText) -> Documents:
        self._report(0)
        for member, content, title, continues, place in text.documents:
            self._documents += 1
            document = Document(content, title, continues, place=place)
            yield path / member if member else path, document
        for problem in text.warnings:
            self.found.warn(replace(problem, path=problem.path and path / problem.path))
        self.extras.merge(text.extras)
        self._done += text.size

    def _read_all(self, files: Iterable[tuple[Path, Documents]], alone: bool) -> Documents:
        """Raise only if no file gave anything, or the only one failed."""
        faults: list[tuple[FileError, bool]] = []
        start, count = self._documents, 0
        for count, (path, documents) in enumerate(files, 1):  # noqa: B007
            before = self._documents
            try:
                yield from documents
            except FileError as error:
                at_fault = error.details.path or path
                if alone or not at_fault.is_relative_to(path):  # The archive around it failed.
                    raise
                faults.append((error, self._documents > before))
        if faults and (self._documents == start or count == 1):
            choices = (fault for fault, _ in faults if isinstance(fault, ChoiceError))
            raise next(choices, faults[0][0])
        for fault, in_part in faults:
            cause = fault.details.text.removesuffix(f" {KINDS_TO_GIVE}")
            text = f"{'the rest' if in_part else 'it'} was skipped, because {cause}"
            self.found.warn(replace(fault.details, text=text))

    def _read(self, file: InputFile, alone: bool) -> Documents:
        self._report(file.position)
        if file.is_archive:
            members = (
                (file.path / member.name, self._read_member(file, member))
                for member in file.members()
            )
            yield from self._read_all(members, alone=False)
            return
        from rarevec.corpus.readers.choosing import start_reading

        self.current = file, start_reading(file)
        sample = ""
        for document in self.current[1].documents:
            self._documents += 1
            if len(sample) < SAMPLE_OF_SCRIPT:
                sample += f"{document.text[:SAMPLE_OF_SCRIPT]}\n"
            if self._documents % 64 == 0 or len(document.text) > 1024:
                self._report(file.position)
            yield file.path, document
        if alone and file.dropped and not sample.strip():
            text = "it has no prose, so all of its text was left out."
            raise ChoiceError(file.path, text, "keep", sorted(file.dropped))
        if not (alone or sample.strip() or file.dropped or self.current[1].format == "plain text"):
            file.warn(f"it was read as {self.current[1].format}, and gave no text.")
        if alone and self.current[1].has_other_files:
            file.warn("it includes other files, which were not read. Give their folder instead.")
        if is_unsegmented(sample):
            file.warn(_UNSEGMENTED)

    def _report(self, position: int) -> None:
        # Zip archives and PDFs are read back and forth, and progress must not seem to start again.
        self._furthest = max(self._furthest, self._done + position)
        self._monitor.report(self._stage, min(self._furthest, self._size - 1), self._size, "bytes")

    def _warn(self) -> None:
        alike: defaultdict[Problem, list[Problem]] = defaultdict(list)
        for problem in dict.fromkeys(self.found.warnings):
            alike[replace(problem, path=None, line=None)].append(problem)
        for first, *others in alike.values():
            text = f"as with {_named(others, first)}, {first.text}" if others else first.text
            self._monitor.warn(replace(first, text=text))


def _named(others: Sequence[Problem], first: Problem) -> str:
    """A few of their files, without the folders that each shares with the file of `first`."""
    folders, names = first.path.parents if first.path else (), []
    for path in (other.path or Path() for other in others[:_OTHERS_NAMED]):
        shared = next(filter(path.is_relative_to, folders), None)
        names.append(str(path.relative_to(shared) if shared else path))
    while len(names) > 1 and len(", ".join(names)) > _ROOM_FOR_NAMES:
        names.pop()
    rest = len(others) - len(names)
    return ", ".join(names) + (f" and {rest:,} more" if rest else "")


def _read_ahead(
    paths: Sequence[Path], size: int, options: ReadOptions, workers: Workers, monitor: Monitor
) -> Generator[_FileText | None, None, None]:
    """The text of each file in turn, or `None` for one that is still to be read."""
    length = max(_BLOCK_BYTES * len(paths) // max(size, 1), 1)
    if workers == THIS_PROCESS or len(paths) <= length:
        yield from (None for _ in paths)
        return
    blocks = deque(
        [path.absolute() for path in paths[at : at + length]] for at in range(0, len(paths), length)
    )
    here = partial(_read_block, options, monitor.check)
    seconds = timed = 0.0
    while workers == Workers(None) and blocks:
        if usable_cores() > 1 and seconds * len(blocks) > timed * _SECONDS_WORTH_SHARING:
            break
        started = time.thread_time()
        texts = here(blocks.popleft())
        seconds, timed = seconds + time.thread_time() - started, timed + 1
        yield from texts
    if blocks:
        workers = replace(workers, jobs=min(workers.jobs or usable_cores(), len(blocks)))
        for texts in map_blocks(partial(_block_reader, options), here, blocks, workers, monitor):
            yield from texts


def _block_reader(options: ReadOptions) -> Callable[[list[Path]], list[_FileText | None]]:
    return partial(_read_block, options, lambda: None)


def _read_block(
    options: ReadOptions, check: Callable[[], None], paths: list[Path]
) -> list[_FileText | None]:
    """A file that is large or faulty is left for the `CorpusReader` that knows the others."""
    texts: list[_FileText | None] = [None] * len(paths)
    room, monitor = _MOST_BLOCK_TEXT, Monitor(lambda _: check())
    for at, path in enumerate(paths):
        with suppress(OSError, FileError):
            if (size := path.stat().st_size) > _LARGEST_SHARED:
                continue
            reader, documents = CorpusReader("", size, monitor), []
            for inner, document in reader.read_file(path, options, alone=False):
                if (room := room - len(document.text) - len(document.title) - 1) < 0:
                    return texts
                member = "" if inner == path else str(inner.relative_to(path))
                fields = document.text, document.title, document.continues, document.place
                documents.append((member, *fields))
            warnings = [
                replace(problem, path=problem.path and problem.path.relative_to(path))
                for problem in reader.found.warnings
            ]
            texts[at] = _FileText(size, documents, warnings, reader.extras)
    return texts
