"""Which language a corpus is in, and setting aside what it has in others."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path

from rarevec.corpus.document import Document
from rarevec.corpus.encoded import Corpus, encode_corpus, written_text
from rarevec.corpus.files import CorpusFiles, Paths, read_beginning
from rarevec.errors import FileError, Problem
from rarevec.files.cache import fingerprint
from rarevec.files.reading import ReadOptions
from rarevec.monitor import Monitor, without_warnings
from rarevec.runtime.executor import THIS_PROCESS, Workers
from rarevec.text.language import DEFAULT_LANGUAGE, get_language
from rarevec.text.recognition import (
    PASSAGE_LENGTH,
    can_recognise,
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
        corpus = encode_corpus(files, without_warnings(monitor), workers=workers)
        return files.in_language(corpus_language(corpus, usual))
    return files


def guess_language(files: CorpusFiles, usual: str) -> str:
    """At once, from the first few thousand characters."""
    beginning = read_beginning(files)
    return _language_of(cut_passages(beginning), usual)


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
    own = get_language(corpus.files.options.language).code
    verdicts = list(filter(None, map(judge_passage, _sample(corpus))))
    foreign = sum(own not in verdict.possible for verdict in verdicts)
    if foreign < _FEWEST_FOREIGN_PASSAGES or not can_recognise(own):
        return corpus
    if len(verdicts) - foreign < _LEAST_OWN_SHARE * len(verdicts):
        return corpus
    return without_other_languages(corpus, monitor)


def without_other_languages(corpus: Corpus, monitor: Monitor) -> Corpus:
    """For a corpus that is known to have some."""
    own = get_language(corpus.files.options.language).code
    same = {field.name: getattr(corpus.files, field.name) for field in fields(CorpusFiles)}
    same["fingerprint"] = fingerprint(corpus.files.fingerprint, "only", own)
    return encode_corpus(_OneLanguageFiles(**same, mixed=corpus.files), monitor)


def _sample(corpus: Corpus) -> list[str]:
    return written_text(corpus).sample(PASSAGE_LENGTH, _PASSAGES_SAMPLED)


@dataclass(frozen=True, kw_only=True)
class _OneLanguageFiles(CorpusFiles):
    """A document that is wholly foreign stays as an empty one, so the others keep their numbers."""

    mixed: CorpusFiles

    @cached_property
    def name(self) -> str:
        return self.mixed.name

    def documents(self, stage: str, monitor: Monitor) -> Iterator[tuple[Path, Document]]:
        own, size = get_language(self.options.language).code, 0
        by_language, by_file = Counter[str](), Counter[str]()
        for path, document in self.mixed.documents(stage, monitor):
            stretches = _STRETCH.findall(document.text)
            size += len(document.text)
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
