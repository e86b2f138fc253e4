"""Word documents."""

import re
from collections.abc import Iterator
from typing import IO

from lxml import etree

from rarevec.corpus.document import Document
from rarevec.files.archives import reporting_damage
from rarevec.files.reading import InputFile

_WORD_PARTS = (r"word/document\d*\.xml", r"word/footnotes\.xml", r"word/endnotes\.xml")
_WORD_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# Text that was moved away, the spare copy of a text box, and pronunciation above a word.
_WORD_UNSEEN = ("moveFrom", "Fallback", "rt")


def read_docx(file: InputFile) -> Iterator[Document]:
    """The text as it is with all changes accepted.

    python-docx leaves out tracked insertions, content controls, text boxes and footnotes.
    """
    stored = file.zip.namelist()
    names = [name for part in _WORD_PARTS for name in stored if re.fullmatch(part, name)]
    for number, name in enumerate(names):
        with reporting_damage(file.path, "document"), file.zip.open(name) as part:
            text = "".join(_word_pieces(part))
        yield Document(text, continues=number > 0)


def _word_pieces(part: IO[bytes]) -> Iterator[str]:
    unseen = 0
    tags = [f"{{*}}{name}" for name in ("t", "txbxContent", *_WORD_MARKS, *_WORD_UNSEEN)]
    events = etree.iterparse(part, ("start", "end"), tag=tags, resolve_entities=False)
    for event, element in events:
        name = element.tag.rpartition("}")[2]
        if name in _WORD_UNSEEN:
            unseen += 1 if event == "start" else -1
        elif name == "txbxContent":
            yield "\n"
        elif event == "end" and not unseen:
            yield _WORD_MARKS.get(name) or "".join(
                [element.text or "", *(each.tail or "" for each in element)]
            )
            element.clear()
