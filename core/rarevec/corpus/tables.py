"""CSV, TSV and workbooks, where each row is a document, and choosing the column with the text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from rarevec.corpus.document import Document, DocumentStream
from rarevec.errors import ChoiceError, FileError, counted
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile
from rarevec.files.spreadsheets import NO_SEPARATOR, SheetRow, sheets, split_rows, usual_width

TEXT_NAMES = (
    "text", "content", "contents", "body", "abstract", "article", "document", "full_text",
    "sentence", "paragraph", "passage", "review", "tweet", "message", "context",
    "正文", "内容", "文本",
)  # fmt: skip
TITLE_NAMES = ("title", "headline", "name", "标题")
SAMPLED = 50
"""How many rows or records are looked at."""

_CLEAR_LEAD = 3

_SUFFIXES = (".csv", ".tsv", ".tab")
_SEPARATORS = "\t;,|"
_MOST_TITLE_ROWS = 8
# Up to four words, with a letter, and not a sentence.
_HEADING = re.compile(r"(?=.{,60}$)(?![\d\W]+$)\S+( \S+){,3}(?<![.!?。])")
_LEAST_AGREEMENT = 0.6
_SAMPLED_LINES = 500


def plain_name(name: str) -> str:
    """A heading as it is compared. Of a nested field such as `data.text`, the last part."""
    return name.rpartition(".")[2].strip().lower().replace(" ", "_")


def choose_columns(
    file: InputFile, names: Sequence[str], rows: Sequence[Sequence[str]]
) -> tuple[int, int | None]:
    """The text's and the title's: by the options, else by usual headings, else by the prose."""
    options = file.options
    letters = [
        sum(_letters(row[column]) for row in rows if column < len(row))
        for column in range(len(names))
    ]
    if options.title_column is None:
        title = _usual(names, TITLE_NAMES, letters)
    else:
        title = _named(file, names, "title_column") if options.title_column else None
    if options.text_column:
        text = _named(file, names, "text_column")
    elif (usual := _usual(names, TEXT_NAMES, letters)) is not None:
        text = usual
    else:
        text = _wordiest(file, names, letters, title)
    return text, None if title == text else title


def _letters(cell: str) -> int:
    """Addresses are long, but are not prose."""
    return 0 if cell.startswith("http") and " " not in cell else sum(map(str.isalpha, cell[:2000]))


def find_column(names: Sequence[str], wanted: str) -> int | None:
    """By its heading, however that is written, or by its number."""
    for form in (str, str.lower, plain_name):
        if form(wanted) in (forms := list(map(form, names))):
            return forms.index(form(wanted))
    numbers = [str(number) for number in range(1, len(names) + 1)]
    return numbers.index(wanted) if wanted in numbers else None


def _named(file: InputFile, names: Sequence[str], option: str) -> int:
    wanted: str = getattr(file.options, option)
    if (found := find_column(names, wanted)) is None:
        raise ChoiceError(file.path, f"it has no column “{wanted}”.", option, names)
    return found


def _usual(names: Sequence[str], usual: Sequence[str], letters: list[int]) -> int | None:
    """A nested `author.name` is no title, and a `sentence` column of numbers is no text."""
    found = [
        (not letters[at], name.count("."), usual.index(plain_name(name)), at)
        for at, name in enumerate(names)
        if plain_name(name) in (usual if letters[at] else usual[:1]) and not name.endswith(".name")
    ]
    return min(found)[-1] if found else None


def _wordiest(file: InputFile, names: Sequence[str], letters: list[int], title: int | None) -> int:
    ranked = sorted(filter(letters.__getitem__, range(len(names))), key=lambda at: -letters[at])
    if not ranked:
        raise file.error("no column holds text, so it is not a corpus.")
    best, *others = [at for at in ranked if at != title] or ranked
    choices = [names[at] for at in ranked]
    if others and letters[best] < _CLEAR_LEAD * letters[others[0]]:
        raise ChoiceError(file.path, "several columns hold text.", "text_column", choices)
    if others:
        file.warn(f"only the column “{names[best]}” was read.", "text_column", choices)
    return best


def is_table(file: InputFile) -> bool:
    """By its name, or by a header that names the text, above rows of the same width."""
    if content_suffix(file.path) in _SUFFIXES:
        return True
    lines = file.opening_lines()[:SAMPLED]
    for separator in _SEPARATORS:
        rows = [row for row in split_rows(lines, separator) if row.width]
        width, matching = usual_width(rows)
        if width > 1 and 2 * matching > len(rows) > 1 and _named_header(file, rows) is not None:
            return True
    return False


def read_table(file: InputFile) -> DocumentStream:
    lines = file.lines()
    first = list(islice(lines, _SAMPLED_LINES))
    separator = _separator(file, first)
    rows = split_rows(chain(first, lines), separator)
    return _read_rows(file, "TSV" if separator == "\t" else "CSV", rows, separator)


def read_workbook(file: InputFile) -> DocumentStream:
    """The sheets that have a usual heading for the text, or else all that can be read."""
    readings, faults = {}, {}
    for name, rows in sheets(file):
        try:
            readings[name] = _read_rows(file, "spreadsheet", rows, "")
        except FileError as error:
            faults[name] = error
    if not readings:
        raise next(iter(faults.values()))
    headings = {name: plain_name(each.text_column or "") for name, each in readings.items()}
    chosen = [name for name in readings if headings[name] in TEXT_NAMES] or [*readings]
    for name in [*faults, *readings]:
        if name not in chosen:
            file.warn(f"the sheet “{name}” was passed over. To read it, name it.", "member", [name])
    documents = chain.from_iterable(readings[name].documents for name in chosen)
    return replace(readings[chosen[0]], documents=documents)


def _separator(file: InputFile, lines: list[str]) -> str:
    """The mark that sets off a usual heading, or else splits the most rows to one width."""

    def merit(separator: str) -> tuple[bool, float, int]:
        rows = [row for row in islice(split_rows(lines, separator), SAMPLED) if row.width]
        width, matching = usual_width(rows)
        header = _named_header(file, rows)
        if separator == NO_SEPARATOR:  # Any other needs most rows to agree.
            return header == 0, _LEAST_AGREEMENT, 1
        is_named = header is not None and len(rows[header].cells) > 1
        return is_named, matching / len(rows) if width > 1 else 0, -_SEPARATORS.index(separator)

    return max(_SEPARATORS + NO_SEPARATOR, key=merit)


def _read_rows(
    file: InputFile, format: str, rows: Iterator[SheetRow], separator: str
) -> DocumentStream:
    rows = (row for row in rows if row.width)
    if not (first := list(islice(rows, SAMPLED))):
        raise file.error("the table has no rows.")
    header = _named_header(file, first)
    header = _other_header(first) if header is None else header
    if header is None:
        headings = [""] * usual_width(first)[0]
    else:
        headings, first = first[header].tidied().cells, first[header + 1 :]
    names = _names(headings)
    text, title = choose_columns(file, names, [row.cells for row in first])
    documents = _documents(file, chain(first, rows), separator, headings, text, title)
    title_name = None if title is None else names[title]
    return DocumentStream(format, documents, names, names[text], title_name)


def _documents(
    file: InputFile,
    rows: Iterator[SheetRow],
    separator: str,
    headings: list[str],
    text_at: int,
    title_at: int | None,
) -> Iterator[Document]:
    width, names = len(headings), _names(headings)
    short_lines = []
    for row in rows:
        if len(row.cells) <= text_at:
            short_lines.append(row.line)
        text = row.cell(text_at)
        if len(row.cells) > width and row.width > width:
            if text_at < width - 1:
                raise file.error(
                    f"the row has {row.width} cells, not {width}. "
                    f"Put quotation marks around text that holds “{separator}”.",
                    row.line,
                )
            text = f"{separator} ".join(row.cells[text_at : row.width])
        title = "" if title_at is None else " ".join(row.cell(title_at).split())
        # Files that were joined end to end repeat their header.
        is_header = text == headings[text_at] and row.tidied().cells == headings
        if (text or title) and not is_header:
            yield Document(text, title, read_fields=partial(_fields, names, row))
    if short_lines:
        file.warn(
            f"{counted(len(short_lines), 'row')} ended before the text column, the first on line "
            f"{short_lines[0]}. Put quotation marks around text that has line breaks."
        )


def _names(headings: list[str]) -> tuple[str, ...]:
    return tuple(heading or str(number) for number, heading in enumerate(headings, 1))


def _fields(names: Sequence[str], row: SheetRow) -> dict[str, str]:
    return {name: row.cell(at) for at, name in enumerate(names)}


def _named_header(file: InputFile, rows: list[SheetRow]) -> int | None:
    """The first row with a usual heading, or the one asked for, that is not a title above."""
    asked = plain_name(file.options.text_column or "")
    names = {*TEXT_NAMES, TITLE_NAMES[0]} | ({asked} if asked and not asked.isdigit() else set())
    top = [row.tidied() for row in rows[:_MOST_TITLE_ROWS]]
    for at, row in enumerate(top):
        filled, below = sum(map(bool, row.cells)), top[at + 1 :]
        named = [n for n, cell in enumerate(row.cells) if _is_among(cell, names)]
        is_title = filled == 1 and any(each.width > 1 and _could_head(each) for each in below)
        is_data = _has_label(row, named, below) or (at > 0 and not _could_head(row))
        if named and not (is_title or is_data):
            return at
        if filled > 2 and not _could_head(row):  # The data has begun.
            break
    return None


def _other_header(rows: list[SheetRow]) -> int | None:
    """The first full row, if its cells are short names and those of the rest are not all so."""
    least = min(usual_width(rows)[0], 2)
    full = [at for at, row in enumerate(rows) if row.width >= least]
    if len(full) < 2 or full[0] >= _MOST_TITLE_ROWS:
        return None
    header, *below = (rows[at].tidied() for at in full)
    is_phrase = header.width == 1 and " " in header.cells[0]
    if is_phrase or _has_label(header, range(header.width), below):
        return None
    return full[0] if _could_head(header) and not all(map(_could_head, below)) else None


def _could_head(row: SheetRow) -> bool:
    return all(not cell or _HEADING.fullmatch(cell) for cell in row.cells)


def _is_among(cell: str, names: set[str]) -> bool:
    return plain_name(cell) in names and bool(_HEADING.fullmatch(cell))


def _has_label(row: SheetRow, columns: Iterable[int], below: list[SheetRow]) -> bool:
    """Whether one of these cells comes again in another row, as a label does and no heading."""
    others = [other for other in below if other.cells != row.cells]
    return any(row.cell(at) == other.cell(at) != "" for at in columns for other in others)
