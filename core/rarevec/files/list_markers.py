"""The numbers, letters and bullets in front of the entries of a list."""

import re
from itertools import pairwise

# Word's bullets are copied as characters of the private use area.
_BULLETS = "•◦▪▫■□●○‣⁃∙·➢➤►▶✓✔☐☑☒❖◆\uf000-\uf0ff"
_MARKER = re.compile(
    rf"""
    (?: [{_BULLETS}] \s? | [o§Ø] \t
      | (?: [-–—*+] \s )? \[ [ xX] \] \s
      | [-–—*+] \s                                                  # not "-ase"
      | [(\[]? [0-9]+ (?: \.[0-9]+ )* (?: [.)\]:] | \s[-–] ) \s     # not "5-HT"
      | [0-9]+ (?: \.[0-9]+ )+ \t
      | [(（]? [0-9]+ (?: [.)] (?=[^\W\d_]{{2}}) | [、．）] \s? )   # not "3.14"
      | \(? (?P<letter> [a-zA-Z] | [ivx]+ | [IVX]+ ) (?P<end> [.)] ) \s
    ) (?=\S)
    """,
    re.VERBOSE,
)
_TITLE = re.compile(r"#+ .*|.*[:：]|[-–—*+•]|[0-9]+[.)]")
_MOST_TITLE_LINES, _MARKED_PER_PLAIN = 3, 3


def without_markers(entries: list[str]) -> list[str] | None:
    """`None` unless it is a marked list. A title, or a marker alone, becomes an empty entry."""
    found = [_MARKER.match(entry) for entry in entries]
    marked = [marker for marker in found if marker]
    if len(marked) < 2 or _are_initials(marked):
        return None
    first = found.index(marked[0])
    titles = first if first <= min(_MOST_TITLE_LINES, len(marked) - 1) else 0
    kept = [
        "" if marker or at < titles or _TITLE.fullmatch(entry) else entry
        for at, (entry, marker) in enumerate(zip(entries, found, strict=True))
    ]
    if _MARKED_PER_PLAIN * sum(map(bool, kept)) > len(marked):
        return None
    return [
        marker.string[marker.end() :] if marker else entry
        for entry, marker in zip(kept, found, strict=True)
    ]


def _are_initials(markers: list[re.Match[str]]) -> bool:
    """As in "E. coli". The letters of a list follow one another, or start again."""
    dotted = [marker for marker in markers if marker["end"] == "."]
    if any(each["letter"].isupper() and each.string[each.end()].islower() for each in dotted):
        letters = [each["letter"] for each in dotted]
        # Nobody lists species in just this order, though A. thaliana may precede B. subtilis.
        return letters[:2] != ["I", "II"]
    letters = [each["letter"].lower() for each in dotted]
    is_all = len(dotted) == len(markers)
    return any(
        not (len(before + letter) > 2 or letter == chr(ord(before) + 1) or letter in "ai")
        or (is_all and (letter == before or letter == "a" != before != "`"))
        for before, letter in pairwise(["`", *letters])
    )
