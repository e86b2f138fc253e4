"""Small files in the formats that users bring, as bytes."""

import io
import tarfile
import zipfile

import openpyxl

from rarevec import Monitor, ReadOptions
from rarevec.corpus.files import CorpusFiles

_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def read_documents(paths, monitor=None, **options):
    """Each document's title, and its text with single spaces."""
    files = CorpusFiles.find(paths, ReadOptions(**options))
    documents = files.documents("Reading", monitor or Monitor())
    return [(document.title, " ".join(document.text.split())) for _, document in documents]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    book.save(out := io.BytesIO())
    with zipfile.ZipFile(out) as saved:  # Without its dates, it is the same in every run.
        return zipped({name: saved.read(name) for name in saved.namelist() if "core" not in name})


def docx(body, footnotes="", prologue=""):
    document = f"{prologue}<w:document {_NAMESPACES}><w:body>{body}</w:body></w:document>"
    notes = f"<w:footnotes {_NAMESPACES}>{footnotes}</w:footnotes>"
    return zipped({"word/footnotes.xml": notes, "word/document.xml": document})


def pdf(*pages):
    """A page is a list of lines, or `None` for a picture. Readers rebuild the missing index."""
    picture = "q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        shown = "".join(f"({line}) Tj T* " for line in lines or ())
        stream = picture if lines is None else f"BT /F 12 Tf 14 TL 50 700 Td {shown}ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<</F{font}>>>>>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode("cp1252")


def odt(body):
    office = "urn:oasis:names:tc:opendocument:xmlns:office:1.0"
    style = '<s:style s:name="T1"><s:text-properties s:text-position="33% 58%"/></s:style>'
    content = (
        f'<o:document-content xmlns:o="{office}" xmlns:text="urn:text" xmlns:s="urn:style">'
        f"<o:automatic-styles>{style}</o:automatic-styles>"
        f"<o:body><o:text>{body}</o:text></o:body></o:document-content>"
    )
    return zipped({"META-INF/manifest.xml": "<manifest/>", "content.xml": content}, method=0)


def pptx(*slides, notes=""):
    """The slides' files are numbered backwards. The `notes` are the first one's."""
    part = '<p:part xmlns:p="urn:p" xmlns:a="urn:a" xmlns:r="urn:r">{}</p:part>'.format
    relation = '<Relationship Id="{}" Type="a/{}" Target="{}"/>'.format
    numbers = range(len(slides), 0, -1)
    files = {
        "ppt/presentation.xml": part("".join(f'<p:sldId id="9" r:id="r{n}"/>' for n in numbers)),
        "ppt/_rels/presentation.xml.rels": part(
            "".join(relation(f"r{n}", "slide", f"slides/slide{n}.xml") for n in numbers)
        ),
        f"ppt/slides/_rels/slide{len(slides)}.xml.rels": part(
            relation("a", "notesSlide", "../notes.xml") + relation("b", "slideLayout", "../m.xml")
        ),
        "ppt/notes.xml": part(notes),
        "ppt/m.xml": part("<a:p><a:r><a:t>Click to edit</a:t></a:r></a:p>"),
    }
    named = {f"ppt/slides/slide{n}.xml": part(xml) for n, xml in zip(numbers, slides, strict=True)}
    return zipped(files | named, method=0)
