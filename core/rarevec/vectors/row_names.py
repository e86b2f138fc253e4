"""The list that names the rows of a matrix: finding it beside the matrix, and reading it.

Unlike in a user's word list, every line counts, and is taken as it stands.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rarevec.errors import FileError
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile, ReadOptions, open_input
from rarevec.vectors.table_formats import file_lines
from rarevec.vectors.table_layout import NUMBER, split_cells
from rarevec.vectors.text_formats import looks_like_rows

_ID = "(?:ids?|idx|index|row|i)"
_WORD = "(?:word|token|term|key|w)"
_NAMES = (
    r"vocab(?:ulary)?|words|word_?list|tokens|terms|keys|labels|names|metadata|itos|stoi"
    rf"|{_WORD}(?:2|_to_|_){_ID}|{_ID}(?:2|_to_|_){_WORD}"
)
_SUFFIXES = r"(?:\.(?:txt|json|npy|tsv|csv|lst|list|pkl|pickle))"
LIST_NAME = re.compile(rf"(?i)(?<![a-z])(?:{_NAMES}){_SUFFIXES}?(?:\.gz)?$")

_HEADING = re.compile(rf"(?i){_NAMES}|{_WORD}|0|x")
_JSON = re.compile(r'\s*(\[\s*"|\{\s*"[^\n]*"\s*:)')


def may_be_labels(name: str) -> bool:
    """Whether a list of this name may hold something else for each row, such as its class."""
    return bool(re.search(r"(?i)labels|names|metadata", name))


def stem_of(path: Path) -> str:
    return re.sub(r"(?<=.)(\.\w+)?(\.(gz|bz2|xz|zst))?$", "", path.name, count=1)


def lists_beside(path: Path) -> list[Path]:
    """The files that may list its words, likeliest first: those named after it, then others."""
    stem = stem_of(path)
    # `news_vectors.npy` goes with `news_words.txt`.
    own, family = re.escape(stem), re.escape(re.sub(r"[-_. ][^-_. ]*$", "", stem))
    listed = rf"(?:{_NAMES}){_SUFFIXES}?"
    patterns = (
        rf"{own}(\.npy)?[-_. ]{listed}",
        rf"{own}{_SUFFIXES}",
        rf"{family}[-_. ]{listed}",
        listed,
    )
    names: list[str] = []
    with suppress(OSError):
        names = sorted(each.name for each in path.parent.iterdir() if each.name != path.name)
    names.sort(key=may_be_labels)
    found = (
        name for each in patterns for name in names if re.fullmatch(rf"(?i){each}(\.gz)?", name)
    )
    return [each for name in dict.fromkeys(found) if _may_list(each := path.with_name(name))]


def _may_list(path: Path) -> bool:
    """`a.txt` may rather be the vectors that `a.npy` was made from, or was converted to."""
    if not LIST_NAME.search(path.name):
        with suppress(FileError), open_input(path, ReadOptions()) as file:
            return not (file.kind or looks_like_rows(file.opening_lines()))
    return path.is_file()


def read_row_names(file: InputFile, rows: int) -> Sequence[str | None]:
    """The words in the order of their rows, of which there should be `rows`. `None` is padding."""
    file.refuse_other_kinds("a list of words", "Give one word on each line.")
    if _JSON.match(file.opening()):
        return _from_json(file, rows)
    lines = list(file_lines(file))
    while len(lines) > rows and not lines[-1]:
        lines.pop()
    table = _as_table(lines, is_csv=content_suffix(file.path) == ".csv")
    named = [at for at, cell in enumerate(table[0] if table else ()) if _HEADING.fullmatch(cell)]
    is_sure = bool(table) and len(table[0]) > 1 and not any(map(NUMBER.fullmatch, table[0]))
    has_figures = any(NUMBER.fullmatch(cell) for row in table[1:2] for cell in row)
    is_headed = bool(named) and (len(table) == rows + 1 or (is_sure and has_figures))
    columns = list(zip(*table[is_headed:], strict=False))
    if is_headed and named[0] < len(columns):
        columns.insert(0, columns.pop(named[0]))
    numbers = [column for column in columns if all(map(NUMBER.fullmatch, column))]
    words = min(columns, key=numbers.__contains__, default=())
    for column in numbers:
        # Counts that happen to run from n down to 1 are no row numbers.
        is_id = column is not words and ("0" in column or column[0] == "1")
        if is_id and (placed := _by_id(words, column, rows)):
            return placed
    return words


def _as_table(lines: list[str], *, is_csv: bool) -> list[list[str]]:
    """Each word may have a count, an id or a tag beside it."""
    if all("\t" in line for line in lines):
        return [line.split("\t") for line in lines]
    if is_csv or all(line.startswith('"') for line in lines) or all("," in line for line in lines):
        return [split_cells(line, ";" if ";" in lines[0] else ",") for line in lines]
    for split, at in ((str.rpartition, 2), (str.partition, 0)):
        if all((parts := split(line, " "))[1] and parts[at].isdigit() for line in lines):
            return [list(split(line, " ")[::2]) for line in lines]
    return [[line] for line in lines]


def _from_json(file: InputFile, rows: int) -> Sequence[str | None]:
    """A list of words, or a map from each word to its row, or from each row to its word."""
    try:
        found = json.loads("".join(file.lines()))
    except (ValueError, RecursionError) as error:
        raise file.error(f"it is not valid JSON ({error}).") from error
    items = list(found.values()) if isinstance(found, dict) else found
    are_words = all(isinstance(item, str) for item in items)
    if isinstance(found, list):
        placed = found if are_words else None
    else:
        words, ids = (items, list(found)) if are_words else (list(found), list(map(str, items)))
        placed = _by_id(words, ids, rows)
    if placed is None:
        raise file.error("it is neither a list of words, nor a map that gives each row one word.")
    return placed


def _by_id(words: Sequence[str], ids: Sequence[str], rows: int) -> list[str | None] | None:
    """Ids count from 0, or from 1 as in R, or from 1 below a row of padding as in Keras."""
    by_id, first = dict(zip(ids, words, strict=True)), int("0" not in ids)
    placed = [by_id.get(str(number)) for number in range(first, first + len(words))]
    if None in placed:
        return None
    return [None, *placed] if first and len(words) == rows - 1 else placed
