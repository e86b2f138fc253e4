"""Inference from end to end: search, read the evidence, and make the vector."""

import os
import reprlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import islice, repeat
from math import inf
from time import monotonic
from typing import cast

from rarevec.errors import Problem, SettingError, SourceError, counted, one_or_many, require_type
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.files.word_lists import distinct_words
from rarevec.inference import paper
from rarevec.inference.confidence import with_chance
from rarevec.inference.evidence import (
    EvidenceRecord,
    ExampleOrigin,
    ExampleRecord,
    TuningPlan,
    WordEvidence,
    hit_record,
)
from rarevec.inference.fits import fit_for
from rarevec.inference.fused.method import FusedMethod, SearchedWord
from rarevec.inference.result import (
    BARELY_KNOWN,
    WELL_KNOWN,
    Inference,
    Share,
    Status,
    VectorEstimate,
)
from rarevec.inference.settings import (
    NO_EDITS,
    Edits,
    Evidence,
    InferenceSettings,
    Meaning,
    Method,
    language_of,
)
from rarevec.lexicons.lexicon import Lexicon, NoLexicon
from rarevec.lexicons.wordnet import find_wordnet, load_wordnet
from rarevec.model.language_pack import language_pack
from rarevec.model.model import as_model
from rarevec.monitor import Monitor
from rarevec.search.choosing import open_source
from rarevec.search.glossary import Glossary
from rarevec.search.source import Example, Hit, LocalSource, Source, TypedDefinition, search_all
from rarevec.text.language import DEFAULT_LANGUAGE
from rarevec.text.words import fold
from rarevec.vectors.table import Vectors

_WORDS_PER_BATCH, _SEARCH_SECONDS = 64, 0.05
"""A batch ends at either limit. The rest of its work takes a few times as long as its searches."""
_MOST_IF_GUESSED = 0.7
"""The chance of a guess from spelling is never high, since a word may only look like an old one."""
_MOST_IF_UNFITTED = 0.2
"""A low chance, for a word that is unlike all those that the fit was made on."""
_MOST_HITS = 10**9
"""No source has more, and some hold the limit in 32 bits."""
_BASE_MEANING = Edits(meaning=Meaning.BASE)


