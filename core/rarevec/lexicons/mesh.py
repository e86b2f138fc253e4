"""Medical Subject Headings, from the XML files of the US National Library of Medicine."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rarevec.errors import FileError
from rarevec.files.reading import InputFile
from rarevec.lexicons.lexicon import Meaning
from rarevec.lexicons.listed import in_spoken_order
from rarevec.monitor import Monitor

if TYPE_CHECKING:
    from lxml.etree import _Element

_ROOT = re.compile(rb"(\xef\xbb\xbf)?\s*(<[?!][^<]*)*<(Descriptor|Supplemental)RecordSet[\s>]")
_RECORDS = ("DescriptorRecord", "SupplementalRecord")


def is_mesh(head: bytes) -> bool:
    return bool(_ROOT.match(head))


def read_mesh(file: InputFile, monitor: Monitor) -> Iterator[Meaning]:
    """Each concept is a meaning. The file has hundreds of megabytes, so records are not kept."""
    from lxml import etree

    records = etree.iterparse(file.bytes, tag=_RECORDS, resolve_entities=False, no_network=True)
    try:
        for _, record in records:
            monitor.report("Reading MeSH", file.position, file.size, "bytes")
            yield from _concepts(record)
            record.clear()
            while record.getprevious() is not None:
                del record.getparent()[0]
    except etree.XMLSyntaxError as error:
        raise FileError(
            file.path, "this copy of MeSH is damaged or cut short. Download it again.", error.lineno
        ) from error


def _concepts(record: "_Element") -> Iterator[Meaning]:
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
        yield Meaning(names, " ".join(note.split()))
