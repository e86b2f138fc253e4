"""The parts of a web page or a chapter that are not its prose, as its markup names them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache, lru_cache

from rarevec.corpus.readers.reference_lists import is_prose
from rarevec.files.left_out import Extra


class PagePart(IntEnum):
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
    BOX = auto()
    """Its name may be that of a box of links, or of a part of the text, as "menu-item" is."""
    REFERENCES = auto()
    LICENCE = auto()
    NOTE_MARK = auto()
    PAGE_MARK = auto()
    RAISED = auto()


_BY_TAG = {
    **dict.fromkeys(("main", "article"), PagePart.CONTENT),
    **dict.fromkeys(("section", "figure", "blockquote"), PagePart.SECTION),
    "nav": PagePart.NAVIGATION,
    "header": PagePart.HEADER,
    "footer": PagePart.FOOTER,
    "aside": PagePart.ASIDE,
}
CONTAINERS = frozenset({*_BY_TAG, "div", "ul", "ol", "table", "form"})
_BY_ROLE = {
    **dict.fromkeys(("main", "article"), PagePart.CONTENT),
    **dict.fromkeys(("navigation", "search", "menu", "menubar"), PagePart.NAVIGATION),
    **dict.fromkeys(("complementary", "dialog"), PagePart.ASIDE),
    **dict.fromkeys(("copyright-page", "imprint"), PagePart.LICENCE),
    "noteref": PagePart.NOTE_MARK,
    "banner": PagePart.HEADER,
    "contentinfo": PagePart.FOOTER,
    "bibliography": PagePart.REFERENCES,
    "pagebreak": PagePart.PAGE_MARK,
}
_PREFIX = r"(?:(?:site|page|global|main|primary|top|left|right|side|sub|doc)[_-]?)?"
_BOXES = "menu|nav|share|social|related"
_BY_NAME = {
    PagePart.SECTION: r".*(?:(?:foot|end|side|margin)note|pg-(?:boilerplate|header|footer)).*",
    PagePart.CONTENT: r"#(?:main|(?:main[_-]?)?content)",
    PagePart.REFERENCES: r"[.#](?:references|ref-?list|bibliography|csl-bib-body)",
    PagePart.MENU: rf"[.#]{_PREFIX}(?:nav(?:bar|igation|header|footer|box)?|breadcrumbs?)",
    PagePart.FOOTER: rf"[.#]{_PREFIX}footer|#{_PREFIX}sidebar|[.#]cookie-(?:banner|bar|consent)",
    PagePart.HEADER: rf"[.#]{_PREFIX}(?:header|masthead)",
    PagePart.ASIDE: rf"\.(?:.*[_-])?{_PREFIX}sidebar(?:[_-].*)?",
    PagePart.BOX: rf"#{_PREFIX}menu|\.(?:.*[_-])?{_PREFIX}(?:{_BOXES})(?:[_-].*)?",
}
_INLINE_CLASS = re.compile(
    r"""(?<!\S) (?:
        (?P<NOTE_MARK> (?:foot|end)?note[_-]?(?:ref(?:erence)?|anchor|back) | fn(?:anchor|ref) )
        | (?P<PAGE_MARK> page[_-]?(?:num(?:ber)?|no) | skip-(?:link|to-\w+) | mw-editsection )
        | (?P<RAISED> sup(?:er(?:script)?)? )
    ) (?!\S)""",
    re.VERBOSE | re.IGNORECASE,
)
PLAIN_SPAN = re.compile(
    r'<span class="(?!(?i:foot|end|note|fn|page|skip|mw-|sup))[\w-]*+">([^<]*+)</span>'
)
"""It marks nothing. Manuals have so many that they are unwrapped before parsing, for speed."""
_RAISED_STYLE = re.compile(r"vertical-align: *super")
PROSE = (PagePart.CONTENT, PagePart.SECTION)
_KINDS = {
    PagePart.REFERENCES: Extra.REFERENCES,
    PagePart.LICENCE: Extra.LICENCE,
    PagePart.NOTE_MARK: Extra.CITATIONS,
}
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d")
_LONGEST_MARKS = {PagePart.NOTE_MARK: 8, PagePart.PAGE_MARK: 30}
"""Characters. A longer link has words of the text."""
_LONGEST_ID = 20
"""Characters of an id that names a part."""
_LONGEST_FRAME = 500
"""Letters outside links. A part with more, and with half of the page's, is the text itself."""
_LONGEST_CAPTION = 80
"""Letters outside links, such as "Share this story"."""
_CLEAR_LEAD = 3
"""Times the letters of the main part. Headers and asides with more are the text themselves."""


@dataclass(slots=True)
class Region:
    """An element that is a `PagePart`, and the range of the page's pieces that it holds."""

    part: PagePart
    start: int
    stop: int
    is_inside: bool
    """Whether it is within the content or a section."""


