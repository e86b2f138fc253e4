"""The public functions that adapt to a corpus, and then give one kind of result."""

from collections.abc import Iterable

from rarevec.corpus.files import Paths
from rarevec.errors import SettingError, one_or_many, require_at_least
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.files.word_lists import distinct_words
from rarevec.monitor import Monitor, part
from rarevec.project.glossary import TermGlossary
from rarevec.project.project import Project
from rarevec.project.retrieval import check_query
from rarevec.project.senses import Sense
from rarevec.retrieval.results import USUAL_HITS, SearchResult
from rarevec.vectors.table import Vectors

SHARE_OF_READING = 0.15
"""Of the time that adapting usually takes."""


def adapt(
    corpus: Paths,
    vectors: Vectors | AnyPath | None = None,
    *,
    words: Iterable[str] = (),
    min_count: int | None = None,
    options: ReadOptions | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    monitor: Monitor | None = None,
) -> Project:
    """Give vectors to a corpus's new words, and its meaning to known words that it uses otherwise.

    The project that is returned holds each of those words with its evidence, and the corpus's key
    terms and phrases. Its `vectors` are the whole base with them.
    Every other word of the base keeps its vector exactly.

    Args:
        corpus: A file or folder, or several.
        vectors: The base, as `Vectors` or as the path of a file. By default the starter model of
            the corpus's language, or if that has none, vectors that are trained on the corpus.
        words: More words and phrases to give vectors to.
        min_count: The fewest uses that a new word must have. By default it rises with the size of
            the corpus: from 1 for some pages to 4 for a million words or more.
        options: How to read the files. Unless they name the language, it is recognised.
        jobs: How many processes read many files. `None` is one for each core, if that pays.
        scheduler: The address of a Dask cluster that reads, counts and estimates.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> project = rarevec.adapt("papers", words=["salt marsh"])
        >>> nearest = project.vectors().most_similar("salt marsh")
        >>> shifted = [w for w in project.words if project.result(w).status == "shifted"]
    """
    require_at_least(1, min_count=min_count)
    listed, whole = one_or_many(str, words=words), part(monitor or Monitor())
    with part(whole, SHARE_OF_READING) as reading:
        project = Project.for_corpus(
            corpus, vectors, options=options, jobs=jobs, scheduler=scheduler, monitor=reading
        )
    project.min_count = min_count
    project.add_words(listed)
    project.update(jobs=jobs, scheduler=scheduler, monitor=part(whole, 1 - SHARE_OF_READING))
    return project


def find_senses(
    corpus: Paths,
    words: Iterable[str],
    vectors: Vectors | AnyPath | None = None,
    *,
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> dict[str, list[Sense]]:
    """For each word, the meanings in which a corpus uses it, commonest first.

    Every use is in one of them. A word with one meaning, or with too few uses to tell, has one
    sense. A word that the corpus never uses has none.

    Args:
        corpus: A file or folder, or several.
        words: Words or phrases. A lone string is one word.
        vectors: The base, as for `adapt`.
        options: How to read the files. Unless they name the language, it is recognised.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> found = rarevec.find_senses("papers", ["zorvex", "unheard"])
        >>> [len(senses) for senses in found.values()]
        [1, 0]
    """
    if not (asked := distinct_words(one_or_many(str, words=words))):
        raise SettingError("Give a word whose senses are to be found.")
    # The corpus's own words are among the neighbours, so they need their vectors.
    project = adapt(corpus, vectors, options=options, monitor=monitor)
    return {word: project.senses(word, monitor=monitor) for word in asked}


def make_glossary(
    corpus: Paths,
    vectors: Vectors | AnyPath | None = None,
    *,
    size: int | None = None,
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> TermGlossary:
    """An entry for each concept that a corpus introduces, with its definition and an example.

    To keep your changes to it, use the `glossary` of a project, and save that.

    Args:
        corpus: A file or folder, or several.
        vectors: The base, which serves to tell a word's senses apart. By default the starter model.
            In a language that has none, each word then has one entry.
        size: How many terms get an entry, beside a fifth as many names. By default it rises with
            the size of the corpus and the number of terms that it defines.
        options: How to read the files. Unless they name the language, it is recognised.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> _ = Path("coast.txt").write_text("A mudflat is a shore of silt that each tide floods.")
        >>> rarevec.make_glossary("coast.txt")["mudflat"].definition
        'A mudflat is a shore of silt that each tide floods.'
    """
    require_at_least(0, size=size)
    project = Project(vectors, options=options, monitor=monitor)
    project.adapt_to(corpus, options=options, monitor=monitor)
    glossary = project.glossary(monitor=monitor)
    glossary.size = size
    return glossary


def find_passages(
    corpus: Paths,
    queries: Iterable[str],
    vectors: Vectors | AnyPath | None = None,
    *,
    query_language: str | None = None,
    limit: int = USUAL_HITS,
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> list[SearchResult]:
    """Search a corpus by words and by meaning, and give a result for each query.

    To search it again and again, keep the project that `adapt` gives, and use its `search`.

    Args:
        corpus: A file or folder, or several.
        queries: Questions, words or whole texts. A lone string is one query.
        vectors: The base, as for `adapt`.
        query_language: The code of the queries' language. By default each one's words tell it.
        limit: The most hits for each.
        options: How to read the files. Unless they name the language, it is recognised.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> [result] = rarevec.find_passages("papers", "What does zorvex treat?", limit=1)
        >>> "zorvex" in result.hits[0].passage.lower()
        True
    """
    require_at_least(1, limit=limit)
    for query in (asked := one_or_many(str, queries=queries)):
        check_query(query, query_language)
    project = adapt(corpus, vectors, options=options, monitor=monitor)
    return [
        project.search(query, query_language=query_language, limit=limit, monitor=monitor)
        for query in asked
    ]
