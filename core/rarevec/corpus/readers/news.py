"""The articles of a news database's download, each between a head and a foot of labels."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

_ENDING = r"End of Document|(?:AN\s)?Do[ck]umento? (?=[A-Za-z]*\d)[A-Za-z\d]{20,30}"
_COUNTER = r"\d+ \w{2,3} \d+ DO[CK]UMENT\w*|Do[ck]umento? \d+ \w{2,3} \d+"
_BOUNDARY = re.compile(rf"\n[ \t]*(?:({_ENDING})|{_COUNTER})[ \t]*$", re.MULTILINE)
_LABEL = re.compile(r"([^\W\d_][\w /-]{1,28}?) ?:(?:\s|$)|(CO|IN|NS|RE|IP[CD]|PUB|AN|RF)(?:$|\t)")
_LENGTH = re.compile(
    r"(?i)(?:\w+ ?:\s*|WC\s)?\d[\d,. ]* (?:words|wörter|woorden|mots|pa[lr]\w+|字)"
)
_BODY = re.compile(r"(?:Body|LP)$|Full text:\s*|LP\s+")
_CODE = re.compile(r"(?:HD|TD)(?:$|\s+)|Graphic$|_{20,}$")
_FOOT = re.compile(
    r"(?i:Classification$|(?:Load-Date|Publication[- ]Type|Subject):)|(?:NS|IPD|PUB)$"
)
_COPYRIGHT = re.compile(r"(?i)copyright|©|\(c\)")
_DATE = re.compile(r"(?=.*\b\d\d?\b).{0,30}\b(?:19|20)\d\d\b.{0,40}")
_BYLINE = re.compile(r"(?i)(?:by|von|par|por|door) ")

_HEAD_LINES = 16
"""Before and after the line that gives an article's length."""
_LONGEST_LABEL = 300
"""Characters in a line above an article, such as its headline."""
_FEWEST_LABELS = 3
"""In an article that does not give its length."""
_USUAL_SHARE = 0.8
"""Of the articles have a label that the database added."""
_LONGEST_SUMMARY = 40
"""Lines about the search, after the last article."""


class Article(NamedTuple):
    """The numbers of its lines."""

    lines: range
    title: range
    body: range


def has_article_boundary(text: str) -> bool:
    return ("ument" in text or "UMENT" in text) and _BOUNDARY.search(f"\n{text}") is not None


def find_articles(lines: Sequence[str]) -> list[Article]:
    """None unless most parts have labels. `lines` have no space around them, and none is empty."""
    marks = {at: found for at, line in enumerate(lines) if (found := _BOUNDARY.match(f"\n{line}"))}
    if not marks:
        return []
    edges = [at + 1 if found[1] else at for at, found in marks.items()]
    parts = [range(*pair) for pair in pairwise([0, *edges, len(lines)]) if pair[0] < pair[1]]
    inner = [range(part[0] + (part[0] in marks), part.stop - (part[-1] in marks)) for part in parts]
    starts = [_body_start(lines, part) for part in inner]
    if 2 * (count := len(starts) - starts.count(None)) < len(marks):
        return []
    labels = Counter(label for part in inner for label in _single_labels(lines, part))
    usual = {label for label, uses in labels.items() if uses >= max(2, _USUAL_SHARE * count)}
    articles: list[Article] = []
    for part, text, start in zip(parts, inner, starts, strict=True):
        if start is not None:
            body = range(start, _foot_start(lines, range(start, text.stop), usual))
            articles.append(Article(part, _title(lines, range(text.start, start)), body))
        else:
            is_outside = part[0] not in marks and part[-1] not in marks
            is_summary = is_outside and len(part) <= _LONGEST_SUMMARY
            articles.append(Article(part, range(0), range(0) if is_summary else text))
    return articles


def without_label(line: str) -> str:
    """A line of a title or a body, without the database's name for that part."""
    found = _BODY.match(line) or _CODE.match(line)
    return line[found.end() :] if found else line


def _label(line: str) -> str | None:
    return (found[1] or found[2]) if (found := _LABEL.match(line)) else None


def _single_labels(lines: Sequence[str], part: range) -> list[str]:
    """The speakers of an interview come again and again."""
    counts = Counter(_label(lines[at]) for at in part)
    return [label for label, count in counts.items() if label and count == 1]


def _body_start(lines: Sequence[str], part: range) -> int | None:
    length = next((at for at in part if _LENGTH.fullmatch(lines[at])), None)
    if length is None:
        is_labelled = len(_single_labels(lines, part)) >= _FEWEST_LABELS
        return next((at for at in part if is_labelled and _BODY.match(lines[at])), None)
    if any(
        len(lines[at]) > _LONGEST_LABEL and not _label(lines[at])
        for at in range(part.start, length)
    ):
        return None  # An essay may end with its count of words.
    rest = range(length + 1, min(length + 2 * _HEAD_LINES, part.stop))
    if (named := next((at for at in rest if _BODY.match(lines[at])), None)) is not None:
        return named
    if _label(lines[length]):
        return next((at for at in rest if not (_label(lines[at]) or "").isupper()), rest.stop)
    notices = (at + 1 for at in rest[:_HEAD_LINES] if _COPYRIGHT.search(lines[at]))
    return next(notices, rest.start)


def _foot_start(lines: Sequence[str], body: range, usual: set[str]) -> int:
    """The foot begins with a label that databases use, and is mostly labels."""
    start, labelled = body.stop, 0
    for at in reversed(body[1:]):
        is_known = bool(_FOOT.match(lines[at]))
        labelled += is_known or _label(lines[at]) is not None
        is_added = at == start - 1 and _label(lines[at]) in usual and lines[at][-1] not in ".?!”"
        if is_added or (is_known and 3 * labelled >= body.stop - at):
            start = at
    return start


def _title(lines: Sequence[str], head: range) -> range:
    """A cover page may stand before the first article's head."""
    length = next((at for at in head if _LENGTH.fullmatch(lines[at])), None)
    if length is None:
        return head[:1]
    above = range(max(head.start, length - _HEAD_LINES), length)
    if coded := [at for at in above if lines[at].split()[0] == "HD"]:
        return range(coded[0], coded[0] + 1 + (lines[coded[0]] == "HD"))
    dates = [at for at in above[2:] if _DATE.fullmatch(lines[at]) and not _is_label(lines[at])]
    if dates and head.stop < len(lines) and lines[head.stop] == "Body":
        # The source's name stands between the title and the date.
        has_cover = above.start > head.start or any(
            _label(lines[at]) for at in range(head.start, dates[-1] - 3)
        )
        return range(dates[-1] - 2 if has_cover else head.start, dates[-1] - 1)
    free = [at for at in above if not (_is_label(lines[at]) or _DATE.fullmatch(lines[at]))]
    longest = max(free[-3:], key=lambda at: len(lines[at]), default=None)
    return range(0) if longest is None else range(longest, longest + 1)


def _is_label(line: str) -> bool:
    """A headline may have a colon too, but not after capitals."""
    return bool((_label(line) or "").isupper() or _COPYRIGHT.match(line) or _BYLINE.match(line))
