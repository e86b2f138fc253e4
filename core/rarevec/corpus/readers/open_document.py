"""OpenDocument texts and presentations, zipped or flat."""

from collections.abc import Iterator

from lxml import etree

from rarevec.corpus.document import Document
from rarevec.corpus.readers.layout import Line, documents, paragraphs
from rarevec.corpus.readers.raised import raised
from rarevec.corpus.readers.symbol_font import from_symbol_font, is_symbol_font
from rarevec.corpus.readers.xml_text import XmlText, attribute, local_name, zipped_elements
from rarevec.files.archives import reporting_damage
from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_MANIFEST = "META-INF/manifest.xml"
_BODY = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}body"
_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_RUNNING_FRAMES = ("header", "footer", "date-time", "page-number")


class _OpenDocumentText(XmlText):
    blocks = frozenset({"p", "h"})
    notes = frozenset({"note", "text-box"})
    # Deleted text, comments, a note's number, pronunciation, and what describes a picture.
    unseen = frozenset({
        "tracked-changes", "annotation", "note-citation", "ruby-text", "title", "desc",
        "binary-data", "object", "forms", "number", "index-title-template",
    })  # fmt: skip

    def __init__(self, file: InputFile) -> None:
        super().__init__()
        self._file = file
        self._raised: set[str] = set()
        self._symbolic: set[str] = set()

    def add_style(self, style: etree._Element) -> None:
        name = attribute(style, "name")
        for properties in style.iterchildren("{*}text-properties"):
            if not (attribute(properties, "text-position") or "0").startswith(("0", "-", "sub")):
                self._raised.add(name)
            if is_symbol_font(attribute(properties, "font-name")):
                self._symbolic.add(name)

    def shown(self, element: etree._Element, tag: str, content: str) -> str:
        if tag == "span":
            style = attribute(element, "style-name")
            content = from_symbol_font(content) if style in self._symbolic else content
            return raised(content) if style in self._raised else content
        if tag == "text-box" and (frame := element.getparent()) is not None:
            is_running = attribute(frame, "class") in _RUNNING_FRAMES
            return "" if is_running and self._file.leaves_out(Extra.FURNITURE, content) else content
        return _SPACES.get(tag, content)


def read_open_document(file: InputFile) -> Iterator[Document]:
    """The text as it is with all changes accepted."""
    reader = _OpenDocumentText(file)
    lines: list[Line] = []
    with reporting_damage(file.path, "document"):
        for element in _styles_and_body(file):
            if local_name(element) == "style":
                reader.add_style(element)
            elif element.find("{*}spreadsheet") is not None:
                raise file.error("it is a spreadsheet in an unusual form. Save it as ODS or XLSX.")
            elif slides := element.findall("{*}presentation/{*}page"):
                for number, slide in enumerate(slides, 1):
                    lines += paragraphs(file, reader.text(slide), f"slide {number}")
            else:
                lines += paragraphs(file, reader.text(element))
    yield from documents(file, [lines])


def _styles_and_body(file: InputFile) -> Iterator[etree._Element]:
    if not file.head.startswith(b"PK"):
        # An embedded formula or chart has styles and a body of its own.
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        root = etree.parse(file.bytes, parser).getroot()
        yield from (*root.iterfind("*/{*}style"), *root.iterfind(_BODY))
        return
    if any(True for _ in zipped_elements(file, _MANIFEST, "encryption-data")):
        raise file.error("the document needs a password. Save it without one.")
    if "styles.xml" in file.zip.NameToInfo:
        yield from zipped_elements(file, "styles.xml", "style")
    yield from zipped_elements(file, "content.xml", "style", "body")
