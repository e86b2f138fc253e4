"""Lists of words, as people type, paste and save them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import dropwhile, takewhile
from pathlib import Path

from rarevec.files.list_markers import without_markers
from rarevec.files.paths import content_suffix
from rarevec.files.reading import AnyPath, InputFile, ReadOptions, open_chosen
from rarevec.files.signatures import Signature
from rarevec.files.spreadsheets import MOST_LINES_OF_A_NOTE, SheetRow, only_sheet, split_rows
from rarevec.files.totals import without_totals
from rarevec.monitor import Monitor

COUNT_HEADING = re.compile(
    r"(?i)(\w+[ _])?(fr[eé]q|frecu|counts?\b|rank\b|occurrences|uses\b|hits\b|keyness)"
    r"|(n|no\.?|number|anzahl|häufigkeit|词频|频次)$"
)

_HEADING = re.compile(r"(?i)(key ?|head)?words?|word ?forms?|terms?|tokens?|phrases?|lemmas?|词语?")
# AntConc's and Sketch Engine's. After another column, "type" is rather a label.
_LEADING_HEADING = re.compile(r"(?i)types?|items?|n-?grams?|clusters?|collocates?")
# AntConc marks a keyword that is overused with a plus.
_FIGURE = re.compile(r"[-+]? ?[0-9][0-9.,]*%?|[-+]")
_NO_COUNT = re.compile(r"(?i)#?n/?a|nan|inf|#.*[!?]|\?")
_COMMENT = re.compile(r"#+ \S|#[^\t]*: ")
_COUNTED = re.compile(r" *([0-9]{1,18}) (?![-–] )([^\t\n]*)\n?")
FENCE = re.compile(r"```\w*")  # Around a list that was copied from a chat.
_MOST_TITLE_ROWS, _MOST_PREAMBLE_ROWS = 5, 30
_SAMPLED_LINES = 1000


def distinct_words(entries: Iterable[str]) -> list[str]:
    """Trim each entry, and drop blank and repeated ones. An entry may be a phrase."""
    words: dict[str, str] = {}
    for entry in entries:
        if word := " ".join(entry.split()):
            words.setdefault(unicodedata.normalize("NFC", word), word)
    return list(words.values())


def split_typed_words(text: str) -> list[str]:
    """Split typed text at line ends, tabs, semicolons, and commas that are not in a number."""
    return distinct_words(re.split(r"[\n\r\t;，；]|(?<!\d),|,(?!\d)", text))


def read_words(
    path: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> list[str]:
    """Read one word or phrase a line; of a table, the column headed "word", or else the first.

    Args:
        path: A text file, table or workbook.
        options: How to read the file.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> rarevec.read_words("drugs.txt")
        ['apixaban', 'zorvex']
    """
    options, monitor = options or ReadOptions(), monitor or Monitor()
    with open_chosen(Path(path), options, monitor, lambda _: True) as file:
        rows = read_rows(file, "a list of words", "Give a file with one word on each line.")
        if not (words := distinct_words(listed_words(file, rows))):
            raise file.error("it has no words. Put one word or phrase on each line.")
    return words


def read_rows(file: InputFile, wanted: str, remedy: str) -> list[SheetRow]:
    """The tidied rows, without empty ones, of a workbook or of text with any separator."""
    if file.kind == Signature.WORKBOOK:
        rows = only_sheet(file, find_heading)
    else:
        file.refuse_other_kinds(wanted, remedy)
        rows = list_rows(list(file.lines()), is_csv=content_suffix(file.path) == ".csv")
    return [
        row for row in map(SheetRow.tidied, rows) if row.width and not FENCE.fullmatch(row.cells[0])
    ]


def list_rows(lines: list[str], *, is_csv: bool) -> list[SheetRow]:
    """Split at the mark that most lines have. Outside a CSV file, the comma of "2,4-D" is none."""
    lines = _with_counts_apart(lines)
    sample = [line for line in lines[:_SAMPLED_LINES] if line.strip(" \t\n,;")]
    for mark, pattern in (("\t", "\t"), (";", ";"), (",", "," if is_csv else r"\D,|,(?!\d)")):
        # What stands above a header, or in comments, has no say.
        heading = find_heading(list(split_rows(sample[:_MOST_PREAMBLE_ROWS], mark, 1)))
        table = list(dropwhile(_COMMENT.match, sample[heading[0] if heading else 0 :]))
        most = max(len(table) // 2, 0 if is_csv else 1)
        if sum(bool(re.search(pattern, line)) for line in table) > most:
            return list(split_rows(lines, mark, MOST_LINES_OF_A_NOTE))
    # Spreadsheets leave separators before empty cells.
    trimmed = (line.rstrip(",; \t\n") + "\n" for line in lines)
    return list(split_rows(trimmed, "\t", MOST_LINES_OF_A_NOTE if is_csv else 1))


def _with_counts_apart(lines: list[str]) -> list[str]:
    """Put a tab after the number that starts each line, if it is a count or a rank.

    "5 star" is a phrase, so the numbers must be aligned as by `uniq -c`, or else be in order.
    """
    found = [_COUNTED.fullmatch(line) for line in lines if line.strip()]
    numbers = [int(each[1]) for each in found if each]
    # Years and sizes may fall by chance, but among real counts some are equal.
    are_counts = numbers == sorted(numbers, reverse=True) and 1 < len(set(numbers)) < len(numbers)
    are_ranks = numbers == list(range(1, len(numbers) + 1)) and len(numbers) > 2
    ends = {each.end(1) for each in found if each and len(each[1]) < each.end(1)}
    is_aligned = len(ends) == 1 and all(each.end(1) >= min(ends) > 2 for each in found if each)
    if all(found) and (is_aligned or are_counts or are_ranks):
        return [_COUNTED.sub("\\1\t\\2\n", line) for line in lines]
    return lines


def find_heading(rows: list[SheetRow]) -> tuple[int, int] | None:
    """The row and column of the words' heading in a table of several columns."""
    found = []
    for number, row in enumerate(rows[:_MOST_PREAMBLE_ROWS]):
        cells = [cell.strip() for cell in row.cells]
        if row.width < 2 or any(map(str.isdigit, cells)):  # "word,512" is a frequency list's line.
            continue
        below = rows[number + 1 : number + 1 + _MOST_TITLE_ROWS]
        counts = [at for at, cell in enumerate(cells) if COUNT_HEADING.match(cell)]
        has_counts = any(
            _FIGURE.fullmatch(each.cell(at).strip()) for at in counts for each in below
        )
        columns = [at for at, cell in enumerate(cells) if _HEADING.fullmatch(cell)]
        first = next((at for at, cell in enumerate(cells) if cell and at not in counts), 0)
        # AntConc has a column for headwords beside its types, and fills only one.
        is_only = all(cells[at].lower() == "headword" for at in columns)
        is_filled = any(each.cell(first).strip() for each in below)
        if has_counts and is_only and is_filled and _LEADING_HEADING.fullmatch(cells[first]):
            columns = [first]
        # Further down, "term,noun" may as well be an entry.
        is_widest = all(above.width < row.width for above in rows[:number])
        if columns and (has_counts or is_widest or number < _MOST_TITLE_ROWS):
            found.append((not has_counts, number, columns[0]))
    return min(found)[1:] if found else None


