"""Abbreviations that a text defines in brackets, with their long forms.

The patterns are those of Schwartz and Hearst (2003). The matching is stricter: each word of the
long form that is not a stop word must give its first letter.
"""

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import regex

_BRACKETS = re.compile(
    r"""[(\[（] (?: (?<=[\w"”][ ].) | (?<=[\w"”].) (?![a-z]) )   # after a word, and no plain call
        ([^()\[\]（）\n]{2,120}+) [)\]）]""",
    re.VERBOSE,
)
_SHORT = regex.compile(r"(?=.*\p{L}.*\p{L}|\p{Lu}\d)[\p{L}\d](?:[-/&.]?[\p{L}\d]){1,9}\.?")
_FIRST_ITEM = re.compile(r"(?:or |the )?[\"“'‘«]? ?((?:[^;,]++|[;,](?! ))*+)")
_CLOSING_QUOTES = tuple("\"”'’»")
_PHRASE_BEFORE = regex.compile(r"(?r)(?:[\w'’/&-]|,? |(?<=\d),(?=\d))*+$")
_PART = regex.compile(r"\p{L}+(?:['’]s\b)?|\d+")
_WORD = regex.compile(r"[\w-]+")
_LOCANTS = regex.compile(r"(?r)\d+(?:,\d+)+-$")
"""As in the name of a chemical. Its abbreviation may leave them out."""
_LOOKED_BACK = 200
"""Characters before the brackets."""
_INITIAL = 0
"""The cost of a letter that begins a word."""
_INNER = 1.0
"""The cost of a letter within a word."""
_STOP_WORD = 0.3
"""The cost of a stop word that gives no letter."""


class OtherName(NamedTuple):
    """Two names that a text gives to one thing, as it writes them."""

    first: str
    second: str
    sentence: str


def find_abbreviations(text: str, stop_words: Set[str]) -> Iterator[OtherName]:
    """Each is an abbreviation and then its long form."""
    for brackets in _BRACKETS.finditer(text):
        start, inside = brackets.start(), brackets[1]
        before = text[max(start - _LOOKED_BACK, 0) : start]
        is_spaced, before = before.endswith(" "), before.removesuffix(" ").rstrip('"”')
        # Brackets straight after a word are mostly the call of a function.
        if not before[-1:].isalnum() or not (is_spaced or inside.isupper()):
            continue
        inside = inside if inside.isalnum() else _first_item(inside)
        short = before.rpartition(" ")[2].lstrip('"“(')
        if _is_short(inside):
            phrase = _PHRASE_BEFORE.search(before)
            long = long_form(inside, phrase[0] if phrase else "", stop_words)
            if long and (is_spaced or " " in long):
                yield OtherName(inside, long, sentence_around(text, *brackets.span()))
                continue
        if (
            inside[:1].lower() == short[:1].lower()
            and long_form(short, inside, stop_words) == inside
        ):
            yield OtherName(short, inside, sentence_around(text, *brackets.span()))


def _first_item(inside: str) -> str:
    """Of a list in brackets, without its quotation marks."""
    item = match[1] if (match := _FIRST_ITEM.match(inside)) else ""
    return (item[:-1] if item.endswith(_CLOSING_QUOTES) else item).removesuffix(" ")


def _is_short(text: str) -> bool:
    """Whether it has the shape of an abbreviation."""
    return " " not in text and not text.isdigit() and bool(_SHORT.fullmatch(text))


def long_form(short: str, before: str, stop_words: Set[str]) -> str | None:
    """The end of `before` that `short` stands for, if there is one."""
    if not _is_short(short):
        return None
    capitals = sum(map(str.isupper, short))
    letters = "".join(filter(str.isalnum, short)).lower()
    parts = list(_PART.finditer(before))[-2 * len(letters) :]
    words, costs = [part[0].lower() for part in parts], {}
    for first, part in enumerate(parts):
        if words[first][0] != letters[0] or words[first] in stop_words:
            continue
        locants = None if part[0].isdigit() else _LOCANTS.search(before[: part.start()])
        start = locants.start() if locants else part.start()
        long, begins_word = before[start:], not start or before[start - 1] in " '’"
        is_longer = len(long) >= 2 * len(letters) and short not in _WORD.findall(long)
        if begins_word and is_longer:
            costs[long] = _cost(letters, words[first:], stop_words)
    long = min(costs, key=costs.__getitem__, default="")
    # A word in brackets is seldom an abbreviation, so only plain initials will do for one.
    most = len(letters) - 1 if capitals > 1 else 2 * _STOP_WORD if len(letters) > 2 else -1
    most = min(most, _STOP_WORD) if ", " in long else most
    if len(letters) == 2 and long.isalpha():  # Too many words have any two letters.
        return None
    is_quantity = long.partition(" ")[0].isdigit() and len(long.split()) == 2
    return long if long and costs[long] <= most and not is_quantity else None


def _cost(letters: str, words: Sequence[str], stop_words: Set[str]) -> float:
    """Of the best way to take all the `letters` from the `words`, in order."""
    costs = {0: 0.0}
    for word in words:
        after = {at: cost + _STOP_WORD for at, cost in costs.items() if word in stop_words}
        for at, cost in costs.items():
            if letters[at : at + 1] != word[0]:
                continue
            rest = iter(word[1:])
            for stop in range(at + 1, len(letters) + 1):
                after[stop] = min(after.get(stop, cost), cost)
                if stop == len(letters) or letters[stop] not in rest:
                    break
                is_free = word.isdigit() or (letters[stop:] == "s" and word.endswith("s"))
                cost += _INITIAL if is_free else _INNER
        if not (costs := after):
            break
    return costs.get(len(letters), float("inf"))


def sentence_around(text: str, start: int, stop: int) -> str:
    """Some words on each side of a span, within its line."""
    before = text[max(start - 100, 0) : start].rpartition("\n")[2]
    after = text[stop : stop + 60].partition("\n")[0]
    before = "…" + before.partition(" ")[2] if len(before) == 100 else before
    after = after.rpartition(" ")[0] + "…" if len(after) == 60 else after
    return " ".join((before + text[start:stop] + after).split())
