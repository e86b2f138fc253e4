"""What a project has opened or learned, kept in memory for as long as its references stay."""

from collections.abc import Callable, Collection, Sequence, Set
from functools import partial
from pathlib import Path
from typing import TypeVar

from rarevec.adaptation.model import AdaptedModel, adapted_model, stored_model
from rarevec.corpus.encoded import Corpus, encode_together
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Memo, Monitor
from rarevec.project.refs import GLOSSARY, BaseRef, CorpusRef, FileRef, Ref, ServiceRef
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

    def terms(self, corpora: Sequence[CorpusRef], base: BaseRef, monitor: Monitor) -> Terms:
        """Those of these corpora together."""
        has_starter = language_pack(corpora[0].options.language).has_starter
        general = None if has_starter or base.is_starter else base

        def load() -> Terms:
            corpus, model = (
                read_together(corpora, monitor),
                general.load(monitor) if general else None,
            )
            if self._uses_worker and (terms := stored_terms(corpus, model, monitor)):
                return terms
            self._in_worker(partial(_find_terms, corpora, general or BaseRef()), monitor)
            return terms_of(corpus, model, monitor)

        key = [corpus.identity for corpus in corpora], general and general.vectors_fingerprint
        return self.remember("terms", corpora, repr(key), load, monitor)

    def adapted(
        self, corpora: Sequence[CorpusRef], base: BaseRef, stop_words: Set[str], monitor: Monitor
    ) -> AdaptedModel:
        terms, model = self.terms(corpora, base, monitor), base.load(monitor)

        def load() -> AdaptedModel:
            given = terms.corpus, terms.phrases, model, stop_words, monitor
            if self._uses_worker and (adapted := stored_model(*given)):
                return adapted
            self._in_worker(partial(_learn, corpora, base, stop_words), monitor)
            return adapted_model(*given)

        key = terms.fingerprint, model.vectors_fingerprint, stop_words
        return self.remember("adapted", [], key, load, monitor)

    def _in_worker(self, work: Callable[[Monitor], None], monitor: Monitor) -> None:
        if self._uses_worker:
            run_in_worker(work, monitor)


def read_together(corpora: Collection[CorpusRef], monitor: Monitor) -> Corpus:
    return encode_together([corpus.files for corpus in corpora], monitor)


def _find_terms(corpora: Sequence[CorpusRef], base: BaseRef, monitor: Monitor) -> None:
    Loader().terms(corpora, base, monitor)


def _learn(
    corpora: Sequence[CorpusRef], base: BaseRef, stop_words: Set[str], monitor: Monitor
) -> None:
    Loader().adapted(corpora, base, stop_words, monitor)