class Inferrer:
    """Infers vectors that are comparable with those of a base, which is never changed.

    Args:
        base: The vectors that the new ones are to join.
        sources: Where to search: one source or several. A name or a path goes to `open_source`.
            By default, the glossary if the language is English. An empty list searches nothing.
        settings: The method and its settings. On the starter of another language than English, the
            language is by default that one.
        lexicon: Counts each word's senses. By default WordNet for English, and otherwise none.

    Example:
        >>> inferrer = rarevec.Inferrer(rarevec.load_starter(), ["papers"])
    """

    def __init__(
        self,
        base: Vectors,
        sources: Iterable[Source | AnyPath] | Source | AnyPath | None = None,
        settings: InferenceSettings | None = None,
        *,
        lexicon: Lexicon | None = None,
    ) -> None:
        self.base, self.settings = base, settings or InferenceSettings()
        require_type(Vectors, "Vectors, such as load_starter and read_vectors give", base=base)
        require_type(InferenceSettings, settings=self.settings)
        if lexicon is not None and not hasattr(lexicon, "senses"):
            raise SettingError(f"lexicon must come from open_lexicon, not {reprlib.repr(lexicon)}.")
        self.model = as_model(base)
        own = language_pack(self.model.language)
        if self.settings.language == DEFAULT_LANGUAGE and own.is_packed_starter(self.model):
            self.settings = replace(self.settings, language=own.rules.code)
        self._language = language_of(self.settings)
        if sources is None:
            sources = [Glossary()] if language_pack(self._language.code).has_glossary else []
        given = [sources] if hasattr(sources, "search") else one_or_many(object, sources=sources)
        self.sources = tuple(_opened(source, self.settings.language) for source in given)
        self._lexicon = lexicon
        self._senses: paper.SenseCounts | None = None

    def varied(
        self,
        *,
        base: Vectors | None = None,
        sources: Iterable[Source | AnyPath] | Source | AnyPath | None = None,
        settings: InferenceSettings | None = None,
    ) -> "Inferrer":
        """An inferrer that differs from this one only in what is given.

        Args:
            base: Other vectors.
            sources: Other sources.
            settings: Other settings.

        Example:
            >>> rarevec.Inferrer(rarevec.load_starter(), "papers").varied(sources=[]).sources
            ()
        """
        model = self.model if base is None else base
        sources = self.sources if sources is None else sources
        varied = Inferrer(model, sources, settings or self.settings, lexicon=self._lexicon)
        varied.base = self.base if base is None else base
        return varied

    def infer_all(self, words: Iterable[str], *, monitor: Monitor | None = None) -> list[Inference]:
        """Infer each distinct word. A failing source is noted in the results and stops nothing.

        Args:
            words: Words and phrases, or one of them.
            monitor: Follows and cancels the work.

        Example:
            >>> len(rarevec.Inferrer(rarevec.load_starter()).infer_all(["otter", "river otter"]))
            2
        """
        distinct = distinct_words(one_or_many(str, words=words))
        return infer_tracked(self, distinct, "Inferring", monitor or Monitor())

    def infer(
        self, word: str, *, edits: Edits | None = None, monitor: Monitor | None = None
    ) -> Inference:
        """Infer one word.

        Args:
            word: A word or a phrase.
            edits: Corrections to its evidence.
            monitor: Follows and cancels the work.

        Example:
            >>> inferrer = rarevec.Inferrer(rarevec.load_starter(), "papers")
            >>> print(inferrer.infer("river otter", edits=rarevec.Edits(added_words="fish")).status)
            inferred
        """
        return next(infer_edited(self, [(word, edits or NO_EDITS)], monitor or Monitor()))

    def _sense_counts(self, monitor: Monitor) -> paper.SenseCounts:
        if self._senses is None:
            lexicon = self._usual_lexicon(monitor) if self._lexicon is None else self._lexicon
            self._senses = paper.SenseCounts(self.base, lexicon, self._language)
        return self._senses

    def _usual_lexicon(self, monitor: Monitor) -> Lexicon:
        if self.model.sense_counts is not None:
            return self.model
        has_wordnet = language_pack(self._language.code).has_wordnet
        if has_wordnet and (self.settings.method.is_papers or find_wordnet()):
            return load_wordnet(monitor)
        return NoLexicon()


def infer_edited(
    inferrer: Inferrer,
    words: Iterable[tuple[str, Edits]],
    monitor: Monitor,
    *,
    keeps_hits: bool = True,
) -> Iterator[Inference]:
    """Infer words with their edits, lazily and in order. The caller reports the progress.

    Without `keeps_hits` a result may lack them, for a caller that neither shows nor stores them.
    """
    tasks = (WordTask(inferrer, word, edits, monitor) for word, edits in words)
    if inferrer.settings.method.is_papers:
        return (task.unchanged or _by_titles(task, inferrer.settings.method) for task in tasks)
    return _by_clues(tasks, inferrer, monitor, keeps_hits)


def infer_tracked(
    inferrer: Inferrer, words: Sequence[str], stage: str, monitor: Monitor
) -> list[Inference]:
    """Infer words that have no edits, and report the progress as `stage`."""
    inferences = infer_edited(inferrer, zip(words, repeat(NO_EDITS)), monitor)
    return [next(inferences) for _ in monitor.track(words, stage, "words")]


