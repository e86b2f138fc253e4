"""Word documents and PowerPoint presentations, whose paragraphs and runs are written alike.

python-docx leaves out tracked insertions, content controls, text boxes and footnotes.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from rarevec.corpus.document import Document
from rarevec.corpus.readers.layout import Line, documents, paragraphs
from rarevec.corpus.readers.raised import raised
from rarevec.corpus.readers.symbol_font import (
    from_private_symbols,
    from_symbol_font,
    is_symbol_font,
)
from rarevec.corpus.readers.xml_text import attribute, local_name, zipped_elements
from rarevec.files.archives import reporting_damage
from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_WORD_PARTS = (r"word/document\d*\.xml", r"word/footnotes\.xml", r"word/endnotes\.xml")
_WORD_STYLES = "word/styles.xml"
_PRESENTATION = "ppt/presentation.xml"
_SLIDE_PARTS = ("diagramData", "notesSlide")
_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "ptab": " "}
# Text that was moved away, the spare copy of a text box, and pronunciation above a word.
_UNSEEN = ("moveFrom", "Fallback", "rt")
_IN_RUNS = ("t", "sym", "noBreakHyphen")
_TAGS = [f"{{*}}{name}" for name in ("txbxContent", "ph", "sp", *_IN_RUNS, *_MARKS, *_UNSEEN)]
_RUNNING_PLACEHOLDERS = ("hdr", "ftr", "dt", "sldNum")


class _Look(NamedTuple):
    is_raised: bool = False
    is_symbol: bool = False
    has_symbols: bool = False
    """PowerPoint names a second font, for the characters with private codes."""


def read_docx(file: InputFile) -> Iterator[Document]:
    """The text as it is with all changes accepted."""
    stored, styles = file.zip.namelist(), {}
    if _WORD_STYLES in stored:
        with reporting_damage(file.path, "document"):
            for style in zipped_elements(file, _WORD_STYLES, "style"):
                styles[attribute(style, "styleId")] = _look(style, {})
    names = [name for part in _WORD_PARTS for name in stored if re.fullmatch(part, name)]
    yield from documents(file, (paragraphs(file, _text(file, name, styles)) for name in names))


def read_pptx(file: InputFile) -> Iterator[Document]:
    """Each slide in the order of showing, with its diagrams and the speaker's notes."""
    lines: list[Line] = []
    with reporting_damage(file.path, "presentation"):
        targets = {key: target for key, _, target in _relations(file, _PRESENTATION)}
        keys = (
            value
            for slide in zipped_elements(file, _PRESENTATION, "sldId")
            for name, value in slide.items()
            if str(name).endswith("}id")
        )
        seen: set[str] = set()  # A part is read once, however often it is named.
        for number, slide in enumerate(dict.fromkeys(targets[str(key)] for key in keys), 1):
            related = sorted((kind, name) for _, kind, name in _relations(file, slide))
            for name in (slide, *(name for kind, name in related if kind in _SLIDE_PARTS)):
                if name not in seen:
                    seen.add(name)
                    lines += paragraphs(file, _text(file, name, {}), f"slide {number}")
    yield from documents(file, [lines])


def _relations(file: InputFile, part: str) -> Iterator[tuple[str, str, str]]:
    """The key, the kind and the name of each part that `part` refers to."""
    folder, name = posixpath.split(part)
    if (listing := f"{folder}/_rels/{name}.rels") in file.zip.NameToInfo:
        for relation in zipped_elements(file, listing, "Relationship"):
            target = posixpath.normpath(posixpath.join(folder, relation.get("Target", "")))
            kind = posixpath.basename(relation.get("Type", ""))
            yield relation.get("Id", ""), kind, target.lstrip("/")


def _text(file: InputFile, name: str, styles: Mapping[str, _Look]) -> str:
    pieces: list[str] = []
    unseen, running_from = 0, None
    with reporting_damage(file.path, "document"), file.zip.open(name) as part:
        events = etree.iterparse(part, ("start", "end"), tag=_TAGS, resolve_entities=False)
        for event, element in events:
            if (tag := local_name(element)) in _UNSEEN:
                unseen += 1 if event == "start" else -1
            elif tag == "txbxContent":
                pieces.append("\n")
            elif event == "start" or unseen:
                continue
            elif tag == "ph":
                running_from = len(pieces) if element.get("type") in _RUNNING_PLACEHOLDERS else None
            elif tag == "sp" and running_from is not None:
                if file.leaves_out(Extra.FURNITURE, "".join(pieces[running_from:])):
                    del pieces[running_from:]
                running_from = None
            elif tag in _IN_RUNS:
                pieces.append(_shown(element, tag, styles))
            elif tag in _MARKS:
                pieces.append(_MARKS[tag])
                element.clear()
    return "".join(pieces)


def _shown(element: etree._Element, tag: str, styles: Mapping[str, _Look]) -> str:
    run = element.getparent()
    look = _Look() if run is None else _look(run, styles)
    if tag == "t":
        text = "".join([element.text or "", *(child.tail or "" for child in element)])
        if look.is_symbol or look.has_symbols:
            text = from_symbol_font(text) if look.is_symbol else from_private_symbols(text)
    elif tag == "noBreakHyphen":
        text = "-"
    elif code := attribute(element, "char"):
        sign = chr(int(code, 16))
        is_symbol = is_symbol_font(attribute(element, "font"))
        text = (
            from_symbol_font(sign) if is_symbol else sign if sign > "ÿ" and sign.isalpha() else " "
        )
    else:
        return ""
    return raised(text) if look.is_raised else text


def _look(run: etree._Element, styles: Mapping[str, _Look]) -> _Look:
    """Of a run, or of a style."""
    if (properties := next(run.iterchildren("{*}rPr"), None)) is None:
        return _Look()
    is_raised = not properties.get("baseline", "0").startswith(("0", "-"))
    is_symbol = has_symbols = False
    for setting in properties.iterchildren(
        "{*}rStyle", "{*}vertAlign", "{*}rFonts", "{*}latin", "{*}sym"
    ):
        match local_name(setting):
            case "rStyle":
                is_raised, is_symbol, _ = styles.get(attribute(setting, "val"), _Look())
            case "vertAlign":
                is_raised = attribute(setting, "val") == "superscript"
            case "rFonts" if font := attribute(setting, "ascii"):
                is_symbol = is_symbol_font(font)
            case "latin":
                is_symbol = is_symbol_font(setting.get("typeface"))
            case "sym":
                has_symbols = is_symbol_font(setting.get("typeface"))
    return _Look(is_raised, is_symbol, has_symbols)
