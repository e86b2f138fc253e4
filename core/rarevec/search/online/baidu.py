"""Baidu, the search engine of Li et al."""

import re

from lxml.html import HtmlElement

from rarevec.search.online.service import (
    AddressError,
    CaptchaError,
    Cursor,
    Page,
    RateLimit,
    Reply,
    WebService,
    host_of,
)
from rarevec.search.passages import one_line, parse_page, text_of
from rarevec.search.source import Hit

_BAIDU_URL = "https://www.baidu.com/s"

_BAIDU_PAGE_SIZE = 10
_BAIDU_RESULTS = "//div[@tpl='www_index' or @tpl='www_struct'][@mu][.//h3]"
_BAIDU_SUMMARY = ".//span[contains(concat(' ', @class), ' summary-text')]"
_BAIDU_NOTHING_FOUND = "未找到相关结果"
_BAIDU_FLAGGED = re.compile(rb'"antiFlag"\s*:\s*1')


class Baidu(WebService):
    """The engine of Li et al. Experimental: it has no API, so its result pages are read."""

    name = "Baidu (experimental)"
    follows_redirects = False  # A redirect leads to the captcha.
    advice_if_forbidden = "Baidu does not allow programs. Choose another source."

    def __init__(self, url: str = "") -> None:
        self.url = url or _BAIDU_URL
        self.rate_limit = RateLimit(5, host_of(self.url, _BAIDU_URL))

    def parameters(self, query: str, cursor: Cursor) -> dict[str, str]:
        offset = str(cursor.get("offset", 0))
        return {"wd": query, "pn": offset, "rn": str(_BAIDU_PAGE_SIZE), "ie": "utf-8"}

    def read(self, reply: Reply, word: str, cursor: Cursor) -> Page:
        page = parse_page(reply.body)
        if hits := list(map(self._hit, page.xpath(_BAIDU_RESULTS))):
            return Page(hits, {"offset": cursor.get("offset", 0) + _BAIDU_PAGE_SIZE})
        if _BAIDU_NOTHING_FOUND in text_of(page):
            return Page([], None)
        if reply.is_captcha or _BAIDU_FLAGGED.search(reply.body):
            raise CaptchaError
        raise AddressError(
            "its page has neither results nor the words “nothing found”. Baidu may have changed "
            "its layout. Choose another source."
        )

    def _hit(self, result: HtmlElement) -> Hit:
        snippet = " ".join(map(text_of, result.xpath(_BAIDU_SUMMARY)))
        return Hit(text_of(result.find(".//h3")), snippet, self.name, one_line(result.get("mu")))
