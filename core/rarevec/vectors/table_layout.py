"""Where the words and the values are in a table from R, pandas or a spreadsheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, islice, pairwise

from rarevec.files.reading import InputFile
from rarevec.files.spreadsheets import SheetRow

SAMPLED_ROWS = 40
NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
MISSING = re.compile(r"(?i)|na|<na>|#?n/a|nan|null|none")
# A quotation mark is doubled in CSV, and has a backslash in R's `write.table`.
QUOTED = r'((?:""|\\"|[^"])*)"'

_BLANKS = ("\t", " ")
_SEPARATORS = (*_BLANKS, ";", "|", ",")
_ESCAPED_QUOTE = re.compile(r'""|\\"(?!")')
_WORD_HEADING = re.compile(r"(?i)(key)?(word|term|token|key|lemma|phrase|vocab|name|label|text)s?")
_NOT_A_VALUE = re.compile(r"(?i)id|index|count|freq(uency)?")
_NUMBERED = re.compile(r"(\D*)([0-9]{1,6})(\]|\.0)?")
_WHOLE = re.compile(r"[0-9]+([.,]0*)?")
# A column of numbers in another notation must be refused, and not be passed over as text.
_FIGURE = re.compile(r"[-−(]?[0-9][0-9.,]*[-)%]?")
_MOST_STATISTICS = 20


@dataclass(frozen=True)
class TableLayout:
    separator: str
    headings: list[str] | None
    first_line: int
    """Where the vectors begin."""
    width: int
    word: int | None
    """The column of the words."""
    values: range
    is_numbered: bool
    """The headings of the values count up, as in 0, 1, 2 or V1, V2, V3."""
    sample: list[list[str]]
    is_quoted: bool = True
    """Between blanks, quotation marks may belong to a word, unless every row has them."""

    @property
    def is_glove(self) -> bool:
        """Whether each line is only a word, blanks, and numbers with decimal points."""
        has_commas = any("," in cell for cell in self._sampled_values)
        is_bare = self.headings is None and not self.word and not (has_commas or self.is_quoted)
        return is_bare and self.separator in _BLANKS

    @property
    def is_frequency_list(self) -> bool:
        """Whether it is, between tabs, words with a count and then other figures."""
        is_counted = all(row[self.values.start].isdigit() for row in self.sample)
        return self.separator == "\t" and is_counted and self._has_counts and not self._is_signed

    @property
    def holds_vectors(self) -> bool:
        """Whether it is surely not words with their statistics, or pairs with their ratings."""
        if len(self.values) < 2 or all(map(str.isdigit, self._sampled_values)):
            return False
        texts = {tuple(row[at] for row in self.sample) for at in _text_columns(self.sample)}
        if self.is_numbered:
            return self._is_signed or len(texts) < 2
        signs = (self._is_signed, not self._has_counts, self.headings is None)
        return len(texts) == 1 and sum(signs) > 1

    @property
    def _has_counts(self) -> bool:
        columns = ([row[at] for row in self.sample] for at in self.values)
        is_narrow = len(self.values) <= _MOST_STATISTICS
        return is_narrow and any(all(map(_WHOLE.fullmatch, column)) for column in columns)

    @property
    def _is_signed(self) -> bool:
        return any(value.startswith("-") for value in self._sampled_values)

    @property
    def _sampled_values(self) -> list[str]:
        return [row[at] for row in self.sample for at in self.values]


def split_cells(line: str, separator: str, *, is_quoted: bool = True) -> list[str]:
    """As `csv` does, but also for `write.table`, which escapes quotation marks its own way.

    Unless the table `is_quoted`, quotation marks that a cell does not need belong to its word.
    """
    first, *rest = _quoted_cell(separator, is_quoted).split(line) if '"' in line else [line]
    cells = _split(first.lstrip(" "), separator)
    for quoted, after in zip(rest[::2], rest[1::2], strict=True):
        cells[-1:] = [unescaped(quoted), *_split(after, separator)[1:]]
    return cells


def unescaped(quoted: str) -> str:
    return _ESCAPED_QUOTE.sub('"', quoted)


def _split(text: str, separator: str) -> list[str]:
    return re.split(" +", text) if separator == " " and "  " in text else text.split(separator)


@cache
def _quoted_cell(separator: str, is_quoted: bool) -> re.Pattern[str]:
    mark = re.escape(separator)
    need = "" if is_quoted else f'(?=[^"]*(?:""|[ {mark}]))'
    return re.compile(rf'"(?<![^ {mark}]"){need}{QUOTED}(?![^{mark}])')


def layout_of_text(file: InputFile) -> TableLayout | None:
    """By the separator that sets off the most numbers. Nothing is consumed."""
    if not file.opening_lines():
        return None
    # That has settled the encoding, but a single long row can fill those lines.
    head = file.head.decode(file.encoding or "utf-8", "ignore").removeprefix("\ufeff")
    lines = re.split(r"\r\n?|\n", head)
    if file.length() != len(file.head) and len(lines) > 2:
        lines.pop()  # It may be cut short.
    filled = ((n, line.rstrip(" ")) for n, line in enumerate(lines, 1) if line.strip())
    sample = list(islice(filled, SAMPLED_ROWS))
    tables = {
        mark: [SheetRow(number, split_cells(line, mark)) for number, line in sample]
        for mark in _SEPARATORS
    }
    separator = max(tables, key=lambda mark: sum(_numbers(row.cells) for row in tables[mark]))
    if (layout := find_layout(tables[separator], separator)) and separator in _BLANKS:
        quoted = _quoted_cell(separator, True).search
        is_quoted = all(quoted(line) for number, line in sample if number >= layout.first_line)
        return replace(layout, is_quoted=is_quoted and len(sample) > 1)
    return layout


def find_layout(rows: Sequence[SheetRow], separator: str) -> TableLayout | None:
    """`None` unless most of these first rows have numbers in the same columns."""
    rows = [SheetRow(row.line, list(map(str.strip, row.cells))) for row in rows if row.width]
    if not (numeric := [row for row in rows if _is_mostly_numbers(row.cells)]):
        return None
    sure = numeric[bool(_numbered(numeric[0].cells)) :] or numeric  # Headings may be numbers.
    [(width, _)] = Counter(len(row.cells) for row in sure).most_common(1)
    below = next((row.cells for row in numeric[1:] if len(row.cells) == width), None)
    start = rows.index(numeric[0])
    start += bool(below and _numbers_are_headings(_aligned(numeric[0], width), below))
    headings = _aligned(rows[start - 1], width) if start and rows[start - 1].width > 1 else None
    sample = [row.cells for row in rows[start:] if len(row.cells) == width]
    numbered = _numbered(headings or [])
    if headings and len(headings) != width:
        if numbered:  # The rows will be measured against it.
            width = len(headings)
            sample = [(row + [""] * width)[:width] for row in sample]
        else:  # A title.
            headings = None
    texts = _text_columns(sample)
    is_numbered = bool(numbered) and not set(numbered) & set(texts)
    values = numbered if is_numbered else _value_columns(sample, headings, texts)
    if not values or 2 * len(numeric) < len(rows) - start:
        return None
    others = [at for at in range(width) if at not in values and any(row[at] for row in sample)]
    named = [at for at in others if headings and _WORD_HEADING.fullmatch(headings[at])]
    ids = [at for at in others if at < values.start][-1:]
    word = next(iter([at for at in named if at in texts] or named or texts or ids), None)
    line = rows[start].line
    return TableLayout(separator, headings, line, width, word, values, is_numbered, sample)


def _is_mostly_numbers(cells: list[str]) -> bool:
    """A row of missing values is a fault, and no heading."""
    filled = [cell for cell in cells if cell]
    missing = sum(bool(MISSING.fullmatch(cell)) for cell in filled[1:])
    return 2 * (_numbers(filled) + missing) >= len(filled) > 1


def _numbers(cells: Sequence[str]) -> int:
    return sum(bool(NUMBER.fullmatch(cell.strip())) for cell in cells)


def _aligned(headings: SheetRow, width: int) -> list[str]:
    """R puts no cell above the names of the rows."""
    return [""] * (len(headings.cells) == width - 1) + headings.cells


def _numbered(headings: Sequence[str]) -> range:
    """The longest run of headings that count up from 0 or 1, or from 2 as in `data.table`."""
    found = enumerate(map(_NUMBERED.fullmatch, headings))
    runs, stop = [range(0)], 0
    for series, group in groupby(each and (each[1], int(each[2]) - at) for at, each in found):
        start, stop = stop, stop + len(list(group))
        if series and stop - start > 1 and series[1] + start <= 2:
            runs.append(range(start, stop))
    return max(runs, key=len)


def _numbers_are_headings(cells: list[str], below: list[str]) -> bool:
    """0, 1, 2 may also be a vector, unless it has no word or shows two other signs."""
    if not (run := _numbered(cells)) or _numbers(cells) != len(run):
        return False
    others = cells[: run.start] + cells[run.stop :]
    is_labelled = any(map(_WORD_HEADING.fullmatch, others))
    is_long = len(run) > (2 if cells[run.start] == "0" else 4)
    whole = sum(cell.lstrip("-").isdigit() for cell in below[run.start : run.stop])
    return not any(others[:1]) or is_labelled + is_long + (2 * whole <= len(run)) > 1


def _text_columns(sample: list[list[str]]) -> list[int]:
    """In the first, "NA" is rather a word than a missing value."""

    def is_text(cell: str, at: int) -> bool:
        is_missing = MISSING.fullmatch(cell) if at else not cell
        return not (is_missing or NUMBER.fullmatch(cell) or _FIGURE.fullmatch(cell))

    counts = (sum(is_text(row[at], at) for row in sample) for at in range(len(sample[0])))
    return [at for at, texts in enumerate(counts) if 2 * texts >= len(sample) + (at > 0)]


def _value_columns(sample: list[list[str]], headings: list[str] | None, texts: list[int]) -> range:
    """The longest run of columns between those of text, without row numbers or ids in front."""
    used = [at for at in range(len(sample[0])) if any(row[at] for row in sample)]
    edges = [used[0] - 1, *texts, used[-1] + 1]
    run = max((range(a + 1, b) for a, b in pairwise(edges)), key=lambda run: (len(run), run.start))
    if headings and len(run) > 2:
        is_first, is_last = (bool(_NOT_A_VALUE.fullmatch(headings[at])) for at in (run[0], run[-1]))
        if is_first or is_last:
            return run[is_first : len(run) - is_last]
    if len(run) > 1 and run.start == used[0]:
        ids = [row[run.start] for row in sample]
        is_index = all(map(str.isdigit, ids)) and len(set(ids)) == len(ids) > bool(texts)
        if is_index or (headings and not headings[run.start]):
            return run[1:]
    return run
