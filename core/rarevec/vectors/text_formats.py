"""Vectors as text: word2vec, GloVe and the Embedding Projector.

GloVe is word2vec without the `words dimensions` header. The Projector has two files: rows of
numbers, and "metadata" that holds their words.
"""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import orjson

from rarevec.files.limits import MAX_ABSENT_WORDS, MAX_DIM, MAX_LINE
from rarevec.files.reading import InputFile, open_input
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats
from rarevec.vectors.builder import BAD_BYTES, TableBuilder
from rarevec.vectors.table import Vectors
from rarevec.vectors.table_layout import QUOTED, unescaped

_BLOCK_SIZE = 1 << 20
_SHORTEST_VALUE = len(" 0")
_LONGEST_ROW = 40 * MAX_DIM
_HEADER = re.compile(r"\s*([0-9]{1,18})[ \t]+([0-9]{1,18})\s*")
_QUOTED_WORD = re.compile(f'"{QUOTED}')
_DECIMAL_FIELD = re.compile(r"\t| [-−(]?[0-9]+(\.|e-)[0-9]")
_VALUE_AT_END = re.compile(r"\t|( [-−][0-9]+\.[0-9]| [0-9]+\.[0-9]{3}| -?[0-9.]+e-[0-9])\S*$")
_BLANKS = re.compile(r"[ \t\n]+")
# The last number may have been cut off anywhere, when one row is longer than the opening.
_ROW = re.compile(r"\S+([ \t]+(-?[0-9.][-+.0-9eE]*|-?nan|-?inf|-$)){2,}")

_NUMBERS = re.compile(r"\s*(?:[-+]?\.?[0-9][-+.0-9eE]*+\s*+)+-?")
_SPACED_HEADER = re.compile(r"\s*[0-9]+ +[0-9]+\s*")
_LINE_START = re.compile(r"^(?=[ \t]*\S)", re.MULTILINE)


def has_header(file: InputFile) -> bool:
    """Whether it starts as word2vec's text does. pandas heads two columns with 0 and 1."""
    first = "".join(file.opening_lines()[:1])
    return bool(_HEADER.fullmatch(first)) and first.split() != ["0", "1"]


def looks_like_rows(lines: list[str]) -> bool:
    """Whether a file's first lines are a header and a row, or mostly rows."""
    lines = [line.strip() for line in lines]
    if (
        lines
        and _HEADER.fullmatch(lines[0])
        and all(row[-1] in "0123456789-" for row in lines[1:2])
    ):
        return True
    return 0 < len(lines) <= 2 * sum(bool(_ROW.fullmatch(line)) for line in lines)


