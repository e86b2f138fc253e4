"""HTML pages, Markdown, and the chapters of an EPUB."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from rarevec.corpus.document import Document
from rarevec.corpus.readers.layout import documents, joined, paragraphs, without_references
from rarevec.corpus.readers.licences import without_licence
from rarevec.corpus.readers.markup import HtmlText
from rarevec.corpus.readers.news import has_article_boundary
from rarevec.corpus.readers.reference_lists import has_reference_heading
from rarevec.corpus.readers.xml_text import zipped_elements
from rarevec.files.archives import reporting_damage, zip_member
from rarevec.files.decoding import codec_of_label, detect_encoding
from rarevec.files.limits import MAX_NESTING
from rarevec.files.reading import InputFile

_BLOCK_SIZE = 1 << 16
_DECLARATION = re.compile(
    rb"""(?:<meta\s[^<>]*?[\s;"']charset|<meta\s+charset|<\?xml\s[^<>]*?encoding)"""
    rb"""\s*=\s*["']?([\w-]+)""",
    re.IGNORECASE,
)
_DECLARATION_REACH = 1 << 14
_COMMENT = re.compile(rb"<!--.*?(-->|\Z)", re.DOTALL)
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?=[\w-]+ *[:=])(.*?)^(\1|\.\.\.) *$", re.S | re.M)
_TITLE_FIELD = re.compile(r"""^title *[:=] *["']?(.*?)["']? *$""", re.MULTILINE)

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"


def read_html(file: InputFile) -> Iterator[Document]:
    """The text that a browser would show, with a line for element block."""
    page = _page(file)
    yield from without_licence(file, _documents(file, page.text, page.title or page.heading))


def _documents(file: InputFile, text: str, title: str) -> Iterator[Document]:
    """Most pages have neither articles nor references, and are not looked at line by line."""
    if has_reference_heading(text) or has_article_boundary(text):
        return documents(file, [paragraphs(file, text)], title)
    return iter([Document(text, title)])


def _page(file: InputFile) -> HtmlText:
    file.encoding = file.encoding or _declared_encoding(file.head)
    return HtmlText(iter(partial(file.text().read, _BLOCK_SIZE), ""), file)


def _declared_encoding(head: bytes) -> str | None:
    """The older encoding that an HTML page declares, unless it was since saved as Unicode.

    lxml's parser would end the page, with no error, at the first character that browsers allow
    under a label such as gb2312 and the standard of that name does not.
    """
    found = _DECLARATION.search(_COMMENT.sub(b"", head[:_DECLARATION_REACH]))
    codec = codec_of_label(found[1].decode()) if found else None
    if codec is None or codec.startswith("utf"):
        return None
    return codec if head.isascii() or not (detect_encoding(head) or "").startswith("utf") else None


def read_markdown(file: InputFile) -> Iterator[Document]:
    text, title = file.whole_text(), None
    if matter := _FRONT_MATTER.match(text):
        title, text = _TITLE_FIELD.search(matter[2]), text[matter.end() :]
    page = rendered_markdown(file, text)
    yield from _documents(file, page.text, title[1] if title else page.heading)


def rendered_markdown(file: InputFile, text: str) -> HtmlText:
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("js-default", {"html": True, "maxNesting": MAX_NESTING + 1})
    tokens = markdown.parse(text)
    if any(token.level >= MAX_NESTING for token in tokens):  # The parser drops what lies deeper.
        raise file.error(f"its Markdown is nested {MAX_NESTING} deep, which is the limit.")
    html = markdown.renderer.render(tokens, markdown.options, {})
    return HtmlText((html[at : at + _BLOCK_SIZE] for at in range(0, len(html), _BLOCK_SIZE)), file)


def read_epub(file: InputFile) -> Iterator[Document]:
    """Each chapter, in reading order. It is untitled, or a search would find it only once."""
    return without_licence(file, _chapters(file))


def _chapters(file: InputFile) -> Iterator[Document]:
    with reporting_damage(file.path, "book"):
        names = _chapter_names(file)
    stored = set(file.zip.namelist())
    for name in names:
        if name not in stored:
            file.warn(f"the book lacks its chapter “{name}”.")
            continue
        with file.open(zip_member(file.path, file.zip, name)) as chapter:
            text = _page(chapter).text
        if has_reference_heading(text):
            text = joined(without_references(file, paragraphs(file, text)))
        if text:
            yield Document(text)


def _chapter_names(file: InputFile) -> list[str]:
    path = next(zipped_elements(file, _CONTAINER, "rootfile")).attrib["full-path"]
    folder = posixpath.dirname(path := str(path))
    pages = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in zipped_elements(file, path, "item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    spine = (element.get("idref") for element in zipped_elements(file, path, "itemref"))
    names = list(dict.fromkeys(pages[key] for key in spine if key in pages))
    # Books that anyone may read have their fonts encrypted, too.
    if _ENCRYPTION in file.zip.namelist() and any(
        unquote(element.get("URI", "")) in names
        for element in zipped_elements(file, _ENCRYPTION, "CipherReference")
    ):
        raise file.error("the book is copy-protected (DRM), so its text cannot be read.")
    return names
