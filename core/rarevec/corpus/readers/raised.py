"""Raised text: the mark of a citation or a note, or else a part of a word or a formula.

A reader marks what its format shows as raised, and `without_citations` decides which it is.
"""

import regex

from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

# Unicode sets these aside for a program's own use.
RAISE, LOWER = "\ufdd0", "\ufdd1"

_RAISED = regex.compile(f"{RAISE}([^{RAISE}{LOWER}\n]*+){LOWER}|[{RAISE}{LOWER}]")
_NOTE = r"(?:\d{1,3}+[a-z]?|[*†‡§¶]++)"
_MARK = regex.compile(
    rf"[,(]?{_NOTE}(?:[\s,;，、–—−~-]++{_NOTE}|[*†‡§¶])*+[,)]?|(?:\[[^][]{{1,30}}\][\s,–-]*+)++"
)
_LETTERS = regex.compile(r"[a-h](,\s?[a-h\d])*+|[ivx]{1,4}")
_PART_OF_WORD = regex.compile(r"\p{Ll}{1,4}|[ºª]|\d*[+−–-][\d+−–/-]*")
"""The ending of an ordinal or an abbreviation, a charge, or a negative exponent."""

# Each of these matches backwards from the raised text.
_WORD_OR_STOP = regex.compile(r"(?r)\p{L}\p{Ll}{3}|\p{L}{3}[.,;:!?”)]++")
_UNIT = regex.compile(r"(?r)(?<![\p{L}-]|\bet )\p{L}\p{Ll}?")
_NUMBER = regex.compile(r"(?r)(?<![\w-])\d{1,3}")
_FORMULA = regex.compile(r"(?r)(?<![\w'’-])[\p{Ll}--\p{Han}]|[+=*/−][^()\n]{1,20}\)", regex.V1)

_EXPONENT = regex.compile(r"[−–-]?\d++[a-z]?")
_POWER_OF_UNIT = regex.compile(r"[23]|[−–-]\d")
_ISOTOPE = regex.compile(
    rf"(?<![\w.,;]){RAISE}\d++m?{LOWER}(?=[A-Z][a-z]?(?!\p{{Ll}}))"
    rf"(?!(?<=(?:^|\n){RAISE}\d+{LOWER})(?:[AI]|[A-Z][a-z])\s)"  # A note that opens with "In".
)


def raised(text: str) -> str:
    return f"{RAISE}{text}{LOWER}"


def without_citations(file: InputFile | None, text: str) -> str:
    """Without a `file` to ask, the marks stay, apart from their words."""
    if RAISE not in text:
        return text
    text = text.replace(LOWER + RAISE, "")

    def settled(found: regex.Match[str]) -> str:
        content, (start, end) = found[1] or "", found.span()
        if not (mark := content.strip()):
            return content

        def follows(pattern: regex.Pattern[str]) -> bool:
            return pattern.match(text, 0, start) is not None

        if _ISOTOPE.match(text, start) or (_POWER_OF_UNIT.fullmatch(mark) and follows(_UNIT)):
            return content
        if _EXPONENT.fullmatch(mark) and (follows(_NUMBER) or follows(_FORMULA)):
            return f"^{content}"
        is_mark = _MARK.fullmatch(mark) or (_LETTERS.fullmatch(mark) and follows(_WORD_OR_STOP))
        if not is_mark and _PART_OF_WORD.fullmatch(mark):
            return content
        gap = " " if text[end : end + 1].isalnum() or content[-1].isspace() else ""
        if is_mark and file and file.leaves_out(Extra.CITATIONS, mark):
            return gap
        return f" {mark}{gap}"

    return _RAISED.sub(settled, text)
