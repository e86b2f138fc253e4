"""The search results for a word: titles and snippets, with the dropped ones greyed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from rarevec import Hit, ReadHit
from rarevec.errors import counted
from rarevec.inference.paper import SET_ASIDE
from rarevec.project.refs import title_of_source
from rarevec.search.source import Definition, UnreadHit
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.widgets.displays import Label
from rarevec_gui.widgets.layouts import column
from rarevec_gui.widgets.text import (
    ACCENT,
    LINK,
    MUTED,
    NEW_LINE,
    PLAIN,
    Piece,
    Style,
    StyledText,
)
from rarevec_gui.wording import excerpt, shortened, split_at

_LONGEST_TITLE = 300
_FEW_TITLES = 5
_PAGE = 50
"""Writing a thousand results at once would stall the window."""


class HitsSection(QWidget):
    def __init__(self, corrections: Corrections, name: str = "Search results") -> None:
        super().__init__()
        self._corrections = corrections
        self._word = ""
        self._hits: list[ReadHit] = []
        self._first = 0
        self._is_fitted = False
        self._excluded: frozenset[Hit] = frozenset()
        self.heading = Label(role="section", wrap=True)
        self.text = StyledText(name)
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(column(self.heading, self.text, grow=self.text, gap=4))

    def show_hits(
        self, word: str, found: Sequence[ReadHit] | None, heading: str, *, fitted: bool = False
    ) -> None:
        """`found` is `None` while the passages are being read."""
        hits, self._excluded = list(found or ()), self._corrections.edits.excluded_hits
        self._is_fitted = fitted
        scrolled = self.text.verticalScrollBar().value()
        if word != self._word or self._first >= len(hits):
            scrolled = self._first = 0
        self._word, self._hits = word, hits
        heading = "Reading the passages…" if found is None else heading
        aside = sum(read.dropped == SET_ASIDE for read in hits)
        dropped = sum(map(self._is_dropped_whole, hits)) - aside
        heading += f", {dropped:,} dropped" if dropped else ""
        self.heading.setText(heading + (f", {counted(aside, 'sense')} set aside" if aside else ""))
        self.text.show_paragraphs(self._paragraphs(), scrolled)

    def _paragraphs(self) -> Iterator[Iterable[Piece]]:
        end = self._first + _PAGE
        for place, read in enumerate(self._hits[self._first : end], self._first):
            yield self._pieces(read, place)
        for text, first in (("Earlier results", self._first - _PAGE), ("More results", end)):
            if 0 <= first < len(self._hits):
                yield [(text, LINK._replace(link=f"page:{first}"))]

    def _pieces(self, read: ReadHit, place: int) -> Iterator[Piece]:
        hit, is_dropped = read.hit, self._is_dropped_whole(read)
        if hit.title:
            yield excerpt(self._word, hit.title) + NEW_LINE, _title(read)._replace(is_bold=True)
        if hit.snippet:
            passage = marked_excerpt(self._word, hit.snippet)
            yield from ((text, MUTED if is_dropped else style) for text, style in passage)
            yield NEW_LINE, PLAIN
        source = f"  ·  {hit.source}"
        if read.dropped == SET_ASIDE:
            yield f"Set aside as {SET_ASIDE}{source}", MUTED
            return
        if not isinstance(hit, UnreadHit):
            action = "Restore" if hit in self._excluded else "Exclude"
            yield action, LINK._replace(link=f"use:{place}")
        yield source, MUTED
        if address := _web_address(hit.location):
            yield "  ·  ", MUTED
            yield address.host(), LINK._replace(link=f"open:{place}", tip=f"Open {hit.location}")
        elif hit.location and hit.location != hit.source:
            yield f"  ·  {title_of_source(hit.location.removeprefix(f'{hit.source}, '))}", MUTED
        if read.dropped:
            yield f"  ·  {'' if is_dropped else 'title '}dropped: {read.dropped}", MUTED

    def _is_dropped_whole(self, read: ReadHit) -> bool:
        """The fitted methods still read the snippet under a title that has a noise word."""
        if self._is_fitted:
            return read.hit in self._excluded or read.dropped == SET_ASIDE
        return read.dropped is not None

    def _follow(self, link: QUrl) -> None:
        """A link holds only an action and a place in the results, never what a source sent."""
        place = int(link.path())
        read = self._hits[place]
        if link.scheme() == "use":
            self._corrections.use_hit(read.hit, read.hit in self._excluded)
        elif link.scheme() == "page":
            self._first = place
            self.text.show_paragraphs(self._paragraphs())
        elif address := _web_address(read.hit.location):
            QDesktopServices.openUrl(address)


class TitlesSection(HitsSection):
    """The titles alone, with the words that count marked. A dictionary's keywords count too."""

    def _paragraphs(self) -> Iterator[Iterable[Piece]]:
        yield from super()._paragraphs()
        if len(self._hits) <= _FEW_TITLES and not self._corrections.edits.added_hits:
            yield [("For more titles, search Wikipedia below, or add titled texts.", MUTED)]

    def _pieces(self, read: ReadHit, place: int) -> Iterator[Piece]:
        hit = read.hit
        title = f"{hit.title}: {hit.snippet}" if isinstance(hit, Definition) else hit.title
        words = "|".join(map(re.escape, sorted(read.words, key=len, reverse=True))) or "(?!)"
        parts = re.split(f"(?i)(?<![a-z])({words})(?![a-z])", shortened(title, _LONGEST_TITLE))
        yield from zip(parts, cycle((_title(read), ACCENT)))
        if note := read.dropped or hit.source * isinstance(hit, Definition):
            yield f"  ·  {note}", MUTED


def _title(read: ReadHit) -> Style:
    return MUTED._replace(is_struck=True) if read.dropped else PLAIN


def marked_excerpt(word: str, text: str) -> Iterator[Piece]:
    return zip(split_at(word, excerpt(word, text)), cycle((PLAIN, ACCENT)))


def _web_address(location: str) -> QUrl | None:
    """Any other kind of address could start a program, and a search result is a stranger's."""
    url = QUrl(location)
    return url if url.isValid() and url.scheme() in ("http", "https") and url.host() else None
