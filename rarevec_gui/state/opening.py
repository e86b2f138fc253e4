"""Sending each file that is dropped or chosen to the part of the workspace that it is for."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import FileKind, Monitor, identify, read_words, sample_corpus
from rarevec.vectors.trust import needs_trust
from rarevec_gui.state.notices import Level, Notice, Remedy
from rarevec_gui.state.workspace import Workspace


class Opener(QObject):
    opened = Signal(object)
    """Carries the `FileKind`, so that the window can show where the file went."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._lane = workspace.jobs.new_lane()

    def open(self, paths: Iterable[Path], kind: FileKind | None = None) -> None:
        """Open files as `kind`, or by default as whatever each seems to be."""
        options = self._workspace.corpora.options

        def classify(path: Path, _: Monitor) -> FileKind:
            # Only its content tells an index from a folder of texts.
            return kind if kind and not path.is_dir() else identify(path, options=options)

        for path in map(Path.absolute, paths):
            self._lane.submit(
                f"Opening {path.name}", partial(classify, path), partial(self._route, path)
            )

    def open_sample(self) -> None:
        def add(path: Path) -> None:
            self._workspace.corpora.add(path, "Wikipedia sample")
            self.opened.emit(FileKind.CORPUS)

        self._lane.submit("Opening the sample", lambda _: sample_corpus(), add)

    def _route(self, path: Path, kind: FileKind) -> None:
        workspace, title = self._workspace, f"Opening {path.name}"
        options = workspace.corpora.options
        match kind:
            case FileKind.CORPUS | FileKind.INDEX:
                workspace.corpora.add(path, is_index=kind == FileKind.INDEX)
            case FileKind.PAIRS:
                workspace.benchmarks.add(path, options)
            case FileKind.WORDS:
                self._lane.submit(
                    title,
                    lambda monitor: read_words(path, options=options, monitor=monitor),
                    workspace.words.add,
                )
            case FileKind.VECTORS:
                self._lane.submit(title, lambda _: needs_trust(path), partial(self._vet, path))
        self.opened.emit(kind)

    def _vet(self, path: Path, is_pickle: bool) -> None:
        """Load vectors at once if that can do no harm, and otherwise only when the user agrees."""
        workspace, risks = self._workspace, []
        if is_pickle:
            risks.append(
                f"{path.name} is a pickle, as gensim saves its models, and opening a pickle can "
                "run any code. Open it only if you trust where it came from."
            )
        if work := workspace.describe_unexported():
            risks.append(f"Opening {path.name} discards {work}, which you have not exported.")
        options = replace(workspace.corpora.options, trust_pickle=is_pickle)
        load = partial(workspace.base.load, path, options)
        if risks:
            remedy = Remedy("Trust and open" if is_pickle else "Open anyway", load)
            workspace.notices.post(Notice(Level.WARNING, " ".join(risks), remedy))
        else:
            load()
