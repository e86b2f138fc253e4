"""Finding the lists of references among a document's lines."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

import regex

from rarevec.text.language import known_languages, language_section

_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
_NUMBER = r"(?:\[[\w+ ]{1,12}\]|［\d+］|\(?\d{1,3}[.)]?(?=\s|\p{Lu})|[•↑^])\s*+"
_SURNAME = r"(?:\p{Ll}{1,3}[ '’]){0,2}\p{Lu}[\p{L}'’-]++(?: \p{Lu}[\p{L}'’-]++)?"
_INITIALS_LAST = rf"{_SURNAME}(?:, ?\p{{Lu}}[.,]|,? \p{{Lu}}{{1,3}}(?:[.,:]| \())"
_INITIALS_FIRST = rf"(?:\p{{Lu}}\.[ -]?){{1,3}}{_SURNAME}(?:[.,:]| \p{{Ll}}{{1,3}} \p{{Lu}}\.)"
_AUTHOR = regex.compile(rf"(?:{_NUMBER})?(?:{_INITIALS_LAST}|{_INITIALS_FIRST})")
_OPENING = regex.compile(
    rf"{_NUMBER}|{_AUTHOR.pattern}|{_SURNAME}, \p{{Lu}}\p{{L}}+(?: \p{{Lu}}\p{{L}}*)?[.,:]"
    r"|[—_-]{3}"
    rf"|(?:\p{{Lu}}[\p{{L}}.&-]*+,? (?:\p{{Ll}}{{1,3}} |& ){{0,2}}){{1,9}}\(?{_YEAR}\)?[.:]"
    r"|\p{Han}{2,4}[,，、.．]\s?(?:\p{Han}{2,4}[,，、.．]|\d{4}|《)"
)
_DETAIL = regex.compile(
    rf"\({_YEAR}(?:, [^()]{{3,15}})?\)(?:[.,:]|$| \p{{Lu}})|[.,，．] ?{_YEAR}(?:[.;:,，．。(]|$)"
    rf"|\b{_YEAR}(?: \w{{3}}(?: \d+)?)?; ?\d|\d\)?[:,：] ?\d+ ?[-–] ?\d|\b(?:pp?|[Vv]ol|S)\. ?\d"
    rf"|\b(?i:doi|isbn|arxiv)\b|https?://|\[[A-Z]{{1,2}}(?:/OL)?\]"
    rf"|[,:] [\p{{L}}. ]{{3,30}} {_YEAR}\.?$"
)
_HAS_YEAR = regex.compile(rf"(?<!\d){_YEAR}(?!\d)")
_WORD = regex.compile(r"\p{Han}{1,2}|[^\s\p{Han}]+")
_PLAIN_WORD = regex.compile(r"\p{Han}+|[\p{Ll}'’-]+")
_ANY_HEADING = regex.compile(r"[\p{Lu}\p{Han}\d][^,，;]{0,70}(?<![.。)\]-])")
_MARK = regex.compile(r"[.,:;()\[\]/，．：；。]|\d+|\b\p{Lu}{1,2}\b")

_LONGEST_ENTRY = 900
"""Characters: room for some fifty authors."""
_LONGEST_GAP = 260
"""Characters without a name, year or page: three lines of a long title."""
_MOST_PLAIN = 0.6
"""Share of words in lower case without punctuation. English prose has about 0.8."""
_FEWEST_MARKS = 1 / 3
"""Stops, numbers and initials to a word. Prose has about half as many, and entries twice."""
_FEWEST_UNHEADED = 5
"""Entries that begin with an author's initials and surname, where no heading announces them."""
_LEAST_BEFORE = 1 / 3
"""Share of the lines that precede such a list. A file that is mostly a list is read."""
_FULL_LINE = 0.75
"""Share of the longest line's characters."""


def has_reference_heading(text: str) -> bool:
    return _heading().search(f"\n{text}") is not None


def is_prose(text: str) -> bool:
    """It may have names and years, but far fewer than entries have."""
    return len(_MARK.findall(text)) < _FEWEST_MARKS * len(_WORD.findall(text))


