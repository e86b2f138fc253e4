"""Which words an abbreviation stands for: the cheapest way to take its letters from them.

As in Ab3P (Sohn et al. 2008), a looser match is likelier to be chance. Each liberty has a cost,
and what a match may cost depends on the abbreviation's length and shape. The costs were chosen on
half of the abstracts that `benchmarks/terms.py` reads.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import regex

from rarevec.model.language_pack import LanguagePack

_NEXT_LETTER = 0.5
"""The cost of a letter that follows the one before it within a word."""
_INNER_LETTER = 1.0
"""The cost of any other letter that does not begin a word."""
_NO_INITIAL = 1.0
"""The further cost of a word that gives letters, but not its first."""
_MINOR_WORD = 0.4
"""The cost of a stop word, a number or a single letter that gives nothing."""
_JOINED_WORD = 0.6
"""The cost of a word that gives nothing, after a hyphen: "insulin-like"."""
_LAST_WORD = 1.0
"""The cost of a last word that gives nothing: "… syndrome"."""
_OTHER_WORD = 1.4
"""The cost of any other word that gives nothing."""
_MISSING = 1.2
"""The cost of a digit that no word gives, or of an x, which stands for any ending."""
_ODD_START = 0.7
"""The cost of beginning after a hyphen, or with a long stop word: "anti-human…", "very low…"."""
_OTHER_ORDER = 1.3
"""The cost of letters in another order than the words. The rest of the match must be plain."""
_PER_LETTER = 1.75
"""What a match may cost for each letter after the first, if the abbreviation looks like one."""
_MOST = 4.8
"""What any match may cost."""
PLAIN = 1.0
"""What a match may cost where little else speaks for it: initials, and one small liberty."""

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in map(chr, range(ord("α"), ord("ω") + 1))
}
_GREEK_NAME = regex.compile("|".join(name for name in _GREEK.values() if len(name) > 3))
_GREEK_INITIALS = str.maketrans({letter: name[0] for letter, name in _GREEK.items()})
_ROMAN = dict(
    zip(["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"], "123456789", strict=True)
)
_PART = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’]s\b)?|\d+")
_CODE = regex.compile(r"\p{L}{3,}-?\d+")
_ISOTOPE = regex.compile(r"^(\d+m?)(\p{L}{1,2})")
_WORD = regex.compile(r"[\w+-]+")
_LOCANTS = regex.compile(r"(?r)(?<![\w-])(?:(?:\d+['′]?|\p{L})[,-])+(?<=-)$")
"""As in the name of a chemical. Its abbreviation may leave them out."""


class _Piece(NamedTuple):
    start: int
    written: str
    letters: str
    digit: str
    """What it stands for if it is a numeral, such as "three" or "III"."""
    is_stop_word: bool
    cost_unused: float


class LongFormFinder:
    def __init__(self, pack: LanguagePack) -> None:
        self._stop_words, self._rules = pack.rules.stop_words, pack.term_rules

    def at_end(self, short: str, text: str, most: float = _MOST) -> str | None:
        """The end of `text` that `short` stands for, at a cost of at most `most`."""
        matches = [match for match in self._matches(short, text) if match[0] <= most]
        return text[-min(matches)[1] :] if matches else None

    def is_whole(self, short: str, text: str, most: float = _MOST) -> bool:
        """Whether `short` stands for all of `text`."""
        return self.at_end(short, text, most) == text

    def _matches(self, short: str, text: str) -> Iterator[tuple[float, int]]:
        """The cost and the length of each end of `text` that may be the long form."""
        letters = _letters(short)
        parts = list(_PART.finditer(text))[-2 * len(letters) - 3 :]
        words = list(map(self._word, parts))
        for order, cost_of_order in _orders(letters).items():
            for at, first in enumerate(words):
                if order[0] not in (first.digit, first.letters[:1]):
                    continue
                locants = _LOCANTS.search(text, 0, first.start)
                start = locants.start() if locants else first.start
                if not _may_stand_for(short, long := text[start:], first):
                    continue
                limit = min(
                    self._most_cost(short, letters, long),
                    cost_of_order + PLAIN if cost_of_order else inf,
                )
                cost = cost_of_order + _start_cost(text[:start], first, long)
                if (cost := cost + _cost(order, words[at:], limit - cost)) <= limit:
                    yield cost, len(long)

    def _word(self, part: regex.Match[str]) -> _Piece:
        written, start = part[0], part.start()
        small = written.lower()
        is_stop_word = small in self._stop_words and (written in "AI" or not written.isupper())
        is_last = part.end() == len(part.string)
        if written in self._rules.copulas or (is_last and is_stop_word and len(written) > 1):
            cost = inf
        elif is_stop_word or len(written) == 1 or written.isdigit() or written in _ROMAN:
            cost = _MINOR_WORD
        elif part.string[start - 1] != " ":
            cost = _JOINED_WORD
        else:
            cost = _LAST_WORD if is_last else _OTHER_WORD
        digit = _ROMAN.get(written) or self._rules.numerals.get(small, "")
        return _Piece(start, written, _plain(written), digit, is_stop_word, cost)

    def _most_cost(self, short: str, letters: str, long: str) -> float:
        """An ordinary word in brackets is seldom an abbreviation, and a list seldom a long form."""
        capitals, is_one_word = sum(map(str.isupper, short)), long.isalpha()
        if len(short) > 1 and short.lower().rstrip(".") in self._stop_words:
            return _INNER_LETTER if short.isupper() and not is_one_word else -inf
        if ", " in long or sum(map(str.isalpha, letters)) == 1:
            return PLAIN * max(capitals - 1, 1)
        if (capitals and not (short.istitle() and short.isalpha())) or _CODE.fullmatch(short):
            return min(_PER_LETTER * (len(letters) - 1), _MOST)
        if is_one_word and len(letters) <= 4:  # A clipping: "Glu", "min".
            is_likely = capitals or long.lower().startswith(letters)
            return _INNER_LETTER * (len(letters) - 1 if is_likely else 1)
        if capitals:
            return PLAIN + _NEXT_LETTER * (len(letters) - 2) if len(letters) > 2 else 0.0
        return 2 * _MINOR_WORD if len(letters) > 2 else 0.0


def _letters(short: str) -> str:
    """The name of a Greek letter counts as that letter."""
    return _plain(_GREEK_NAME.sub(lambda name: name[0][0], short))


def _plain(text: str) -> str:
    """Its letters and digits: small, without accents, and Latin for Greek."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).lower().translate(_GREEK_INITIALS)
    return "".join(filter(str.isalnum, text.lower()))


