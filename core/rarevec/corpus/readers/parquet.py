"""Parquet, a few rows at a time. Its columns are chosen as a table's are, and nest as JSON does.

arro3 is far smaller than pyarrow, but one wrong byte in a file can make it end the process.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from rarevec.corpus.document import DocumentStream
from rarevec.corpus.readers.trees import read_trees
from rarevec.files.archives import reporting_damage
from rarevec.files.limits import MAX_LINE
from rarevec.files.reading import InputFile

if TYPE_CHECKING:
    from pyarrow import Array

_ROWS_AT_ONCE = 64
"""Few, since a row may hold a book or a picture."""
_BUFFER_SIZE = 1 << 20
"""Bytes of each column. Without a buffer, a whole group of rows is read at once."""
_NESTED_WITHOUT_TEXT = re.compile(r"(?!.*string).*(list|struct|map)<", re.DOTALL)


def read_parquet(file: InputFile) -> DocumentStream:
    return read_trees(file, "Parquet", _rows(file), are_rows=True)


def _rows(file: InputFile) -> Iterator[dict[str, object]]:
    from pyarrow.parquet import ParquetFile

    with reporting_damage(file.path, "table"):
        table = ParquetFile(file.seekable, buffer_size=_BUFFER_SIZE, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        file.require_room(sum(group.total_byte_size for group in groups))
        fields, unpacked = table.schema_arrow, 0
        names = [field.name for field in fields if not _NESTED_WITHOUT_TEXT.match(str(field.type))]
        for batch in table.iter_batches(_ROWS_AT_ONCE, columns=names, use_threads=False):
            # A value that recurs is stored once, so the size that the file declares is not enough.
            file.require_room(unpacked := unpacked + batch.nbytes)
            for cells in zip(*map(_cells, batch.columns), strict=True):
                if any(isinstance(cell, str) and len(cell) > MAX_LINE for cell in cells):
                    raise file.too_long("a cell")
                yield dict(zip(batch.schema.names, cells, strict=True))


def _cells(column: "Array") -> list[object]:
    """Times go through NumPy, since Python's own have no nanoseconds and need a zone's rules."""
    if str(column.type).startswith("timestamp"):
        times = column.to_numpy(zero_copy_only=False).astype("datetime64[s]")
        return [None if time == "NaT" else time for time in map(str, times)]
    return list(map(_plain, column.to_pylist()))


def _plain(cell: object) -> object:
    """As JSON would have it. Older programs store text as bytes, which may also be a picture."""
    if isinstance(cell, bytes):
        with suppress(UnicodeError):
            return cell.decode()
        return None
    return cell if isinstance(cell, str | int | float | list | dict | None) else str(cell)
