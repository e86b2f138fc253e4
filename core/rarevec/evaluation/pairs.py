"""Sets of rated word pairs, in their published layouts or as a user's own table."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rarevec.corpus.files import files_under
from rarevec.errors import FileError, SettingError, is_number
from rarevec.files.reading import AnyPath, InputFile, ReadOptions, open_chosen, open_input
from rarevec.files.signatures import Signature
from rarevec.files.spreadsheets import (
    MOST_LINES_OF_A_NOTE,
    SheetRow,
    only_sheet,
    sheets,
    split_rows,
)
from rarevec.files.totals import without_totals
from rarevec.files.word_lists import COUNT_HEADING
from rarevec.monitor import Monitor

_NUMBER = re.compile(r"[-+−]?(\d{1,30}([.,．]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
_SAMPLED_LINES = 200
_DELIMITERS = "\t;,| "
_WORD_HEADING = re.compile(r"word|term|^w[12]$", re.IGNORECASE)
_RATING_HEADING = re.compile(r"score|rating|mean|human|sim|related|gold", re.IGNORECASE)
_PAIRED_HEADING = re.compile(r"(?i).*(word|term).*[12]|w[12]|(word|term)[ _][ab]")
_GRAMMAR_HEADING = re.compile(r"(?i)(\w+[ _])?([ux]?pos|part.of.speech|tags?|lemma|lang(uage)?)")
_LABEL_HEADING = re.compile(
    r"(?i)(\w+[ _])?(labels?|category|class|type|domain|field|notes?|comments?|definition|example"
    r"|status|title|authors?)"
)
_LABEL = re.compile(
    r"(?i:noun|verb|adj(ective)?|adv(erb)?|propn|pron|det|adp|prep|conj|n|v)\.?|[ajrs]|[-+*•]"
    r"|(NN|VB|VV|JJ|RB)[A-Z0-9]{,2}|DT|IN|CC"
)
_YEAR = re.compile(r"1[89][0-9]{2}|2[01][0-9]{2}")
_WHOLE = re.compile(r"[0-9]+")
_PROSE = re.compile(r"(\S+ ){10}.*")
_ROWS_PER_LABEL = 5
_SPREAD = re.compile(r"(?i)(?<![a-z])(sd|se|std|stdev|stddev|dev|deviation|var|variance)(?![a-z])")
_PHRASE = re.compile(r"(?!.*(\S \S.*[.!?]$|[。，！？]))\S{1,60}( \S+){0,5}")
_PLAIN_SIGNS = str.maketrans(",．−", "..-")
_PART_OF_SPEECH = re.compile(r".+-[nvj]")
_THOUSANDS = re.compile(r"[1-9][0-9]{,2},[0-9]{3}")
_LAYOUT = "Each line needs two words and a rating, separated by tabs, commas or semicolons."


class Pair(NamedTuple):
    """Two words, and how similar people found them.

    Attributes:
        first: One word or phrase.
        second: The other.
        rating: On any scale, with higher for more similar.

    Example:
        >>> pair = rarevec.Pair("otter", "river", 6.5)
    """

    first: str
    second: str
    rating: float


@dataclass(frozen=True)
class PairSet:
    """A set of rated pairs.

    Attributes:
        name: What tables of results call it.
        pairs: The pairs.

    Example:
        >>> rarevec.PairSet("mine", (rarevec.Pair("otter", "river", 6.5),)).words
        ['otter', 'river']
    """

    name: str
    pairs: tuple[Pair, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "pairs", tuple(Pair(*pair) for pair in self.pairs))
        for first, second, rating in self.pairs:
            if not is_number(rating):
                raise SettingError(f"The rating of “{first}” and “{second}” is not a number.")

    @property
    def words(self) -> list[str]:
        """The distinct words, in order."""
        return list(dict.fromkeys(word for pair in self.pairs for word in pair[:2]))


def read_pairs(
    path: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> PairSet:
    """Read a table of two words and a rating. The separator, header and columns are found.

    Args:
        path: A text file or a workbook.
        options: How to read the file.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> rarevec.read_pairs("pairs.csv").pairs[0]
        Pair(first='apixaban', second='warfarin', rating=0.0)
    """
    options, monitor = options or ReadOptions(), monitor or Monitor()
    with open_chosen(Path(path), options, monitor, holds_pairs) as file:
        if file.kind == Signature.WORKBOOK:
            separator, rows = "", _filled_rows(only_sheet(file, rows_are_pairs))
        else:
            file.refuse_other_kinds("a table of word pairs", _LAYOUT)
            separator, rows = _split_lines(list(file.lines()))
    if (layout := _find_layout(rows)) is None:
        raise file.error(f"no word pairs were found. {_LAYOUT}")
    preamble, data, columns = layout
    data = without_totals(file, data, 2)
    if preamble and _is_unlabelled(preamble[-1], columns):
        file.warn(f"line {preamble[-1].line} has no rating and was taken as a header.")
    pairs = [_pair(file, row, columns) for row in data]
    _refuse_unclear_commas(file, preamble, data, columns[2], separator)
    if all(_PART_OF_SPEECH.fullmatch(word) for pair in pairs for word in pair[:2]):
        file.warn("the part-of-speech suffixes -n, -v and -j were removed.")
        pairs = [Pair(first[:-2], second[:-2], rating) for first, second, rating in pairs]
    return PairSet(_name(file.path), tuple(pairs))


def find_pair_sets(folder: AnyPath, *, options: ReadOptions | None = None) -> list[Path]:
    """The files under `folder` that hold pairs. Licences, readmes and the like are passed over."""
    found = []
    for path in files_under(Path(folder)):
        with suppress(FileError), open_input(path, options or ReadOptions()) as file:
            found += [path] if holds_pairs(file) else []
    if not found:
        raise FileError(Path(folder), f"the folder has no tables of word pairs. {_LAYOUT}")
    return found


def holds_pairs(file: InputFile) -> bool:
    if file.kind == Signature.WORKBOOK:
        return any(rows_are_pairs(rows) for _, rows in sheets(file))
    lines = [] if file.kind else [f"{line}\n" for line in file.opening_lines()[:_SAMPLED_LINES]]
    separator, rows = _split_lines(lines)
    # "12 salt marsh" is a phrase with its count or its number.
    is_list = separator == " " and not any(_numbers(row, range(1, row.width)) for row in rows)
    return not is_list and rows_are_pairs(rows)


def rows_are_pairs(table: Iterable[SheetRow]) -> bool:
    """Whether most of a table's first rows are pairs. The rest may be faults, or a title."""
    rows = _filled_rows(islice(table, _SAMPLED_LINES))
    if (layout := _find_layout(rows)) is None:
        return False
    preamble, data, columns = layout
    pairs = sum(
        bool(_PHRASE.fullmatch(first) and _PHRASE.fullmatch(second) and _NUMBER.fullmatch(rating))
        for first, second, rating in (map(row.cell, columns) for row in data)
    )
    # Any one sentence with a number in it can be read as a pair.
    if pairs < 2 or 2 * pairs <= len(data) + len(preamble[2:]):
        return False
    return not _is_other_table(preamble[-1] if preamble else SheetRow(0, []), data, columns)


