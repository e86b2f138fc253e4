"""Plain text from the HTML that services send."""

from lxml import html


def plain_text(fragment: str) -> str:
    """One line of text, without tags or entities."""
    # Block tags part words, though the tags that mark a match may stand inside one.
    root = html.fragment_fromstring(one_line(fragment).encode(), "div", parser=_parser())
    for element in root.iter("p", "br", "div", "li", "h1", "h2", "h3", "h4", "title", "sec"):
        element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
    return text_of(root)


def parse_page(content: bytes) -> html.HtmlElement:
    return html.document_fromstring(content.strip() or b"<p>", parser=_parser())


def text_of(element: html.HtmlElement) -> str:
    shown = element.xpath(".//text()[not(ancestor::script or ancestor::style)]")
    return one_line("".join(shown))


def one_line(text: str) -> str:
    """JSON can hold control characters and half a surrogate pair, which no file could store."""
    return " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())


def _parser() -> html.HTMLParser:
    return html.HTMLParser(encoding="utf-8")  # A new one each time: threads cannot share it.
