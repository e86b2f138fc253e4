"""`compare`: from two corpora, or from one table, to the words whose meaning differs most."""

from collections.abc import Iterable

from rarevec.comparison.result import MIN_COUNT, CorpusComparison
from rarevec.corpus.files import CorpusFiles, Paths
from rarevec.corpus.groups import Grouping
from rarevec.errors import SettingError, one_or_many, require_at_least, require_type
from rarevec.file_kinds import corpus_files
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.model.opening import open_model, warn_of_other_language
from rarevec.monitor import Monitor
from rarevec.vectors.table import Vectors

LEAST_MIN_COUNT = 3
"""Uses. A word with fewer gets no vector from its contexts."""


def compare(
    first: Paths,
    second: Paths | None = None,
    *,
    by: str | None = None,
    groups: Iterable[str] = (),
    vectors: Vectors | AnyPath | None = None,
    min_count: int = MIN_COUNT,
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> CorpusComparison:
    """The words whose meaning differs most between two corpora, or two groups of a table's rows.

    Args:
        first: A file or folder, or several. With `by`, a table.
        second: The other corpus. With `by` there is none.
        by: The column or JSON field that puts the table's rows in groups.
        groups: Two values of that column, or one to compare with the rest. None is needed if the
            column has only two.
        vectors: A base that helps to describe contexts, as `Vectors` or as the path of a file. By
            default the starter model, if the language has one. Any language can do without.
        min_count: The fewest uses of a word on each side, from 3.
        options: How to read the files. Unless they name the language, it is recognised.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> comparison = rarevec.compare("1990s.txt", "2020s.txt")
        >>> changed = [word.term for word in comparison.words if word.is_significant]
    """
    require_at_least(LEAST_MIN_COUNT, min_count=min_count)
    require_type(str | None, "the name of a column", by=by)
    monitor, groups = monitor or Monitor(), one_or_many(str, groups=groups)
    if second is not None and by is None and not groups:
        sides = corpus_files(first, options, monitor), corpus_files(second, options, monitor)
    elif second is None and by is not None:
        sides = Grouping.read(corpus_files(first, options, monitor), by, monitor).pair(groups)
    else:
        raise SettingError("Give two corpora, or one table and the column that groups its rows.")
    base = None if vectors is None else open_model(vectors, options, monitor)
    return compare_sides(sides, base, monitor, min_count)


def compare_sides(
    sides: tuple[CorpusFiles, CorpusFiles],
    base: Model | None,
    monitor: Monitor,
    min_count: int = MIN_COUNT,
) -> CorpusComparison:
    """With no `base`, the starter of the sides' language serves, if they share one that has one."""
    from rarevec.comparison.words import compare_corpora  # scipy takes long to import.

    pack, other_pack = (language_pack(side.language) for side in sides)
    if base is not None:
        warn_of_other_language(base, pack.rules.code, monitor)
    elif pack.has_starter and pack.rules.code == other_pack.rules.code:
        base = pack.starter()
    return compare_corpora(*sides, base, monitor, min_count)
