"""Corpora as one text, with its documents in an order that only their contents decide.

Samples, ties and the choice among repeats all follow the order of the text. After this sorting,
none of them can depend on how a table's rows or a folder's files were arranged.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from rarevec.contexts.findings import Findings, FindingsEntry
from rarevec.corpus.document import Document
from rarevec.corpus.encoded import Corpus, encode_corpus, written_text
from rarevec.corpus.files import CorpusFiles
from rarevec.corpus.groups import RowCells
from rarevec.files.cache import fingerprint
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, Workers
from rarevec.vectors.arrays import Hashes, Longs

ROWS_VERSION = 2
"""Raise it when cells are read, or documents are hashed, differently."""
_HASH_BYTES = 8


@dataclass(frozen=True, eq=False)
class KeyedCorpus:
    """An encoded corpus, with the cells and the hashes of its documents."""

    corpus: Corpus
    rows: RowCells
    keys: Hashes
    """For each document: of its text, and of its title, file name and cells."""

    @classmethod
    def read(cls, files: CorpusFiles, monitor: Monitor) -> "KeyedCorpus":
        corpus = encode_corpus(files, monitor)

        def opened(found: Findings) -> KeyedCorpus:
            cells, text_column, has_files = found.records["rows"]
            rows = RowCells(
                files.paths[0], dict(cells), found.arrays["codes"], text_column, has_files
            )
            return cls(corpus, rows, found.arrays["keys"])

        depends_on = "rows", ROWS_VERSION
        entry = FindingsEntry("comparisons", corpus, depends_on, opened)
        return entry.load_or_make(partial(_describe, corpus, monitor), monitor)


def _describe(corpus: Corpus, monitor: Monitor) -> Findings:
    rows = RowCells.read(corpus.files, monitor)
    texts, headings = list[int](), list[int]()
    for path, block, _ in written_text(corpus).documents(f"Sorting {corpus.name}", monitor):
        if block.continues:
            texts[-1] = _hash(texts[-1], block.text)
        else:
            headings.append(_hash(block.title, path.name, rows.of_document(len(texts))))
            texts.append(_hash(block.text))
    keys = np.array([texts, headings], np.uint64).T
    stored = list(rows.cells.items()), rows.text_column, rows.has_file_column
    return Findings({"codes": rows.codes, "keys": keys}, {"rows": stored})


def sorted_by_content(parts: Sequence[KeyedCorpus], monitor: Monitor) -> tuple[Corpus, Longs]:
    """With the number that each of its documents had, counting through the parts in turn.

    It is read in the language of the largest part.
    """
    order = np.lexsort(np.vstack([part.keys for part in parts]).T[::-1])
    if len(order) == 1:
        return parts[0].corpus, order
    corpora = [part.corpus for part in parts]
    whole = replace(
        max(corpora, key=lambda corpus: corpus.length).files,
        paths=tuple(path for corpus in corpora for path in corpus.files.paths),
        fingerprint=fingerprint([corpus.folder.name for corpus in corpora], "sorted", ROWS_VERSION),
    )
    given = {name: value for name, value in vars(whole).items() if name != "name"}
    return encode_corpus(_SortedFiles(**given, corpora=corpora, order=order), monitor), order


@dataclass(frozen=True, kw_only=True)
class _SortedFiles(CorpusFiles):
    corpora: Sequence[Corpus] = field(compare=False, repr=False)
    order: Longs = field(compare=False, repr=False)

    def documents(
        self, stage: str, monitor: Monitor, workers: Workers = THIS_PROCESS
    ) -> Iterator[tuple[Path, Document]]:
        texts = list(map(written_text, self.corpora))
        places = [(at, n) for at, own in enumerate(self.corpora) for n in range(own.documents)]
        for number in monitor.track(self.order.tolist(), stage, "documents"):
            part, own_number = places[number]
            yield from texts[part].document(own_number)


def _hash(*values: object) -> int:
    joined = "\n".join(map(str, values)).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(joined, digest_size=_HASH_BYTES).digest())