def _is_other_table(header: SheetRow, data: list[SheetRow], columns: Sequence[int]) -> bool:
    """Words with labels and counts, and lists of papers, have two texts and a number as well."""
    headings = list(map(header.cell, columns))
    if all(map(_PAIRED_HEADING.fullmatch, headings[:2])):
        return False
    if any(map(_GRAMMAR_HEADING.fullmatch, headings[:2])):
        return True

    def mostly(pattern: re.Pattern[str], column: int) -> bool:
        return 4 * sum(bool(pattern.fullmatch(row.cell(column))) for row in data) > 3 * len(data)

    first, second, rating = columns
    if mostly(_LABEL, first) or mostly(_LABEL, second) or mostly(_YEAR, rating):
        return True
    if _RATING_HEADING.search(headings[2]) or not mostly(_WHOLE, rating):
        return False
    is_counted = COUNT_HEADING.match(headings[2]) and any(map(_WORD_HEADING.search, headings[:2]))
    if is_counted or any(map(_LABEL_HEADING.fullmatch, headings[:2])):
        return True
    is_repeated = _ROWS_PER_LABEL * len({row.cell(second) for row in data}) <= len(data)
    has_prose = any(mostly(_PROSE, column) for column in range(data[0].width))
    are_ranks = all(row.cell(rating) == str(n) for n, row in enumerate(data, 1)) and rating < first
    return first < rating < second or is_repeated or has_prose or are_ranks


def _split_lines(lines: list[str]) -> tuple[str, list[SheetRow]]:
    """The separator that makes the most lines look like pairs, and the rows that it gives."""
    lines = ["\n" if line.startswith("# ") else line for line in lines]
    sample = list(islice(filter(str.strip, lines), _SAMPLED_LINES))
    separator = max(
        _DELIMITERS,
        key=lambda mark: sum(map(_could_be_pair, _filled_rows(split_rows(sample, mark, 1)))),
    )
    return separator, _filled_rows(split_rows(lines, separator, MOST_LINES_OF_A_NOTE))


def _filled_rows(rows: Iterable[SheetRow]) -> list[SheetRow]:
    """Without comments, and without rows that hold only separators or a rule."""
    return [
        row
        for row in map(SheetRow.tidied, rows)
        if any(map(str.isalnum, "".join(row.cells)))
        and (_could_be_pair(row) or not row.cells[0].startswith("#"))
    ]


