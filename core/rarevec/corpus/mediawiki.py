"""MediaWiki XML dumps: the running text of each article, without its markup."""

import re
from collections.abc import Iterator

import mwparserfromhell
from lxml import etree
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from rarevec.corpus.document import Document
from rarevec.files.reading import InputFile

_NOT_PROSE = frozenset({
    "ref", "references", "table", "gallery", "imagemap", "timeline", "graph", "score",
    "math", "chem", "source", "syntaxhighlight", "templatedata",
})  # fmt: skip
_LINE_BREAKS = frozenset({"br", "hr", "p", "div", "li", "dd", "dt", "blockquote"})
_ALWAYS_NAMESPACES = frozenset({"file", "image", "category"})
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(-[a-z-]+)?|simple")
_EMPHASIS_AND_SWITCHES = re.compile(r"'{2,}|__[A-Z]+__")


def read_mediawiki(file: InputFile) -> Iterator[Document]:
    namespaces = set(_ALWAYS_NAMESPACES)
    try:
        for element in file.xml_records(("{*}namespace", "{*}page")):
            if element.tag.endswith("namespace"):
                namespaces.add((element.text or "file").lower())
                continue
            revisions = element.findall("{*}revision/{*}text")
            is_article = element.findtext("{*}ns", "0") == "0"
            if is_article and revisions and element.find("{*}redirect") is None:
                title = element.findtext("{*}title", "")
                try:
                    yield Document(_article(revisions[-1].text or "", namespaces), title)
                except RecursionError:
                    file.warn(f"the article “{title}” was skipped: its markup is nested too deep.")
    except etree.XMLSyntaxError as error:
        raise file.error(
            f"the dump is incomplete or damaged ({error.msg}). Download it again.", error.lineno
        ) from error


def _article(markup: str, namespaces: set[str]) -> str:
    # Unbalanced quotes are common, and make the parser give up on the markup around.
    code = mwparserfromhell.parse(markup, skip_style_tags=True)
    return _EMPHASIS_AND_SWITCHES.sub("", _prose(code, namespaces))


def _prose(code: Wikicode, namespaces: set[str]) -> str:
    return "".join(_node_prose(node, namespaces) for node in code.nodes)


def _node_prose(node: nodes.Node, namespaces: set[str]) -> str:
    match node:
        case nodes.Text():
            return str(node)
        case nodes.HTMLEntity():
            # An entity can name half of a surrogate pair, which is not text.
            return str(node.normalize()).encode(errors="replace").decode()
        case nodes.Heading():
            return _prose(node.title, namespaces)
        case nodes.ExternalLink() if node.title:
            return _prose(node.title, namespaces)
        case nodes.Wikilink() if not _is_invisible_link(node, namespaces):
            return _prose(node.text or node.title, namespaces)
        case nodes.Tag() if (name := str(node.tag).lower()) not in _NOT_PROSE:
            edge = "\n" if name in _LINE_BREAKS else ""
            return edge + _prose(node.contents, namespaces) + edge
        case _:
            return ""


def _is_invisible_link(link: nodes.Wikilink, namespaces: set[str]) -> bool:
    """Whether a link places an image, a category or a translation, and so shows no running text."""
    prefix, colon, _ = str(link.title).strip().partition(":")
    is_translation = not link.text and bool(_LANGUAGE_PREFIX.fullmatch(prefix))
    return bool(colon) and (prefix.lower() in namespaces or is_translation)
