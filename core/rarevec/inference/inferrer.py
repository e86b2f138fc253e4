"""Inference from end to end: search, read the evidence, and make the vector."""

from collections.abc import Iterable, Sequence

from rarevec.errors import counted
from rarevec.inference.coarse import ReadHit, rank_related, read_titles, related_vectors
from rarevec.inference.fine import fine_tune
from rarevec.inference.result import Inference, Status
from rarevec.inference.settings import InferenceSettings, Method
from rarevec.language import get_language
from rarevec.lexicons.lexicon import Lexicon, NoLexicon
from rarevec.lexicons.wordnet import load_wordnet
from rarevec.monitor import Monitor
from rarevec.search.source import Source, search_all
from rarevec.vectors.table import Vectors
from rarevec.word_lists import distinct_words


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
        self._lexicon = lexicon

    def infer_all(self, words: Iterable[str], *, monitor: Monitor | None = None) -> list[Inference]:
        """Infer each distinct word. A failing source is noted in the results and stops nothing."""
        monitor = monitor or Monitor()
        tracked = monitor.track(distinct_words(words), "Inferring", "words")
        return [self.infer(word, monitor=monitor) for word in tracked]

    def infer(self, word: str, *, monitor: Monitor | None = None) -> Inference:
        settings, monitor = self.settings, monitor or Monitor()
        known = self.base.get(word)
        if known is not None and not settings.refine:
            return Inference(
                word=word, status=Status.KNOWN, vector=known, summary="The base has this word."
            )

        lexicon = self._load_lexicon(monitor)
        found, failures = search_all(self.sources, word, settings.hits, monitor)
        hits = read_titles(word, found, self.base, lexicon, settings)
        related = rank_related(hits, lexicon)
        if chosen := related[: settings.related_words]:
            words = tuple(candidate.word for candidate in chosen)
            targets = related_vectors(chosen, self.base)
            tuning = fine_tune(words, targets, settings.epochs, settings.step)
            vector = tuning.path()[-1 if settings.method == Method.FINE else 0]
            status = Status.INFERRED if known is None else Status.REFINED
            summary = f"From {', '.join(words)} in {counted(len(hits), 'title')}."
        else:
            tuning, vector = None, known
            status = Status.NO_EVIDENCE if known is None else Status.KNOWN
            summary = self._why_no_evidence(hits, failures)
        return Inference(
            word=word,
            status=status,
            vector=vector,
            summary=summary,
            hits=tuple(hits),
            related=tuple(related),
            fine_tuning=tuning,
            failures=tuple(failures),
        )

    def _load_lexicon(self, monitor: Monitor) -> Lexicon:
        if self._lexicon is None:
            is_english = get_language(self.settings.language).code == "en"
            self._lexicon = load_wordnet(monitor) if is_english else NoLexicon()
        return self._lexicon

    def _why_no_evidence(self, hits: Sequence[ReadHit], failures: Sequence[str]) -> str:
        if not self.sources:
            return "There is no source to search. Add a corpus that uses the word."
        if hits:
            return (
                f"The search found {counted(len(hits), 'title')}, with no other word "
                "that both the base and the lexicon have."
            )
        if failures:
            return f"The search failed. {failures[0]}"
        return f"It was not found in {' or '.join(source.name for source in self.sources)}."
