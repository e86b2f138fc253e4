"""One pass through the files of a corpus and into their archives, past the unreadable ones."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TypeAlias

from rarevec.corpus.document import Document, Reading
from rarevec.corpus.formats import start_reading
from rarevec.errors import FileError
from rarevec.files.reading import ChoiceError, InputFile, ReadOptions, open_input
from rarevec.monitor import Monitor

Opener: TypeAlias = Callable[[], AbstractContextManager[InputFile]]

_FILES_NAMED = 10


class Walk:
    """`current` is the file that the latest document came from, and how it is being read."""

    current: tuple[InputFile, Reading]

    def __init__(self, stage: str, size: int, monitor: Monitor) -> None:
        self._stage = stage
        self._size = size
        self._monitor = monitor
        self._done = self._furthest = self._documents = 0
        self._paths_by_problem: defaultdict[tuple[str, str], list[str]] = defaultdict(list)

    def documents(
        self, paths: Sequence[Path], options: ReadOptions
    ) -> Generator[tuple[Path, Document], None, None]:
        """Warnings come at the end, so that files with the same problem share one."""
        files = ((path, partial(self._open, path, options)) for path in paths)
        try:
            yield from self._read_all(files, alone=len(paths) == 1)
        except GeneratorExit:
            self._warn()
            raise
        self._warn()
        self._monitor.report(self._stage, self._size, self._size, "bytes")

    def _open(self, path: Path, options: ReadOptions) -> AbstractContextManager[InputFile]:
        if path.is_dir():
            raise FileError(path, "the folder cannot be read. Check its permissions.")
        return open_input(path, options, lambda where, problem: self._note("", where, problem))

    def _read_all(
        self, files: Iterable[tuple[Path, Opener]], *, alone: bool = False, packed: bool = False
    ) -> Iterator[tuple[Path, Document]]:
        """Raise only if no file gave anything, or the only one failed."""
        faults: list[tuple[FileError, bool]] = []
        start, count = self._documents, 0
        for count, (path, opener) in enumerate(files, 1):  # noqa: B007
            before = self._documents
            try:
                with opener() as file:
                    try:
                        yield from self._read(file)
                    finally:
                        self._done += 0 if packed else file.size
            except FileError as error:
                if alone or not error.path.is_relative_to(path):  # The archive around it failed.
                    raise
                faults.append((error, self._documents > before))
        if faults and (self._documents == start or count == 1):
            raise next((each for each, _ in faults if isinstance(each, ChoiceError)), faults[0][0])
        for fault, in_part in faults:
            where = f"{fault.path}, line {fault.line}" if fault.line else fault.path
            remedy = f" {fault.remedy}" if isinstance(fault, ChoiceError) else ""
            self._note(
                "Skipped the rest of " if in_part else "Skipped ", where, fault.problem + remedy
            )

    def _read(self, file: InputFile) -> Iterator[tuple[Path, Document]]:
        self._report(file)
        if file.is_archive:
            members = ((file.path / each.name, partial(file.open, each)) for each in file.members())
            yield from self._read_all(members, packed=True)
            return
        self.current = file, start_reading(file)
        for document in self.current[1].documents:
            self._documents += 1
            if self._documents % 64 == 0 or len(document.text) > 1024:
                self._report(file)
            yield file.path, document

    def _report(self, file: InputFile) -> None:
        # Zip archives and PDFs are read back and forth, and progress must not seem to start again.
        self._furthest = max(self._furthest, self._done + file.position)
        self._monitor.report(self._stage, min(self._furthest, self._size - 1), self._size, "bytes")

    def _note(self, outcome: str, where: Path | str, problem: str) -> None:
        self._paths_by_problem[outcome, problem].append(str(where))

    def _warn(self) -> None:
        for (outcome, problem), paths in self._paths_by_problem.items():
            others = len(paths) - _FILES_NAMED
            named = ", ".join(paths[:_FILES_NAMED]) + (
                f" and {others:,} more" if others > 0 else ""
            )
            self._monitor.warn(f"{outcome}{named}: {problem}")
