"""Which encoding a file has, as charset-normalizer judges from its first bytes."""

import math
from typing import NamedTuple

from charset_normalizer import from_bytes
from charset_normalizer.utils import any_specified_encoding

HEAD_SIZE = 1 << 18

# Without "ascii" in the list, charset-normalizer does not settle early on valid UTF-8.
_UTF_8 = ["ascii", "utf_8"]
_UNICODE = [*_UTF_8, "utf_16", "utf_32"]
# Each further candidate garbles more short files, so only the language's own are offered.
_USUAL_CODE_PAGES = ["cp1252", "gb18030"]
_CODE_PAGES = {"zh": ["gb18030", "big5"], "ja": ["cp932"], "ko": ["cp949"], "ru": ["cp1251"]}
_MOST_MESS = 0.2


class Detected(NamedTuple):
    encoding: str
    is_guess: bool


def detect_encoding(head: bytes, language: str, *, is_html: bool) -> Detected | None:
    """`None` if the first `HEAD_SIZE` bytes of a file are not text."""
    declared = any_specified_encoding(head) if is_html else None
    if declared in ("ascii", "latin_1"):  # Browsers take both for this.
        declared = "cp1252"
    usual = _CODE_PAGES.get(language, _USUAL_CODE_PAGES)
    matches = from_bytes(
        _whole_characters(head),
        threshold=math.inf,
        cp_isolation=_UNICODE + ([declared] if declared and declared not in _UNICODE else usual),
        preemptive_behaviour=False,
    )
    # Other text is hardly ever valid UTF-8, however odd a few accented words may look.
    match = next((each for each in matches if each.encoding in _UTF_8), matches.best())
    if match is None or _is_binary(str(match)):
        return None
    if match.encoding in _UTF_8:  # Only the head was seen, and accents may come later.
        return Detected("utf-8", is_guess=False)
    is_guess = match.encoding not in (*_UNICODE, declared)
    return None if is_guess and match.chaos >= _MOST_MESS else Detected(match.encoding, is_guess)


def _whole_characters(head: bytes) -> bytes:
    """Cut a file's head before a space, since half a character would rule out its encoding."""
    if len(head) < HEAD_SIZE:
        return head
    # In Chinese there may be no space, but there is a full stop.
    cut = next((at for at in range(len(head) - 2, 0, -2) if head[at] in b" \n"), 0)
    return head[: max(cut, head.rfind("。".encode())) or len(head)]


def _is_binary(text: str) -> bool:
    """Databases and PDF converters leave the odd zero byte in text, but not one in a thousand."""
    return text.count("\0") > 1 + len(text) // 1000
