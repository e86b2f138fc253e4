"""Choosing the reader for one file of a corpus. Readers with heavy libraries are imported late."""

from rarevec.corpus.document import Reading
from rarevec.corpus.json_records import is_json, read_json
from rarevec.corpus.plain_text import read_plain_text
from rarevec.corpus.tables import is_table, read_table, read_workbook
from rarevec.corpus.wikiextractor import read_wikiextractor
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile
from rarevec.files.signatures import Signature

READING_VERSION = 1
"""Raise it when any format is read differently: encoded corpora and indexes are then made again."""

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".rmd", ".qmd")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_REMEDY = "Give text, Markdown, HTML, PDF, DOCX, CSV, XLSX, JSON or a MediaWiki dump."


def start_reading(file: InputFile) -> Reading:
    kind, suffix = file.kind, content_suffix(file.path)
    if kind == Signature.MEDIAWIKI:
        from rarevec.corpus.mediawiki import read_mediawiki

        return Reading("MediaWiki dump", read_mediawiki(file))
    if kind == Signature.PDF:
        from rarevec.corpus.pdf import read_pdf

        return Reading("PDF", read_pdf(file))
    if kind == Signature.DOCX:
        from rarevec.corpus.docx import read_docx

        return Reading("Word document", read_docx(file))
    if kind == Signature.WORKBOOK:
        return read_workbook(file)
    if kind == Signature.WIKIEXTRACTOR:
        return Reading("WikiExtractor output", read_wikiextractor(file))
    if kind == Signature.HTML or (suffix in _HTML_SUFFIXES and kind in (None, Signature.XML)):
        from rarevec.corpus.markup import read_html

        return Reading("HTML", read_html(file))
    file.refuse_other_kinds("a corpus", _REMEDY)
    if suffix in _MARKDOWN_SUFFIXES:
        from rarevec.corpus.markup import read_markdown

        return Reading("Markdown", read_markdown(file))
    if is_json(file):
        return read_json(file)
    return read_table(file) if is_table(file) else Reading("plain text", read_plain_text(file))
