"""What the first bytes of a file tell of its kind."""

import re
from enum import StrEnum


class Signature(StrEnum):
    """A value completes the sentence "It is …"."""

    PDF = "a PDF document"
    ZIP = "a zip archive"
    TAR = "a tar archive"
    DOCX = "a Word document"
    EPUB = "an EPUB book"
    WORKBOOK = "a spreadsheet"
    OLD_OFFICE = "an old or password-protected Office document"
    PPTX = "a presentation from PowerPoint"
    OPEN_DOCUMENT = "an OpenDocument file"
    FLAT_OPEN_DOCUMENT = "an OpenDocument file in flat XML"
    RTF = "an RTF document"
    OTHER_ARCHIVE = "a 7-Zip or RAR archive"
    IMAGE = "an image"
    ZIM = "a ZIM file"
    PROJECT = "a RareVec project"
    DATABASE = "an SQLite database"
    ARRAY = "a NumPy array"
    PARQUET = "a Parquet table"
    LFS_POINTER = "Git LFS's placeholder for a file that was not downloaded"
    MEDIAWIKI = "a MediaWiki dump"
    WIKIEXTRACTOR = "WikiExtractor output"
    PUBMED = "PubMed's XML"
    JATS = "an article in JATS"
    ENDNOTE = "EndNote's XML"
    TEI = "a text in TEI"
    MAIL = "e-mail"
    HTML = "an HTML page"
    XML = "XML"

    @property
    def is_text(self) -> bool:
        """It is told by what its text looks like, so a user may know better."""
        return self in _MARKUP or self == Signature.RTF


_MAGIC = {
    Signature.PDF: rb"(\xef\xbb\xbf)?\s*%PDF-",
    Signature.ZIP: rb"PK(\x03\x04|\x05\x06)",
    Signature.TAR: rb".{257}ustar *\x00",
    Signature.OLD_OFFICE: rb"\xd0\xcf\x11\xe0",
    Signature.RTF: rb"(\xef\xbb\xbf)?\s*\{\\rtf",
    Signature.OTHER_ARCHIVE: rb"7z\xbc\xaf|Rar!\x1a",
    Signature.IMAGE: rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*",
    Signature.ZIM: rb"ZIM\x04",
    Signature.PROJECT: rb"SQLite format 3\x00.{52}RVec",
    Signature.DATABASE: rb"SQLite format 3\x00",
    Signature.ARRAY: rb"\x93NUMPY",
    Signature.PARQUET: rb"PAR1\x15",
    Signature.LFS_POINTER: rb"version https://git-lfs",
}
_PROLOGUE = rb"\s*+(?><\?xml[^>]*>\s*|<!--.*?-->\s*)*+"
_HEADERS = rb"(?:[\w.-]++:[^\r\n]*+(?>\r\n?|\n)(?:[ \t][^\r\n]*+(?>\r\n?|\n))*+)"
# Notes may have a line "From:" too, but no body below it.
_MESSAGE = (
    rb"(?=%(line)s{2})%(line)s*?(?i:Message-ID: *<|MIME-Version: *1|Received: *(from|by) "
    rb"|(?=From:[^\r\n]*@)%(line)s++\s++\S)" % {b"line": _HEADERS}
)
_XML_START = (
    rb"(?!%s<!DOCTYPE html)" % _PROLOGUE
    + rb"\s*<(\?xml|!DOCTYPE |(Pubmed|MedlineCitation|pmc-|article|OAI-PMH))"
)
_BEFORE_ROOT = rb"\s*+(?><\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>[]*+(\[.*?])?\s*>\s*)*+"
_MARKUP = {
    Signature.TEI: _BEFORE_ROOT + rb"<(\w+:)?(TEI|teiCorpus)(\.2)?[\s>]",
    Signature.FLAT_OPEN_DOCUMENT: _BEFORE_ROOT + rb"<office:document\s",
    Signature.MEDIAWIKI: _PROLOGUE + rb"<mediawiki[\s>]",
    Signature.WIKIEXTRACTOR: rb"\s*<doc id=",
    Signature.PUBMED: _XML_START + rb".*?<(MedlineCitation|BookDocument)[\s>]",
    Signature.JATS: _XML_START + rb".*?<(journal|article)-meta[\s>]",
    Signature.ENDNOTE: _PROLOGUE + rb"<xml>\s*<records>",
    Signature.MAIL: rb"\s*+((From [^\r\n]*+|\d++)\s++)?" + _MESSAGE,
    Signature.HTML: _PROLOGUE + rb"(?i:<!doctype html|<(html|head|body|meta|title)[\s>])",
    Signature.XML: rb"\s*(<\?xml|<[\w:]+\s+xmlns|<!DOCTYPE)",
}
_FRAGMENT = re.compile(
    rb"\s*<(p|div|h[1-6]|article|section|table|ul)( [^<>=]*+=[^<>]*+)?>.*</", re.S
)
_MARKUP_SEEN = 16_384
_PDF_PREAMBLE = 1024  # Viewers pass over so much of what a server or a printer put in front.
_BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xfe\xff"
_OFFICE_PARTS = {
    Signature.DOCX: r"word/document\d*\.xml",
    Signature.WORKBOOK: r"xl/workbook\.(xml|bin)",
    Signature.EPUB: r"META-INF/container\.xml",
    Signature.PPTX: r"ppt/presentation\.xml",
    Signature.OPEN_DOCUMENT: r"META-INF/manifest\.xml",
}
HEAD_SIZE = 1 << 18


def recognise(head: bytes, suffix: str) -> Signature | None:
    """The kind of a file that starts with `head`. Its name counts only where that cannot tell."""
    for kind, magic in _MAGIC.items():
        if re.match(magic, head, re.DOTALL):
            return Signature.WORKBOOK if (kind, suffix) == (Signature.OLD_OFFICE, ".xls") else kind
    if suffix == ".pdf" and b"%PDF-" in head[:_PDF_PREAMBLE]:
        return Signature.PDF
    # Tags are ASCII, so without its zero bytes UTF-16 markup looks like any other.
    markup = head[:_MARKUP_SEEN].replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS)
    if suffix == ".svg" and b"<svg" in markup:
        return Signature.IMAGE
    for kind, opening in _MARKUP.items():
        if re.match(opening, markup, re.DOTALL):
            return kind
    if suffix in (".eml", ".mbox") and re.match(_HEADERS, markup):  # It may have pages of them.
        return Signature.MAIL
    if suffix == ".xml" and markup.lstrip().startswith(b"<"):
        return Signature.XML
    if suffix != ".md" and _FRAGMENT.match(markup):
        return Signature.HTML
    return None


def recognise_zip(head: bytes, names: list[str]) -> Signature:
    """Office documents are zip archives too, and are told by the `names` of their parts."""
    if b"mimetypeapplication/vnd.oasis.opendocument.spreadsheet" in head[:100]:
        return Signature.WORKBOOK
    for kind, part in _OFFICE_PARTS.items():
        if any(map(re.compile(part).fullmatch, names)):
            return kind
    return Signature.ZIP
