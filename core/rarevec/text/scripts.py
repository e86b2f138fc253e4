"""The scripts that are written without spaces between words."""

import re

import regex

_JAPANESE = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_SOUTH_EAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

UNSPACED_LETTER = regex.compile(f"[{_JAPANESE}{_SOUTH_EAST_ASIAN}]")
HIRAGANA = regex.compile(r"\p{Hiragana}")

# Longer than all but a few words. Chinese has no hiragana, and RareVec can segment it.
_JAPANESE_RUN = regex.compile(f"[{_JAPANESE}]{{8,}}")
_OTHER_RUN = regex.compile(f"[{_SOUTH_EAST_ASIAN}]{{18,}}")
_SHARE_IN_RUNS = 0.25
_ASIAN_SIGN = re.compile(r"[^\x00-\u0dff\u1e00-\u2e7f]")
"""All of these scripts and more. It is far quicker to rule out than they are."""


def is_unsegmented(text: str) -> bool:
    """Whether much of `text` is Japanese, Thai or the like, with no spaces between its words."""
    if not _ASIAN_SIGN.search(text):
        return False
    runs = [*filter(HIRAGANA.search, _JAPANESE_RUN.findall(text)), *_OTHER_RUN.findall(text)]
    return sum(map(len, runs)) > _SHARE_IN_RUNS * sum(map(str.isalpha, text))


def lacks_spaces(text: str) -> bool:
    """Whether much of `text` is in runs of Chinese or Japanese that are too long to be words."""
    runs = _JAPANESE_RUN.findall(text)
    return sum(map(len, runs)) > _SHARE_IN_RUNS * sum(map(str.isalpha, text))
