"""What a project has opened or learned, kept in memory for as long as its references stay."""

from collections.abc import Callable, Collection, Sequence, Set
from functools import partial
from pathlib import Path
from typing import TypeVar

from rarevec.adaptation.model import AdaptedModel, adapted_model, stored_model
from rarevec.adaptation.trained import trained_vectors
from rarevec.contexts.indexed import IndexedCorpus, indexed_prose
from rarevec.corpus.encoded import Corpus, encode_together
from rarevec.errors import FileError
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Memo, Monitor, part
from rarevec.project.refs import GLOSSARY, BaseRef, CorpusRef, FileRef, Ref, ServiceRef
from rarevec.runtime.executor import THIS_PROCESS, Workers, meanwhile
from rarevec.runtime.worker import run_in_worker
from rarevec.search.choosing import open_service, open_source
from rarevec.search.glossary import Glossary
from rarevec.search.online.source import OnlineOptions
from rarevec.search.source import Source
from rarevec.terms.stored import stored_terms, terms_of
from rarevec.terms.term import Terms

Value = TypeVar("Value")


class Loader:
    """Any thread may ask. What is learned is also on disk, which is how a worker hands it over."""

    def __init__(self, *, uses_worker: bool = False) -> None:
        self._uses_worker = uses_worker
        self._memos: dict[tuple[str, frozenset[Path | str]], Memo] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Loader, ()

    def remember(
        self,
        kind: str,
        refs: Sequence[Ref],
        key: object,
        make: Callable[[], Value],
        monitor: Monitor,
    ) -> Value:
        """The value of this kind for `refs`, which is made again when `key` changes."""
        slot = kind, frozenset(ref.key for ref in refs)
        return self._memos.setdefault(slot, Memo(only_latest=True)).get(key, make, monitor)

    def keep_only(self, keys: Set[Path | str]) -> None:
        """Let go of all that was made from any other reference."""
        self._memos = {slot: memo for slot, memo in self._memos.copy().items() if slot[1] <= keys}

    def source(self, ref: Ref, language: str, online: OnlineOptions, monitor: Monitor) -> Source:
        if isinstance(ref, ServiceRef):
            return open_service(ref.name, language, online)
        if ref.key == GLOSSARY.key:
            return Glossary()
        options = ref.options if isinstance(ref, FileRef) else None
        make = partial(open_source, ref.key, options=options, monitor=monitor)
        return self.remember("source", [ref], ref.identity, make, monitor)

    def text(
        self, corpora: Sequence[CorpusRef], monitor: Monitor, workers: Workers = THIS_PROCESS
    ) -> IndexedCorpus:
        """The prose of these corpora together."""

        def load() -> IndexedCorpus:
            for ref in corpora:
                if ref.content and ref.checked(monitor) != ref:  # Its text is not that of `key`.
                    raise FileError(ref.path, "it has changed or is lost. Update the project.")
            with part(monitor) as whole:
                corpus = read_together(corpora, part(whole, 0.4), workers)
                return indexed_prose(corpus, part(whole, 0.6))

        key = repr([corpus.identity for corpus in corpora])
        return self.remember("text", corpora, key, load, monitor)

    def terms(
        self,
        corpora: Sequence[CorpusRef],
        base: BaseRef,
        monitor: Monitor,
        workers: Workers = THIS_PROCESS,
    ) -> Terms:
        """Those of these corpora together."""
        has_starter = language_pack(corpora[0].options.language).has_starter
        general = None if has_starter or base.is_starter else base

        def load() -> Terms:
            with part(monitor) as whole:
                text = self.text(corpora, part(whole, 0.2), workers)
                model, finding = general.load(whole) if general else None, part(whole, 0.8)
                if self._uses_worker and (terms := stored_terms(text, model, whole)):
                    return terms
                self.in_worker(partial(_find_terms, corpora, general or BaseRef()), finding)
                return terms_of(text, model, finding, workers=workers)

        key = [corpus.identity for corpus in corpora], general and general.vectors_fingerprint
        return self.remember("terms", corpora, repr(key), load, monitor)

    def adapted(
        self,
        corpora: Sequence[CorpusRef],
        base: BaseRef,
        stop_words: Set[str],
        monitor: Monitor,
        workers: Workers = THIS_PROCESS,
    ) -> AdaptedModel:
        def load() -> AdaptedModel:
            with part(monitor) as whole:
                text, model = self.text(corpora, part(whole, 0.1), workers), base.load(whole)
                if self._uses_worker:
                    cased = self.terms(corpora, base, part(whole, 0)).corpus
                    if adapted := stored_model(cased, model, stop_words, whole):
                        return adapted
                    self.in_worker(partial(_learn, corpora, base, stop_words), part(whole, 0.9))
                # Training keeps to one core, and leaves Python's lock to the finding of terms.
                with meanwhile(partial(trained_vectors, text), part(whole, 0.2)) as trained:
                    cased = self.terms(corpora, base, part(whole, 0.3), workers).corpus
                    learning = part(whole, 0.4)
                    return adapted_model(cased, trained, model, stop_words, learning, workers)

        key = [corpus.identity for corpus in corpora], base.vectors_fingerprint, sorted(stop_words)
        return self.remember("adapted", corpora, repr(key), load, monitor)

    def in_worker(self, work: Callable[[Monitor], None], monitor: Monitor) -> None:
        """In the window, have the worker fill the cache. Elsewhere, do nothing."""
        if self._uses_worker:
            run_in_worker(work, monitor)


def read_together(
    corpora: Collection[CorpusRef], monitor: Monitor, workers: Workers = THIS_PROCESS
) -> Corpus:
    return encode_together([corpus.files for corpus in corpora], monitor, workers=workers)


def _find_terms(corpora: Sequence[CorpusRef], base: BaseRef, monitor: Monitor) -> None:
    Loader().terms(corpora, base, monitor)


def _learn(
    corpora: Sequence[CorpusRef], base: BaseRef, stop_words: Set[str], monitor: Monitor
) -> None:
    Loader().adapted(corpora, base, stop_words, monitor)
