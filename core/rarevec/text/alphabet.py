"""The order in which a dictionary lists words."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from rarevec.text.language import Language, language_section
from rarevec.text.words import HAN_RUN

_PLAIN_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
"""Those that Unicode does not take apart into a letter and an accent."""
_LAST = "\U0010ffff"
_NUMBER = re.compile(r"[0-9]+")
_DIGITS = 20
"""Numbers are padded to so many, so that 9 comes before 10."""


def alphabetical(language: Language) -> Callable[[str], tuple[str, str, str]]:
    """A key for sorting word by word, in which accents and then capitals only break ties."""
    own_letters = language_section(language.code).get("own_letters", "")

    @cache
    def plain(sign: str) -> str:
        if HAN_RUN.match(sign):  # This encoding has the common characters in the order of pinyin.
            return _LAST + sign.encode("gb18030").hex()
        parts = unicodedata.normalize("NFKD", sign).lower().translate(_PLAIN_LETTERS)
        letters = "".join(filter(str.isalnum, parts))
        is_gap = sign.isspace() or unicodedata.category(sign) == "Pd"
        return " " if is_gap else letters + _LAST * (sign in own_letters)

    def key(text: str) -> tuple[str, str, str]:
        folded = unicodedata.normalize("NFC", text.casefold())
        padded = _NUMBER.sub(lambda number: number[0].zfill(_DIGITS), folded)
        return "".join(map(plain, padded)).strip(), folded, text.swapcase()

    return key
