"""A corpus cut into the passages that are learned from and searched."""

from collections.abc import Iterable, Iterator

import numpy as np

from rarevec.corpus.encoded import Corpus, written_text
from rarevec.vectors.arrays import Longs

_LONGEST_WHOLE = 3000
"""Bytes of a document that is one passage, as nearly every abstract is."""
_USUAL_SIZE = 1200
"""Bytes of a passage of a longer one: about 200 words."""
_LONGEST_HEADING = 80
"""Bytes of a line that stays with the longer one after it."""


class CutCorpus:
    """They are numbered from 0, end where lines do, and cover all the text."""

    def __init__(self, corpus: Corpus) -> None:
        self._text = text = written_text(corpus)
        lines, documents = text.line_offsets(), text.document_offsets()
        sizes = np.diff(documents)
        cuts = np.where(sizes > _LONGEST_WHOLE, sizes // _USUAL_SIZE - 1, 0)
        owners = np.arange(len(sizes)).repeat(cuts)
        ranks = np.arange(len(owners)) - (cuts.cumsum() - cuts)[owners] + 1
        ends = lines.searchsorted(documents[owners] + sizes[owners] * ranks // (cuts[owners] + 1))
        # The line before a heading must end a paragraph, or every line of a list would be one.
        before = np.diff(lines[(ends[:, None] + [-2, -1, 0]).clip(0)], axis=1)
        ends -= (before[:, 1] <= _LONGEST_HEADING) & (before[:, 0] > _LONGEST_HEADING)
        self._edges: Longs = np.union1d(documents, lines[ends])
        self.documents: Longs = documents.searchsorted(self._edges[:-1], "right") - 1
        """The number of each one's document."""

    def __len__(self) -> int:
        return len(self.documents)

    def text(self, number: int) -> str:
        return self._text.read(*self._edges[number : number + 2].tolist()).strip()

    def heading(self, number: int) -> tuple[str, str]:
        """The title of its document, and the name of its file."""
        return self._text.heading(int(self.documents[number]))

    def place(self, number: int, character: int) -> str:
        """The page or the row that has this character of its text."""
        start, stop = self._edges[number : number + 2].tolist()
        return self._text.place_within(start, stop, character)

    def titles(self) -> Iterator[str]:
        return filter(None, self._text.titles())

    def with_titles(self, numbers: Iterable[int]) -> Iterator[str]:
        """Each text, after its document's title unless it begins with that."""
        document, title = -1, ""
        for number in numbers:
            if self.documents[number] != document:
                document, title = self.documents[number], self.heading(number)[0]
            text = self.text(number)
            yield text if text.startswith(title) else f"{title}.\n{text}"
