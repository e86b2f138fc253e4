"""Which encoding a file has, as charset-normalizer judges from its first bytes."""

import math

from charset_normalizer import from_bytes

HEAD_SIZE = 1 << 18

# Without "ascii" in the list, charset-normalizer does not settle early on valid UTF-8.
_UTF_8 = ["ascii", "utf_8"]
# Each further candidate garbles more short files, so only the language's own are offered.
_USUAL_CODE_PAGES = ["cp1252", "gb18030"]
_CODE_PAGES = {"zh": ["gb18030", "big5"], "ja": ["cp932"], "ko": ["cp949"], "ru": ["cp1251"]}
_MOST_MESS = 0.2


def detect_encoding(head: bytes, language: str) -> str | None:
    """`None` if the first `HEAD_SIZE` bytes of a file are in none of the likely encodings."""
    matches = from_bytes(
        _whole_characters(head),
        threshold=math.inf,
        cp_isolation=[*_UTF_8, "utf_16", "utf_32", *_CODE_PAGES.get(language, _USUAL_CODE_PAGES)],
        preemptive_behaviour=False,
    )
    # Other text is hardly ever valid UTF-8, however odd a few accented words may look.
    if any(match.encoding in _UTF_8 for match in matches):
        return "utf-8"
    best = matches.best()
    return best.encoding if best and (best.bom or best.chaos < _MOST_MESS) else None


def _whole_characters(head: bytes) -> bytes:
    """Cut a file's head before a space, since half a character would rule out its encoding."""
    if len(head) < HEAD_SIZE:
        return head
    # In Chinese there may be no space, but there is a full stop.
    cut = next((at for at in range(len(head) - 2, 0, -2) if head[at] in b" \n"), 0)
    return head[: max(cut, head.rfind("。".encode())) or len(head)]
