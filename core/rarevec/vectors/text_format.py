"""word2vec text, and GloVe text, which is the same without the `words dimensions` header."""

import math
import re
from collections.abc import Sequence
from typing import IO

import numpy as np

from rarevec.arrays import Floats
from rarevec.errors import FileError
from rarevec.monitor import Monitor
from rarevec.reading import InputFile
from rarevec.vectors.builder import TableBuilder
from rarevec.vectors.table import Vectors

_BLOCK_SIZE = 1 << 20
_HEADER = re.compile(r"\s*([0-9]{1,18})[ \t]+([0-9]{1,18})\s*")
_DECIMAL_FIELD = re.compile(r"[ \t]-?[0-9]+\.[0-9]")
_VALUE_AT_END = re.compile(r"((\t-?| -)[0-9]+\.[0-9]| [0-9]+\.[0-9]{3})\S*$")
_BLANKS = re.compile(r"[ \t\n]+")


def read_text(file: InputFile, monitor: Monitor) -> Vectors:
    from rarevec.vectors.decimals import parse_rows

    stream = file.text()
    line, block = next(((n, text) for n, text in enumerate(stream, 1) if text.strip()), (0, ""))
    if not block:
        raise FileError(file.path, "the file has only blank lines.")
    if header := _HEADER.fullmatch(block):
        announced, dim, line, block = int(header[1]), int(header[2]), line + 1, ""
    else:
        announced, dim = None, len(_last_numbers(block))
        if not dim:
            raise FileError(file.path, _why_not_vectors(block), line)

    table = TableBuilder(file, dim, announced, monitor)
    while block := block + stream.read(_BLOCK_SIZE) + stream.readline():
        text = np.frombuffer(block.encode() + b"\n", np.uint8)
        # A row needs two bytes a value, which bounds memory whatever the header claims.
        most = min(block.count("\n"), len(text) // (2 * dim)) + 1
        rows, row_lines = np.empty((most, dim), np.float32), np.empty(most, np.int64)
        spelled = np.empty_like(text)
        filled, used, bad = parse_rows(text, rows, spelled, row_lines)
        if bad >= 0:
            raise FileError(file.path, _why_not_a_row(block.split("\n")[bad], dim), line + bad)
        words = spelled[:used].tobytes().decode().split("\n")[:-1]
        if (overlong := _first_overlong(words)) is not None:
            raise FileError(
                file.path,
                f"the row has more values than the {dim} that the file starts with.",
                line + int(row_lines[overlong]),
            )
        table.add(words, rows[:filled])
        line, block = line + block.count("\n"), ""
    return table.finish()


def write_text_rows(words: Sequence[str], rows: Floats, out: IO[bytes]) -> None:
    from rarevec.vectors.decimals import MAX_NUMBER_LENGTH, format_rows

    spelled = np.frombuffer("\n".join(words).encode() + b"\n", np.uint8)
    text = np.empty(len(spelled) + rows.size * MAX_NUMBER_LENGTH, np.uint8)
    out.write(text[: format_rows(spelled, rows, text)].data)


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
    for field in _BLANKS.split(line.strip(" \t\n"))[:0:-1]:
        try:
            numbers.append(float(field))
        except ValueError:
            break
    return numbers


def _why_not_vectors(line: str) -> str:
    if re.search(r"\s-?[0-9]+,[0-9]+\s*$", line):
        return "the numbers have decimal commas. Save the file with decimal points."
    if re.search(r'([,;] ?-?[0-9][-+.0-9eE]*){2}\s*$|[0-9]"\s"-?[0-9]', line):
        return "the numbers are in CSV form. Separate them by spaces or tabs, with no quotes."
    return (
        f"“{line.strip()[:60]}” is not a word followed by numbers, so this is not a vector file. "
        "RareVec reads word2vec, GloVe, fastText and gensim files."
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
