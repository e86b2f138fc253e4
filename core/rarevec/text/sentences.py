"""Where the sentence around a word begins and ends."""

import re
from functools import cache

import regex

from rarevec.text.language import Language, language_section

_REACH = 1000
"""Characters on each side, within which a sentence's ends are sought."""
_END = regex.compile(
    r"""
    \n
    | [。！？] [”’」』）]*
    | [.!?] (?: [ ]?» | [”"’')\]“] )* (?= \s+ [«„“"‘'(\[¿¡]* [ ]? [\p{Lu}\p{Han}§] )
    | [.!?] (?<= \p{Ll}{2}. ) (?= \p{Lu} \p{Ll}+ [ ,] )  # A space was lost.
    """,
    regex.VERBOSE,
)
_LIST_MARK = re.compile(r"\s*(?:(?:[-*•]|\(?\d{1,3}[a-z]?[.)]|\([a-z]\))\s+)?")
_LONGEST_ABBREVIATED = 12
"""Characters."""


def sentence_span(text: str, start: int, stop: int, language: Language) -> tuple[int, int]:
    """That of the sentence which holds `text[start:stop]`, without a list's mark before it."""
    first, last = max(start - _REACH, 0), min(stop + _REACH, len(text))
    first = max(text.rfind("\n", first, start), first)
    abbreviated = _abbreviated(language.code)
    for end in _END.finditer(text, first, last):
        at = end.start()
        if text[at] == "." and abbreviated.search(text, max(at - _LONGEST_ABBREVIATED, 0), at):
            continue
        if end.end() <= start:
            first = end.end()
        elif end.end() >= stop:
            last = end.end()
            break
    mark = _LIST_MARK.match(text, first, start)
    return mark.end() if mark else first, first + len(text[first:last].rstrip())


@cache
def _abbreviated(code: str) -> regex.Pattern[str]:
    """What may stand before a point that ends no sentence: an initial, or one of a list."""
    listed = language_section(code).get("abbreviated", "").split()
    alternatives = "|".join([r"(?<!\d )\p{L}", *listed])  # After a number, a letter is a unit.
    return regex.compile(rf"(?<![\w°/-])(?:{alternatives})$", regex.IGNORECASE)
