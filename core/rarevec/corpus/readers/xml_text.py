"""The running text of an XML element, for formats that mix text and tags."""

import html
import re
from collections.abc import Iterator

from lxml import etree

from rarevec.files.archives import zip_member
from rarevec.files.reading import InputFile

_SPACES = re.compile(r"[^\S\n\r]{2,}|[^\S\n\r ]")


def local_name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]


def attribute(element: etree._Element, name: str) -> str:
    """In any namespace."""
    values = (value for key, value in element.items() if str(key).rpartition("}")[2] == name)
    return str(next(values, ""))


def zipped_elements(file: InputFile, name: str, *tags: str) -> Iterator[etree._Element]:
    """Those in the part `name` of a book or an office document."""
    with file.open(zip_member(file.path, file.zip, name)) as part:
        yield from part.xml_records([f"{{*}}{tag}" for tag in tags])


class XmlText:
    """A format says which elements are which, and overrides `shown` for any others."""

    blocks: frozenset[str] = frozenset()
    unseen: frozenset[str] = frozenset()
    notes: frozenset[str] = frozenset()
    """These follow their paragraph, so that they do not part its sentence."""
    gap = ""
    """What stands for an unseen element."""

    def __init__(self) -> None:
        self._waiting: list[str] = []

    def text(self, element: etree._Element) -> str:
        """With a line for each paragraph."""
        text = _SPACES.sub(" ", self._of(element) + self._waiting_notes())
        return "\n".join(filter(None, (line.strip(" ") for line in text.split("\n"))))

    def shown(self, element: etree._Element, tag: str, content: str) -> str:
        return content

    def _of(self, element: etree._Element) -> str:
        if isinstance(element, etree._Entity):  # Characters are named as in HTML.
            return html.unescape(element.text or "")
        if not isinstance(element.tag, str):  # A comment or an instruction.
            return ""
        if (tag := local_name(element)) in self.unseen:
            return self.gap
        earlier = self._waiting
        if tag in self.notes:
            self._waiting = []
        pieces = [_spaced(element.text)]
        for child in element:
            pieces += self._of(child), _spaced(child.tail)
        content = self.shown(element, tag, "".join(pieces))
        if tag in self.notes:
            earlier.append(content + self._waiting_notes())
            self._waiting = earlier
            return ""
        return f"\n{content}{self._waiting_notes()}\n" if tag in self.blocks else content

    def _waiting_notes(self) -> str:
        notes, self._waiting = self._waiting, []
        return "".join(f"\n{note}" for note in notes)


def _spaced(text: str | None) -> str:
    return text.replace("\n", " ").replace("\t", " ").replace("\r", " ") if text else ""
