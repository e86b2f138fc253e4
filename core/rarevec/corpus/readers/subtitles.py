"""Subtitles and captions: SubRip, WebVTT and YouTube's SBV.

pysubs2 is not used: it takes WebVTT's comments and names of cues for text, and misses the times
that Teams writes.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, pairwise

from rarevec.corpus.document import Document, DocumentStream
from rarevec.corpus.readers.markup import without_markup
from rarevec.corpus.readers.notices import is_notice
from rarevec.corpus.readers.records import split_records
from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile
from rarevec.text.words import with_plain_spaces

_TIME = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"\s*({_TIME})(?:\s*-+>\s*|,(?=\S+\s*$))({_TIME})(?:\s+\w+:\S+)*\s*$")
_LINES_BEFORE_A_CUE, _CUES_OF_A_PIECE = 6, 2000
_INSTANT = 0.1
_COMMENT = re.compile(r"\n[^\S\n]*\n(?:NOTE|STYLE|REGION)\b.*(?:\n.*\S.*)*")
_STYLING = re.compile(r"<(?:/?[A-Za-z]|\d+:)[^<>]*>|\{\\[^{}]*\}")
_ENDS_A_SENTENCE = re.compile(r"""[.!?。！？♪\])]["”»]?$""")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)? ([^<>]+)>")
_SPEAKER = re.compile(r"(?:- ?|>> ?)?((?:[^\s:.!?]{1,30}+\.? ?){1,6}+)[:：](?: |$)")
_SHARE_NAMED = 0.6
"""Of the cues, in a meeting's transcript. A name that comes once is then a speaker too."""
_FEWEST_TURNS = 3
"""Of a speaker elsewhere, unless the name is in capitals. Fewer may be a word such as "Look:"."""


def is_subtitles(file: InputFile) -> bool:
    return _is_webvtt(file) or any(map(_TIMING.match, file.opening_lines()[:_LINES_BEFORE_A_CUE]))


def _is_webvtt(file: InputFile) -> bool:
    return file.opening().lstrip().startswith("WEBVTT")


def read_subtitles(file: InputFile) -> DocumentStream:
    return DocumentStream("WebVTT" if _is_webvtt(file) else "SubRip", _pieces(file))


def _pieces(file: InputFile) -> Iterator[Document]:
    """The file is one document, in which a sentence runs on through its cues."""
    cues, continues = _cues(file), False
    while some := list(islice(cues, _CUES_OF_A_PIECE)):
        lines = _spoken(file, some)
        ended = (line + ("\n" if _ENDS_A_SENTENCE.search(line) else " ") for line in lines)
        yield Document("".join(ended), continues=continues)
        continues = True


def _spoken(file: InputFile, cues: list[list[str]]) -> Iterator[str]:
    """Without the names of speakers, and captions such as "[Music]"."""
    speakers, names_above = _speakers(cues), _names_above(cues)
    for cue in cues:
        is_named = len(cue) > 1 and cue[0] in names_above
        for line in cue[is_named and file.leaves_out(Extra.SENDERS, cue[0]) :]:
            found = _SPEAKER.match(line)
            if found and found[1] in speakers and file.leaves_out(Extra.SENDERS, found[1]):
                line = line[found.end() :]
            if line and not (is_notice(line) and file.leaves_out(Extra.NOTICES, line)):
                yield line


def _speakers(cues: list[list[str]]) -> set[str]:
    """What stands before a colon at the start of lines, if it recurs or is written as a name."""
    turns = Counter(found[1] for cue in cues for line in cue if (found := _SPEAKER.match(line)))
    is_meeting = turns.total() >= max(_SHARE_NAMED * len(cues), 2)
    return {
        name
        for name, count in turns.items()
        if name.isupper()
        or (is_meeting and (count > 1 or _is_name(name)))
        or (count >= _FEWEST_TURNS and _is_name(name))
    }


def _names_above(cues: list[list[str]]) -> set[str]:
    """Teams gives the speaker the first line of every cue."""
    turns = Counter(cue[0] for cue in cues if len(cue) > 1 and _is_name(cue[0]))
    recurring = sum(count for count in turns.values() if count > 1)
    return set(turns) if recurring >= _SHARE_NAMED * len(cues) else set()


def _is_name(text: str) -> bool:
    """Within it may be small words, as in "Ana de Wit"."""
    words = text.split()
    return not (
        words[0].islower() or words[-1].islower() or _ENDS_A_SENTENCE.search(text.rstrip(")"))
    )


def _cues(file: InputFile) -> Iterator[list[str]]:
    """Automatic captions scroll: a line comes again above the next, and for an instant alone."""
    last_line = last_end = ""
    cues = (lines for _, lines in split_records(file, _TIMING.match))
    for cue, following in pairwise(chain(cues, [[]])):
        if timing := _TIMING.match(cue[0]):
            (start, end), lines = timing.groups(), _shown(file, cue, is_last=not following)
            is_passing = len(lines) > 1 or _seconds(end) - _seconds(start) < _INSTANT
            is_scrolled = lines[:1] == [last_line] and start == last_end and is_passing
            if new := lines[is_scrolled:]:
                yield new
            last_line, last_end = lines[-1] if lines else last_line, end


def _shown(file: InputFile, cue: list[str], *, is_last: bool) -> list[str]:
    """The lines of a cue, which are followed by the number or the name of the next."""
    if not is_last and len(cue) > 1 and (cue[-2].isspace() or cue[-1].strip().isdigit()):
        cue = cue[:-1]
    text = _COMMENT.sub("", "".join(cue)).partition("\n")[2]
    text = _VOICE.sub(lambda v: "" if file.leaves_out(Extra.SENDERS, v[1]) else f"{v[1]}: ", text)
    text = with_plain_spaces(without_markup(_STYLING.sub("", text)))
    return list(filter(None, map(str.strip, text.split("\n"))))


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * 60.0**place for place, part in enumerate(parts))
