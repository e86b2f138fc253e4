"""Plain text: each file is one untitled document, streamed in pieces however long its lines are."""

from collections.abc import Iterator

from rarevec.corpus.document import Document
from rarevec.files.reading import InputFile

_PIECE_SIZE = 1 << 19
# Where a piece may end without cutting a word, best first.
_CUTS = ("\n", " ", "\t", "。")


def read_plain_text(file: InputFile) -> Iterator[Document]:
    stream, rest, continues = file.text(), "", False
    while block := stream.read(_PIECE_SIZE):
        cut = len(block)
        if cut == _PIECE_SIZE:
            cut = next((at for mark in _CUTS if (at := block.rfind(mark) + 1)), cut)
        yield Document(rest + block[:cut], continues=continues)
        rest, continues = block[cut:], True
    if rest:
        yield Document(rest, continues=True)
