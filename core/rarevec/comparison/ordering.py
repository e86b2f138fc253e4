"""A corpus with its documents in an order that only their contents decide.

Samples, ties and the choice among repeats all follow the order of the text. After this sorting,
none of them can depend on how a table's rows or a folder's files were arranged.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rarevec.corpus.document import Document
from rarevec.corpus.encoded import Corpus, RewrittenFiles, encode_corpus, written_text
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, Workers

_HASH_BYTES = 8


def sorted_by_content(corpus: Corpus, monitor: Monitor) -> Corpus:
    if corpus.documents == 1:
        return corpus
    return encode_corpus(_SortedFiles.of(corpus.files, "sorted by content"), monitor)


class _SortedFiles(RewrittenFiles):
    """By a hash of the text. Copies of one text go by a hash of their title and file name."""

    def documents(
        self, stage: str, monitor: Monitor, workers: Workers = THIS_PROCESS
    ) -> Iterator[tuple[Path, Document]]:
        text = written_text(encode_corpus(self.original, monitor, workers=workers))
        keys = bytearray()
        for path, block, _ in text.documents(f"Sorting {self.name}", monitor):
            if block.continues:
                earlier, heading = keys[-2 * _HASH_BYTES : -_HASH_BYTES], keys[-_HASH_BYTES:]
                keys[-2 * _HASH_BYTES :] = _hash(earlier.hex(), block.text) + heading
            else:
                keys += _hash(block.text) + _hash(block.title, path.name)
        order = np.argsort(np.frombuffer(keys, f"S{2 * _HASH_BYTES}"))
        for number in monitor.track(order.tolist(), stage, "documents"):
            yield from text.document(number)


def _hash(*texts: str) -> bytes:
    joined = "\n".join(texts).encode(errors="replace")
    return hashlib.blake2b(joined, digest_size=_HASH_BYTES).digest()
