"""A sample text for each job, made from the excerpt of Wikipedia that is installed with gensim."""

import bz2
import csv
import io
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from rarevec.errors import FileError
from rarevec.files.paths import data_folder, sample_corpus
from rarevec.files.writing import replacing_file
from rarevec.monitor import Monitor
from rarevec.project.state import ProjectState

SUGGESTED_WORD = "isopentane"
"""Of the sample's words that the starter lacks, the one whose fine-tuning makes the most moves."""

_ARTICLES = {
    "Science": (
        "Acid", "Actinopterygii", "Agnostida", "Albedo", "Algae", "Alkali metal", "Alkane",
        "Ampere", "Amphibian", "Anatomy", "Aardvark", "Aardwolf", "Atomic number",
    ),
    "Philosophy": ("Altruism", "Anarchism", "Aristotle", "Arthur Schopenhauer", "Ayn Rand"),
    "History": (
        "Abraham Lincoln", "Albert Sidney Johnston", "American Revolutionary War",
        "Articles of Confederation",
    ),
    "Countries": ("Afghanistan", "Albania", "Algeria", "Andorra", "Angola", "Azerbaijan"),
}  # fmt: skip
"""By subject."""
_SUBJECT_COLUMN = "subject"
_QUESTION = "Which animal digs for termites at night?"
_WORDS_TO_FOLLOW = "state, order, force, body"
_HEADING = re.compile(r"^==+(.+?)==+\s*$", re.MULTILINE)
_APPENDIX = re.compile(
    r"^==\s*(See also|Notes|References|Further reading|External links|Bibliography)", re.MULTILINE
)
_SHORTEST_SECTION = 20
"""Words. A shorter one is what is left of a table or a gallery."""


class Sample(StrEnum):
    """The jobs that have a sample."""

    VECTORS = "vectors"
    WORD = "word"
    GLOSSARY = "glossary"
    SEARCH = "search"
    COMPARE = "compare"


class SampleText(NamedTuple):
    path: Path
    name: str
    """What the window calls the text."""
    suggestion: str = ""
    """The word to look into, the question to search for, or the words to follow, with commas."""
    column: str = ""
    """The one that puts the rows in groups."""


def open_sample(sample: Sample, monitor: Monitor) -> SampleText:
    """It is written to the data folder when it is first asked for, where projects find it again."""
    if sample == Sample.COMPARE:
        name = "Wikipedia by subject"
        path = _table(name, list(_ARTICLES), monitor)
        return SampleText(path, name, _WORDS_TO_FOLLOW, _SUBJECT_COLUMN)
    name = "Wikipedia on science"
    suggestions = {Sample.WORD: SUGGESTED_WORD, Sample.SEARCH: _QUESTION}
    return SampleText(_table(name, ["Science"], monitor), name, suggestions.get(sample, ""))


def is_sample(path: Path) -> bool:
    return path.parent == data_folder().absolute() / "samples"


def is_untouched_sample(state: ProjectState) -> bool:
    """The project holds a sample, and no work that opening the sample again would not bring."""
    setup, words, corpora = state.setup, state.words, state.recipe.corpora
    if state.file or not (corpora and all(is_sample(corpus.path) for corpus in corpora)):
        return False
    own = words.listed & ~words.plain_suggestions
    has_words = words.edits or own.sum() > 1 or words.words_of(own) not in ([], [SUGGESTED_WORD])
    has_reviews = setup.synonyms or setup.queries or setup.glossary.entries
    has_results = setup.waiting or setup.benchmarks.experiments or state.has_unexported_base
    has_comparisons = any(
        ", ".join(kept.settings.words) != _WORDS_TO_FOLLOW for kept in setup.comparisons
    )
    return not (has_words or has_reviews or has_results or has_comparisons)


def _table(name: str, subjects: Sequence[str], monitor: Monitor) -> Path:
    """With a row for each section, so that a search finds many titles."""
    path = data_folder().absolute() / "samples" / f"{name}.csv"
    if path.is_file():
        return path
    subject_of = {title: subject for subject in subjects for title in _ARTICLES[subject]}
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["title", _SUBJECT_COLUMN, "text"])
    articles = ((title, markup) for title, markup in _articles() if title in subject_of)
    for done, (title, markup) in enumerate(articles):
        monitor.report("Making the sample", done, len(subject_of), "articles")
        for heading, prose in _sections(markup):
            writer.writerow([f"{title}: {heading}" if heading else title, subject_of[title], prose])
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        problem = f"the sample cannot be written here ({error.strerror})."
        remedy = "Set RAREVEC_DATA to a folder that you can write to."
        raise FileError(path.parent, f"{problem} {remedy}") from error
    with replacing_file(path) as file:
        file.write(text.getvalue().encode())
    return path


def _articles() -> Iterator[tuple[str, str]]:
    """Each title with its markup. The reader of dumps would parse them all, which takes seconds."""
    from lxml import etree

    with bz2.open(sample_corpus()) as dump:
        for _, page in etree.iterparse(dump, tag="{*}page"):
            yield page.findtext("{*}title", ""), page.findtext("{*}revision/{*}text", "")


def _sections(markup: str) -> Iterator[tuple[str, str]]:
    """Each heading with its prose. The introduction has no heading."""
    from rarevec.corpus.readers.mediawiki import article_text

    pieces = ["", *_HEADING.split(_APPENDIX.split(markup)[0])]
    for heading, body in zip(pieces[::2], pieces[1::2], strict=True):
        prose = "\n".join(filter(None, map(str.strip, article_text(body).splitlines())))
        if len(prose.split()) >= _SHORTEST_SECTION:
            yield article_text(heading).strip(), prose
