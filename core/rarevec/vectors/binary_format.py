"""word2vec binary: a text header, then each word, a space and its little-endian float32 values."""

import re
from collections.abc import Sequence
from typing import IO

import numpy as np

from rarevec.errors import FileError, counted
from rarevec.files.reading import InputFile
from rarevec.monitor import Monitor
from rarevec.vectors.arrays import Floats
from rarevec.vectors.builder import BAD_BYTES, TableBuilder
from rarevec.vectors.table import Vectors

_BLOCK_SIZE = 1 << 20
_MAX_WORD_BYTES = 10_000
_HEADER = re.compile(rb"([0-9]{1,18}) ([0-9]{1,18})[ \r]*\n")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_DECIMAL = re.compile(rb"[0-9][.,][0-9]")
_SURE_OF_CONTROL_BYTES = 256


def is_binary(head: bytes) -> bool:
    """Whether a word2vec header is followed by something other than lines of text."""
    header = _HEADER.match(head)
    if not header or not (body := head[header.end() :].lstrip()):
        return False
    # A row of numbers settles it, since words taken from the web may hold any byte.
    if re.match(rb"[^\n]*?([ \t]++[-+.0-9eE]++){%d}[ \t\r]*(\n|\Z)" % min(int(header[2]), 3), body):
        return False
    # One byte in eleven of raw floats is a control character, so only a tiny file has none.
    is_tiny = len(body) < _SURE_OF_CONTROL_BYTES
    return bool(_CONTROL_BYTE.search(body[:4096])) or (is_tiny and not _DECIMAL.search(body))


def read_binary(file: InputFile, monitor: Monitor) -> Vectors:
    announced, dim = map(int, file.bytes.readline().split())
    table = TableBuilder(file, dim, announced, monitor)
    table.check_claim(4)
    size, rest = 4 * dim, b""
    while not table.is_full and len(rest) < size + _MAX_WORD_BYTES:
        if not (block := file.bytes.read(_BLOCK_SIZE)):
            break
        data, at = rest + block, 0
        words, values = [], []
        while 0 <= (space := data.find(b" ", at)) < len(data) - size:
            words.append(data[at:space].lstrip(b"\r\n").decode(file.encoding or "utf-8", BAD_BYTES))
            at = space + 1 + size
            values.append(data[space + 1 : at])
        rest = data[at:]
        table.add(words, np.frombuffer(b"".join(values), "<f4").reshape(-1, dim))
    if rest.strip() and not table.is_full:
        raise FileError(
            file.path,
            f"it breaks off after {counted(table.rows_read, 'word')} of {announced:,}. "
            "Download or copy it again.",
        )
    table.check_claim(4)  # The length of a compressed file is known only now.
    return table.finish()


def write_binary_rows(words: Sequence[str], rows: Floats, out: IO[bytes]) -> None:
    records = zip(words, rows.astype("<f4"), strict=True)
    out.write(b"".join(b"%s %s\n" % (word.encode(), row.tobytes()) for word, row in records))
