"""Which language a corpus is in, and setting aside what it has in others."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from rarevec.corpus.document import Document
from rarevec.corpus.encoded import Corpus, RewrittenFiles, encode_corpus, written_text
from rarevec.corpus.files import CorpusFiles, Paths, read_beginning
from rarevec.errors import FileError, Problem
from rarevec.files.reading import ReadOptions
from rarevec.monitor import Monitor, WithoutWarnings
from rarevec.runtime.executor import THIS_PROCESS, Workers
from rarevec.text.language import DEFAULT_LANGUAGE, get_language
from rarevec.text.recognition import (
    PASSAGE_LENGTH,
    PLAIN_STOP_WORDS,
    can_recognise,
    count_unlike_english,
    cut_passages,
    judge_passage,
    main_language,
)

_PASSAGES_SAMPLED = 1000
_FEWEST_FOREIGN_PASSAGES = 3
"""Of 1,000 passages of each of six corpora in one language, none seemed to be in another."""
_LEAST_OWN_SHARE = 0.01
"""With less of the named language, the user must have a reason to read the text by its rules."""
_SHORTEST_JUDGED = 20
"""In characters. A shorter line goes or stays with the lines around it."""
_STRETCH = re.compile(r".{1,1000}\S{0,100}\s?|\n")
"""A line, or a part of a long one."""
_MOST_BYTES_A_WORD = 12
"""On average. A line with more has no spaces between its words, so its tokens are too few."""
_RUN = 80
"""Tokens: about half a `_STRETCH`, which is the least that makes one seem foreign."""
_FOREIGN_STOP_WORDS = 0.1
"""A run with a smaller share of English stop words may be the foreign part of a long line."""
_FILES_NAMED = 3


def find_in_language(
    paths: Paths,
    options: ReadOptions | None,
    monitor: Monitor,
    usual: str = DEFAULT_LANGUAGE,
    *,
    workers: Workers = THIS_PROCESS,
) -> CorpusFiles:
    """The files, to be read in the language that `options` name, or else in that of most words.

    Text that is not prose is taken to be in the `usual` language.
    """
    files = CorpusFiles.find(paths, options)
    if options and options.language:
        return files
    # The beginning is usually right, and the corpus is then encoded only once.
    files = files.in_language(guess_language(files, usual))
    with suppress(FileError):  # The work that follows will give the errors and the warnings.
        corpus = encode_corpus(files, WithoutWarnings(monitor), workers=workers)
        return files.in_language(corpus_language(corpus, usual))
    return files


def guess_language(files: CorpusFiles, usual: str) -> str:
    """At once, from the first few thousand characters."""
    passages = cut_passages(read_beginning(files))
    if usual == "en" and 3 * count_unlike_english(passages) < len(passages):
        return usual
    return _language_of(passages, usual)


def corpus_language(corpus: Corpus, usual: str) -> str:
    return _language_of(_sample(corpus), usual)


def _language_of(passages: list[str], usual: str) -> str:
    """`usual` stays unless the text rules it out, since close languages are hard to tell apart."""
    language = get_language(usual)
    if language.misses_chinese(" ".join(passages)):  # Even a short list.
        return "zh"
    found = main_language(passages)
    if found in (None, language.code) or not can_recognise(language.code):
        return usual
    verdicts = list(filter(None, map(judge_passage, passages)))
    likeliest = [verdict for verdict in verdicts if verdict.likeliest == found]
    is_possible = 2 * sum(language.code in verdict.possible for verdict in likeliest) > len(
        likeliest
    )
    return usual if is_possible else str(found)


def in_one_language(corpus: Corpus, monitor: Monitor) -> Corpus:
    """The corpus without its text in other languages, whose words would all seem to be terms."""
    own, passages = get_language(corpus.files.options.language).code, _sample(corpus)
    if own == "en" and count_unlike_english(passages) < _FEWEST_FOREIGN_PASSAGES:
        return corpus
    verdicts = list(filter(None, map(judge_passage, passages)))
    foreign = sum(own not in verdict.possible for verdict in verdicts)
    if foreign < _FEWEST_FOREIGN_PASSAGES or not can_recognise(own):
        return corpus
    if len(verdicts) - foreign < _LEAST_OWN_SHARE * len(verdicts):
        return corpus
    return without_other_languages(corpus, monitor)


def without_other_languages(corpus: Corpus, monitor: Monitor) -> Corpus:
    """For a corpus that is known to have some."""
    own = get_language(corpus.files.options.language).code
    return encode_corpus(_OneLanguageFiles.of(corpus.files, "only", own), monitor)


def _sample(corpus: Corpus) -> list[str]:
    return written_text(corpus).sample(PASSAGE_LENGTH, _PASSAGES_SAMPLED)


class _OneLanguageFiles(RewrittenFiles):
    """A document that is wholly foreign stays as an empty one, so the others keep their numbers."""

    def documents(
        self, stage: str, monitor: Monitor, workers: Workers = THIS_PROCESS
    ) -> Iterator[tuple[Path, Document]]:
        mixed = encode_corpus(self.original, monitor, workers=workers)
        text, own, size = written_text(mixed), get_language(self.options.language).code, 0
        by_language, by_file = Counter[str](), Counter[str]()
        doubtful = _doubtful_lines(mixed)
        upcoming = next(doubtful, None)
        for path, document, stop in text.documents(stage, monitor):
            size, lines = size + len(document.text), []
            while upcoming and upcoming[0] < stop:
                lines.append(upcoming)
                upcoming = next(doubtful, None)
            # Judging every line takes many times as long as encoding it.
            if not any(_has_foreign(text.read(*line), own, monitor) for line in lines):
                yield path, document
                continue
            stretches = _STRETCH.findall(document.text)
            for at, language in enumerate(_languages(stretches, own, monitor)):
                if language != own:
                    by_language[language] += len(stretches[at])
                    by_file[path.name] += len(stretches[at])
                    stretches[at] = "\n"
            yield path, replace(document, text="".join(stretches))
        if by_language:
            monitor.warn(self._describe(by_language, by_file, size))

    def _describe(self, by_language: Counter[str], by_file: Counter[str], size: int) -> Problem:
        own, other = (
            get_language(code).name
            for code in (self.options.language, by_language.most_common(1)[0][0])
        )
        share, files = by_language.total() / size, by_file.most_common(_FILES_NAMED)
        where = ", ".join(name for name, _ in files)
        if (rest := len(by_file) - len(files)) > 0:
            where += f" and {rest:,} more"
        return Problem(
            f"{share:.{0 if share >= 0.01 else 1}%} of the text is not {own}, but mostly {other}, "
            f"and was set aside (in {where}). To work on that part, choose its language.",
            self.paths[0] if len(self.paths) == 1 else None,
            settings=("language",),
        )


def _doubtful_lines(corpus: Corpus) -> Iterator[tuple[int, int]]:
    """The bytes at which each line starts and stops that is not plainly English throughout.

    No other language can be told by its stop words: Spanish has many of the French ones.
    """
    language = get_language(corpus.files.options.language)
    stop_words = language.stop_words if language.code == "en" else ()
    is_stop = np.array([*map(stop_words.__contains__, corpus.words), False])  # Last, a line end.
    for offsets, places in written_text(corpus).pieces():
        ids, edges = corpus.read_ids(int(places[0]), int(places[-1])), places - places[0]
        stops = np.append(0, np.cumsum(is_stop[ids]))
        words = np.maximum(np.diff(edges) - 1, np.diff(offsets) / _MOST_BYTES_A_WORD)
        is_doubtful = np.diff(stops[edges]) < PLAIN_STOP_WORDS * words
        runs = np.flatnonzero(stops[_RUN:] - stops[:-_RUN] < _FOREIGN_STOP_WORDS * _RUN)
        is_doubtful[edges.searchsorted(runs + _RUN // 2, "right") - 1] = True
        is_doubtful &= np.diff(offsets) >= _SHORTEST_JUDGED
        yield from zip(
            offsets[:-1][is_doubtful].tolist(), offsets[1:][is_doubtful].tolist(), strict=True
        )


def _has_foreign(line: str, own: str, monitor: Monitor) -> bool:
    return any(language != own for language in _languages(_STRETCH.findall(line), own, monitor))


def _languages(stretches: list[str], own: str, monitor: Monitor) -> list[str]:
    """For each stretch of a document. One that cannot be told is foreign amid foreign ones only."""
    told: dict[int, str] = {}
    for at, stretch in enumerate(stretches):
        monitor.check()
        if len(stretch) >= _SHORTEST_JUDGED and (verdict := judge_passage(stretch)):
            told[at] = own if own in verdict.possible else verdict.likeliest
    languages, start = [own] * len(stretches), 0
    before = next(iter(told.values()), own)
    for at, language in told.items():
        languages[start:at] = [own if own in (before, language) else language] * (at - start)
        languages[at], start, before = language, at + 1, language
    languages[start:] = [before] * (len(stretches) - start)
    return languages
