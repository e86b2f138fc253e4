"""`find_terms` and `find_synonyms`: what a corpus shows by itself, with no project."""

from rarevec.corpus.encoded import encode_corpus
from rarevec.corpus.files import Paths
from rarevec.errors import Problem, require_at_least
from rarevec.file_kinds import corpus_files
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.model.language_pack import language_pack
from rarevec.model.opening import open_model, warn_of_other_language
from rarevec.monitor import Monitor
from rarevec.terms.doubts import with_doubts
from rarevec.terms.review import ListedGroup, listed_groups
from rarevec.terms.stored import terms_of
from rarevec.terms.synonyms import stated_groups
from rarevec.terms.term import Term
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
    corpus: Paths, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> list[ListedGroup]:
    """The abbreviations, aliases and spelling variants that a corpus shows, as groups of synonyms.

    Aliases, and groups that might break a search, are held back and have a doubt.

    Args:
        corpus: A file or folder, or several.
        options: How to read the files. Unless they name the language, it is recognised.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> _ = Path("care.txt").write_text("Deep vein thrombosis (DVT) is a clot. DVT hurts.")
        >>> [listed.group.terms for listed in rarevec.find_synonyms("care.txt")]
        [('DVT', 'deep vein thrombosis')]
    """
    monitor = monitor or Monitor()
    terms = terms_of(encode_corpus(corpus_files(corpus, options, monitor), monitor), None, monitor)
    return listed_groups(with_doubts(stated_groups(terms, monitor), terms.corpus, monitor), ())