def _could_be_pair(row: SheetRow) -> bool:
    return sum(map(bool, row.cells)) >= 3 and any(map(_NUMBER.fullmatch, row.cells))


def _numbers(row: SheetRow, columns: Iterable[int]) -> int:
    return sum(bool(_NUMBER.fullmatch(row.cell(column))) for column in columns)


def _find_layout(
    rows: list[SheetRow],
) -> tuple[list[SheetRow], list[SheetRow], tuple[int, int, int]] | None:
    """Split off the title and header, and find the columns of the two words and the rating."""
    likely = [row for row in rows if _could_be_pair(row)]
    numeric, textual = [], []
    for column in range(max((len(row.cells) for row in likely), default=0)):
        cells = [cell for row in likely if (cell := row.cell(column))]
        if 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(likely):
            numeric.append(column)
        elif 2 * len(cells) > len(likely):
            textual.append(column)
    if len(textual) < 2 or not numeric:
        return None

    first = next(n for n, row in enumerate(rows) if _could_be_pair(row) and _numbers(row, numeric))
    header = rows[first - 1] if first else SheetRow(0, [])
    # A header that names the words is trusted, even if it numbers the raters' columns or is
    # followed by a pair with no rating.
    for at, row in enumerate(rows[: first + 1]):
        named = [column for column in textual if _WORD_HEADING.search(row.cell(column))]
        if len(named) >= 2 and _numbers(row, numeric) < len(numeric):
            header = row
            below = range(at + 1, len(rows))
            first = next((n for n in below if any(map(rows[n].cell, named))), len(rows))
    if first == len(rows):
        return None
    words = _preferring(textual, [c for c in textual if _WORD_HEADING.search(header.cell(c))], 2)
    if re.search(r"2\D*1$", "".join(map(header.cell, words[:2]))):  # "word2" before "word1".
        words = words[1::-1]
    # With no heading to go by, a number before the words is more likely a row number.
    unnamed = _preferring(numeric, [column for column in numeric if column > max(words[:2])], 1)
    rated = [c for c in numeric if _RATING_HEADING.search(header.cell(c))]
    candidates = _preferring(unnamed, rated, 1) + unnamed
    ratings = _preferring(
        candidates, [c for c in candidates if not _SPREAD.search(header.cell(c))], 1
    )
    return rows[:first], rows[first:], (words[0], words[1], ratings[0])


def _preferring(columns: list[int], preferred: list[int], needed: int) -> list[int]:
    return preferred if len(preferred) >= needed else columns


def _is_unlabelled(header: SheetRow, columns: Sequence[int]) -> bool:
    """Whether what stands above the data might be a pair whose rating is missing."""
    first, second, rating = map(header.cell, columns)
    is_labelled = _WORD_HEADING.search(first) or _RATING_HEADING.search(rating)
    return bool(first and second and not is_labelled)


def _name(path: Path) -> str:
    """`rw` for `rw.txt.gz`, and `set.v2` for `set.v2.csv`."""
    return re.sub(r"(?<=.)(\.[a-zA-Z]{2,4})?(\.(gz|bz2|xz|zst))?$", "", path.name, count=1)


def _pair(file: InputFile, row: SheetRow, columns: Sequence[int]) -> Pair:
    first, second, rating = map(row.cell, columns)
    if not (first and second and rating):
        raise file.error(f"a word or the rating is missing. {_LAYOUT}", row.line)
    if not _NUMBER.fullmatch(rating):
        raise file.error(f"the rating “{rating}” is not a number.", row.line)
    return Pair(first, second, float(rating.translate(_PLAIN_SIGNS)))


def _refuse_unclear_commas(
    file: InputFile, preamble: list[SheetRow], data: list[SheetRow], column: int, separator: str
) -> None:
    """A comma between digits may start decimals, the next column, or the last three digits."""
    with_points = [row for row in data if "." in row.cell(column)]
    header = preamble[-1] if preamble and preamble[-1].cell(column) else None
    # The header, or else the rows that cannot have been split, show how wide the table is.
    width = header.width if header else max((row.width for row in with_points), default=column + 1)
    for row in data:
        rating, after = row.cell(column), row.cell(column + 1)
        is_split = rating.lstrip("-+").isdigit() and after.isdigit() and row.width > width
        if separator == "," and is_split:
            raise file.error(
                f"“{rating},{after}” may be one rating with a decimal comma, or two columns. "
                "Use decimal points or another separator, or give every column a heading.",
                row.line,
            )
        if with_points and _THOUSANDS.fullmatch(rating):
            raise file.error(
                f"the comma in “{rating}” may mark decimals or thousands. Write it without one.",
                row.line,
            )
