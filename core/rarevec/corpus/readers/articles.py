"""Literature in XML: PubMed's records, EndNote's, and whole articles in JATS."""

from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from rarevec.corpus.document import DocumentStream
from rarevec.corpus.readers.records import read_references
from rarevec.corpus.readers.xml_text import XmlText
from rarevec.files.reading import InputFile
from rarevec.files.signatures import Signature


class _ArticleText(XmlText):
    blocks = frozenset({
        "AbstractText", "p", "title", "list-item", "term", "break", "attrib", "speaker",
        "verse-line",
    })  # fmt: skip
    # Citations and labels, what is not running text, and the lists of references.
    unseen = frozenset({
        "xref", "label", "object-id", "table", "array", "math", "tex-math", "disp-formula",
        "alt-text", "permissions", "ref-list", "element-citation", "mixed-citation",
    })  # fmt: skip
    gap = " "


@dataclass(frozen=True)
class _Schema:
    name: str
    records: tuple[str, ...]
    paths: dict[str, tuple[str, ...]]
    """Where each field may be, best first. `+` joins paths that are read together."""


SCHEMAS = {
    Signature.PUBMED: _Schema(
        "PubMed XML",
        ("MedlineCitation", "BookDocument"),
        {
            "title": ("*/ArticleTitle", "ArticleTitle", "Book/BookTitle", "*/VernacularTitle"),
            "abstract": ("*/Abstract/AbstractText", "Abstract/AbstractText", "*/AbstractText"),
            "year": ("*/Journal/*/PubDate/*", "Book/PubDate/*"),
            "journal": ("Article/Journal/Title",),
        },
    ),
    Signature.JATS: _Schema(
        "JATS",
        ("article",),
        {
            "title": ("front/article-meta/title-group/article-title",),
            "abstract": ("front/article-meta/abstract",),
            "text": ("front/article-meta/abstract+body+floats-group",),
            "year": ("front/article-meta/pub-date/year",),
            "journal": ("front/journal-meta/*/journal-title", "front/journal-meta/journal-title"),
        },
    ),
    Signature.ENDNOTE: _Schema(
        "EndNote XML",
        ("record",),
        {
            "title": ("titles/title",),
            "abstract": ("abstract",),
            "year": ("dates/year",),
            "journal": ("titles/secondary-title", "periodical/full-title"),
        },
    ),
}


def read_articles(file: InputFile, schema: _Schema) -> DocumentStream:
    return read_references(file, schema.name, _references(file, schema), tuple(schema.paths))


def _references(file: InputFile, schema: _Schema) -> Iterator[dict[str, str]]:
    try:
        for record in file.xml_records([f"{{*}}{tag}" for tag in schema.records]):
            yield {name: _field(record, name, paths) for name, paths in schema.paths.items()}
    except etree.XMLSyntaxError as error:
        problem = f"the XML is incomplete or damaged ({error.msg}). Export it again."
        raise file.error(problem, error.lineno) from error


def _field(record: etree._Element, name: str, paths: tuple[str, ...]) -> str:
    text = next(filter(None, (_text(record, path) for path in paths)), "")
    return text[:4] if name == "year" else text


def _text(record: etree._Element, paths: str) -> str:
    """With a line for each paragraph."""
    in_any_namespace = ("{*}" + path.replace("/", "/{*}") for path in paths.split("+"))
    found = (element for path in in_any_namespace for element in record.iterfind(path))
    return "\n".join(filter(None, map(_ArticleText().text, found)))
