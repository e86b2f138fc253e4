"""The table of corpus formats, and choosing among them.

The readers compile many patterns, so this module is imported only when a file is to be read.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from rarevec.corpus.document import KINDS_TO_GIVE, Document, DocumentStream
from rarevec.corpus.readers.articles import SCHEMAS, read_articles
from rarevec.corpus.readers.asciidoc import is_asciidoc, read_asciidoc
from rarevec.corpus.readers.bibtex import is_bibtex, read_bibtex
from rarevec.corpus.readers.chats import is_chat, read_chat, without_speakers
from rarevec.corpus.readers.json_records import is_json, read_json
from rarevec.corpus.readers.latex import is_latex, read_latex
from rarevec.corpus.readers.layout import is_news_text, read_news_text
from rarevec.corpus.readers.notebooks import is_notebook, read_notebook
from rarevec.corpus.readers.office import read_docx, read_pptx
from rarevec.corpus.readers.open_document import read_open_document
from rarevec.corpus.readers.pages import read_epub, read_html, read_markdown
from rarevec.corpus.readers.parquet import read_parquet
from rarevec.corpus.readers.plain_text import read_plain_text
from rarevec.corpus.readers.restructured import is_restructured, read_restructured
from rarevec.corpus.readers.rtf import read_rtf
from rarevec.corpus.readers.subtitles import is_subtitles, read_subtitles
from rarevec.corpus.readers.tables import is_table, read_table, read_workbook
from rarevec.corpus.readers.tagged import find_tagging, read_tagged
from rarevec.corpus.readers.tei import read_tei
from rarevec.corpus.readers.treebanks import is_treebank, read_treebank
from rarevec.corpus.readers.wikiextractor import read_wikiextractor
from rarevec.errors import SettingError
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile
from rarevec.files.signatures import Signature


@dataclass(frozen=True)
class CorpusFormat:
    name: str
    """As `ReadOptions.format` has it."""
    label: str
    """As the user sees it, unless `read` gives a `DocumentStream` with a more exact one."""
    read: Callable[[InputFile], DocumentStream | Iterator[Document]]
    signature: Signature | None = None
    suffixes: tuple[str, ...] = ()
    """They choose it for text that has no signature, before any `fits` is asked."""
    fits: Callable[[InputFile], object] | None = None
    """Recognises text that has no signature. The formats are asked in their order."""
    is_only_corpus: bool = True
    """Text that it `fits` cannot be a list of words, of pairs or of vectors."""


def _read_mediawiki(file: InputFile) -> Iterator[Document]:
    from rarevec.corpus.readers.mediawiki import read_mediawiki

    return read_mediawiki(file)


def _read_pdf(file: InputFile) -> Iterator[Document]:
    from rarevec.corpus.readers.pdf import read_pdf

    return read_pdf(file)


def _read_mail(file: InputFile) -> Iterator[Document]:
    from rarevec.corpus.readers.mail import read_mail

    return read_mail(file)


def _read_docx(file: InputFile) -> Iterator[Document]:
    return without_speakers(file, read_docx(file))


def _read_tagged(file: InputFile) -> DocumentStream:
    if (tagging := find_tagging(file)) is None:
        raise file.error("it does not begin with a tagged reference.", settings=("format",))
    return read_tagged(file, tagging)


def _articles(name: str, label: str, signature: Signature) -> CorpusFormat:
    return CorpusFormat(name, label, partial(read_articles, schema=SCHEMAS[signature]), signature)


_HTML = CorpusFormat("html", "HTML", read_html, Signature.HTML, (".html", ".htm", ".xhtml"))
_PLAIN_TEXT = CorpusFormat("text", "plain text", read_plain_text)
_MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".rmd", ".qmd")
FORMATS = (
    _PLAIN_TEXT,
    # Documents
    _HTML,
    CorpusFormat("pdf", "PDF", _read_pdf, Signature.PDF),
    CorpusFormat("docx", "Word document", _read_docx, Signature.DOCX),
    CorpusFormat("pptx", "PowerPoint presentation", read_pptx, Signature.PPTX),
    CorpusFormat("odt", "OpenDocument", read_open_document, Signature.OPEN_DOCUMENT),
    CorpusFormat("fodt", "flat OpenDocument", read_open_document, Signature.FLAT_OPEN_DOCUMENT),
    CorpusFormat("rtf", "RTF", read_rtf, Signature.RTF),
    CorpusFormat("tei", "TEI", read_tei, Signature.TEI),
    CorpusFormat("epub", "EPUB", read_epub, Signature.EPUB),
    _articles("pubmed", "PubMed XML", Signature.PUBMED),
    _articles("jats", "JATS", Signature.JATS),
    _articles("endnote", "EndNote XML", Signature.ENDNOTE),
    CorpusFormat("mediawiki", "MediaWiki dump", _read_mediawiki, Signature.MEDIAWIKI),
    CorpusFormat(
        "wikiextractor", "WikiExtractor output", read_wikiextractor, Signature.WIKIEXTRACTOR
    ),
    # Markup that is typed
    CorpusFormat("markdown", "Markdown", read_markdown, suffixes=_MARKDOWN_SUFFIXES),
    CorpusFormat("latex", "LaTeX", read_latex, suffixes=(".tex", ".ltx", ".latex"), fits=is_latex),
    CorpusFormat(
        "asciidoc", "AsciiDoc", read_asciidoc, suffixes=(".adoc", ".asciidoc"), fits=is_asciidoc
    ),
    CorpusFormat(
        "notebook", "Jupyter notebook", read_notebook, suffixes=(".ipynb",), fits=is_notebook
    ),
    # Records
    CorpusFormat("news", "news articles", read_news_text, fits=is_news_text),
    CorpusFormat("parquet", "Parquet", read_parquet, Signature.PARQUET),
    CorpusFormat("mail", "e-mail", _read_mail, Signature.MAIL),
    CorpusFormat("workbook", "spreadsheet", read_workbook, Signature.WORKBOOK),
    CorpusFormat("ris", "RIS, MEDLINE or other tags", _read_tagged, fits=find_tagging),
    CorpusFormat("bibtex", "BibTeX", read_bibtex, fits=is_bibtex),
    CorpusFormat("subtitles", "subtitles", read_subtitles, fits=is_subtitles),
    CorpusFormat("conllu", "CoNLL-U", read_treebank, fits=is_treebank),
    CorpusFormat("json", "JSON", read_json, fits=is_json),
    CorpusFormat("csv", "CSV or TSV", read_table, fits=is_table, is_only_corpus=False),
    # A table's cells may hold these.
    CorpusFormat(
        "rst",
        "reStructuredText",
        read_restructured,
        suffixes=(".rst", ".rest"),
        fits=is_restructured,
    ),
    CorpusFormat("chat", "chat", read_chat, fits=is_chat),
)


def find_format(name: str) -> CorpusFormat:
    for format in FORMATS:
        if format.name == name.lower():
            return format
    names = ", ".join(sorted(format.name for format in FORMATS))
    raise SettingError(f"“{name}” is not a format. Use one of {names}.", settings=("format",))


def start_reading(file: InputFile) -> DocumentStream:
    format = _named(file) or _recognised(file)
    read = format.read(file)
    return read if isinstance(read, DocumentStream) else DocumentStream(format.label, read)


def holds_records(file: InputFile) -> bool:
    """Whether it is text in one of the formats that can only be a corpus."""
    return any(format.fits(file) for format in FORMATS if format.fits and format.is_only_corpus)


def _named(file: InputFile) -> CorpusFormat | None:
    """A file that is not text is what its first bytes say: a folder may hold both sorts."""
    if not file.options.format or (file.kind and not file.kind.is_text):
        return None
    format = find_format(file.options.format)
    if format.signature and not format.signature.is_text:
        raise file.error(f"it is not {format.signature}.", settings=("format",))
    return format if file.head else None


def _recognised(file: InputFile) -> CorpusFormat:
    suffix = content_suffix(file.path)
    if suffix in _HTML.suffixes and file.kind in (None, Signature.XML):
        return _HTML
    for format in FORMATS:
        if file.kind and format.signature == file.kind:
            return format
    file.refuse_other_kinds("a corpus", KINDS_TO_GIVE)
    by_name = (format for format in FORMATS if suffix in format.suffixes)
    by_content = (format for format in FORMATS if format.fits and format.fits(file))
    return next(by_name, None) or next(by_content, _PLAIN_TEXT)
