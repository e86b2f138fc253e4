"""Subtitles and captions: SubRip, WebVTT and YouTube's SBV.

pysubs2 is not used: it takes WebVTT's comments and names of cues for text, and misses the times
that Teams writes.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from rarevec.corpus.document import Document, DocumentStream
from rarevec.corpus.readers.markup import without_markup
from rarevec.corpus.readers.records import split_records
from rarevec.files.reading import InputFile

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"\s*({_TIME})(?:\s*-+>\s*|,(?=\S+\s*$))({_TIME})(?:\s+\w+:\S+)*\s*$")
_LINES_BEFORE_A_CUE, _LINES_OF_A_PIECE = 6, 2000
_INSTANT = 0.1
_COMMENT = re.compile(r"\n[^\S\n]*\n(?:NOTE|STYLE|REGION)\b.*(?:\n.*\S.*)*")
_STYLING = re.compile(r"<(?:/?[A-Za-z]|\d+:)[^<>]*>|\{\\[^{}]*\}")
_ENDS_A_SENTENCE = re.compile(r"""[.!?。！？♪\])]["”»]?$""")


def is_subtitles(file: InputFile) -> bool:
    return _is_webvtt(file) or any(map(_TIMING.match, file.opening_lines()[:_LINES_BEFORE_A_CUE]))


def _is_webvtt(file: InputFile) -> bool:
    return file.opening().lstrip().startswith("WEBVTT")


def read_subtitles(file: InputFile) -> DocumentStream:
    return DocumentStream("WebVTT" if _is_webvtt(file) else "SubRip", _pieces(_lines(file)))


def _pieces(lines: Iterator[str]) -> Iterator[Document]:
    """The file is one document, in which a sentence runs on through its cues."""
    continues = False
    while some := list(islice(lines, _LINES_OF_A_PIECE)):
        ended = (line + ("\n" if _ENDS_A_SENTENCE.search(line) else " ") for line in some)
        yield Document("".join(ended), continues=continues)
        continues = True


def _lines(file: InputFile) -> Iterator[str]:
    """Automatic captions scroll: a line comes again above the next, and for an instant alone."""
    last_line = last_end = ""
    cues = (lines for _, lines in split_records(file, _TIMING.match))
    for cue, following in pairwise(chain(cues, [[]])):
        if timing := _TIMING.match(cue[0]):
            (start, end), lines = timing.groups(), _shown(cue, is_last=not following)
            is_passing = len(lines) > 1 or _seconds(end) - _seconds(start) < _INSTANT
            is_scrolled = lines[:1] == [last_line] and start == last_end and is_passing
            yield from lines[is_scrolled:]
            last_line, last_end = lines[-1] if lines else last_line, end


def _shown(cue: list[str], *, is_last: bool) -> list[str]:
    """The lines of a cue, which are followed by the number or the name of the next."""
    if not is_last and len(cue) > 1 and (cue[-2].isspace() or cue[-1].strip().isdigit()):
        cue = cue[:-1]
    text = _STYLING.sub("", _COMMENT.sub("", "".join(cue))).partition("\n")[2]
    return list(filter(None, map(str.strip, without_markup(text).split("\n"))))


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * 60.0**place for place, part in enumerate(parts))
