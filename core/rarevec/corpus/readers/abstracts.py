"""What databases add to an abstract, which would be among a corpus's commonest terms."""

import re

_NONE = "[No abstract available]"
_NOTICE = re.compile(
    r"""
    (?<=[.!?]\s) (Crown\s)? (Copyright:?\s)? (©[\s\d] | \([Cc]\)\s(19|20)\d\d) .{0,200}$
    | \(PsycI(nfo|NFO)\sDatabase\sRecord | \[ABSTRACT\sFROM\s[A-Z]+]
    """,
    re.VERBOSE,
)
_LONGEST_NOTICE = 700  # EBSCO's.


def without_notices(abstract: str) -> str:
    """A notice at the start stays, since nothing marks its end."""
    notice = _NOTICE.search(abstract, max(0, len(abstract) - _LONGEST_NOTICE))
    return abstract[: notice.start() if notice else None].removeprefix(_NONE).strip()
