"""Which of the corpora's tokens are words that the starter should have."""

from collections import Counter
from collections.abc import Iterable, Mapping

import regex

from rarevec.search.glossary import MEDICAL, WIKIPEDIA
from rarevec.text.language import get_language
from rarevec.text.words import fold, parts, tokenize
from starter_build.definitions import Definition

# The fewest occurrences, by how well a token is attested outside running text.
_LEAST_IF_DEFINED, _LEAST_IF_NAMED, _LEAST_OTHERWISE = 5, 14, 20
_LEAST_DEFINITIONS_USING_IT = 2
_FAR_COMMONER = 10

_SHORT_NUMBER = regex.compile(r"(?:\d|[1-9]\d|[1-9]00)(?:st|nd|rd|th|s)?|(?:1\d\d|20[0-2])\ds?")
_WELL_FORMED = regex.compile(
    r"(?=.*\p{L})(?!.*\d{3})[\p{Latin}\d]+(?:[-'&.][\p{Latin}\d]+){0,3}[+#]{0,2}"
)
_GREEK_LETTER = regex.compile(r"[α-ω]")
_COUNTED = regex.compile(r"[1-9]\d?(?:st|nd|rd|th)?-[a-z]{3,}")  # 19th-century, 32-bit
_ENDINGS = ("s", "es", "d", "ed", "ing")


def clean_words(counts: Mapping[str, int], definitions: Iterable[Definition]) -> list[str]:
    """Leaves out long numbers, respellings, remains of markup, and words that ran together.

    None of those is a headword, stands in a title, or is used to define another word.
    """
    defined, named, defining = set(get_language("en").stop_words), set[str](), Counter[str]()
    for each in definitions:
        defining.update(set(tokenize(each.text)))
        for name in each.names:
            named.update([fold(name), *parts(name)])
            if each.origin != WIKIPEDIA and (each.origin != MEDICAL or name.islower()):
                defined.add(fold(name))

    def ran_together(word: str) -> bool:
        least = _FAR_COMMONER * counts[word]
        halves = ((word[:at], word[at:]) for at in range(2, len(word) - 1))
        return any(all(h in defined and counts.get(h, 0) > least for h in two) for two in halves)

    def is_word(word: str, count: int) -> bool:
        if _GREEK_LETTER.fullmatch(word) or _COUNTED.fullmatch(word):
            return count >= _LEAST_OTHERWISE
        if word[0].isdigit() or not _WELL_FORMED.fullmatch(word):
            is_sound = _SHORT_NUMBER.fullmatch(word) or (_WELL_FORMED.match(word) and word in named)
            return bool(is_sound) and count >= _LEAST_OTHERWISE
        if word in defined and len(word) > 3:
            return count >= _LEAST_IF_DEFINED
        if word in named or any(word.removesuffix(ending) in defined for ending in _ENDINGS):
            return count >= _LEAST_IF_NAMED
        if count < _LEAST_OTHERWISE:
            return False
        if "-" in word:
            return all(len(piece) > 2 and piece in defined for piece in word.split("-"))
        return defining[word] >= _LEAST_DEFINITIONS_USING_IT and not ran_together(word)

    return [word for word, count in counts.items() if is_word(word, count)]
