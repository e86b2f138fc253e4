"""References whose lines begin with tags: MEDLINE, RIS, Web of Science, and EndNote's export."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rispy import RisParser

from rarevec.corpus.document import DocumentStream
from rarevec.corpus.readers.records import REFERENCE_FIELDS, read_references, split_records
from rarevec.files.reading import InputFile

_LONGEST_PREAMBLE, _LINES_JUDGED, _SHARE_TAGGED = 12, 60, 0.25
_YEAR = re.compile(r"\d{4}")
_END = "ER"


@dataclass(frozen=True)
class Tagging:
    name: str
    tag: re.Pattern[str]
    first_tag: str
    fields: tuple[str, str, str, str]
    """The tags that may hold each of the `REFERENCE_FIELDS`, best first."""
    has_end: bool = False

    def begins(self, line: str) -> bool:
        return self.first_tag in line and self.split(line)[0] == self.first_tag

    def split(self, line: str) -> tuple[str | None, str]:
        """A line's tag, or `None` if it carries on the line before, and its text."""
        found = self.tag.match(line)
        return (found[1], line[found.end() :].strip()) if found else (None, line.strip())


# A word processor turns the hyphen into a dash.
_MEDLINE_TAG = re.compile(r" ?([A-Z][A-Z0-9]{1,3})[^\S\n]{0,2}[-–](?:\s|$)")
_MEDLINE_FIELDS = ("TI BTI TT", "AB OAB", "DP YR", "JT TA SO")
_TAGGINGS = (
    Tagging(
        "RIS",
        re.compile(r"\s*([A-Z][A-Z0-9])(?:[^\S\n]{2}-|[^\S\n]*[-–](?:\s|$))"),
        "TY",
        ("TI T1 CT BT", "AB N2", "PY Y1 DA", "T2 JF JO JA"),
        has_end=True,
    ),
    Tagging("MEDLINE", _MEDLINE_TAG, "PMID", _MEDLINE_FIELDS),
    Tagging("MEDLINE", _MEDLINE_TAG, "UI", _MEDLINE_FIELDS),  # Ovid's, and PubMed's until 2004.
    Tagging(
        "Web of Science",
        re.compile(r"([A-Z][A-Z0-9])(?:\s|$)"),
        "PT",
        ("TI", "AB", "PY", "SO"),
        has_end=True,
    ),
    Tagging("EndNote", re.compile(r"%(\S)(?:\s|$)"), "0", ("T", "X", "D", "J B")),
)


def find_tagging(file: InputFile) -> Tagging | None:
    """A record must begin near the top, and tags must go on: prose may quote one."""
    lines = file.opening_lines()
    for at, line in enumerate(lines[:_LONGEST_PREAMBLE]):
        for tagging in _TAGGINGS:
            if tagging.begins(line):
                rest = [each for each in lines[at:] if not each[:3].isspace()][:_LINES_JUDGED]
                tags = [tag for tag, _ in map(tagging.split, rest) if tag]
                if len(set(tags)) > 2 and len(tags) >= _SHARE_TAGGED * len(rest):
                    return tagging
    return None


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
        tags = " ".join(tagging.fields).split()
        mapping = {tag: tag for tag in (self.START_TAG, *tags)}
        super().__init__(mapping=mapping, list_tags=tags, skip_unknown_tags=True)
        self._tagging = tagging

    def parse_line(self, line: str) -> tuple[str | None, str]:
        return (_END, "") if line == _END else self._tagging.split(line)

    def reference(self, lines: list[str]) -> dict[str, str]:
        # rispy passes over a record that does not begin and end as those of RIS do.
        record = self.parse_lines(iter([self.START_TAG, *lines[1:], _END]))[0]
        texts = (
            (" ".join(record.get(tag, ())).strip() for tag in tags.split())
            for tags in self._tagging.fields
        )
        found = {
            name: next(filter(None, choices), "")
            for name, choices in zip(REFERENCE_FIELDS, texts, strict=True)
        }
        return found | {"year": year[0] if (year := _YEAR.search(found["year"])) else ""}
