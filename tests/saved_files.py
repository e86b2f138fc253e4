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
