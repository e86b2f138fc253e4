"""The records that release 0.1 wrote, and how they become today's. Lists and tables are alike."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from rarevec.evaluation.report import Report
from rarevec.files.reading import ReadOptions
from rarevec.inference.result import Inference
from rarevec.inference.settings import Edits, InferenceSettings, Method
from rarevec.model.starter import EARLIER_STARTERS
from rarevec.monitor import Monitor
from rarevec.project.benchmarks import BenchmarkSetup, FinishedExperiment
from rarevec.project.contents import ProjectFile, Work
from rarevec.project.inputs import DEFAULT_SOURCES, Input, InputKind
from rarevec.project.recipe import PROJECT_SETTINGS, Provenance
from rarevec.project.references import Reference
from rarevec.project.schema import Head, convert, convert_or
from rarevec.training.settings import TrainingSettings

AS_SAVED = Provenance("as saved")
"""Version 1 says only that a result was made with the saved recipe, and not its fingerprint."""


class _File1(Struct):
    path: Path
    options: ReadOptions
    chosen: bool = True


class _Corpus1(Struct):
    path: Path
    options: ReadOptions
    name: str
    is_index: bool = False
    for_training: bool = True
    for_search: bool = True


class _Service1(Struct):
    name: str
    is_used: bool = False


class _SourceFile1(Struct):
    path: Path
    is_used: bool | None
    is_lexicon: bool = False
    can_be_lexicon: bool = False
    encoding: str | None = None


class _Sources1(Struct, frozen=True):
    online: tuple[_Service1, ...] = ()
    files: tuple[_SourceFile1, ...] = ()
    lexicon: str = "automatic"


class _Inference1(Struct):
    settings: InferenceSettings = PROJECT_SETTINGS
    sources: _Sources1 = _Sources1()
    wordnet: bool = True


class _Ticks1(Struct, frozen=True):
    sets: tuple[_File1, ...] = ()
    bundled: frozenset[str] | None = None
    hidden_words: bool = False
    base_alone: bool = True
    methods: frozenset[Method] = frozenset({Method.FINE, Method.FUSED})
    rivals: tuple[_File1, ...] = ()


class _Benchmarks1(Struct):
    choices: _Ticks1 = _Ticks1()
    report: Report = Report()
    experiments: tuple[FinishedExperiment, ...] = ()


class _Settings1(Struct):
    base: _File1 | None
    corpora: tuple[_Corpus1, ...]
    language: str
    training: TrainingSettings
    inference: Any
    benchmarks: Any
    most_suggested: int | None


class _Head1(Struct):
    settings: _Settings1
    references: tuple[Reference, ...]
    starter: str
    selected: str
    origin: Path | None


class _Work1(Struct):
    edits: Edits
    inference: Inference | None = None
    up_to_date: bool = False
    exported: bool = False


class Version1:
    """Reads the head of a version 1 file into today's three records, and then its words' work."""

    def __init__(self, plain: object, monitor: Monitor) -> None:
        head, usual = convert(plain, _Head1), _Inference1()
        old = head.settings
        inference = convert_or(usual, old.inference, monitor)
        self._contents = {each.path: each.fingerprint for each in head.references}
        self.settings = replace(inference.settings, language=old.language)
        self.benchmarks = self._benchmarks(convert_or(_Benchmarks1(), old.benchmarks, monitor))
        self._is_intact = inference is not usual

        files = {self._source_file(each): each for each in inference.sources.files}
        lexicons = [source for source, each in files.items() if each.is_lexicon]
        if inference.sources.lexicon != "automatic":
            lexicons.append(Input(InputKind.LEXICON, inference.sources.lexicon))
        online, (glossary, wordnet) = inference.sources.online, DEFAULT_SOURCES
        self.head = Head(
            base=self._file(InputKind.VECTORS, old.base) if old.base else None,
            vectors_fingerprint=head.starter,
            sources=(
                *map(self._corpus, old.corpora),
                replace(glossary, is_used=inference.wordnet and head.starter in EARLIER_STARTERS),
                replace(wordnet, is_used=inference.wordnet),
                *files,
                *(Input(InputKind.ONLINE, each.name, is_used=each.is_used) for each in online),
            ),
            lexicon=next(iter(lexicons), None),
            most_suggested=old.most_suggested and max(old.most_suggested, 0),
            min_count=1,
            training=old.training,
            references=head.references,
            selected=head.selected,
            origin=ProjectFile(head.origin, "") if head.origin else None,
        )

    def work(self, plain: object) -> Work:
        old = convert(plain, _Work1)
        is_fitted = old.inference and old.inference.confidence  # Its fit is not today's.
        is_current = old.up_to_date and self._is_intact and not is_fitted
        return Work(old.edits, old.inference, AS_SAVED if is_current else None, old.exported)

    def _file(self, kind: InputKind, old: _File1) -> Input:
        content = self._contents[old.path]
        return Input(kind, old.path.name, old.path, old.options, content, is_used=old.chosen)

    def _corpus(self, old: _Corpus1) -> Input:
        kind = InputKind.INDEX if old.is_index else InputKind.CORPUS
        return replace(
            self._file(kind, _File1(old.path, old.options, old.for_search)),
            name=old.name,
            for_training=old.for_training and not old.is_index,
            lists_words=not old.is_index,
        )

    def _source_file(self, old: _SourceFile1) -> Input:
        kind = InputKind.DICTIONARY if old.can_be_lexicon else InputKind.ZIM
        file = _File1(old.path, ReadOptions(encoding=old.encoding), bool(old.is_used))
        return self._file(InputKind.LEXICON if old.is_used is None else kind, file)

    def _benchmarks(self, old: _Benchmarks1) -> BenchmarkSetup:
        ticks: dict[str, Any] = msgspec.structs.asdict(old.choices) | {
            "sets": tuple(self._file(InputKind.PAIRS, each) for each in old.choices.sets),
            "rivals": tuple(self._file(InputKind.VECTORS, each) for each in old.choices.rivals),
        }
        return BenchmarkSetup(**ticks, report=old.report, experiments=old.experiments)