class WordTask:
    """The steps for one word that all methods share."""

    def __init__(
        self,
        inferrer: Inferrer,
        word: str,
        edits: Edits,
        monitor: Monitor,
        *,
        is_lazy: bool = False,
    ) -> None:
        """A lazy one keeps its hits, and makes evidence of them only when that is asked for."""
        monitor.check()
        require_type(str, "one word or phrase", word=word)
        require_type(Edits, edits=edits)
        base, self._counts = inferrer.base, inferrer.model.space(monitor).counts
        kept = tuple(added for added in edits.added_words if added not in edits.excluded_words)
        if unknown := [added for added in kept if added not in base]:
            raise SettingError(f"“{unknown[0]}” cannot be a related word: the base lacks it.")
        tokenize = inferrer._language.tokenize
        if edits.definition and not any(token in base for token in tokenize(edits.definition)):
            monitor.warn("The definition changes nothing, because the base has none of its words.")
        self.word, self.edits = word, edits
        if kept != edits.added_words:
            self.edits = replace(edits, added_words=kept)
        self._inferrer, self._monitor, self.row = inferrer, monitor, base.find(word)
        self._failures: list[str] = []
        self._found: list[Hit] = []
        self._set_aside: Collection[Hit] = ()
        self._senses: Mapping[str, int] = {}
        self._is_lazy = is_lazy
        self.examples: list[ExampleRecord] = []
        """Uses in an adapted corpus, which are shown before the hits."""
        self.origin: ExampleOrigin | None = None
        self._plan: TuningPlan | None = None
        self.unchanged = self._without_searching()
        """The result, if the word needs no inference."""

    def search(self, query: str, *, only_local: bool = False, is_own: bool = False) -> list[Hit]:
        """The user's added hits go with the word, and with `is_own`, another name of it."""
        inferrer, language = self._inferrer, self._inferrer._language
        limit = min(inferrer.settings.hits, _MOST_HITS)
        sources = [s for s in inferrer.sources if isinstance(s, LocalSource) or not only_local]
        if self.edits.added_hits and (is_own or query == self.word):
            sources.append(_AddedHits(self.edits.added_hits))
        found, failed = search_all(sources, query, limit, self._monitor)
        self._failures += failed
        if found and language.misses_chinese(found[0].snippet):
            text = (
                f"Some evidence is Chinese, but the language is {language.name}, so it is not "
                "split into words."
            )
            self._monitor.warn(Problem(text, settings=("language",), choices=("zh",)))
        return found

    def read(self, found: list[Hit], set_aside: Collection[Hit] = ()) -> None:
        """Keep the hits as the word's evidence."""
        self._found, self._set_aside = found, set_aside
        if found:
            self._senses = self._inferrer._sense_counts(self._monitor)

    @cached_property
    def hits(self) -> list[paper.ReadHit]:
        """With the related words in their titles."""
        language, set_aside = self._inferrer._language, self._set_aside
        return [
            paper.ReadHit(read.hit, (), paper.SET_ASIDE)
            if set_aside and read.hit in set_aside
            else read
            for read in paper.read_titles(
                self.word, self._found, self._senses, language, self.edits
            )
        ]

    @cached_property
    def related(self) -> list[paper.RelatedWord]:
        return paper.rank_related(self.hits, self._senses)

    def tune(self) -> paper.FineTuning | None:
        """Both algorithms of Li et al., on what was read. The user's related words lead."""
        self.plan_tuning()
        candidates = [*self.edits.added_words, *(related.word for related in self.related)]
        base, settings = self._inferrer.base, self._inferrer.settings
        return paper.tune_related(candidates, base, settings, self._monitor)

    def plan_tuning(self, first: Sequence[str] = ()) -> None:
        """Have the result `tune` when it is looked at, with `first` after the user's words."""
        settings, leading = self._inferrer.settings, (*self.edits.added_words, *first)
        self._plan = TuningPlan(leading, settings.related_words, settings.epochs, settings.step)

    def refined(
        self, estimate: VectorEstimate | None, most_count: float = inf
    ) -> VectorEstimate | None:
        if estimate is None or self.row is None:
            return estimate
        count = min(int(self._counts[self.row]) + self._inferrer.model.pseudo_count, most_count)
        return estimate.refining(self._inferrer.base.matrix[self.row], count)

    def result(
        self,
        estimate: VectorEstimate | None,
        summary: str = "",
        fit_failures: Sequence[str] = (),
        if_known: Status = Status.REFINED,
    ) -> Inference:
        if estimate is None:
            status = Status.FAILED if self._failures else Status.NO_EVIDENCE
        elif estimate.is_guess:
            status, alike = Status.GUESSED, ", ".join(estimate.shares[0].words[:3])
            summary = f"A guess from spelling alone, after {alike}."
        else:
            status = Status.INFERRED
            summary = summary or _summary(estimate, len(self._found))
        estimate = estimate and with_chance(estimate, self._most_chance(estimate))
        known = None
        if self.row is not None:
            status = if_known if estimate else Status.KNOWN
            known = self._inferrer.base.matrix[self.row]
        return Inference(
            word=self.word,
            status=status,
            summary=summary,
            evidence=self._evidence(),
            failures=tuple(dict.fromkeys([*self._failures, *fit_failures])),
            **(vars(estimate) if estimate else {"vector": known}),
        )

    def _evidence(self) -> WordEvidence:
        if not (self.examples or self._found or (self._plan and self._plan.leading)):
            return WordEvidence()
        library = _SourceLibrary(self._inferrer.base, self._inferrer.sources)
        return WordEvidence(self._pack if self._is_lazy else self._pack(), library)

    def _pack(self) -> bytes:
        hits = [*self.examples, *map(hit_record, self.hits)]
        related = [(word.word, word.titles, int(word.senses)) for word in self.related]
        return EvidenceRecord(hits, related, self.origin, self._plan).pack()

    def _most_chance(self, estimate: VectorEstimate) -> float:
        """A fit does not hold in another language, nor for the spelling of a name."""
        code = self._inferrer._language.code
        is_foreign = self._inferrer.model.language not in (None, code)
        if is_foreign or (estimate.is_guess and _may_be_name(self.word, code)):
            return _MOST_IF_UNFITTED
        return _MOST_IF_GUESSED if estimate.is_guess else 1.0

    def why_no_evidence(self, usable: str) -> str:
        hits, sources = counted(len(self.hits), "hit"), self._inferrer.sources
        if not (sources or self.hits):
            return "There is no source to search. Add a corpus that uses the word."
        if self.hits and all(read.dropped for read in self.hits):
            return f"The search found {hits}, and every one was dropped."
        if self.hits:
            return f"The search found {hits}, with no other word that {usable}."
        if self._failures:
            return self._failures[0]
        return f"It was not found in {' or '.join(source.name for source in sources)}."

    def _without_searching(self) -> Inference | None:
        if self.row is not None:
            if not self._inferrer.settings.refine or self.edits == _BASE_MEANING:
                return self.result(None, "The base has this word.")
            if self._counts[self.row] >= WELL_KNOWN and self.edits == NO_EDITS:
                return self.result(None, "The base knows this word well, so it was not refined.")
        return None if fold(self.word).strip() else self.result(None, "It is blank.")


