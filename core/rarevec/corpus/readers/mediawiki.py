"""MediaWiki XML dumps: the running text of each article, without its markup."""

import re
from collections.abc import Iterator, Set

import mwparserfromhell
import regex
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
_FILES_AND_CATEGORIES = ("6", "14", None)
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(-[a-z-]+)?|simple")

# A dump lists neither the other names of a namespace nor its language's magic words, so these
# are known by their form.
_MEDIA_FILE = re.compile(
    r"\.(jpe?g|png|gif|svg|tiff?|webp|bmp|xcf|pdf|djvu|og[gav]|opus|flac|wav|mp[34]|midi?|webm"
    r"|mpe?g|stl)$",
    re.IGNORECASE,
)
_PREFIX = r"[^\d:#|\[\]\n]+:"
_PREFIXED = re.compile(rf":?{_PREFIX}\S")  # In an article's title, a space follows a colon.
_LINE_OF_CATEGORIES = re.compile(rf"\n(?:[ \t]*\[\[{_PREFIX}[^\[\]\n]*]])+[ \t]*$", re.MULTILINE)
_REDIRECT = re.compile(r"\s*[#＃][^\s\[]+[\s:]*\[\[")
_EMPHASIS_AND_SWITCHES = regex.compile(
    r"'{2,}|(?<![_＿])(__|＿＿)(?![_＿])(?:(?![a-z])\w){1,60}?\1|(?i:__(?:no|force)?toc__)"
)

_CONVERSION = re.compile(r"-\{(?:([\w; -]*)\|)?((?:(?!-\{|}-).)*)}-", re.DOTALL)
_VARIANT = re.compile(r"(?:^|;)(?:[^;]*=>)?\s*(zh|[a-z]{2,3}-[a-z-]+)\s*:([^;]*)", re.IGNORECASE)
_FLAGS_THAT_HIDE = frozenset("HTDN-")
_IN_FORMULA = re.compile(r"[0-9A-Za-z)\]]")


def read_mediawiki(file: InputFile) -> Iterator[Document]:
    namespaces = set(_ALWAYS_NAMESPACES)
    try:
        for element in file.xml_records(("{*}namespace", "{*}page")):
            if element.tag.endswith("namespace"):
                if element.get("key") in _FILES_AND_CATEGORIES:
                    namespaces.add(_namespace(element.text or "file"))
                continue
            revisions = element.findall("{*}revision/{*}text")
            is_article = element.findtext("{*}ns", "0") == "0"
            markup = (revisions[-1].text or "") if revisions else ""
            is_redirect = element.find("{*}redirect") is not None or _REDIRECT.match(markup)
            if is_article and revisions and not is_redirect:
                title = element.findtext("{*}title", "")
                try:
                    yield Document(article_text(markup, namespaces), title)
                except RecursionError:
                    file.warn(f"the article “{title}” was skipped: its markup is nested too deep.")
    except etree.XMLSyntaxError as error:
        raise file.error(
            f"the dump is incomplete or damaged ({error.msg}). Download it again.", error.lineno
        ) from error


def article_text(markup: str, namespaces: Set[str] = _ALWAYS_NAMESPACES) -> str:
    # Unbalanced quotes are common, and make the parser give up on the markup around.
    code = mwparserfromhell.parse(_LINE_OF_CATEGORIES.sub("", markup), skip_style_tags=True)
    text = _EMPHASIS_AND_SWITCHES.sub("", _prose(code, namespaces))
    return _CONVERSION.sub(_converted, _CONVERSION.sub(_converted, text))  # One may hold another.


def _converted(conversion: re.Match[str]) -> str:
    """What `-{flags|rules}-` shows in a language with several scripts, such as Chinese."""
    flags, rules = set(re.split("[; ]", conversion[1] or "")), conversion[2]
    if flags & _FLAGS_THAT_HIDE:
        return ""
    if "R" not in flags and _VARIANT.match(rules):
        variants = {code.lower(): text.strip() for code, text in _VARIANT.findall(rules)}
        first, *_ = variants.values()
        return str(variants.get("zh-cn") or variants.get("zh-hans") or first)
    # The names of chemicals have the same signs, as in "2-{amino}-".
    before = conversion.string[conversion.start() - 1 : conversion.start()]
    return conversion[0] if rules.isascii() and _IN_FORMULA.match(before) else rules


def _prose(code: Wikicode, namespaces: Set[str]) -> str:
    return "".join(_node_prose(node, namespaces) for node in code.nodes)


def _node_prose(node: nodes.Node, namespaces: Set[str]) -> str:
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


def _is_invisible_link(link: nodes.Wikilink, namespaces: Set[str]) -> bool:
    """Whether a link places an image, a category or a translation, and so shows no running text."""
    target = _prose(link.title, namespaces).strip()
    prefix, colon, _ = target.partition(":")
    if prefix and colon and (_namespace(prefix) in namespaces or _MEDIA_FILE.search(target)):
        return True
    is_translation = colon and _LANGUAGE_PREFIX.fullmatch(prefix)
    return not link.text and bool(is_translation or _PREFIXED.match(target))


def _namespace(name: str) -> str:
    return name.replace("_", " ").strip().lower()
