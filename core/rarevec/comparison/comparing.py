"""`compare` and `trend`: from corpora, or from one table, to how their groups use words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from rarevec.comparison.ordering import KeyedCorpus
from rarevec.comparison.result import CorpusComparison
from rarevec.comparison.settings import LEAST_MIN_COUNT, MIN_COUNT, ComparisonSettings
from rarevec.comparison.trends import WordTrends
from rarevec.corpus.cell_values import read_values
from rarevec.corpus.files import CorpusFiles, Paths
from rarevec.corpus.groups import (
    FILE_COLUMN,
    MOST_GROUPS,
    DocumentGroups,
    RowGrouping,
    distinct_names,
)
from rarevec.errors import (
    ChoiceError,
    FileError,
    Problem,
    SettingError,
    one_or_many,
    require_at_least,
)
from rarevec.file_kinds import corpus_files
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.files.word_lists import distinct_words
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.model.opening import open_model, warn_of_other_language
from rarevec.monitor import Monitor
from rarevec.text.language import get_language
from rarevec.vectors.table import Vectors

if TYPE_CHECKING:
    from rarevec.comparison.grouped import GroupedText


def compare(
    first: Paths,
    second: Paths | None = None,
    *,
    by: str | None = None,
    bin: int | str | None = None,
    where: Iterable[str] = (),
    groups: Iterable[str] = (),
    words: Iterable[str] = (),
    phrases: bool = True,
    vectors: Vectors | AnyPath | None = None,
    min_count: int = MIN_COUNT,
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> CorpusComparison:
    """How words differ in meaning and in frequency between two corpora, or two groups of rows.

    Args:
        first: A file or folder, or several. With `by`, a table.
        second: The other corpus. With `by` there is none.
        by: The column or JSON field that puts the table's rows in groups.
        bin: The width of the bins of that column's numbers or years, or "month" or "day".
        where: Conditions that a row must meet, such as "party=Green" or "year>=1980".
        groups: Two values of that column, or one to compare with the rest. None is needed if the
            column has only two.
        words: Words or phrases to compare however seldom they are used.
        phrases: Whether the corpus's key phrases are compared too.
        vectors: A base that helps to describe contexts, as `Vectors` or as the path of a file. By
            default the starter model, if the language has one. Any language can do without.
        min_count: From 3. A word with so many uses on one side is listed, and with so many on
            each side it has a score of meaning.
        options: How to read the files. Unless they name the language, it is recognised.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> comparison = rarevec.compare("1990s.txt", "2020s.txt")
        >>> changed = [word.term for word in comparison.words if word.is_significant]
    """
    require_at_least(LEAST_MIN_COUNT, min_count=min_count)
    monitor, grouping = monitor or Monitor(), RowGrouping.checked(by, bin, where, groups)
    if (second is None) != bool(by) or (not by and (grouping.groups or grouping.bin)):
        raise SettingError("Give two corpora, or one table and the column that groups its rows.")
    settings = ComparisonSettings(
        grouping=grouping,
        words=tuple(distinct_words(one_or_many(str, words=words))),
        min_count=min_count,
        phrases=phrases,
    )
    corpora = [corpus_files(side, options, monitor) for side in (first, second) if side is not None]
    base = None if vectors is None else open_model(vectors, options, monitor)
    return compare_sides(corpora, settings, base, monitor)


def trend(
    corpus: Paths,
    words: Iterable[str],
    *,
    by: str | None = None,
    bin: int | str | None = None,
    where: Iterable[str] = (),
    groups: Iterable[str] = (),
    near: Iterable[str] = (),
    forms: bool = False,
    senses: bool = True,
    vectors: Vectors | AnyPath | None = None,
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> WordTrends:
    """Follow words and phrases through periods or other groups: how often they are used, and how.

    Args:
        corpus: A table, or several. With no `by`, each of several files or folders is a group, and
            so is each file or subfolder of one folder.
        words: Words or phrases. A lone string is one. "gun|firearm" counts the two as one,
            and "gun*" all words that begin so.
        by: The column or JSON field that puts the rows in groups.
        bin: The width of the bins of that column's numbers or years, or "month" or "day".
        where: Conditions that a row must meet, such as "party=Green" or "year>=1980".
        groups: Only these values of the column.
        near: Words or phrases to which each group's use is measured for nearness.
        forms: Whether each word is counted together with its other forms, such as its plural.
        senses: Whether senses are looked for, which the first time takes as long as adapting.
        vectors: A base that helps to describe contexts, as for `compare`. Senses need one.
        options: How to read the files. Unless they name the language, it is recognised.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> [word] = rarevec.trend(["2020s.txt", "1990s.txt"], "otter").words
        >>> [(group.name, group.uses) for group in word.groups]
        [('1990s.txt', 0), ('2020s.txt', 0)]
    """
    monitor, grouping = monitor or Monitor(), RowGrouping.checked(by, bin, where, groups)
    if not (asked := distinct_words(one_or_many(str, words=words))):
        raise SettingError("Give a word or a phrase to follow.")
    settings = ComparisonSettings(
        follows_words=True,
        grouping=grouping,
        words=tuple(asked),
        near=tuple(distinct_words(one_or_many(str, near=near))),
        forms=forms,
        senses=senses,
    )
    paths = [corpus] if isinstance(corpus, str | PathLike) else list(corpus)
    if by or len(paths) < 2:
        corpora = [corpus_files(paths, options, monitor)]
    elif grouping.bin or grouping.groups:
        raise SettingError("Each corpus is a group. To bin or to name groups, give a column.")
    elif len(paths) > MOST_GROUPS:
        raise SettingError(f"Each corpus is a group, and the most is {MOST_GROUPS}.")
    else:
        corpora = [corpus_files(path, options, monitor) for path in paths]
    base = None if vectors is None else open_model(vectors, options, monitor)
    return follow_through(corpora, settings, base, monitor)


def compare_or_follow(
    corpora: Sequence[CorpusFiles],
    settings: ComparisonSettings,
    base: Model | None,
    monitor: Monitor,
) -> CorpusComparison | WordTrends:
    work = follow_through if settings.follows_words else compare_sides
    return work(corpora, settings, base, monitor)


def compare_sides(
    corpora: Sequence[CorpusFiles],
    settings: ComparisonSettings,
    base: Model | None,
    monitor: Monitor,
) -> CorpusComparison:
    from rarevec.comparison.words import compare_words  # scipy takes long to import.

    grouped = group_text(corpora, settings, monitor)
    return compare_words(grouped, settings, _base_for(corpora, base, monitor), monitor)


def follow_through(
    corpora: Sequence[CorpusFiles],
    settings: ComparisonSettings,
    base: Model | None,
    monitor: Monitor,
) -> WordTrends:
    from rarevec.comparison.following import follow_words

    grouped = group_text(corpora, settings, monitor)
    return follow_words(grouped, settings, _base_for(corpora, base, monitor), monitor)


def group_text(
    corpora: Sequence[CorpusFiles], settings: ComparisonSettings, monitor: Monitor
) -> "GroupedText":
    """One corpus is grouped by a column, and of several each is a group."""
    from rarevec.comparison.grouped import GroupedText

    parts, grouping = [KeyedCorpus.read(files, monitor) for files in corpora], settings.grouping
    if len(parts) > 1:
        return GroupedText(parts, _corpora_as_groups(parts, settings, monitor), monitor)
    rows = parts[0].rows
    if not grouping.by and rows.has_file_column:
        grouping = replace(grouping, by=FILE_COLUMN)
    elif not grouping.by and rows.cells:
        raise ChoiceError(
            rows.path, "a column must put its rows in groups.", "by", list(rows.cells)
        )
    elif not grouping.by:
        raise FileError(rows.path, "it is one group. Give a table, a folder or several corpora.")
    choose = grouping.series if settings.follows_words else grouping.pair
    return GroupedText(parts, choose(rows, monitor), monitor)


def _corpora_as_groups(
    parts: Sequence[KeyedCorpus], settings: ComparisonSettings, monitor: Monitor
) -> DocumentGroups:
    names = distinct_names([part.corpus.files for part in parts])
    first, *languages = (get_language(part.corpus.files.language) for part in parts)
    for name, other in zip(names[1:], languages, strict=True):
        if other.code != first.code:
            text = f"{names[0]} is read as {first.name} and {name} as {other.name}."
            monitor.warn(
                Problem(f"{text} Only one language compares well.", settings=("language",))
            )
            break
    numbers = np.arange(len(parts)).repeat([len(part.keys) for part in parts])
    if where := settings.grouping.where:
        numbers[~np.concatenate([part.rows.meeting(where) for part in parts])] = -1
    if not settings.follows_words:
        return DocumentGroups(tuple(names), numbers)
    values = dict(zip(names, read_values(names), strict=True))
    return DocumentGroups.in_order(values, names, numbers)


def _base_for(corpora: Sequence[CorpusFiles], base: Model | None, monitor: Monitor) -> Model | None:
    """With no `base`, the starter of the corpora's language, if they share one that has one."""
    pack, *others = (language_pack(files.language) for files in corpora)
    if base is not None:
        warn_of_other_language(base, pack.rules.code, monitor)
    elif pack.has_starter and all(other.rules.code == pack.rules.code for other in others):
        return pack.starter()
    return base
