"""A quick look at how a corpus will be read, before all of it is."""

from dataclasses import dataclass
from itertools import islice

from rarevec.corpus.document import Document
from rarevec.corpus.files import CorpusFiles
from rarevec.monitor import Monitor
from rarevec.reading import AnyPath, ReadOptions


@dataclass(frozen=True)
class Preview:
    documents: tuple[Document, ...]
    format: str = ""
    encoding: str | None = None
    columns: tuple[str, ...] = ()
    text_column: str | None = None
    title_column: str | None = None
    warnings: tuple[str, ...] = ()


def preview(path: AnyPath, options: ReadOptions | None = None) -> Preview:
    documents = CorpusFiles.find(path, options).documents("", Monitor(on_warning=lambda _: None))
    return Preview(tuple(document for _, document in islice(documents, 20)))