def _orders(letters: str) -> dict[str, float]:
    """With their costs. A modifier's letter may be moved: "cAMP", "QTc", "99mTc"."""
    swapped, last_first = letters[1::-1] + letters[2:], letters[-1] + letters[:-1]
    moved = swapped, last_first, _ISOTOPE.sub(r"\2\1", letters)
    return dict.fromkeys(moved, _OTHER_ORDER) | {letters: 0.0}


def _start_cost(before: str, first: _Piece, long: str) -> float:
    """Of beginning a long form with the word `first`, after the text `before`."""
    if before[-1:].isalnum():
        return inf
    if first.is_stop_word and long.startswith(f"{first.written} "):
        return _ODD_START if len(first.written) > 3 else inf
    return _ODD_START if before.endswith(("-", "/")) and before[-2:-1].isalnum() else 0.0


def _may_stand_for(short: str, long: str, first: _Piece) -> bool:
    is_quantity = bool(first.digit or first.written.isdigit()) and long.split()[:-1] == [
        first.written
    ]
    is_longer = len(long) >= len(short) + 3 and len(long) >= 2 * len(_letters(short))
    is_code = "_" in long or long.count("(") != long.count(")")
    return is_longer and not (is_code or is_quantity or short in _WORD.findall(long))


def _cost(letters: str, words: Sequence[_Piece], most: float) -> float:
    """Of the best way to take all the `letters` from the `words`, the first from the first."""
    costs = {0: 0.0}  # By how many letters are taken.
    for word in words:
        after = {taken: cost + word.cost_unused for taken, cost in costs.items() if taken}
        for taken, cost in costs.items():
            for count, more in enumerate(_letter_costs(letters[taken:], word), taken + 1):
                after[count] = min(after.get(count, inf), cost + more)
        for taken in range(1, len(letters)):
            if taken in after and (letters[taken].isdigit() or letters[taken] == "x"):
                after[taken + 1] = min(after.get(taken + 1, inf), after[taken] + _MISSING)
        costs = {taken: cost for taken, cost in after.items() if cost <= most}
    return costs.get(len(letters), inf)


def _letter_costs(letters: str, word: _Piece) -> Iterator[float]:
    """The cost of taking the first of `letters` from `word`, then the first two, and so on."""
    if word.digit and letters.startswith(word.digit):
        yield 0.0
        return
    cost, last = 0.0, -1
    for count, letter in enumerate(letters, 1):
        at = word.letters.find(letter, last + 1)
        if at < 0 or (word.is_stop_word and at > last + 1):
            return
        is_plural = count == len(letters) > 1 and letter == "s" == word.letters[-1]
        if at and not (is_plural or word.written[at : at + 1].isupper() or letter.isdigit()):
            cost += _NEXT_LETTER if at == last + 1 else _INNER_LETTER
        cost += _NO_INITIAL * (at > 0 and last < 0)
        last = at
        yield cost
