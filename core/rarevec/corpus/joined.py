"""Several corpora as one, each read in its own way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rarevec.corpus.document import Document
from rarevec.corpus.encoded import Corpus, encode_corpus
from rarevec.corpus.files import CorpusFiles
from rarevec.files.cache import fingerprint
from rarevec.monitor import Monitor
from rarevec.text.language import get_language


@dataclass(frozen=True)
class _JoinedFiles(CorpusFiles):
    parts: tuple[CorpusFiles, ...] = ()

    def documents(self, stage: str, monitor: Monitor) -> Iterator[tuple[Path, Document]]:
        for part in self.parts:
            yield from part.documents(f"Reading {part.name}", monitor)


def join_corpora(corpora: Sequence[Corpus], monitor: Monitor) -> Corpus:
    if len(corpora) == 1:
        return corpora[0]
    parts = tuple(corpus.files for corpus in corpora)
    paths = [path for part in parts for path in part.paths]
    whole = CorpusFiles.find(paths, parts[0].options)
    if all(part.options == whole.options for part in parts):
        return encode_corpus(whole, monitor)  # A file that is in two of them counts once.
    # The rules for Chinese touch only Chinese characters, so they serve the other parts too.
    chinese = [part for part in parts if get_language(part.options.language).code == "zh"]
    whole = replace(
        whole,
        options=(chinese or parts)[0].options,
        fingerprint=fingerprint([part.fingerprint for part in parts]),
    )
    return encode_corpus(_JoinedFiles(**vars(whole), parts=parts), monitor)
