"""Inference from end to end: search, read the evidence, and make the vector."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from rarevec.errors import SettingError, counted
from rarevec.files.word_lists import distinct_words
from rarevec.inference.estimate import BARELY_KNOWN, WELL_KNOWN, Estimate
from rarevec.inference.fused import Fuser
from rarevec.inference.model import Starter
from rarevec.inference.paper import (
    FineTuning,
    ReadHit,
    RelatedWord,
    rank_related,
    read_titles,
    tune_related,
)
from rarevec.inference.prepared import prepare
from rarevec.inference.result import Inference, Share, Status
from rarevec.inference.settings import Edits, Evidence, InferenceSettings, Method, language_of
from rarevec.inference.space import occurrences
from rarevec.lexicons.lexicon import Lexicon, NoLexicon
from rarevec.lexicons.wordnet import find_wordnet, load_wordnet
from rarevec.monitor import Monitor
from rarevec.search.source import Hit, Source, search_all
from rarevec.text.words import fold
from rarevec.vectors.arrays import Longs
from rarevec.vectors.table import Vectors

TYPED_DEFINITION = "your definition"
"""The source of the hit as which the paper's methods read a definition that the user typed."""


class Inferrer:
    """Infers vectors that are comparable with those of `base`, which is never changed.

    The lexicon defaults to WordNet for English, and to none for other languages.
    """

    def __init__(
        self,
        base: Vectors,
        sources: Sequence[Source] = (),
        settings: InferenceSettings | None = None,
        *,
        lexicon: Lexicon | None = None,
    ) -> None:
        self.base = base
        self.sources = tuple(sources)
        self.settings = settings or InferenceSettings()
        self._chosen_lexicon = self._lexicon = lexicon
        self._language = language_of(self.settings)
        self._is_papers = self.settings.method.is_papers

    def varied(
        self,
        *,
        base: Vectors | None = None,
        sources: Sequence[Source] | None = None,
        settings: InferenceSettings | None = None,
    ) -> "Inferrer":
        """An inferrer with the same lexicon, and another base, sources or settings."""
        base = self.base if base is None else base
        sources = self.sources if sources is None else sources
        return Inferrer(base, sources, settings or self.settings, lexicon=self._chosen_lexicon)

    def infer_all(self, words: Iterable[str], *, monitor: Monitor | None = None) -> list[Inference]:
        """Infer each distinct word. A failing source is noted in the results and stops nothing."""
        monitor = monitor or Monitor()
        tracked = monitor.track(distinct_words(words), "Inferring", "words")
        return [self.infer(word, monitor=monitor) for word in tracked]

    def infer(
        self, word: str, *, edits: Edits | None = None, monitor: Monitor | None = None
    ) -> Inference:
        edits, monitor = edits or Edits(), monitor or Monitor()
        kept = (added for added in edits.added_words if added not in edits.excluded_words)
        edits = replace(edits, added_words=tuple(kept))
        self._check(edits, monitor)
        row = self.base.find(word)
        if row is not None and (reason := self._why_unchanged(row, edits)):
            vector = self.base.matrix[row]
            return Inference(word=word, status=Status.KNOWN, vector=vector, summary=reason)
        if not fold(word).strip():
            return Inference(
                word=word, status=Status.NO_EVIDENCE, vector=None, summary="It is blank."
            )

        failures: dict[str, None] = {}

        def search(query: str) -> list[Hit]:
            found, failed = search_all(self.sources, query, self.settings.hits, monitor)
            failures.update(dict.fromkeys(failed))
            if found and self._language.misses_chinese(found[0].snippet):
                monitor.warn(
                    f"Some evidence is Chinese, but the language is {self._language.name}, so it "
                    "is not split into words. Choose Chinese (--language zh)."
                )
            return found

        if self._is_papers:
            typed = [Hit(edits.definition, "", TYPED_DEFINITION)] if edits.definition else []
            hits, related, tuning = self._read_titles(word, typed + search(word), edits, monitor)
            estimate = self._refined(self._from_titles(tuning) if tuning else None, row, edits)
        else:
            prepared = prepare(self.base, self.sources, self._language, monitor)
            fuser = Fuser(prepared, search, self.settings.method, self._language, edits)
            readings = fuser.read(word)
            estimate = fuser.with_additions(self._refined(fuser.estimate(word, readings), row))
            found = [reading.hit for reading in readings]
            hits, related, tuning = self._read_titles(word, found, edits, monitor)

        return Inference(
            word=word,
            status=_status(estimate, is_known=row is not None, has_failed=bool(failures)),
            vector=estimate.vector if estimate else self.base.get(word),
            summary=self._summary(estimate, hits)
            or self._why_no_evidence(hits, [*failures], edits),
            shares=estimate.shares if estimate else (),
            confidence=estimate.confidence if estimate else None,
            expected_cosine=estimate.expected_cosine if estimate else None,
            hits=tuple(hits),
            related=tuple(related),
            fine_tuning=tuning,
            failures=tuple(failures),
        )

    def _check(self, edits: Edits, monitor: Monitor) -> None:
        if unknown := [added for added in edits.added_words if added not in self.base]:
            raise SettingError(f"“{unknown[0]}” cannot be a related word: the base lacks it.")
        defining = self._language.tokenize(edits.definition)
        if edits.definition and not any(token in self.base for token in defining):
            monitor.warn("The definition changes nothing, because the base has none of its words.")

    def _refined(
        self, estimate: Estimate | None, row: int | None, included: Edits | None = None
    ) -> Estimate | None:
        """Mix with the base's own vector, but never so far that what a user added is lost."""
        if estimate is None or row is None:
            return estimate
        count = int(self._counts[row])
        if included and (included.added_words or included.definition):
            count = min(count, BARELY_KNOWN)
        return estimate.refining(self.base.matrix[row], count)

    @cached_property
    def _counts(self) -> Longs:
        return occurrences(self.base)

    def _why_unchanged(self, row: int, edits: Edits) -> str | None:
        if not self.settings.refine:
            return "The base has this word."
        if self._counts[row] >= WELL_KNOWN and edits == Edits():
            return "The base knows this word well, so it was not refined."
        return None

    def _read_titles(
        self, word: str, found: list[Hit], edits: Edits, monitor: Monitor
    ) -> tuple[list[ReadHit], list[RelatedWord], FineTuning | None]:
        """Both algorithms of Li et al. The user's related words come before all others."""
        lexicon = self._load_lexicon(monitor) if found else NoLexicon()
        hits = read_titles(word, found, self.base, lexicon, self._language, edits)
        related = rank_related(hits, lexicon)
        candidates = [*edits.added_words, *(candidate.word for candidate in related)]
        return hits, related, tune_related(candidates, self.base, self.settings)

    def _from_titles(self, tuning: FineTuning) -> Estimate:
        vector = tuning.path()[-1 if self.settings.method == Method.FINE else 0].copy()
        return Estimate(vector, (Share(Evidence.TITLES, 1.0, tuning.words),))

    def _load_lexicon(self, monitor: Monitor) -> Lexicon:
        if self._lexicon is None:
            if isinstance(self.base, Starter):
                self._lexicon = self.base
            elif self._language.code == "en" and (self._is_papers or find_wordnet()):
                self._lexicon = load_wordnet(monitor)
            else:
                self._lexicon = NoLexicon()
        return self._lexicon

    def _summary(self, estimate: Estimate | None, hits: Sequence[ReadHit]) -> str | None:
        if estimate is None:
            return None
        first = estimate.shares[0]
        if estimate.is_guess:
            return f"A guess from spelling alone, after {', '.join(first.words[:3])}."
        if self._is_papers and len(estimate.shares) == 1:
            return f"From {', '.join(first.words)} in {counted(len(hits), 'title')}."
        shares = ", ".join(f"{each.evidence} {each.share:.0%}" for each in estimate.shares)
        return f"From {shares}; {counted(len(hits), 'hit')}."

    def _why_no_evidence(
        self, hits: Sequence[ReadHit], failures: Sequence[str], edits: Edits
    ) -> str:
        if edits.excluded_evidence and not self._is_papers:
            return f"There is no evidence without {' or '.join(sorted(edits.excluded_evidence))}."
        if self.settings.method == Method.SPELLING:
            return "No word of the base is spelled anything like it."
        if not self.sources:
            return "There is no source to search. Add a corpus that uses the word."
        if hits and all(read.dropped for read in hits):
            return f"The search found {counted(len(hits), 'hit')}, and every one was dropped."
        if hits:
            lists = "both the base and the lexicon have" if self._is_papers else "the base has"
            return f"The search found {counted(len(hits), 'hit')}, with no other word that {lists}."
        if failures:
            return failures[0]
        return f"It was not found in {' or '.join(source.name for source in self.sources)}."


def _status(estimate: Estimate | None, *, is_known: bool, has_failed: bool) -> Status:
    if estimate is None and is_known:
        return Status.KNOWN
    if estimate is None:
        return Status.FAILED if has_failed else Status.NO_EVIDENCE
    if is_known:
        return Status.REFINED
    return Status.GUESSED if estimate.is_guess else Status.INFERRED