def reference_lists(lines: Sequence[str], *, are_wrapped: bool) -> Iterator[range]:
    """Each list with its heading. `lines` have no space around them, and none is empty.

    A line is a whole paragraph unless they `are_wrapped`.
    """
    at, was_headed = 0, False
    while at < len(lines):
        end, is_list = at + 1, False
        if _heading().fullmatch(f"\n{lines[at]}"):
            first = at + 1 + _is_subheading(lines, at + 1)
            if first < len(lines) and _opens_list(lines[first]):
                end = _end_of_list(lines, first, are_wrapped)
                is_list = any(map(_HAS_YEAR.search, lines[first:end]))
                is_list = is_list and not is_prose(" ".join(lines[first:end]))
            was_headed |= is_list
        elif _AUTHOR.match(lines[at]):
            # Some journals print no heading, and a figure may interrupt a list.
            end = _end_of_list(lines, at, are_wrapped)
            signs = (_AUTHOR.match, _HAS_YEAR.search, _DETAIL.search)
            fewest = min(sum(map(bool, map(find, lines[at:end]))) for find in signs)
            is_list = fewest >= _FEWEST_UNHEADED and (was_headed or at >= _LEAST_BEFORE * end)
        if is_list:
            yield range(at, end)
        at = max(end, at + 1)


@cache
def _heading() -> re.Pattern[str]:
    """In any language, since a file's own is told only from the text that is read."""
    names = (
        "".join(name.split())
        for language in known_languages()
        for name in language_section(language.code).get("reference_headings", "").split(",")
    )
    # A heading may be set with spaces between its letters.
    spellings = "|".join(" ?".join(name) for name in names if name)
    number = r"(?:[\dIVX]{1,4}(?:\.\d+)*[.)]? ?|[A-Z][.)]? |[一二三四五六七八九十]+、|[■\[【] ?)?"
    return re.compile(rf"\n(?=.{{2,45}}+$){number}(?i:{spellings}) ?[:：.\]】¶]?$", re.MULTILINE)


def _opens_list(line: str) -> bool:
    return bool(_OPENING.match(line) or (_is_bibliographic(line) and _HAS_YEAR.search(line)))


def _is_subheading(lines: Sequence[str], at: int) -> bool:
    return (
        at < len(lines) and bool(_ANY_HEADING.fullmatch(lines[at])) and not _opens_list(lines[at])
    )


def _is_bibliographic(line: str) -> bool:
    if _AUTHOR.match(line):
        return True
    if not _DETAIL.search(line):
        return False
    words = _WORD.findall(line)
    plain = sum(map(bool, map(_PLAIN_WORD.fullmatch, words)))
    return plain < _MOST_PLAIN * len(words) or bool(_OPENING.match(line))


def _end_of_list(lines: Sequence[str], start: int, are_wrapped: bool) -> int:
    """The list ends with its last entry before prose, or before a heading that no entry follows."""
    end, gap = start, 0
    for at in range(start, len(lines)):
        if len(line := lines[at]) > _LONGEST_ENTRY:
            break
        if len(line) > _LONGEST_GAP and is_prose(line):
            break
        if _is_bibliographic(line):
            # After lines that tell nothing, a paragraph needs more than a year to be an entry.
            if gap and not are_wrapped and not _OPENING.match(line):
                break
            end, gap = at + 1, 0
        elif (gap := gap + len(line)) > _LONGEST_GAP or _ends_list(lines, at, are_wrapped):
            break
    if are_wrapped and end > start:  # The last entry's title and publisher.
        full = _FULL_LINE * max(map(len, lines[start:end]))
        while end < at + 1 and len(lines[end - 1]) > full and not _ends_list(lines, end, True):
            if lines[end - 1].endswith(".") and len(lines[end]) > full:
                break
            end += 1
    return end


def _ends_list(lines: Sequence[str], at: int, are_wrapped: bool) -> bool:
    line, previous = lines[at], lines[at - 1]
    if not _ANY_HEADING.fullmatch(line) or _OPENING.match(line):
        return False
    is_inside_entry = are_wrapped and not (previous[-1] in ".)" or _DETAIL.search(previous[-60:]))
    if is_inside_entry or (are_wrapped and len(line) > _FULL_LINE * max(len(previous), 60)):
        return False
    return not (
        at + 1 < len(lines) and _OPENING.match(lines[at + 1]) and _opens_entry(lines, at + 1)
    )


def _opens_entry(lines: Sequence[str], at: int) -> bool:
    return any(map(_is_bibliographic, lines[at : at + 2]))
