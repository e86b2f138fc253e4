"""The definitions in a Wiktionary, from its entries as the Action API renders them.

Only the English edition has an API for definitions, and an entry's source leaves much to templates.
"""

import re
from collections.abc import Iterator

from lxml.html import HtmlElement

from rarevec.lexicons.lexicon import headword
from rarevec.search.online.mediawiki import MediaWiki
from rarevec.search.online.service import Cursor, Page, Reply, WebService, as_phrase
from rarevec.search.passages import one_line, parse_page, text_of
from rarevec.search.source import Hit
from rarevec.text.words import fold, simplified

_COMMON = {"maxlag": "5", "format": "json", "formatversion": "2", "redirects": "1"}

# Most editions number the senses, and nothing else, with `ol`.
_USUAL_SENSES = "//ol[not(contains(@class, 'references'))]/li"
_UNDER_MEANING = "//ol[preceding::*[self::h3 or self::h4][1][contains(., 'Значен')]]/li"
_SENSES = {
    "de": "//*[@title='Sinn und Bezeichnetes (Semantik)' or @title='Grammatische Merkmale']"
    "/following-sibling::*[1]/*",
    "es": "//dt[number(substring(normalize-space(), 1, 1)) > 0]/following-sibling::dd[1]",
    "pl": "//dd[preceding::*[@data-field][1]/@data-field='znaczenia']",
    "ru": _UNDER_MEANING,
    "uk": _UNDER_MEANING,
}
# Headings for an edition's own words, besides its language's name for itself.
_OTHER_HEADINGS = {"en": "translingual", "pl": "język polski", "th": "ภาษาไทย", "zh": "汉语"}
_WITHOUT_LANGUAGE_HEADINGS = ("simple", "he")

_NOT_DEFINITION = (
    ".//*[self::ul or self::ol or self::dl or self::table or self::figure or contains(@class, "
    "'example') or contains(@class, 'reference') or contains(@class, 'defdate')]"
)
_NUMBER_AND_LABELS = re.compile(r"^(\s*(\[[^]]*]|\([^)]*\)))+\s*")
_IN_BRACKETS = re.compile(r"\(([^()]*)\)$")


class Wiktionary(MediaWiki):
    """The first page finds the word's entries. Each later one is an entry, with a hit a sense.

    Only the words of the edition's own language count: for any other it gives a translation.
    """

    may_page_without_end = False

    def __init__(self, url: str, contact: str, language: str) -> None:
        super().__init__(url, contact, f"Wiktionary ({language})")
        self._language = language

    def query(self, word: str) -> str:
        title = as_phrase(word).strip('"')
        return "" if "#" in title else title  # In a title, that would begin a fragment.

    def as_asked_before(self) -> WebService:
        return MediaWiki(self.url, "", self.name)

    def parameters(self, query: str, cursor: Cursor) -> dict[str, str]:
        if cursor:
            return _COMMON | {
                "action": "parse",
                "page": cursor["titles"][0],
                "prop": "text",
                "disableeditsection": "1",
                "disabletoc": "1",
                # A kept page holds the rest of the cursor, so it must be kept under that too.
                "requestid": "|".join(cursor["titles"][1:]),
            }
        spellings = (query, query.replace("-", " "), query.replace(" ", "-"))
        cases = (str.lower, str.capitalize, str.title, str.upper)
        return _COMMON | {
            "action": "query",
            "titles": "|".join(dict.fromkeys(case(each) for case in cases for each in spellings)),
            "converttitles": "1",
            "list": "search",  # For a title with capitals in other places, such as "pH".
            "srsearch": query,
            "srwhat": "nearmatch",
            "meta": "languageinfo",
            "licode": self._language,
            "liprop": "autonym",
        }

    def read(self, reply: Reply, word: str, cursor: Cursor) -> Page:
        answer = self.json_in(reply)
        if not cursor:
            found = answer["query"]
            titles = {page["title"] for page in found["pages"] if "pageid" in page}
            near = (page["title"] for page in found.get("search", ()))
            titles |= {title for title in near if headword(title) == headword(word)}
            # With no such language, the API sends an empty list in place of an object.
            about = dict(found.get("languageinfo", ())).get(self._language, {})
            # The ordinary word comes before a name, and that before an abbreviation.
            ordered = sorted(titles, key=lambda title: (sum(map(str.isupper, title)), title))
            first = {"titles": ordered, "autonym": about.get("autonym", "")}
            return Page([], first if titles else None)
        title, entry = one_line(answer["parse"]["title"]), answer["parse"]["text"]
        senses = self._senses(parse_page(entry.encode(errors="replace")), cursor["autonym"])
        hits = [
            Hit(title, text, self.name, self._address(title) + (f"#{at}" if at > 1 else ""))
            for at, text in enumerate(filter(None, map(_definition, list(senses))), 1)
        ]
        rest = cursor["titles"][1:]
        return Page(hits, cursor | {"titles": rest} if rest else None)

    def _senses(self, entry: HtmlElement, autonym: str) -> Iterator[HtmlElement]:
        """Those under the heading of the edition's own language."""
        senses = set(entry.xpath(_SENSES.get(self._language, _USUAL_SENSES)))
        names = {fold(autonym), self._language, _OTHER_HEADINGS.get(self._language)}
        section = "h0" if self._language in _WITHOUT_LANGUAGE_HEADINGS else ""
        for element in entry.iter():
            if element.tag in ("h1", "h2") and not (section and element.tag > section):
                section = element.tag if _language_in(element) in names else ""
            elif section and element in senses:
                yield element


def _language_in(heading: HtmlElement) -> str:
    """Some editions put it in brackets after the word."""
    text = fold(simplified(text_of(heading)))
    return bracketed[1].strip() if (bracketed := _IN_BRACKETS.search(text)) else text


def _definition(sense: HtmlElement) -> str:
    for element in sense.xpath(_NOT_DEFINITION):
        element.drop_tree()
    return _NUMBER_AND_LABELS.sub("", text_of(sense))
