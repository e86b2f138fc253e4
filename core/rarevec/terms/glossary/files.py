"""Writing a glossary as a workbook, TBX or CSV, and reading one in any usual form."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rarevec.errors import FileError, require_type
from rarevec.file_kinds import is_tbx
from rarevec.files.reading import AnyPath, ReadOptions, open_chosen
from rarevec.files.spreadsheets import write_csv
from rarevec.monitor import Monitor
from rarevec.terms.glossary.cells import FIELDS, cell_of
from rarevec.terms.glossary.entry import GlossaryEntry
from rarevec.terms.glossary.table_reading import read_table
from rarevec.terms.glossary.tbx import read_tbx, write_tbx
from rarevec.terms.glossary.workbook import write_workbook
from rarevec.terms.review import Decision
from rarevec.text.language import get_language

_UNWRITABLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
"""What XML forbids or no font shows, apart from the kinds of space and of line end."""
_SPACES = re.compile(r"[ \t\x1f]+")


def check_glossary_name(path: AnyPath) -> None:
    """Raise now, and not after the work, if the name is of no format that a glossary has."""
    if Path(path).suffix.lower() not in (".xlsx", ".tbx", ".csv"):
        raise FileError(
            Path(path), "its name must end in .xlsx, .tbx or .csv, which chooses the format."
        )


def write_glossary(
    entries: Iterable[GlossaryEntry],
    path: AnyPath,
    *,
    language: str = "en",
    title: str = "",
    monitor: Monitor | None = None,
) -> None:
    """Write a glossary: a workbook for readers, TBX for translation tools, or CSV for programs.

    Args:
        entries: Best first. Rejected ones are left out.
        path: Its ending chooses the format: `.xlsx`, `.tbx` or `.csv`.
        language: That of the entries, as an ISO 639 code.
        title: What the workbook or the TBX file calls the glossary.
        monitor: Receives progress, and can cancel.

    Example:
        >>> entry = rarevec.GlossaryEntry(headword="otter", definition="A mammal that swims.")
        >>> rarevec.write_glossary([entry], "glossary.xlsx", title="River life")
    """
    require_type(str, language=language, title=title)
    check_glossary_name(path := Path(path))
    rules, monitor = get_language(language), monitor or Monitor()
    written, title = _without_rejected(entries), _one_line(title) or "Glossary"
    match path.suffix.lower():
        case ".xlsx":
            write_workbook(written, path, rules, title, monitor)
        case ".tbx":
            write_tbx(written, path, _one_line(language).replace("_", "-"), title, monitor)
        case _:
            tracked = monitor.track(written, f"Writing {path.name}", "entries")
            rows = ([cell_of(entry, field) for field in FIELDS] for entry in tracked)
            write_csv(path, FIELDS, rows)


def read_glossary(
    path: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> list[GlossaryEntry]:
    """Read a glossary, RareVec's or another's, in the order of its file.

    Args:
        path: A workbook, a table, a list of terms, or a TBX file.
        options: How to read the file. Its `language` chooses among those of a TBX file.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> [entry.headword for entry in rarevec.read_glossary("drugs.txt")]
        ['apixaban', 'zorvex']
    """
    options, monitor = options or ReadOptions(), monitor or Monitor()
    with open_chosen(Path(path), options, monitor, lambda _: True) as file:
        found = read_tbx(file) if is_tbx(file) else read_table(file)
        tidied = map(_tidied, monitor.track(found, f"Reading {file.path.name}", "entries"))
        if not (entries := [entry for entry in dict.fromkeys(tidied) if entry.headword]):
            raise file.error("it has no terms. Put one in each row, under the heading “Term”.")
    return _with_senses(entries)


def _without_rejected(entries: Iterable[GlossaryEntry]) -> list[GlossaryEntry]:
    """Nor does any entry refer to one of them."""
    kept, rejected = list[GlossaryEntry](), set[str]()
    for entry in entries:
        require_type(GlossaryEntry, entries=entry)
        if (entry := _tidied(entry)).decision == Decision.REJECTED:
            rejected.add(entry.headword)
        else:
            kept.append(entry)
    rejected -= {entry.headword for entry in kept}
    return [
        replace(entry, related=tuple(name for name in entry.related if name not in rejected))
        for entry in kept
    ]


def _with_senses(entries: list[GlossaryEntry]) -> list[GlossaryEntry]:
    """Entries that share a headword get numbers of their own, where the file has none."""
    counts, taken = Counter(entry.headword for entry in entries), defaultdict[str, set[int]](set)
    for entry in entries:
        taken[entry.headword].add(entry.sense)
    last = {headword: max(senses) for headword, senses in taken.items()}
    numbered = []
    for entry in entries:
        if counts[entry.headword] > 1:
            if entry.sense and entry.sense in taken[entry.headword]:
                taken[entry.headword].remove(entry.sense)
            else:
                last[entry.headword] += 1
                entry = replace(entry, sense=last[entry.headword])
        numbered.append(entry)
    return numbered


def _tidied(entry: GlossaryEntry) -> GlossaryEntry:
    """With text that every format can hold, so that all of them read back alike."""

    def names(given: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(None, map(_one_line, given)))

    return replace(
        entry,
        headword=_one_line(entry.headword),
        variants=names(entry.variants),
        abbreviation=_one_line(entry.abbreviation),
        other_names=names(entry.other_names),
        definition=_lines(entry.definition),
        definition_source=_one_line(entry.definition_source),
        example=_lines(entry.example),
        example_source=_one_line(entry.example_source),
        related=names(entry.related),
        note=_lines(entry.note),
    )


def _writable(text: str) -> str:
    return unicodedata.normalize("NFC", _UNWRITABLE.sub("\ufffd", text))


def _one_line(text: str) -> str:
    return " ".join(_writable(text).split())


def _lines(text: str) -> str:
    lines = _writable(text).splitlines()
    return "\n".join(_SPACES.sub(" ", line).strip() for line in lines).strip()
