"""Sending each file that is dropped or chosen to the part of the workspace that it is for."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor, ReadOptions, read_words, sample_corpus
from rarevec.project.file_kinds import FileKind, plausible_kinds
from rarevec.search.local_index import is_index
from rarevec.vectors.files import needs_trust
from rarevec_gui.state.notices import Choice, Level, Notice, Remedy

if TYPE_CHECKING:
    from rarevec_gui.state.workspace import Workspace

_USES = {
    FileKind.CORPUS: "A corpus",
    FileKind.WORDS: "Words to infer",
    FileKind.PAIRS: "Rated pairs",
    FileKind.VECTORS: "Base vectors",
    FileKind.LEXICON: "A lexicon",
}


class Opener(QObject):
    opened = Signal(object)
    """Carries the `FileKind`, so that the window can show where the file went."""
    project_wanted = Signal(Path, object)
    """Carries the project, and what to call once it is open. Opening one may take questions."""

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.lane = workspace.jobs.new_lane()
        self._attempts: dict[Path, tuple[FileKind | None, ReadOptions]] = {}

    def open(
        self,
        paths: Iterable[Path],
        kind: FileKind | None = None,
        options: ReadOptions | None = None,
    ) -> None:
        """Open files as `kind`, or by default as whatever each seems to be."""
        options = options or self._workspace.corpora.options
        found: dict[Path, list[FileKind]] = {}

        def classify(path: Path, _: Monitor) -> list[FileKind]:
            if kind == FileKind.CORPUS and is_index(path):
                return [FileKind.INDEX]
            return [kind] if kind else plausible_kinds(path, options=options)

        for path in dict.fromkeys(map(Path.absolute, paths)):
            self._attempts[path] = (kind, options)
            self._workspace.notices.withdraw(path)
            keep = partial(found.__setitem__, path)
            self.lane.submit(f"Opening {path.name}", partial(classify, path), keep)
        self.lane.submit("Opening", lambda _: found, self._route_all)

    def open_sample(self) -> None:
        def add(path: Path) -> None:
            self._workspace.corpora.add(path, "Wikipedia sample", options=ReadOptions())
            self.opened.emit(FileKind.CORPUS)

        self.lane.submit("Opening the sample", lambda _: sample_corpus(), add)

    def named_in(self, text: str) -> Path | None:
        """The opened file or folder that `text` is about, if any."""
        known = [*self._attempts, *(entry.path for entry in self._workspace.corpora.entries)]
        named = (path for path in known if str(path) in text)
        return max(named, key=lambda path: len(str(path)), default=None)

    def reopen(self, path: Path, change: Callable[[ReadOptions], ReadOptions]) -> None:
        corpora = self._workspace.corpora
        kind, options = self._attempts.get(path, (FileKind.CORPUS, corpora.options))
        if kind == FileKind.CORPUS and (entry := corpora.find(path)):
            corpora.set_options(entry, change(entry.options))
        else:
            self.open([path], kind, change(options))

    def _route_all(self, found: dict[Path, list[FileKind]]) -> None:
        def take(kind: FileKind) -> list[Path]:
            paths = [path for path, kinds in found.items() if kinds == [kind]]
            for path in paths:
                del found[path]
            return paths

        if projects := take(FileKind.PROJECT):
            # The other files wait for it, since a project replaces all that is open.
            rest = partial(self._route_all, found)
            question = "A window holds one project. Which should it open?"
            self._pick(projects, question, lambda path: self.project_wanted.emit(path, rest))
            return
        if bases := take(FileKind.VECTORS):
            question = "Several of these files hold vectors. Which should be the base?"
            self._pick(bases, question, lambda path: self._route(path, FileKind.VECTORS))
        for path, kinds in found.items():
            if len(kinds) == 1:
                self._route(path, kinds[0])
            else:
                self._ask_kind(path, kinds)

    def _pick(self, paths: list[Path], question: str, then: Callable[[Path], object]) -> None:
        if len(paths) == 1:
            then(paths[0])
            return
        named = {path.name: path for path in paths}
        if len(named) < len(paths):
            named = {str(path): path for path in paths}
        choice = Choice("File", tuple(named), "Open", lambda name: then(named[name]))
        self._workspace.notices.post(Notice(Level.QUESTION, question, choice))

    def _ask_kind(self, path: Path, kinds: list[FileKind]) -> None:
        first, *others = (
            Remedy(_USES.get(kind, kind.capitalize()), partial(self._route, path, kind))
            for kind in kinds
        )
        question = Notice(Level.QUESTION, f"What does {path.name} hold?", first, about=path)
        self._workspace.notices.post(replace(question, alternatives=tuple(others)))

    def _route(self, path: Path, kind: FileKind) -> None:
        workspace, title = self._workspace, f"Opening {path.name}"
        options = self._attempts[path][1]
        self._attempts[path] = (kind, options)
        match kind:
            case FileKind.CORPUS | FileKind.INDEX:
                workspace.corpora.add(path, options=options, is_index=kind == FileKind.INDEX)
            case FileKind.PAIRS:
                workspace.benchmarks.add(path, options)
            case FileKind.LEXICON | FileKind.ZIM:
                workspace.setup.sources.add_file(path, options)
            case FileKind.WORDS:
                self.lane.submit(
                    title,
                    lambda monitor: read_words(path, options=options, monitor=monitor),
                    workspace.words.add,
                )
            case FileKind.VECTORS:
                self.lane.submit(
                    title,
                    lambda _: needs_trust(path, options=options),
                    partial(self._vet, path, options),
                )
        workspace.preferences.add_recent(path)
        self.opened.emit(kind)

    def _vet(self, path: Path, options: ReadOptions, is_pickle: bool) -> None:
        """Load vectors at once if that can do no harm, and otherwise only when the user agrees."""
        workspace, risks = self._workspace, []
        if is_pickle:
            risks.append(describe_pickle(path))
        if work := workspace.describe_unexported():
            risks.append(f"Opening {path.name} discards {work}, which you have not exported.")
        load = partial(workspace.base.load, path, replace(options, trust_pickle=is_pickle))
        if risks:
            remedy = Remedy("Trust and open" if is_pickle else "Open anyway", load)
            workspace.notices.post(Notice(Level.WARNING, " ".join(risks), remedy, about=path))
        else:
            load()


def describe_pickle(path: Path) -> str:
    return (
        f"{path.name} is a pickle, as gensim saves its models, and opening a pickle can run any "
        "code. Open it only if you trust where it came from."
    )
