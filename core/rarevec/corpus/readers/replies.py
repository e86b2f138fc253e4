"""The lines of an e-mail that say who wrote it, or who wrote what it quotes."""

import re
from collections.abc import Iterator

from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_LONGEST_ATTRIBUTION = 250
"""Characters."""
_MOST_HEADERS = 8
_LONGEST_SIGNATURE = 8
"""Lines: twice what is thought polite."""
_ADDRESS = re.compile(r"\w(@| at )[\w-]+\.\w|<[^<>\s]+@")
_DATE = re.compile(
    r"(19|20)\d\d\D.{,30}?\d[:.]\d\d|\d[./-]\d\d?[./-]\d\d"
    r"|\d \w+\.?,? (19|20)\d\d|\d, (19|20)\d\d"
)
_WROTE = re.compile(
    r"\b(wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev"
    r"|napisał|пишет|написал)|写道"
)
_FROM = re.compile(r"\*?(From|Von|De|Da|Van|Från|Fra|Od|От|发件人|寄件者|差出人)\s?[:：]")
_HEADER = re.compile(r"\*?[^\W\d][\w -]{,16}\s?[:：]")
_RULE = re.compile(r"-{2,} ?[^\W\d][\w' ]{,40}-{2,}|_{8,}|Begin forwarded message:")


def without_attributions(file: InputFile, text: str) -> str:
    """What a message quotes stays."""
    lines = text.split("\n")
    dropped: set[int] = set()
    for span in _attributions(lines):
        if file.leaves_out(Extra.SENDERS, "\n".join(lines[span.start : span.stop])):
            dropped.update(span)
    return "\n".join(line for at, line in enumerate(lines) if at not in dropped)


def _attributions(lines: list[str]) -> Iterator[range]:
    bare = [line.lstrip("> \t").rstrip() for line in lines]
    depths = [line[: len(line) - len(line.lstrip("> \t"))].count(">") for line in lines]
    at = 0
    while at < len(lines):
        if lines[at].lstrip("> ") == "-- ":
            span = _signature(bare, depths, at)
        elif _FROM.match(bare[at]):
            span = _headers(bare, at)
        else:
            span = _introduction(bare, depths, at)
        if span:
            yield span
        at = max(at + 1, span.stop)


def _introduction(bare: list[str], depths: list[int], at: int) -> range:
    """Such as "On Monday, Ana wrote:". It has two of an address, a date, that verb and a quote."""
    line = bare[at]
    if not line.endswith((":", "：", ">")) or len(line) > _LONGEST_ATTRIBUTION:
        return range(0)
    above = bare[at - 1] if at and depths[at - 1] == depths[at] else ""
    is_wrapped = len(above) < _LONGEST_ATTRIBUTION and not above.endswith((".", "!", "?", ":"))
    start = at - bool(is_wrapped and _DATE.search(above) and not _DATE.search(line))
    line = " ".join(bare[start : at + 1])
    below = (n for n in range(at + 1, min(at + 4, len(bare))) if bare[n])
    opens_quote = depths[next(below, at)] > depths[at]
    has_address, has_date, has_verb = (
        bool(sign.search(line)) for sign in (_ADDRESS, _DATE, _WROTE)
    )
    # Prose may give an address and a date, too.
    is_sure = opens_quote or has_verb or ("<" in line and has_address)
    has_two = opens_quote + has_address + has_date + has_verb >= 2
    return range(start, at + 1) if is_sure and has_two else range(0)


def _headers(bare: list[str], at: int) -> range:
    """Those that Outlook puts above a quoted message, and any program above a forwarded one."""
    end, labels = at, 0
    while end < len(bare) and labels < _MOST_HEADERS:
        if _HEADER.match(bare[end]):
            labels += 1
        elif "@" not in bare[end] and ";" not in bare[end - 1][-1:]:  # Recipients run on.
            break
        end += 1
        if not bare[end - 1]:
            break
    if labels < 3 or not any(map(_DATE.search, bare[at:end])):
        return range(0)
    ruled = (n for n in range(max(at - 2, 0), at) if _RULE.fullmatch(bare[n]))
    return range(next(ruled, at), end)


def _signature(bare: list[str], depths: list[int], at: int) -> range:
    """From the usual mark to the end of the message, or to a blank line before what it quotes."""
    reach = range(at + 1, min(at + _LONGEST_SIGNATURE + 2, len(bare) + 1))
    ends = (n for n in reach if n == len(bare) or depths[n] != depths[at] or not bare[n])
    return range(at, next(ends, at))
