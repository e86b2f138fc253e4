"""What the readers of records that span several lines share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice

from rarevec.corpus.document import DocumentStream
from rarevec.corpus.readers.columns import SAMPLED, Columns
from rarevec.files.limits import MAX_LINE
from rarevec.files.reading import InputFile

REFERENCE_FIELDS = ("title", "abstract", "year", "journal")


def split_records(
    file: InputFile, begins: Callable[[str], object], errors: str = "strict"
) -> Iterator[tuple[int, list[str]]]:
    """The lines from each one that `begins` a record to the next, and the number of the first.

    The libraries that parse these formats read all they are given, so they get a record at a time.
    """
    record: list[str] = []
    start, size = 1, 0
    for number, line in enumerate(file.lines(errors), 1):
        line = line.lstrip("\ufeff")  # Of files that were joined end to end.
        if begins(line) and record:
            yield start, record
            record, start, size = [], number, 0
        record.append(line)
        if (size := size + len(line)) > MAX_LINE:
            raise file.too_long("the record", start)
    if record:
        yield start, record


def read_references(
    file: InputFile,
    format: str,
    references: Iterable[Mapping[str, str]],
    names: tuple[str, ...] = REFERENCE_FIELDS,
) -> DocumentStream:
    """The fields of the references are chosen by their `names`, as a table's columns are."""
    references = iter(references)
    first = list(islice(references, SAMPLED))
    columns = Columns.choose(file, names, first)
    documents = (
        columns.document(
            fields[columns.text],
            fields.get(columns.title or "", ""),
            partial(dict, fields),
            f"record {number}",
        )
        for number, fields in enumerate(chain(first, references), 1)
    )
    return columns.stream(
        format, (found for found in documents if found and (found.text or found.title))
    )
