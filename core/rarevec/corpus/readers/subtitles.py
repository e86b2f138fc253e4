"""Subtitles and captions: SubRip and WebVTT."""

import re
from collections.abc import Iterator
from itertools import islice

from rarevec.corpus.document import Document, DocumentStream
from rarevec.corpus.readers.markup import without_markup
from rarevec.corpus.readers.records import split_records
from rarevec.files.reading import InputFile

_TIME = r"(\d+:)?\d\d?:\d\d?[.,]\d+"
_TIMING = re.compile(rf"\s*{_TIME}\s*(-+>|,)\s*{_TIME}")
_LINES_BEFORE_A_CUE, _BLOCKS_AT_ONCE = 6, 2000
_NOT_A_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)")
_BEFORE_MINUTES = re.compile(r"(?<![\d:])(?=\d+:\d+[.,])")
_TIME_OF_A_WORD = re.compile(rf"<{_TIME}>")
_ENDS_A_SENTENCE = re.compile(r"""[.!?。！？♪\])]["”»]?$""")


def is_subtitles(file: InputFile) -> bool:
    return _is_webvtt(file) or any(map(_TIMING.match, file.opening_lines()[:_LINES_BEFORE_A_CUE]))


def _is_webvtt(file: InputFile) -> bool:
    return file.opening().lstrip().startswith("WEBVTT")


def read_subtitles(file: InputFile) -> DocumentStream:
    is_webvtt = _is_webvtt(file)
    return DocumentStream("WebVTT" if is_webvtt else "SubRip", _pieces(_lines(file, is_webvtt)))


def _pieces(lines: Iterator[str]) -> Iterator[Document]:
    """The file is one document, in which a sentence runs on through its cues."""
    continues = False
    while some := list(islice(lines, _BLOCKS_AT_ONCE)):
        ended = (line + ("\n" if _ENDS_A_SENTENCE.search(line) else " ") for line in some)
        yield Document("".join(ended), continues=continues)
        continues = True


def _lines(file: InputFile, is_webvtt: bool) -> Iterator[str]:
    from pysubs2 import SSAFile

    blocks = (_cue(lines, is_webvtt) for _, lines in split_records(file, str.isspace))
    last_line, last_end = "", 0
    while some := list(islice(blocks, _BLOCKS_AT_ONCE)):
        for cue in SSAFile.from_string("".join(some), "srt"):
            lines = list(filter(None, map(str.strip, without_markup(cue.plaintext).split("\n"))))
            # Automatic captions scroll, so that each line is shown in three cues.
            is_scrolled = lines[:1] == [last_line] and cue.start <= last_end
            yield from lines[is_scrolled:]
            last_line, last_end = lines[-1] if lines else last_line, cue.end


def _cue(block: list[str], is_webvtt: bool) -> str:
    """The block as SubRip, since pysubs2 takes WebVTT's comments and names of cues for text."""
    lines = block[block[0].isspace() :]
    timing = next((at for at, line in enumerate(lines) if _TIMING.match(line)), None)
    is_note = is_webvtt and _NOT_A_CUE.match("".join(lines[:1]))
    if timing is None:
        return "" if is_note else "".join(lines)
    lines = [_BEFORE_MINUTES.sub("0:", line) if _TIMING.match(line) else line for line in lines]
    return _TIME_OF_A_WORD.sub("", "".join(lines[timing if is_note or timing == 1 else 0 :]))
