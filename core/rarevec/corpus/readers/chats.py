"""Chats and transcripts: lines that begin with a time and a sender, in one recurring layout.

A name with no time is not enough, since plays, interviews and glossaries have those too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, dropwhile, pairwise

from rarevec.corpus.document import Document
from rarevec.corpus.readers.notices import is_notice
from rarevec.corpus.readers.plain_text import text_pieces
from rarevec.corpus.readers.typed import without_italics
from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_LINES_BEFORE_A_TURN = 12
"""A title, a date and a list of those present."""
_CHARACTERS_JUDGED = 1 << 14
_FEWEST_TURNS = 3
_SHARE_OF_TURNS = 0.1
"""Of the lines. A message may have many, and a manual that quotes a chat has far more."""
_SHARE_SIGNED, _SHARE_SIGNED_BY_ONE = 0.5, 0.8
"""Of the lines with a time, by several senders or by one. With fewer it is a diary or a log."""
_SHARE_OF_NEW_NAMES = 0.75
"""Of the turns. With more, they are the headings of a timetable."""
_SHARE_OF_ENTRIES = 0.15
"""Of the turns. With more lines of prose that have a time and no sender, it is a diary."""

_SPACE = r"[^\S\n]"
_DATE = (
    r"(?:\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?|\d\d?[ -][^\W\d]{3,9}\.?[ -]\d{2,4}"
    r"|(?:[^\W\d]{3,9},? )?[^\W\d]{3,9}\.? \d\d?,? \d{4}|\d\d?/\d\d?|Today|Yesterday)"
)
_SECONDS = rf"(?:[:.]\d\d?)?(?:[.,]\d{{1,3}})?Z?(?:{_SPACE}?[AaPp]\.?{_SPACE}?[Mm]\b\.?)?"
_TIME = rf"\d\d?:\d\d{_SECONDS}"
# Languages put words of their own before the time, as in "klo 9.15" and "下午9:15", or after it.
_DATED = (
    rf"(?:{_DATE}[,،]?{_SPACE}?(?:[^\W\d]{{1,4}}\.?{_SPACE}?)?\d\d?(?:[:.]| h )\d\d{_SECONDS}"
    rf"(?:(?:{_SPACE}[^\d\s\]:-]{{1,12}}){{1,2}}(?=\]| - ))?|{_TIME}, {_DATE})"
)
_STAMP = rf"[\[(]?(?:(?P<dated>{_DATED})|{_TIME})(?: UTC)?[\])]?"
_NAME = r"[^\s:：][^:：\t\n]{,90}?"
_WORD = r"[^\s:<>\[\]!?]{1,30}+"
# It may be one word in small letters, or have such words within, but it does not end as prose does.
_WRITTEN_AS_A_NAME = rf"(?![\d(]){_WORD}(?:(?: {_WORD}){{,5}}? (?![a-zà-ÿа-я]){_WORD})??"
_START = r"^[\u200e\u200f\ufeff]*+"
_LAYOUTS = (
    # IRC: "[09:15] <ana> Hello", or with tabs. A mark such as "-!-" opens a notice.
    rf"{_START}(?:(?:(?:\w{{3}} \d\d )?{_STAMP}{_SPACE}++)?"
    rf"(?:<[ @+%~&]?(?P<who>[^\s<>/]{{1,30}})>{_SPACE}"
    rf"|(?P<event>\*\*\*|-!-|===|<--|-->|---?|\*(?=\t))(?={_SPACE}))"
    rf"|\[?{_TIME}\]?(?={_SPACE}+\* ))",
    rf"{_START}{_STAMP}\t(?:(?P<event><--|-->|--)|(?P<who>{_NAME}):?)\t",
    # WhatsApp, Zoom's chat and most others: "3/2/24, 09:15 - Ana: Hello".
    rf"{_START}{_STAMP}(?:{_SPACE}[-–]|:)?{_SPACE}++"
    rf"(?:(?P<who>{_NAME}) ?(?::(?=\s|$)|：))?",
    # Transcripts: "Ana   0:05" above the words, or "Ana (0:05): Hello".
    rf"{_START}\[?(?P<who>{_WRITTEN_AS_A_NAME})\]?(?::| [-–—])?{_SPACE}++{_STAMP}"
    rf"(?:(?<=[\])]):?{_SPACE}|:{_SPACE}|:?{_SPACE}*+$)",
    # The same with the time first, or with a span of time on a line of its own.
    rf"{_START}(?:[\d:.,]++ --> [\d:.,]++\n|{_STAMP}(?:{_SPACE}[-–])?{_SPACE}++)"
    rf"(?P<who>{_WRITTEN_AS_A_NAME}){_SPACE}*+$(?=\n++[^\d\[(\n])",
)
_SIGN_OF_A_TURN = re.compile(r"\d[:.]\d|\d h \d|^<", re.MULTILINE)
# The level of a line in a program's log, or the beginning of a sentence.
_NO_SENDER = re.compile(
    r"(?i:\b(trace|debug|info|notice|warn(ing)?|error|fatal|critical)\b)|( [a-z]++,?){3}|\w\[\d+\]"
)
_ENTRY = re.compile(r"(?:\S++ ){8}|(?:\S++ ){3}.*[.!?]$")
"""It is longer than most notices, or ends as a sentence."""
_CLAUSE = re.compile(r"( [a-z]++,?){4}")
_IN_A_MESSAGE = re.compile(
    r"""
    (?P<mention> @\d{7,}+ | @\u2068[^\u2068\u2069\n]*+\u2069 )
    | \A\ *+\u200e.* | \u200e\S++(?:\ \S++){,3}$          # An iPhone marks all that it adds.
    | ^\{[A-Z][a-z]++\}$                                # Discord's "{Attachments}".
    | \A\ *+ (?: <[^<>\n]*+> | null | \w++\ omitted | \S+\.\w{3,4}\ \([^()\n]++\) ) \ *+$
    | <\w++(?:\ \w++){2,4}>\ *+$                        # As in "<This message was edited>".
    """,
    re.VERBOSE | re.MULTILINE,
)


def is_chat(file: InputFile) -> bool:
    return find_layout("\n".join(file.opening_lines())) is not None


def find_layout(text: str) -> re.Pattern[str] | None:
    """The pattern of what stands before each message, if `text` begins as a chat does."""
    lines = [line for line in text[:_CHARACTERS_JUDGED].split("\n") if line.strip()]
    if not _SIGN_OF_A_TURN.search(top := "\n".join(lines[:_LINES_BEFORE_A_TURN])):
        return None
    text = "\n".join(lines)
    fitting = (layout for layout in _layouts() if layout.search(top) and _recurs(layout, text))
    return next(fitting, None)


@cache
def _layouts() -> list[re.Pattern[str]]:
    return [re.compile(layout, re.MULTILINE) for layout in _LAYOUTS]


def _recurs(layout: re.Pattern[str], text: str) -> bool:
    found = [turn for turn in layout.finditer(text) if not turn.groupdict().get("event")]
    senders = Counter(who for turn in found if (who := turn["who"]))
    turns = sum(count for who, count in senders.items() if not _NO_SENDER.search(who))
    # Tags such as "<p>" and "<unk>" begin lines too.
    is_tagged = found and found[0][0].startswith("<") and (len(senders) < 2 or "</" in text)
    return (
        turns >= max(_FEWEST_TURNS, _SHARE_OF_TURNS * text.count("\n"))
        and turns >= (_SHARE_SIGNED if len(senders) > 1 else _SHARE_SIGNED_BY_ONE) * len(found)
        and len(senders) <= _SHARE_OF_NEW_NAMES * turns
        and not is_tagged
        and _count_entries(found, senders) < max(2, _SHARE_OF_ENTRIES * turns)
    )


def _count_entries(turns: list[re.Match[str]], senders: Iterable[str]) -> int:
    """A program's notices come first, or name a sender, or end alike."""
    unsigned = (turn for turn in dropwhile(lambda turn: not turn["who"], turns) if not turn["who"])
    lines = (turn.string[turn.end() :].partition("\n")[0] for turn in unsigned)
    entries = (line for line in lines if not any(who in line for who in senders))
    return len({tuple(line.split()[-2:]) for line in entries if _ENTRY.match(line)})