@dataclass(frozen=True)
class _AddedHits:
    hits: Sequence[Hit]
    name: str = "your edits"

    def search(self, word: str, limit: int, monitor: Monitor) -> Sequence[Hit]:
        return self.hits[:limit]


@dataclass(frozen=True)
class _SourceLibrary:
    """An inferrer's passages are found again in its own sources."""

    base: Vectors
    sources: Sequence[Source]

    def search(self, source: str, query: str, limit: int, monitor: Monitor) -> Iterator[Hit]:
        for index in self.sources:
            if index.name == source and isinstance(index, LocalSource):
                with suppress(SourceError):
                    yield from index.search(query, limit, monitor)

    def quote(self, *_: object) -> Iterable[Example]:
        return ()


def _summary(estimate: VectorEstimate, hits: int) -> str:
    return f"From {estimate.shares_text}; {counted(hits, 'hit')}."


def _may_be_name(word: str, language: str) -> bool:
    """A name or an abbreviation, whose spelling tells nothing. Hidden words are seldom either."""
    telling = word[1:] if language_pack(language).capitalises_nouns else word
    has_case = word.isalpha() and word.lower() != word.upper()
    return has_case and (len(word) <= 4 or telling != telling.lower())


def _by_titles(task: WordTask, method: Method) -> Inference:
    edits = task.edits
    typed = [TypedDefinition(edits.definition, "", "your definition")] if edits.definition else []
    hits = [*typed, *task.search(task.word)]
    task.read(hits)
    if (tuning := task.tune()) is None:
        return task.result(None, task.why_no_evidence("both the base and the lexicon have"))
    vector = tuning.path()[-1 if method == Method.FINE else 0].copy()
    plain = VectorEstimate(vector, (Share(Evidence.TITLES, 1.0, tuning.words),))
    # What the user added is part of this estimate, and the base's vector must not drown it.
    estimate = task.refined(plain, BARELY_KNOWN if edits.added_words or typed else inf)
    summary = f"From {', '.join(tuning.words)} in {counted(len(hits), 'title')}."
    return task.result(estimate, summary if estimate is plain else "")


