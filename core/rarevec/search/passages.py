"""The text of hits: cutting documents into short passages, and taking HTML out of replies."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from html import unescape
from itertools import chain, islice

import regex
from lxml import html

from rarevec.text.words import fold, join_broken_words, parts, simplified, split_sentences

PASSAGE_LENGTH = 400
_WORDS_AROUND = 8
_PASSAGES_SHOWN = 2

_TAG = re.compile(r"<(/?)([a-z][\w:-]*)(\s[^<>]*=[^<>]*|\s*/?)>", re.IGNORECASE)
# These tags separate words, whereas the tags that mark a match may stand inside one.
_BLOCKS = ("p", "br", "div", "li", "td", "h1", "h2", "h3", "h4", "title", "sec")
_NOT_SHOWN = re.compile(r"<(script|style)\b.*?</\1>|<!--.*?-->", re.IGNORECASE | re.DOTALL)
_ENTITY = re.compile(r"&#?\w+;")
_UNSTORABLE = regex.compile(r"[\p{Cc}\p{Cs}\u200b]")
# Soft hyphens and marks of direction. The two joiners stay: Persian and Indic words need them.
_INVISIBLE = regex.compile(r"(?![\u200c\u200d])\p{Cf}")


def split_passages(text: str) -> Iterator[str]:
    """Yield each line; a long line as runs of whole sentences, up to `PASSAGE_LENGTH` each."""
    for line in join_broken_words(text).splitlines():
        if len(line) <= PASSAGE_LENGTH:
            yield from filter(None, [line.strip()])
            continue
        passage = ""
        for sentence in split_sentences(line):
            for piece in _cut_to_length(sentence):
                if passage and len(passage) + len(piece) >= PASSAGE_LENGTH:
                    yield passage
                    passage = ""
                passage = f"{passage} {piece}" if passage else piece
        yield from filter(None, [passage])


def passages_with(word: str, paragraphs: Iterable[str]) -> str:
    """The first few passages that hold `word` or a longer form of it, one to a line."""
    pattern = re.compile(_pattern(word))
    return first_passages(paragraphs, lambda passage: pattern.search(fold(simplified(passage))))


def first_passages(paragraphs: Iterable[str], is_wanted: Callable[[str], object]) -> str:
    passages = chain.from_iterable(map(split_passages, paragraphs))
    return "\n".join(islice(filter(is_wanted, passages), _PASSAGES_SHOWN))


def words_around(passage: str, word: str) -> str:
    """The few words on each side of `word` in `passage`: about as much as a title holds."""
    pattern, pieces = _pattern(word), passage.split()
    folded = " ".join(map(fold, pieces))
    found = re.search(rf"(?<!\w){pattern}(?!\w)", folded) or re.search(pattern, folded)
    start, stop = found.span() if found else (0, 0)
    first, last = folded.count(" ", 0, start), folded.count(" ", 0, stop)
    return " ".join(pieces[max(0, first - _WORDS_AROUND) : last + _WORDS_AROUND + 1])


def _pattern(word: str) -> str:
    return r"(?:'s)?[\W_]*".join(map(re.escape, parts(simplified(word))))


def _cut_to_length(sentence: str) -> list[str]:
    if len(sentence) <= 2 * PASSAGE_LENGTH:
        return [sentence]
    return textwrap.wrap(sentence, PASSAGE_LENGTH, break_on_hyphens=False)


def plain_text(fragment: str) -> str:
    """One line of text, without tags or entities.

    Services mix markup with unescaped text, of which an HTML parser would lose much: "x<y",
    "vector<int>", "this&not that". So a bare tag counts only if it is closed.
    """
    closed = {"br", "p"} | {name for slash, name, _ in _TAG.findall(fragment.lower()) if slash}

    def stand_in(tag: re.Match[str]) -> str:
        if (name := tag[2].lower()) not in closed and not tag[3]:
            return tag[0]
        return " " if name in _BLOCKS else ""

    text = _TAG.sub(stand_in, _NOT_SHOWN.sub("", fragment))
    return one_line(_ENTITY.sub(lambda entity: unescape(entity[0]), text))


def parse_page(content: bytes) -> html.HtmlElement:
    # Threads cannot share a parser, and it refuses a page that has no element.
    return html.document_fromstring(content + b"<br>", parser=html.HTMLParser(encoding="utf-8"))


def text_of(element: html.HtmlElement) -> str:
    shown = element.xpath(".//text()[not(ancestor::script or ancestor::style)]")
    return one_line("".join(shown))


def one_line(text: str) -> str:
    """JSON can hold control characters and half a surrogate pair, which no file could store."""
    return " ".join(_INVISIBLE.sub("", _UNSTORABLE.sub(" ", text)).split())