def read_chat(file: InputFile) -> Iterator[Document]:
    """The file is one document, with a piece for each message."""
    if (layout := find_layout("\n".join(file.opening_lines()))) is None:
        text = "its lines do not begin with a time and a sender, as a chat's do."
        raise file.error(text, settings=("format",))
    line, continues = 1, False
    for piece in text_pieces(file):
        for lines, said in _messages(file, layout, piece):
            if said:
                yield Document(without_italics(said), continues=continues, place=f"line {line}")
                continues = True
            line += lines


def without_speakers(file: InputFile, documents: Iterator[Document]) -> Iterator[Document]:
    """The documents of a word processor's file, which may be a transcript, as Teams saves them."""
    if (first := next(documents, None)) is None:
        return
    layout = find_layout(first.text)
    for document in chain([first], documents):
        if layout:
            text = "".join(said for _, said in _messages(file, layout, document.text))
            document = replace(document, text=text)
        yield document


def _messages(file: InputFile, layout: re.Pattern[str], text: str) -> Iterator[tuple[int, str]]:
    """For each turn, and for what precedes the first: how many lines it has, and what was said."""
    for turn, following in pairwise(chain([None], layout.finditer(text), [None])):
        whole = text[turn.start() if turn else 0 : following.start() if following else None]
        said = (_said(file, turn, whole[len(turn[0]) :]) if turn else whole).strip()
        yield whole.count("\n"), said and f"{said}\n"


def _said(file: InputFile, turn: re.Match[str], text: str) -> str:
    parts, (first, _, rest) = turn.groupdict(), text.partition("\n")
    # Android's notices have a dash where a log of one's own has only a space.
    is_unsigned = parts["dated"] and not parts["who"] and turn[0].rstrip()[-1] in "-–:"
    is_event = parts.get("event") or is_unsigned
    if not first.startswith(" \u200e") and _CLAUSE.search(parts["who"] or ""):
        text = f"{parts['who']}:{text}"  # It is no sender, but the beginning of a sentence.
    if (is_event or is_notice(first)) and file.leaves_out(Extra.NOTICES, first):
        text = rest

    def added(found: re.Match[str]) -> str:
        kind = Extra.SENDERS if found["mention"] else Extra.NOTICES
        return "" if file.leaves_out(kind, found[0]) else found[0]

    text = _IN_A_MESSAGE.sub(added, text)
    return text if file.leaves_out(Extra.SENDERS, turn[0]) else turn[0] + text