def listed_words(file: InputFile, rows: list[SheetRow]) -> list[str]:
    """Those of tidied rows, without headings, markers, ranks and totals."""
    rows = list(dropwhile(lambda row: _COMMENT.match(row.cells[0]), rows)) or rows
    if heading := find_heading(rows):
        rows = rows[heading[0] + 1 :]
    rows = without_totals(file, rows, 1)
    if heading:
        entries = [cell for row in rows if (cell := row.cell(heading[1]))]
        return without_markers(entries) or entries
    # Indentation and empty columns come before the words.
    filled = [[cell for cell in row.cells if cell] for row in rows]
    if unmarked := without_markers(["\t".join(cells) for cells in filled]):
        if not unmarked[0] and not filled[0][0].endswith(":"):
            file.warn(f"line {rows[0].line} was taken for a title.")
        filled = [entry.split("\t") for entry in unmarked if entry]
    filled = _from_the_words(file, filled)
    if any(len(cells) > 1 for cells in filled):
        file.warn("it has several columns. Only the first that holds words was read.")
    entries = [cells[0] for cells in filled]
    # In a plain list "word" is a word, but on top of a spreadsheet's column it is a heading.
    if file.kind == Signature.WORKBOOK or content_suffix(file.path) in (".csv", ".tsv"):
        for at, entry in enumerate(entries[:_MOST_TITLE_ROWS]):
            if _HEADING.fullmatch(entry):
                return entries[at + 1 :]
            if " " not in entry:
                break
    return entries


def _from_the_words(file: InputFile, filled: list[list[str]]) -> list[list[str]]:
    """Without a preamble and a header, and without the ranks and counts in front of the words."""
    counted = [cells for cells in filled if len(cells) > 1 and any(map(_FIGURE.fullmatch, cells))]
    if not counted or 2 * len(counted) <= len(filled) - (start := filled.index(counted[0])):
        return filled
    [(lead, _)] = Counter(_leading_figures(cells[:-1]) for cells in counted).most_common(1)
    is_headed = len(counted) > 1 and _could_head(filled[start - 1], counted)
    if start > _MOST_PREAMBLE_ROWS or not (is_headed or (lead and len(counted) >= start)):
        start = 0
    if titles := [cells[0] for cells in filled[:start] if len(cells) == 1]:
        file.warn(f"the lines above the first count, such as “{titles[0]}”, were taken for titles.")
    rest = (cells[min(lead, _leading_figures(cells)) :] for cells in filled[start:])
    return list(filter(None, rest))


def _could_head(cells: list[str], below: list[list[str]]) -> bool:
    """Text on top of a column of numbers is a heading or a title, or a word with no count."""
    if len(cells) == 1:
        return " " in cells[0]
    labels = {cell for row in below for cell in row[1:]}
    return not any(cell in labels or _NO_COUNT.fullmatch(cell) for cell in cells[1:])


def _leading_figures(cells: list[str]) -> int:
    return len(list(takewhile(_FIGURE.fullmatch, cells)))
