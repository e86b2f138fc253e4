"""Where a text defines abbreviations: in brackets (Schwartz and Hearst 2003), and in lists."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

from rarevec.model.language_pack import LanguagePack
from rarevec.terms.long_forms import PLAIN, LongFormFinder

_BRACKETS = re.compile(
    r"""[(\[（] (?: (?<=[\w"”+)][ ].) | (?<=[\w"”].) (?![a-z]) )  # after a word, and no plain call
        (?= ( (?: [^()\[\]（）\n]++ | \( \w{1,4} \) ){1,5}+ ) [)\]）] )""",
    re.VERBOSE,
)
_LIST_ENTRY = re.compile(
    r"""[\n;:(\[] [ ]? (?:[-*•][ ])? ( (?=[a-z]?[A-Z][\w-]*?[A-Z\d]) [\w-]{2,10}+ )
        (?: ,[ ] | :[ ] | [ ]?[=–—][ ]? | [ ]-[ ] | \t )
        ( \w [\w '’/-]{5,80}+ ) (?= [\n;.)\]] | $ )""",
    re.VERBOSE,
)
"""As under a table: "BMI, body mass index; CI, confidence interval"."""
_SHORT = regex.compile(
    r"(?=.*\p{L})[\p{L}\d](?:(?:[-/&.,'′]|(?<!\p{Ll}{4}) )?(?:[\p{L}\d]|-?\(\w+\)))*+[.+-]?"
)
_ITEM_END = re.compile("[;,:] |;| = ")
_QUOTES = " \"“”'‘’«»"
_PHRASE_BEFORE = regex.compile(
    r"""(?r) (?: [\w'’′/&+–-] | ,?[ ] | (?<=[\w'′]) , (?=\w) | (?<=\w) \( \w{1,3} \)
        | (?<=\d) \. (?=\d) | (?<=\b\p{Lu}) \. (?=[ ]\p{Ll})  # 2.5, E. coli
        )*+ $""",
    regex.VERBOSE,
)
_LOOKED_BACK = 200
"""Characters before the brackets."""
_LOOKED_AHEAD = 1000
"""Characters in which a single letter must be used again."""
_MOST_LETTERS = 12
"""Of an abbreviation, with its digits."""
_MOST_IN_BRACKETS = 3.0
"""What a match may cost if the long form is in the brackets, since any word may precede them."""


class OtherName(NamedTuple):
    """Two names that a text gives to one thing, as it writes them."""

    first: str
    second: str
    sentence: str


def find_abbreviations(text: str, pack: LanguagePack) -> Iterator[OtherName]:
    """Each is an abbreviation and then its long form."""
    finder = LongFormFinder(pack)
    for brackets in _BRACKETS.finditer(text):
        if pair := _defined_by(brackets, finder):
            yield OtherName(*pair, sentence_around(text, brackets.start(), brackets.end(1) + 1))
    for entry in _LIST_ENTRY.finditer("\n" + text):
        short, long = entry[1], entry[2].strip()
        if _is_short(short) and finder.is_whole(short, long, PLAIN):
            yield OtherName(short, long, sentence_around(text, entry.start(), entry.end() - 1))


def _defined_by(brackets: re.Match[str], finder: LongFormFinder) -> tuple[str, str] | None:
    text, start = brackets.string, brackets.start()
    before = text[max(start - _LOOKED_BACK, 0) : start]
    is_spaced, before = before.endswith(" "), before.rstrip(' "”')
    first, *others = (item.strip(_QUOTES) for item in _ITEM_END.split(brackets[1]))
    first = first.removeprefix("or ").removeprefix("the ").lstrip(_QUOTES)
    if not is_spaced:  # Brackets straight after a word are mostly the call of a function.
        is_short = first.isupper() and len(first) > 1 and _is_short(first)
        long = finder.at_end(first, _last_phrase(before), PLAIN) if is_short else None
        return (first, long) if long and " " in long else None
    is_short = _is_short(first) and (len(first) > 1 or _is_symbol(first, brackets))
    if is_short and (long := finder.at_end(first, _last_phrase(before))):
        return first, long
    last_word = before.rsplit(maxsplit=1)[-1].lstrip('"“([')
    for short, long in [(last_word, first), *((other, first) for other in others[:1])]:
        most = PLAIN if short[1:] == short[1:].lower() else _MOST_IN_BRACKETS
        if len(short) > 1 and _is_short(short) and finder.is_whole(short, long, most):
            return short, long
    return None


def _last_phrase(text: str) -> str:
    phrase = _PHRASE_BEFORE.search(text)
    return phrase[0] if phrase else ""


def _is_short(text: str) -> bool:
    """Whether it has the shape of an abbreviation."""
    if len(text) > 2 * _MOST_LETTERS or not _SHORT.fullmatch(text):
        return False
    is_one = " " not in text or (text.count(" ") == 1 and not (text.istitle() or text.islower()))
    return is_one and sum(map(str.isalnum, text)) <= _MOST_LETTERS


def _is_symbol(letter: str, brackets: re.Match[str]) -> bool:
    """A capital in brackets mostly numbers a list, unless the paragraph goes on to use it."""
    rest = brackets.string[brackets.end() : brackets.end() + _LOOKED_AHEAD].partition("\n")[0]
    is_used = re.search(rf"(?<![.:]) {letter}[ ,.-]", rest) is not None
    return letter.isupper() and letter not in "AI" and is_used


def sentence_around(text: str, start: int, stop: int) -> str:
    """Some words on each side of a span, within its line."""
    before = text[max(start - 100, 0) : start].rpartition("\n")[2]
    after = text[stop : stop + 60].partition("\n")[0]
    before = "…" + before.partition(" ")[2] if len(before) == 100 else before
    after = after.rpartition(" ")[0] + "…" if len(after) == 60 else after
    return " ".join((before + text[start:stop] + after).split())
