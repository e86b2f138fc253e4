"""The terms and synonyms that a corpus shows by itself, with no project."""

from collections.abc import Iterable
from functools import partial

from rarevec.adaptation.model import AdaptedModel, adapted_model
from rarevec.adaptation.trained import trained_vectors
from rarevec.contexts.indexed import IndexedCorpus, indexed_prose
from rarevec.corpus.encoded import encode_corpus
from rarevec.corpus.files import Paths
from rarevec.errors import Problem, one_or_many, require_at_least
from rarevec.file_kinds import corpus_files
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.model.language_pack import language_pack
from rarevec.model.opening import open_model, warn_of_other_language
from rarevec.monitor import Monitor
from rarevec.terms.doubts import with_doubts
from rarevec.terms.query_rules import query_groups
from rarevec.terms.review import ListedGroup, counted_groups, listed_groups
from rarevec.terms.stored import terms_of
from rarevec.terms.synonyms import stated_groups
from rarevec.terms.term import Term
from rarevec.terms.trial import SynonymTrial, check_query, try_query
from rarevec.terms.trial_search import TrialSearch, trial_search
from rarevec.vectors.table import Vectors


def find_terms(
    corpus: Paths,
    vectors: Vectors | AnyPath | None = None,
    *,
    with_known: bool = False,
    min_count: int | None = None,
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> list[Term]:
    """A corpus's terms that need a vector, most characteristic first.

    Args:
        corpus: A file or folder, or several.
        vectors: The base, as `Vectors` or as the path of a file. By default the starter model. For
            a language that has none, all the terms are then listed.
        with_known: Also list the terms that the base knows.
        min_count: The fewest uses of a term. By default 1 to 3, by the size of the corpus.
        options: How to read the files. Unless they name the language, it is recognised.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> "zorvex" in [term.text for term in rarevec.find_terms("papers")]
        True
    """
    require_at_least(1, min_count=min_count)
    monitor = monitor or Monitor()
    files = corpus_files(corpus, options, monitor)
    pack, base = language_pack(files.language), None
    if vectors is not None:
        base = open_model(vectors, options, monitor)
        warn_of_other_language(base, files.language, monitor)
    elif pack.has_starter:
        base = pack.starter()
    else:
        text = f"the text is {pack.rules.name}, and a base of that language would help."
        monitor.warn(Problem(text, settings=("vectors",)))
    least = None if min_count is None else int(min_count)
    terms = terms_of(encode_corpus(files, monitor), base, monitor, least)
    if base is None or with_known:
        return list(terms.ranked)
    return terms.needing_vectors(base.space(monitor))


def find_synonyms(
    corpus: Paths,
    *,
    queries: Iterable[str] = (),
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> list[ListedGroup]:
    """The abbreviations, aliases and spelling variants that a corpus shows, as groups of synonyms.

    Aliases, and groups that might break a search, are held back and have a doubt.

    Args:
        corpus: A file or folder, or several.
        queries: What users searched for. For those that find little, one-way rules to the corpus's
            own terms are proposed, and are held back. The queries never leave this computer.
        options: How to read the files. Unless they name the language, it is recognised.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> _ = Path("care.txt").write_text("Deep vein thrombosis (DVT) is a clot. DVT hurts.")
        >>> [listed.group.terms for listed in rarevec.find_synonyms("care.txt")]
        [('DVT', 'deep vein thrombosis')]
    """
    queries, monitor = one_or_many(str, queries=queries), monitor or Monitor()
    text = _prose(corpus, options, monitor)
    terms, pack = terms_of(text, None, monitor), language_pack(text.files.language)

    def learn() -> AdaptedModel:
        trained = partial(trained_vectors, text, monitor)
        return adapted_model(terms.corpus, trained, pack.starter(), pack.rules.stop_words, monitor)

    found = stated_groups(terms, monitor) + query_groups(queries, terms, learn, monitor)
    groups = listed_groups(with_doubts(found, terms.corpus, monitor), ())
    return counted_groups(groups, trial_search(terms.corpus, monitor), monitor)


def try_synonyms(
    corpus: Paths,
    query: str,
    groups: Iterable[ListedGroup],
    *,
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> SynonymTrial:
    """Search a corpus without and with rules of synonyms, as Solr's stock `text_en` would.

    Args:
        corpus: A file or folder, or several.
        query: Plain words. A document needs any one of them.
        groups: As `find_synonyms` gives them. Only the live ones are used.
        options: How to read the files. Unless they name the language, it is recognised.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> _ = Path("clots.txt").write_text("Deep vein thrombosis (DVT) is a clot. DVT hurts.")
        >>> rarevec.try_synonyms("clots.txt", "DVT", rarevec.find_synonyms("clots.txt")).note
        'Applied: dvt → deep vein thrombosis.'
    """
    check_query(query)
    groups, monitor = one_or_many(ListedGroup, groups=groups), monitor or Monitor()
    return try_query(corpus_search(corpus, options, monitor), query, groups)


def corpus_search(corpus: Paths, options: ReadOptions | None, monitor: Monitor) -> TrialSearch:
    return trial_search(_prose(corpus, options, monitor), monitor)


def _prose(corpus: Paths, options: ReadOptions | None, monitor: Monitor) -> IndexedCorpus:
    return indexed_prose(encode_corpus(corpus_files(corpus, options, monitor), monitor), monitor)
