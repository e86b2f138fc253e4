"""Words that a hyphen at a line's end broke: at a syllable, or at a compound's own hyphen."""

from collections import Counter

import regex

LINE_END = "\r"
"""Where the page's width ended a line."""

_BROKEN = regex.compile(r"\b(?<!\w-)(\w++(?:-\w++)*+)[-¬\u2010]\r(\w++(?:-\w++)*+)(\S*+) ?")
_SHORTEST_PART = 3
"""Letters. Shorter words are as often syllables."""
_FEWEST_TELLING = 3
"""Breaks, all at a compound's hyphen, that show a text to be set without hyphenation."""
_AROUND_WORDS = ".,;:!?()[]\"'“”‘’«»„"


def mended(text: str) -> str:
    """The end of each broken word moves up a line, so the lines are as many as before.

    The text's own spelling elsewhere says whether the hyphen stays.
    """
    if not (breaks := _BROKEN.findall(text := text.replace("\xad\r", "-\r"))):
        return text
    words: Counter[str] = Counter()
    for word, count in Counter(_BROKEN.sub(" ", text).lower().split()).items():
        words[_key(word.strip(_AROUND_WORDS))] += count
    parts = {_key(part) for word in words for part in word.split("-")}

    def leaning(first: str, second: str) -> int:
        return words[_key(f"{first}-{second}")] - words[_key(first + second)]

    known = [lean for first, second, _ in breaks if (lean := leaning(first, second))]
    is_unhyphenated = len(known) >= _FEWEST_TELLING and min(known) > 0

    def keeps_hyphen(first: str, second: str) -> bool:
        if lean := leaning(first, second):
            return lean > 0
        if is_unhyphenated or not (first[-1].islower() and second[0].islower()):
            return True
        halves = first.rpartition("-")[2], second.partition("-")[0]
        if _key("".join(halves)) in parts:
            return False
        is_compound = "-" in first + second  # Typesetters avoid a further break in one.
        return is_compound or all(
            len(half) >= _SHORTEST_PART and _key(half) in parts for half in halves
        )

    def whole(found: regex.Match[str]) -> str:
        first, second, rest = found.groups()
        return f"{first}{'-' * keeps_hyphen(first, second)}{second}{rest}{LINE_END}"

    return _BROKEN.sub(whole, text)


def _key(word: str) -> str:
    """The same for a word and its commonest plural."""
    return word.lower().removesuffix("s")
