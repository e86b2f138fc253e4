"""What any typed text may have: italics between underscores, and letters encoded twice."""

import re

_LONGEST_ITALICS = 2000
"""Characters: a long paragraph."""
# It starts with the underscore itself, which `re` finds many times faster than a look-behind.
_ITALICS = re.compile(
    rf"""
    _ (?<![\w`$@/\\{{]_) (?<!\w\._) (?=["'“‘«(¿¡]?[^\W_])
    ( (?: [^_`=*\n] | \n(?![^\S\n]*\n) ){{1,{_LONGEST_ITALICS}}}+ )
    (?<![\s(/]) _ (?![\w`*])
    """,
    re.VERBOSE,
)
# The first two bytes of a character in UTF-8, read as Latin-1 or as Windows-1252.
_TWO_BYTES = re.compile("[Â-ð][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]")


def without_italics(text: str) -> str:
    """`_never_` is "never". `max_depth`, `_private` and `__init__` are names, and stay."""
    return _ITALICS.sub(r"\1", text) if "_" in text else text


def decoded_again(text: str) -> str:
    """Such as "cafÃ©". ftfy tells that from sound text with a like pair, such as "«AMANHÃ»"."""
    if text.isascii() or not _TWO_BYTES.search(text):
        return text
    from ftfy import fix_encoding

    return "\n".join(
        fix_encoding(line) if _TWO_BYTES.search(line) else line for line in text.split("\n")
    )
