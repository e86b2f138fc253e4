"""The parts of a web page or a chapter that are not its prose, as its markup names them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate
from operator import sub

from rarevec.files.left_out import Extra


class Part(Enum):
    CONTENT = auto()
    """The main text, or an article."""
    SECTION = auto()
    """What has a header and a footer of its own."""
    NAVIGATION = auto()
    MENU = auto()
    """Only its class or its id says that it is navigation."""
    HEADER = auto()
    FOOTER = auto()
    ASIDE = auto()
    REFERENCES = auto()
    LICENCE = auto()
    NOTE_MARK = auto()
    PAGE_MARK = auto()
    RAISED = auto()


BY_TAG = {
    "main": Part.CONTENT, "article": Part.CONTENT, "nav": Part.NAVIGATION, "header": Part.HEADER,
    "footer": Part.FOOTER, "aside": Part.ASIDE, "section": Part.SECTION, "figure": Part.SECTION,
    "blockquote": Part.SECTION,
}  # fmt: skip
CONTAINERS = frozenset({*BY_TAG, "div", "ul", "ol", "table", "form"})
_BY_ROLE = {
    "main": Part.CONTENT, "article": Part.CONTENT, "navigation": Part.NAVIGATION,
    "search": Part.NAVIGATION, "menu": Part.NAVIGATION, "menubar": Part.NAVIGATION,
    "banner": Part.HEADER, "contentinfo": Part.FOOTER, "complementary": Part.ASIDE,
    "dialog": Part.ASIDE, "bibliography": Part.REFERENCES, "copyright-page": Part.LICENCE,
    "imprint": Part.LICENCE, "noteref": Part.NOTE_MARK, "backlink": Part.NOTE_MARK,
    "pagebreak": Part.PAGE_MARK,
}  # fmt: skip
_PREFIX = r"(?:(?:site|page|global|main|primary|top|left|right|side|sub|doc)[_-]?)?"
_BY_NAME = {
    Part.SECTION: r".*(?:(?:foot|end|side|margin)note|pg-(?:boilerplate|header|footer)).*",
    Part.CONTENT: r"#(?:main|(?:main[_-]?)?content)",
    Part.REFERENCES: r"[.#](?:references|ref-?list|bibliography|csl-bib-body)",
    Part.MENU: rf"[.#]{_PREFIX}(?:nav(?:bar|igation|header|footer|box)?|breadcrumbs?)",
    Part.FOOTER: rf"[.#]{_PREFIX}footer|#{_PREFIX}sidebar|[.#]cookies?[_-]?(?:banner|bar|consent|notice)",
    Part.HEADER: rf"[.#]{_PREFIX}(?:header|masthead)",
    Part.ASIDE: rf"#{_PREFIX}menu|\.(?:.*[_-])?{_PREFIX}(?:menu|nav|sidebar|share|social|related)(?:[_-].*)?",
}
_BY_INLINE_CLASS = {
    Part.NOTE_MARK: r"(?:foot|end)?note[_-]?(?:ref(?:erence)?|anchor|back(?:ref)?)|fn(?:anchor|ref)",
    Part.PAGE_MARK: r"page[_-]?(?:num(?:ber)?|no)|skip-(?:link|to-\w+)|mw-editsection",
    Part.RAISED: r"sup(?:er(?:script)?)?",
}
PROSE = (Part.CONTENT, Part.SECTION)
_KINDS = {
    Part.REFERENCES: Extra.REFERENCES,
    Part.LICENCE: Extra.LICENCE,
    Part.NOTE_MARK: Extra.CITATIONS,
    Part.PAGE_MARK: Extra.FURNITURE,
}
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d")
_LINKED_SHARE = 0.5
"""Of its letters are in links, if a part is a menu."""
_LONGEST_FRAME = 500
"""Letters outside links. A part with more, and with half of the page's, is the text itself."""


@dataclass(slots=True)
class Region:
    """An element that is a `Part`, and the range of the page's pieces that it holds."""

    part: Part
    start: int
    stop: int
    is_inside: bool
    """Whether it is within the content or a section."""


@lru_cache(maxsize=4096)
def container_part(tag: str, roles: str | None, classes: str | None, key: str | None) -> Part | None:
    """`key` is the element's id."""
    if part := _by_role(roles):
        return part
    if (part := BY_TAG.get(tag)) in (Part.CONTENT, Part.NAVIGATION) or "note" in (roles or ""):
        return part if part in (Part.CONTENT, Part.NAVIGATION) else Part.SECTION
    names = [f".{name}" for name in (classes or "").lower().split()]
    if key and tag != "section":  # A section's id is made from its heading.
        names.append(f"#{key.lower()}")
    named = (part for part, pattern in _patterns().items() if any(map(pattern.fullmatch, names)))
    return next(named, part)


@lru_cache(maxsize=4096)
def inline_part(roles: str | None, classes: str | None) -> Part | None:
    if (part := _by_role(roles)) in (Part.NOTE_MARK, Part.PAGE_MARK):
        return part
    for part, pattern in _BY_INLINE_CLASS.items():
        if any(re.fullmatch(pattern, name) for name in (classes or "").lower().split()):
            return part
    return None


@lru_cache(maxsize=1)
def _patterns() -> dict[Part, re.Pattern[str]]:
    return {part: re.compile(pattern) for part, pattern in _BY_NAME.items()}


def _by_role(roles: str | None) -> Part | None:
    """ARIA's roles and EPUB's types."""
    parts = (_BY_ROLE.get(role.removeprefix("doc-")) for role in (roles or "").split())
    return next(filter(None, parts), None)


def extras(
    pieces: Sequence[str], regions: Sequence[Region], links: Sequence[int], headings: Sequence[int]
) -> Iterator[tuple[Extra, Region]]:
    """Outer regions first. `links` are the starts and stops of links in turn."""
    if not (suspects := [region for region in regions if region.part not in PROSE]):
        return
    sizes = list(accumulate(map(len, map(str.strip, pieces)), initial=0))
    edges = [sizes[min(at, len(pieces))] for at in links]
    linked = list(accumulate(map(sub, edges[1::2], edges[::2]), initial=0))
    contents = [region for region in regions if region.part == Part.CONTENT]
    main = max(contents, key=lambda region: sizes[region.stop] - sizes[region.start], default=None)
    in_main = [at for at in headings if main and main.start <= at < main.stop]
    title = next(iter(in_main or headings), -1)
    for region in sorted(suspects, key=lambda region: (region.start, -region.stop)):
        part, size = region.part, sizes[region.stop] - sizes[region.start]
        if part in _KINDS:
            if part != Part.REFERENCES or any(map(_YEAR.search, pieces[region.start : region.stop])):
                yield _KINDS[part], region
            continue
        first, last = (bisect_right(links, at) // 2 for at in (region.start, region.stop))
        unlinked = size - (linked[last] - linked[first])
        holds_main = main is not None and region.start <= main.start and main.stop <= region.stop
        is_bulk = unlinked > max(_LONGEST_FRAME, (sizes[-1] - linked[-1]) / 2)
        if holds_main or is_bulk or (part != Part.NAVIGATION and region.start <= title < region.stop):
            continue
        is_menu = last - first > 1 and unlinked < (1 - _LINKED_SHARE) * size
        if region.is_inside:
            is_furniture = is_menu and part != Part.HEADER
        else:
            is_named = part == Part.FOOTER or (part == Part.MENU and last > first)
            is_furniture = is_menu or is_named or main is not None
        if is_furniture or part == Part.NAVIGATION:
            yield Extra.FURNITURE, region
