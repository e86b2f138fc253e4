"""From the lines of a laid-out file to its documents: one, or a download's articles."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from rarevec.corpus.document import Document
from rarevec.corpus.readers.news import Article, find_articles, has_article_boundary, without_label
from rarevec.corpus.readers.raised import without_citations
from rarevec.corpus.readers.reference_lists import reference_lists
from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_FIRST_ARTICLE = 1 << 16
"""Bytes within which a download's first article ends."""


class Line(NamedTuple):
    """A paragraph, or a line of a printed page. It is not empty, and has no space around it."""

    text: str
    place: str = ""
    ending: str = "\n"
    """What joins it to the next line."""


def paragraphs(file: InputFile, text: str, place: str = "") -> list[Line]:
    """Of a `text` that may have raised parts."""
    lines = without_citations(file, text).replace("\xa0", " ").split("\n")
    return [Line(line, place) for line in map(str.strip, lines) if line]


def documents(
    file: InputFile, parts: Iterable[list[Line]], title: str = "", *, are_wrapped: bool = False
) -> Iterator[Document]:
    """`parts` are a text and its notes, or runs of pages. Each is read only when it is needed."""
    parts, continues = iter(parts), False
    for lines in parts:
        if not continues and find_articles([line.text for line in lines]):
            lines = [*lines, *chain.from_iterable(parts)]
            if articles := find_articles([line.text for line in lines]):
                for article in articles:
                    yield from _article(file, lines, article)
                return
        # A bibliography on its own is what the user wants to read.
        prose = without_references(file, lines, are_wrapped=are_wrapped, spares_all=not continues)
        yield from pieces(prose, title, continues)
        continues |= bool(prose)
    if not continues:
        yield Document("", title)


def is_news_text(file: InputFile) -> bool:
    opening = file.opening(_FIRST_ARTICLE)
    lines = filter(None, map(str.strip, opening.splitlines()))
    return has_article_boundary(opening.replace("\r", "\n")) and bool(find_articles(list(lines)))


def read_news_text(file: InputFile) -> Iterator[Document]:
    yield from documents(file, [paragraphs(file, file.whole_text())])


def without_references(
    file: InputFile, lines: list[Line], *, are_wrapped: bool = False, spares_all: bool = False
) -> list[Line]:
    texts, kept, start = [line.text for line in lines], [], 0
    for found in reference_lists(texts, are_wrapped=are_wrapped):
        is_spared = spares_all and len(found) == len(lines)
        if not is_spared and file.leaves_out(
            Extra.REFERENCES, joined(lines[found[0] : found.stop])
        ):
            kept += _closed(lines[start : found.start])
            start = found.stop
    return kept + lines[start:]


def joined(lines: Iterable[Line]) -> str:
    return "".join(line.text + line.ending for line in lines)


def _closed(lines: list[Line]) -> list[Line]:
    return [*lines[:-1], lines[-1]._replace(ending="\n")] if lines else []


def _article(file: InputFile, lines: Sequence[Line], article: Article) -> Iterator[Document]:
    """The headline is the title, and the first line of the text too."""
    title, body = (
        _closed(
            [
                lines[at]._replace(text=text)
                for at in part
                if (text := without_label(lines[at].text))
            ]
        )
        for part in (article.title, article.body)
    )
    labels = [at for at in article.lines if at not in article.title and at not in article.body]
    if file.leaves_out(Extra.SENDERS, "\n".join(lines[at].text for at in labels)):
        kept = title + body
    else:
        kept = _closed([lines[at] for at in article.lines])
    return pieces(kept, " ".join(line.text for line in title))


def pieces(lines: list[Line], title: str, continues: bool = False) -> Iterator[Document]:
    """One document, with a piece for each place."""
    for place, group in groupby(lines, key=lambda line: line.place):
        yield Document(joined(group), "" if continues else title, continues, place=place)
        continues = True
