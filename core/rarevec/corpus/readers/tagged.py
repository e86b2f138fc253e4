"""References whose lines begin with tags: MEDLINE, RIS, Web of Science, and EndNote's export."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rispy import RisParser

from rarevec.corpus.document import DocumentStream
from rarevec.corpus.readers.records import REFERENCE_FIELDS, read_references, split_records
from rarevec.files.reading import InputFile

_SHARE_TAGGED = 0.25
_YEAR = re.compile(r"\d{4}")
_END = "ER"


@dataclass(frozen=True)
class Tagging:
    name: str
    tag: re.Pattern[str]
    first_tag: str
    title: tuple[str, ...]
    """The tags that may hold it, best first. So with the other fields."""
    abstract: tuple[str, ...]
    year: tuple[str, ...]
    journal: tuple[str, ...]
    has_end: bool = False
    longest_preamble: int = 12

    def begins(self, line: str) -> bool:
        return self.first_tag in line and self.split(line)[0] == self.first_tag

    def split(self, line: str) -> tuple[str | None, str]:
        """A line's tag, or `None` if it carries on the line before, and its text."""
        if found := self.tag.match(line):
            return found[found.lastindex or 0], line[found.end() :].strip()
        return None, line.strip()


# A word processor turns the hyphen into a dash, and a web page joins the spaces before it.
_RIS = Tagging(
    "RIS",
    re.compile(r"\s*([A-Z][A-Z0-9])(?:\s\s|(?<=ER)\s?)[-–]"),
    "TY",
    title=("TI", "T1", "CT", "BT"),
    abstract=("AB", "N2"),
    year=("PY", "Y1", "DA"),
    journal=("T2", "JF", "JO", "JA"),
    has_end=True,
)
_MEDLINE = Tagging(
    "MEDLINE",
    re.compile(r" ?([A-Z][A-Z0-9]{1,3})\s{0,2}[-–](?:\s|$)|(<)\d+>\s*$|(Link) to the .*: *http"),
    "PMID",
    title=("TI", "BTI", "TT"),
    abstract=("AB", "OAB"),
    year=("DP", "YR"),
    journal=("JT", "TA", "SO"),
)
_TAGGINGS = (
    _RIS,
    replace(_RIS, tag=re.compile(r"\s*([A-Z][A-Z0-9])\s*[-–](?:\s|$)")),
    _MEDLINE,
    replace(_MEDLINE, first_tag="UI"),  # PubMed's older form.
    replace(_MEDLINE, first_tag="<", longest_preamble=200),  # Ovid's, after the search's history.
    Tagging(
        "Web of Science",
        re.compile(r"([A-Z][A-Z0-9])(?:\s|$)"),
        "PT",
        title=("TI",),
        abstract=("AB",),
        year=("PY",),
        journal=("SO",),
        has_end=True,
    ),
    Tagging(
        "EndNote",
        re.compile(r"%(\S)(?:\s|$)"),
        "0",
        title=("T",),
        abstract=("X",),
        year=("D",),
        journal=("J", "B"),
    ),
)


def find_tagging(file: InputFile) -> Tagging | None:
    """That of the first record, which must begin near the top."""
    lines = file.opening_lines()
    starts = (
        (at, tagging)
        for tagging in _TAGGINGS
        for at, line in enumerate(lines[: tagging.longest_preamble])
        if tagging.begins(line)
    )
    ordered = sorted(starts, key=lambda start: (start[1].name != _RIS.name, start[0]))
    return next((tagging for at, tagging in ordered if _goes_on(lines[at:], tagging)), None)


def _goes_on(lines: list[str], tagging: Tagging) -> bool:
    """Whether much of the file is records: prose may quote one."""
    tags = [tagging.split(line)[0] for line in lines if not line[:3].isspace()]
    within = len(tags) - tags[::-1].index(_END) if tagging.has_end and _END in tags else 0
    tagged = list(filter(None, tags))
    return len(set(tagged)) > 2 and max(len(tagged), within) >= _SHARE_TAGGED * len(tags)


def read_tagged(file: InputFile, tagging: Tagging) -> DocumentStream:
    return read_references(file, tagging.name, _references(file, tagging))


def _references(file: InputFile, tagging: Tagging) -> Iterator[dict[str, str]]:
    parser, lines = _TagParser(tagging), [""]
    for _, lines in split_records(file, tagging.begins):
        if tagging.begins(lines[0]):
            yield parser.reference(lines)
    if tagging.has_end and all(tagging.split(line)[0] != _END for line in lines):
        file.warn("its last record has no end, so the file may be incomplete. Export it again.")


class _TagParser(RisParser):  # type: ignore[misc]
    def __init__(self, tagging: Tagging) -> None:
        tags = [tag for name in REFERENCE_FIELDS for tag in getattr(tagging, name)]
        mapping = {tag: tag for tag in (self.START_TAG, *tags)}
        super().__init__(mapping=mapping, list_tags=tags, skip_unknown_tags=True)
        self._tagging = tagging

    def parse_line(self, line: str) -> tuple[str | None, str]:
        return (_END, "") if line == _END else self._tagging.split(line)

    def reference(self, lines: list[str]) -> dict[str, str]:
        # rispy passes over a record that does not begin and end as those of RIS do.
        record = self.parse_lines(iter([self.START_TAG, *lines[1:], _END]))[0]
        found = {}
        for name in REFERENCE_FIELDS:
            texts = (" ".join(record.get(tag, ())).strip() for tag in getattr(self._tagging, name))
            found[name] = next(filter(None, texts), "")
        return found | {"year": year[0] if (year := _YEAR.search(found["year"])) else ""}