def fused_method(inferrer: Inferrer, monitor: Monitor) -> FusedMethod:
    model, language = inferrer.model, inferrer._language
    fit = fit_for(model, inferrer.sources, language, monitor)
    return FusedMethod(model.space(monitor), fit, inferrer.settings.method, language)


def _by_clues(
    tasks: Iterator[WordTask], inferrer: Inferrer, monitor: Monitor, keeps_hits: bool
) -> Iterator[Inference]:
    sources = inferrer.sources
    # An answer from the network is slow to get again, so it is handed over at once.
    size = _WORDS_PER_BATCH if all(isinstance(each, LocalSource) for each in sources) else 1
    # Only when a word needs it, and once in a run even if the fit cannot be kept.
    method = cache(partial(fused_method, inferrer, monitor))

    def finish(task: WordTask, word: SearchedWord, found: VectorEstimate | None) -> Inference:
        estimate = method().with_additions(task.refined(found), task.edits)
        if estimate and not keeps_hits:
            summary = _summary(estimate, len(word.hits))
            return task.result(estimate, summary, method().fit.failures)
        shares = estimate.shares if estimate else ()
        task.read(word.hits)
        task.plan_tuning(next((s.words for s in shares if s.evidence == Evidence.EDITS), ()))
        if estimate:
            reason = ""
        elif excluded := task.edits.excluded_evidence:
            reason = f"There is no evidence without {' or '.join(sorted(excluded))}."
        elif inferrer.settings.method == Method.SPELLING:
            reason = "No word of the base is spelled anything like it."
        elif inferrer.settings.method == Method.CONTEXT:
            reason = task.why_no_evidence("stands near it in a passage and that the base has")
        else:
            reason = task.why_no_evidence("the base has")
        return task.result(estimate, reason, method().fit.failures)

    while True:
        batch, searched, began = [], {}, monotonic()
        for task in islice(tasks, size):
            batch.append(task)
            if not task.unchanged:
                searched[task] = method().search(task.word, task.edits, task.search)
            if monotonic() - began > _SEARCH_SECONDS:
                break
        if not batch:
            return
        estimates = iter(method().estimate(list(searched.values()), monitor) if searched else ())
        for task in batch:
            yield task.unchanged or finish(task, searched[task], next(estimates))


def _opened(source: object, language: str) -> Source:
    if isinstance(source, str | os.PathLike):
        return open_source(source, options=ReadOptions(language=language))
    if not (hasattr(source, "search") and hasattr(source, "name")):
        raise SettingError(
            "A source must be a path, a name such as wordnet, or what open_source gives, "
            f"not {reprlib.repr(source)}."
        )
    return cast(Source, source)
