"""A quick look at how a corpus will be read, before all of it is."""

from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice

from rarevec.corpus.document import Document
from rarevec.corpus.files import CorpusFiles, CorpusReader
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.monitor import Monitor

_DOCUMENTS, _CHARACTERS = 20, 2000


@dataclass(frozen=True)
class Preview:
    """The start of the first documents. The format and all after it are the first one's file's."""

    documents: tuple[Document, ...]
    format: str = ""
    encoding: str | None = None
    """`None` for a format that is not text, such as PDF."""
    columns: tuple[str, ...] = ()
    text_column: str | None = None
    title_column: str | None = None
    warnings: tuple[str, ...] = ()


def preview(path: AnyPath, options: ReadOptions | None = None) -> Preview:
    files, monitor = CorpusFiles.find(path, options), Monitor(on_warning=lambda _: None)
    walk = CorpusReader("", files.size, monitor)
    with closing(walk.documents(files.files, files.options)) as found:
        if (first := next(found, None)) is None:
            raise files.no_words()
        file, reading = walk.current
        documents = tuple(
            Document(document.text[:_CHARACTERS], document.title)
            for _, document in islice(chain([first], found), _DOCUMENTS)
            if not document.continues
        )
    names: tuple[str, ...] = ()
    text = title = None
    if columns := reading.columns:
        names, text = columns.names, columns.names[columns.text]
        title = None if columns.title is None else columns.names[columns.title]
    return Preview(documents, reading.format, file.encoding, names, text, title, monitor.warnings)
