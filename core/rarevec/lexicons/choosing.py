"""Opening a lexicon by its name, or from a file: MeSH, Cilin, or a table of sense counts.

MeSH is the US National Library of Medicine's Medical Subject Headings, in XML. Tongyici Cilin,
extended (Mei et al. 1983; HIT-SCIR), is a Chinese thesaurus with one group of words a line.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lxml import etree

from rarevec.errors import FileError
from rarevec.files.cache import fingerprint
from rarevec.files.paths import file_state
from rarevec.files.reading import AnyPath, InputFile, ReadOptions, open_chosen, open_input
from rarevec.files.spreadsheets import SheetRow
from rarevec.files.word_lists import read_rows
from rarevec.lexicons.lexicon import (
    Lexicon,
    LexiconEntry,
    ListedDictionary,
    NoLexicon,
    headword,
    in_spoken_order,
)
from rarevec.lexicons.wordnet import load_wordnet
from rarevec.monitor import Monitor, unheard
from rarevec.text.words import simplified

_latest: dict[str, Lexicon] = {}
"""One entry. A file is often both the lexicon and a source, and MeSH takes long to read."""

_MESH_ROOT = re.compile(rb"(\xef\xbb\xbf)?\s*(<[?!][^<]*)*<(Descriptor|Supplemental)RecordSet[\s>]")
_MESH_RECORDS = ("DescriptorRecord", "SupplementalRecord")

# A place in the tree, then "=" for synonyms, "#" for words of one kind or "@" for a lone word.
_CILIN_CODE = r"[A-L][a-z][0-9]{2}[A-Z][0-9]{2}[=#@]"
_CILIN_LINE = re.compile(rf"\s*{_CILIN_CODE}(.*)")

_LAYOUT = "Each row needs a word and its number of senses."
_COUNT = re.compile(r"(\d{1,6})([.,]0{1,2})?")
_HEADING = re.compile(r".*\b(senses?|meanings?)\b.*|义项数?", re.IGNORECASE)
_MOST_TITLE_ROWS = 5


def open_lexicon(
    lexicon: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> Lexicon:
    """Open a lexicon, which says how many senses a word has.

    Args:
        lexicon: "wordnet", "none", or a file: MeSH, Tongyici Cilin, or a table of sense counts.
        options: How to read the file.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> lexicon = rarevec.open_lexicon("none")
    """
    options, monitor = options or ReadOptions(), monitor or Monitor()
    if lexicon == "none":
        return NoLexicon()
    if lexicon == "wordnet":
        return load_wordnet(monitor)
    path = Path(lexicon)
    identity = fingerprint(str(path.resolve()), file_state(path), options.encoding, options.member)
    if (opened := _latest.get(identity)) is None:
        opened = _read(path, identity, options, monitor)
        _latest.clear()
        _latest[identity] = opened
    return opened


def looks_like_lexicon(head: bytes) -> bool:
    """Whether a file begins as MeSH or Cilin does. A table of counts cannot be told by its look."""
    # Without its byte order mark and its zeros, a code in UTF-16 reads as one in UTF-8 does.
    opening = head[:64].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return bool(_MESH_ROOT.match(head) or re.match(_CILIN_CODE.encode(), opening))


def holds_dictionary(path: Path, options: ReadOptions) -> bool:
    """Whether `path` is MeSH or Cilin, or an archive that begins with one of them."""
    try:
        with open_input(path, options) as file:
            if not file.is_archive:
                return looks_like_lexicon(file.head)
            members = file.members()
            with file.open(next(members)) as member:
                return looks_like_lexicon(member.head)
    except (FileError, StopIteration):  # A folder, say. The next reader names any real fault.
        return False


def _read(path: Path, identity: str, options: ReadOptions, monitor: Monitor) -> Lexicon:
    told = monitor
    if holds_dictionary(path, options):
        # Cilin is published in GB18030, so that is no news. MeSH declares its own encoding.
        options, told = replace(options, language="zh"), unheard()
    with open_chosen(path, options, told, lambda file: looks_like_lexicon(file.head)) as file:
        if not looks_like_lexicon(file.head):
            return read_sense_table(file)
        name, read = ("MeSH", read_mesh) if _MESH_ROOT.match(file.head) else ("Cilin", read_cilin)
        if not (dictionary := ListedDictionary(name, identity, read(file, monitor))):
            raise FileError(path, f"this copy of {name} has no words. Download it again.")
    return dictionary


def read_mesh(file: InputFile, monitor: Monitor) -> Iterator[LexiconEntry]:
    """Each concept is a meaning. The file has hundreds of megabytes, so records are not kept."""
    try:
        for record in file.xml_records(_MESH_RECORDS):
            monitor.report("Reading MeSH", file.position, file.size, "bytes")
            yield from _concepts(record)
    except etree.XMLSyntaxError as error:
        raise file.error(
            "this copy of MeSH is damaged or cut short. Download it again.", error.lineno
        ) from error


def _concepts(record: etree._Element) -> Iterator[LexiconEntry]:
    # A narrower concept, such as a brand of a drug, has no note and does not repeat the heading.
    heading = record.findtext("DescriptorName/String") or record.findtext(
        "SupplementalRecordName/String", ""
    )
    general = record.findtext("ConceptList/Concept/ScopeNote") or record.findtext("Note", "")
    for concept in record.iterfind("ConceptList/Concept"):
        terms = (term.text for term in concept.iterfind("TermList/Term/String"))
        names = tuple(dict.fromkeys(in_spoken_order(term) for term in terms if term))
        note = concept.findtext("ScopeNote") or general
        if in_spoken_order(heading) not in names and not concept.findtext("ScopeNote"):
            note = f"{in_spoken_order(heading)}. {note}"
        yield LexiconEntry(names, " ".join(note.split()))


def read_cilin(file: InputFile, monitor: Monitor) -> Iterator[LexiconEntry]:
    for number, line in enumerate(file.lines(), 1):
        monitor.report("Reading Cilin", file.position, file.size, "bytes")
        if group := _CILIN_LINE.match(line):
            yield LexiconEntry(tuple(dict.fromkeys(simplified(group[1]).split())))
        elif line.strip(" \t\n\x1a"):
            raise file.error("a line of Cilin must begin with a code such as Aa01A01=.", number)


class SenseTable:
    def __init__(self, counts: Counter[str]) -> None:
        self._counts = counts

    def senses(self, word: str) -> int:
        return self._counts[headword(word)]


def read_sense_table(file: InputFile) -> SenseTable:
    """A word in several rows, such as one for each part of speech, has the sum of their counts."""
    counts: Counter[str] = Counter()
    column = None
    for number, row in enumerate(read_rows(file, "a lexicon", _LAYOUT)):
        word, cell = _word_and_count(row, column)
        if word and (count := _COUNT.fullmatch(cell)):
            counts[headword(word)] += int(count[1])
        elif not counts and (headed := _headed_column(row)) is not None:
            column = headed
        elif counts or column is not None or number >= _MOST_TITLE_ROWS:
            found = f"“{cell[:40]}” is not a number of senses. " if word and cell else ""
            raise file.error(f"{found}{_LAYOUT}", row.line)
    if not counts:
        raise file.error(
            f"it is not MeSH, Cilin or a table of senses. {_LAYOUT} "
            "If there are other columns too, head that of the numbers “senses”."
        )
    return SenseTable(counts)


def _headed_column(row: SheetRow) -> int | None:
    """The first cell counts last, and never alone: it may be the table's title."""
    places = [*range(1, row.width), 0] if row.width > 1 else []
    return next((at for at in places if _HEADING.fullmatch(row.cell(at))), None)


def _word_and_count(row: SheetRow, column: int | None) -> tuple[str, str]:
    if column is not None:
        words = list(filter(None, row.cells[:column] if column else row.cells[1:]))
        return min(words, key=str.isdigit, default=""), row.cell(column)  # Rows may be numbered.
    cells = [cell for cell in row.cells if cell]
    if len(cells) == 1:  # Typed by hand, with a space or a comma between the two.
        cells = re.split(r"[ ,]+(?=[^ ,]*$)", cells[0])
    return (cells[0], cells[1]) if len(cells) == 2 else ("", "")
