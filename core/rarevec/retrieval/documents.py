"""A vector for each document of a corpus, written for NumPy or for the Embedding Projector."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

import numpy as np

from rarevec.corpus.encoded import Corpus, written_text
from rarevec.errors import FileError
from rarevec.files.spreadsheets import as_cell
from rarevec.files.writing import replacing_file
from rarevec.monitor import Monitor
from rarevec.retrieval.encoder import TextEncoder, count_tokens, in_batches
from rarevec.vectors.arrays import Floats, unit
from rarevec.vectors.text_formats import metadata_path, projector_rows

_LABEL = 80
"""Characters of its text that name a document without a title."""


def document_files(path: Path) -> list[Path]:
    """The vectors, and the table that says whose each row is. Raises for a name of another kind."""
    if path.suffix.lower() not in (".npy", ".tsv"):
        raise FileError(
            path, "documents' vectors are written as .npy, or as .tsv for the Embedding Projector."
        )
    return [path, metadata_path(path.with_suffix(".tsv"))]


def write_documents(corpus: Corpus, encoder: TextEncoder, path: Path, monitor: Monitor) -> int:
    """Row by row, so memory does not grow with the corpus. Returns how many there are."""
    is_numpy = path.suffix.lower() == ".npy"
    with ExitStack() as stack:
        out, table = (stack.enter_context(replacing_file(own)) for own in document_files(path))
        table.write(b"label\tdocument\tfile\n")
        if is_numpy:
            header = {
                "descr": "<f4",
                "fortran_order": False,
                "shape": (corpus.documents, encoder.dim),
            }
            np.lib.format.write_array_header_1_0(out, header)
        documents, done = enumerate(_documents(corpus, encoder, monitor)), 0
        while block := list(islice(documents, 1000)):
            rows = unit(np.array([sums for _, (_, _, sums) in block], "<f4"))
            out.write(rows.tobytes() if is_numpy else projector_rows([""] * len(rows), rows))
            lines = (f"{_cell(label)}\t{at}\t{_cell(file)}\n" for at, (label, file, _) in block)
            table.write("".join(lines).encode(errors="replace"))
            done += len(block)
        out.flush()  # A full disk must show before either file is replaced.
    return done


def _documents(
    corpus: Corpus, encoder: TextEncoder, monitor: Monitor
) -> Iterator[tuple[str, str, Floats]]:
    """The label, the file and the sum of the rows of each. A long one is read in blocks."""
    headings: list[tuple[str, str] | None] = []

    def texts() -> Iterator[str]:
        for file, block, _ in written_text(corpus).documents("Encoding the documents", monitor):
            label = block.title or block.text.strip()[:_LABEL]
            headings.append(None if block.continues else (label, file.name))
            yield block.text

    document = None
    for batch in in_batches(texts()):
        own, headings[:] = headings[: len(batch)], headings[len(batch) :]
        for heading, sums in zip(
            own, count_tokens(encoder.tokenizer, batch) @ encoder.table, strict=True
        ):
            if heading:
                yield from [document] if document else []
                document = (*heading, sums)
            elif document:
                document[2][:] += sums
    yield from [document] if document else []


def _cell(text: str) -> str:
    """The Projector splits its table at tabs and line ends, and knows no quotation marks."""
    return str(as_cell(" ".join(text.replace('"', "”").split()))) or "_"