def container_part(tag: str, attributes: Mapping[str, str]) -> PagePart | None:
    key = attributes.get("id")
    if key and (tag == "section" or len(key) > _LONGEST_ID or "." in key):
        key = None  # It was made from a heading or its number.
    roles = attributes.get("epub:type") or attributes.get("role")
    return _container_part(tag, roles, attributes.get("class"), key)


@lru_cache(maxsize=4096)
def _container_part(
    tag: str, roles: str | None, classes: str | None, key: str | None
) -> PagePart | None:
    """`key` is the element's id."""
    if part := _by_role(roles):
        return part
    if (part := _BY_TAG.get(tag)) in (PagePart.CONTENT, PagePart.NAVIGATION):
        return part
    if roles and "note" in roles:
        return PagePart.SECTION
    names = [f".{name}" for name in (classes or "").lower().split()]
    if key:
        names.append(f"#{key.lower()}")
    found = _names().match("\n".join(names))
    return PagePart[found.lastgroup] if found and found.lastgroup else part


def inline_part(attributes: Mapping[str, str]) -> PagePart | None:
    roles = attributes.get("epub:type") or attributes.get("role")
    if roles and (part := _by_role(roles)) in _LONGEST_MARKS:
        return part
    if "style" in attributes and _RAISED_STYLE.search(attributes["style"]):
        return PagePart.RAISED
    return _inline_class_part(attributes.get("class"))


@lru_cache(maxsize=4096)
def _inline_class_part(classes: str | None) -> PagePart | None:
    found = _INLINE_CLASS.search(classes or "")
    return PagePart[found.lastgroup] if found and found.lastgroup else None


@cache
def _names() -> re.Pattern[str]:
    """Each name is on a line of its own."""
    return re.compile(
        "|".join(f"(?s:.*?)^(?P<{part.name}>{name})$" for part, name in _BY_NAME.items()), re.M
    )


def _by_role(roles: str | None) -> PagePart | None:
    """ARIA's roles and EPUB's types."""
    parts = (_BY_ROLE.get(role.removeprefix("doc-")) for role in (roles or "").split())
    return next(filter(None, parts), None)


def extras(
    pieces: Sequence[str], regions: Sequence[Region], links: Sequence[int], headings: Sequence[int]
) -> Iterator[tuple[Extra, Region]]:
    """Outer regions first. `links` are the starts and stops of links in turn."""
    contents = [region for region in regions if region.part == PagePart.CONTENT]
    main = max(contents, key=lambda region: region.stop - region.start, default=None)
    in_main = [at for at in headings if main and main.start <= at < main.stop]
    title = next(iter(in_main or headings), -1)

    def letters(start: int, stop: int) -> int:
        return sum(map(len, map(str.strip, pieces[start:stop])))

    @cache
    def measured(start: int, stop: int) -> tuple[int, int, int]:
        """The number of links, and of letters within them and outside them."""
        inner = links[bisect_right(links, start) // 2 * 2 : bisect_right(links, stop) // 2 * 2]
        linked = sum(map(letters, inner[::2], inner[1::2]))
        return len(inner) // 2, linked, letters(start, stop) - linked

    @cache
    def has_text_in_main() -> bool:
        if main is None:
            return False
        beside = sum(
            measured(region.start, region.stop)[2]
            for region in regions
            if region.part in (PagePart.HEADER, PagePart.ASIDE)
            and (region.stop <= main.start or main.stop <= region.start)
        )
        return beside <= _LONGEST_CAPTION or (
            beside <= _CLEAR_LEAD * measured(main.start, main.stop)[2]
        )

    def is_furniture(region: Region) -> bool:
        part, start, stop = region.part, region.start, region.stop
        if main and start <= main.start and main.stop <= stop:
            return False
        if part == PagePart.NAVIGATION and main:
            return True
        count, linked, unlinked = measured(start, stop)
        if unlinked > _LONGEST_FRAME and 2 * unlinked > measured(0, len(pieces))[2]:
            return False
        if part == PagePart.NAVIGATION or start <= title < stop:
            return part == PagePart.NAVIGATION
        is_menu = count > 1 and linked > unlinked
        if region.is_inside:
            return is_menu and part != PagePart.HEADER
        if is_menu or part == PagePart.FOOTER or (part == PagePart.MENU and count > 0):
            return True
        may_be_extra = part != PagePart.BOX or (count > 0 and unlinked <= _LONGEST_CAPTION)
        return may_be_extra and has_text_in_main()

    suspects = (region for region in regions if region.part not in PROSE)
    for region in sorted(suspects, key=lambda region: (region.start, -region.stop)):
        if region.part in _LONGEST_MARKS:
            is_extra = letters(region.start, region.stop) <= _LONGEST_MARKS[region.part]
        elif region.part == PagePart.REFERENCES:
            text = " ".join(pieces[region.start : region.stop]).replace("\0", " ")
            is_extra = bool(_YEAR.search(text)) and not is_prose(text)
        else:
            is_extra = region.part == PagePart.LICENCE or is_furniture(region)
        if is_extra:
            yield _KINDS.get(region.part, Extra.FURNITURE), region
