"""Choosing the reader for a file. Those that are slow to import are imported when needed."""

from collections.abc import Callable
from functools import partial

from rarevec.corpus.document import DocumentStream
from rarevec.corpus.readers.articles import SCHEMAS, read_articles
from rarevec.corpus.readers.bibtex import is_bibtex, read_bibtex
from rarevec.corpus.readers.json_records import is_json, read_json
from rarevec.corpus.readers.pages import read_epub, read_html, read_markdown
from rarevec.corpus.readers.plain_text import read_plain_text
from rarevec.corpus.readers.subtitles import is_subtitles, read_subtitles
from rarevec.corpus.readers.tables import is_table, read_table, read_workbook
from rarevec.corpus.readers.tagged import find_tagging, read_tagged
from rarevec.corpus.readers.treebanks import is_treebank, read_treebank
from rarevec.corpus.readers.wikiextractor import read_wikiextractor
from rarevec.corpus.readers.word import read_docx
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile
from rarevec.files.signatures import Signature

_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".rmd", ".qmd")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_REMEDY = (
    "Give text, Markdown, HTML, PDF, DOCX, EPUB, CSV, XLSX, JSON, references, subtitles, e-mail "
    "or a MediaWiki dump."
)


def start_reading(file: InputFile) -> DocumentStream:
    suffix = content_suffix(file.path)
    is_page = suffix in _HTML_SUFFIXES and file.kind in (None, Signature.XML)
    match kind := Signature.HTML if is_page else file.kind:
        case Signature.MEDIAWIKI:
            from rarevec.corpus.readers.mediawiki import read_mediawiki

            return DocumentStream("MediaWiki dump", read_mediawiki(file))
        case Signature.PDF:
            from rarevec.corpus.readers.pdf import read_pdf

            return DocumentStream("PDF", read_pdf(file))
        case Signature.MAIL:
            from rarevec.corpus.readers.mail import read_mail

            return DocumentStream("e-mail", read_mail(file))
        case Signature.DOCX:
            return DocumentStream("Word document", read_docx(file))
        case Signature.EPUB:
            return DocumentStream("EPUB", read_epub(file))
        case Signature.WORKBOOK:
            return read_workbook(file)
        case Signature.WIKIEXTRACTOR:
            return DocumentStream("WikiExtractor output", read_wikiextractor(file))
        case Signature.HTML:
            return DocumentStream("HTML", read_html(file))
        case Signature.PUBMED | Signature.JATS | Signature.ENDNOTE:
            return read_articles(file, SCHEMAS[kind])
    file.refuse_other_kinds("a corpus", _REMEDY)
    if suffix in _MARKDOWN_SUFFIXES:
        return DocumentStream("Markdown", read_markdown(file))
    if read := reader_of_records(file):
        return read()
    if is_table(file):
        return read_table(file)
    return DocumentStream("plain text", read_plain_text(file))


def reader_of_records(file: InputFile) -> Callable[[], DocumentStream] | None:
    """For text in one of the formats that can only be a corpus."""
    if tagging := find_tagging(file):
        return partial(read_tagged, file, tagging)
    if is_bibtex(file):
        return partial(read_bibtex, file)
    if is_subtitles(file):
        return partial(read_subtitles, file)
    if is_treebank(file):
        return partial(DocumentStream, "CoNLL-U", read_treebank(file))
    return partial(read_json, file) if is_json(file) else None