def read_text(
    file: InputFile, monitor: Monitor, with_words: Callable[[str], str] | None = None
) -> Vectors:
    """Read rows of text. For a file without words, `with_words` puts them before whole lines."""
    from rarevec.vectors.kernels import parse_rows

    stream, line = file.text(BAD_BYTES), 1

    def whole_lines(start: str) -> str:
        if len(rest := stream.readline(MAX_LINE + 1)) > MAX_LINE:
            raise file.too_long("the line", line + start.count("\n"))
        return with_words(start + rest) if with_words else start + rest

    while (block := whole_lines("")).isspace():
        line += 1
    if not block:
        raise file.error("the file has only blank lines.")
    announced = None
    if not with_words and (header := _HEADER.fullmatch(block)):
        announced, dim, line, block = int(header[1]), int(header[2]), line + 1, ""
    elif not (dim := _count_values(block)):
        raise file.error(_why_not_vectors(block), line)

    table, ends_whole = TableBuilder(file, dim, announced, monitor), True
    # A file that was cut with `head` claims too much as well, but no more than real files hold.
    is_credible = (announced or 0) <= MAX_ABSENT_WORDS
    if not is_credible:
        table.check_claim(_SHORTEST_VALUE)
    while not table.is_full and (block := block or whole_lines(stream.read(_BLOCK_SIZE))):
        text = np.frombuffer(block.encode(errors=BAD_BYTES) + b"\n", np.uint8)
        ends = np.flatnonzero(text == ord("\n"))
        # The shortest value bounds memory, whatever the header claims.
        most = min(len(ends), len(text) // (_SHORTEST_VALUE * dim) + 1)
        rows, row_lines = np.empty((most, dim), np.float32), np.empty(most, np.int64)
        spelled = np.empty_like(text)
        filled, used, bad = parse_rows(text, ends, rows, spelled, row_lines)
        words = spelled[:used].tobytes().decode(errors=BAD_BYTES).split("\n")
        words = words[: table.wanted(filled)]
        if (overlong := _first_overlong(words)) is not None:
            raise file.error(
                f"the row has more values than the {dim} that the file starts with.",
                line + int(row_lines[overlong]),
            )
        table.add(words, rows)
        if bad >= 0 and not table.is_full:
            raise file.error(_why_not_a_row(block.split("\n")[bad], dim), line + bad)
        line, ends_whole, block = line + len(ends) - 1, block.endswith("\n"), ""
    if not (is_credible and ends_whole):
        table.check_claim(_SHORTEST_VALUE)
    if not with_words and _are_quoted(table.words, may_be_csv=announced is None):
        table.words = [unescaped(word[1:-1]) if '"' in word else word for word in table.words]
    return table.finish()


def _are_quoted(words: list[str], *, may_be_csv: bool) -> bool:
    """R quotes every word. pandas quotes just those that hold a space or a quotation mark."""
    if len(words) > 1 and all(map(_QUOTED_WORD.fullmatch, words)):
        return True
    marked = (_QUOTED_WORD.fullmatch(word) for word in words if '"' in word)
    return may_be_csv and all(found and re.search('""| ', found[1]) for found in marked)


def text_rows(words: Sequence[str], rows: Floats) -> bytes:
    """Each value has the fewest digits that read back as the same float32."""
    as_json = partial(orjson.dumps, option=orjson.OPT_SERIALIZE_NUMPY)
    values = (as_json(row)[1:-1].replace(b",", b" ") for row in np.ascontiguousarray(rows))
    return b"".join(b"%s %s\n" % line for line in zip(map(str.encode, words), values, strict=True))


def _count_values(row: str) -> int:
    count = len(_last_numbers(row))
    # After a tab, a number in the word cannot be taken for a value, nor a fault for a word.
    if count and (values := row.strip(" \t\n").partition("\t")[2]):
        return len(values.split(None, MAX_DIM))
    return count


def _first_overlong(words: list[str]) -> int | None:
    """Find a "word" that has swallowed a value.

    "web 2.0" is a phrase, unless most words end like that. "web 0.125" never is.
    """
    suspects = [row for row, word in enumerate(words) if _DECIMAL_FIELD.search(word)]
    if len(suspects) > max(1, len(words) // 2):
        return suspects[0]
    return next((row for row in suspects if _VALUE_AT_END.search(words[row])), None)


def _last_numbers(line: str) -> list[float]:
    """The numbers at the end of a line, short of its first field."""
    numbers = []
    for field in _BLANKS.split(line.strip(" \t\n")[-_LONGEST_ROW:])[:0:-1]:
        try:
            numbers.append(float(field))
        except ValueError:
            break
    return numbers


def _why_not_vectors(line: str) -> str:
    return (
        f"“{line.strip()[:60]}” is not a word followed by numbers, so this is not a vector file. "
        "RareVec reads word2vec, GloVe, fastText, gensim and NumPy files, and tables with a "
        "column for each dimension."
    )


def _why_not_a_row(line: str, dim: int) -> str:
    numbers = _last_numbers(line)
    fields = _BLANKS.split(line.strip(" \t\n"))
    if not all(abs(number) <= np.finfo(np.float32).max for number in map(np.float64, numbers)):
        kind = "NaN" if any(map(math.isnan, numbers)) else "infinite"
        return f"the values are {kind}. The training that made this file probably diverged."
    if len(fields) <= dim:
        return (
            f"the row is incomplete ({len(fields) - 1} of {dim} values). "
            "The file may have been cut short; download or copy it again."
        )
    return f"“{fields[-1 - min(len(numbers), dim - 1)][:40]}” is not a number."


def metadata_path(path: Path) -> Path:
    """`a_metadata.tsv` for `a.tsv`, and for gensim's `a_tensor.tsv`."""
    name = re.sub(r"(_tensor)?(\.tsv(\.\w+)?|\.\w+)?$", "", path.name, count=1)
    return path.with_name(f"{name}_metadata.tsv")


def find_metadata(path: Path) -> Path | None:
    return next(filter(Path.is_file, (metadata_path(path), path.with_name("metadata.tsv"))), None)


def has_no_words(file: InputFile) -> bool:
    """Whether the rows are numbers alone. Whole numbers in front may be ids, which are words."""
    lines = file.opening_lines()
    if not lines or _SPACED_HEADER.fullmatch(lines[0]) or not all(map(_NUMBERS.fullmatch, lines)):
        return False
    if " " not in lines[0] and metadata_path(file.path).is_file():
        return True
    return 2 * sum(not line.split()[0].isdigit() for line in lines) > len(lines)


def read_projector(file: InputFile, monitor: Monitor) -> Vectors:
    if (path := find_metadata(file.path)) is None:
        raise file.error(
            "it has numbers but no words. If it is for the Embedding Projector, put its words "
            f"beside it as {metadata_path(file.path).name}."
        )
    with open_input(path, file.options, monitor) as metadata:
        lines = [line.rstrip("\n") for line in metadata.lines() if line != "\n"]
    # The Projector takes the first line for a header if there are several columns.
    rows = lines[bool(lines and "\t" in lines[0]) :]
    words = [row.partition("\t")[0].strip(" ") or "_" for row in rows]
    unused = iter(words)

    def with_words(block: str) -> str:
        return _LINE_START.sub(lambda _: f"{next(unused)}\t", block)

    mismatch = file.error(
        f"it does not have a row for each of the {len(words):,} words in {path.name}."
    )
    try:
        vectors = read_text(file, monitor, with_words)
    except StopIteration:
        raise mismatch from None
    if not file.options.first_words and next(unused, None) is not None:
        raise mismatch
    return vectors


def projector_rows(words: Sequence[str], rows: Floats) -> bytes:
    text = b"\n" + text_rows([""] * len(words), rows)
    return text.replace(b"\n ", b"\n").replace(b" ", b"\t")[1:]
