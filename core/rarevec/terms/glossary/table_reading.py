"""Reading a glossary from a workbook, a table in text, or a list."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from rarevec.errors import ChoiceError
from rarevec.files.list_markers import without_markers
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile
from rarevec.files.signatures import Signature
from rarevec.files.spreadsheets import SheetRow, sheets, split_rows
from rarevec.files.totals import without_totals
from rarevec.files.word_lists import FENCE, list_rows, listed_words
from rarevec.terms.glossary.cells import FIELDS, entry_of, join_names
from rarevec.terms.glossary.entry import GlossaryEntry
from rarevec.terms.glossary.workbook import ABOUT_SHEET, COLUMNS, NAMES_SHEET
from rarevec.terms.term import TermKind
from rarevec.text.language import get_language, known_languages, language_section

_MOST_TITLE_ROWS = 30
"""Above the headings, as for a list of words."""
_SAMPLED_ROWS = 200
_LONGEST_HEADING = 25
"""Characters. Beside a longer cell, "term" is a term and that cell its definition."""
_QUALIFIED = re.compile(r"(.*?)(?: ?[(\[](.*)[)\]])?[ :*]*")
"""Such as "Term (German):"."""
_DASH = re.compile(r": |：| [-–—=] |—")
"""Between a term and its definition, in a line of plain text."""
_NUMBERING = re.compile(r"[-+•*#]|[A-Za-z]{,2}-?[0-9][0-9.,]*\)?")
_WEAK_HEADINGS = "name", "word", "entry"
"""They head the terms only if no other column does."""


class _Headings(NamedTuple):
    row: int
    columns: dict[str, int]
    """By field."""


def read_table(file: InputFile) -> list[GlossaryEntry]:
    """Of a workbook, every sheet that has a glossary's headings."""
    if file.kind == Signature.WORKBOOK:
        found = {name: _filled(list(rows)) for name, rows in sheets(file)}
        found = {name: rows for name, rows in found.items() if name != ABOUT_SHEET} or found
    else:
        file.refuse_other_kinds("a glossary", "Give a workbook, a table, a list of terms or TBX.")
        found = {"": _text_rows(file)}
    headed = {name: own for name, rows in found.items() if (own := _find_headings(file, rows))}
    if not headed:
        if len(found) > 1:
            raise ChoiceError(file.path, "the workbook has several sheets.", "member", list(found))
        return _without_headings(file, *found.values())
    entries, abbreviations = list[GlossaryEntry](), list[Mapping[str, str]]()
    for name, rows in found.items():
        if name not in headed:
            file.warn(f"the sheet “{name}” has no heading such as “Term”, and was left out.")
            continue
        records = _records(file, rows[headed[name].row + 1 :], headed[name].columns)
        if "headword" in headed[name].columns:
            kind = {"kind": TermKind.NAME} if name == NAMES_SHEET else {}
            entries += (entry_of({**kind, **record}) for record in records)
        else:
            abbreviations += records
    return _with_abbreviations(file, entries, abbreviations)


def _filled(rows: Sequence[SheetRow]) -> list[SheetRow]:
    """Without empty rows. Unlike tidied cells, these keep their line breaks."""
    tidied = (row.tidied(keeps_lines=True) for row in rows)
    return [row for row in tidied if row.width and not FENCE.fullmatch(row.cells[0])]


def _text_rows(file: InputFile) -> list[SheetRow]:
    """Split at the mark that gives the most headings, or else at the first that most rows have."""
    lines = list(file.lines())
    samples = {
        mark: _filled(list(islice(split_rows(lines, mark), _SAMPLED_ROWS))) for mark in "\t;,|"
    }

    def headings(mark: str) -> tuple[int, int]:
        found = _find_headings(file, samples[mark])
        return (len(found.columns), samples[mark][found.row].width) if found else (0, 0)

    if headings(mark := max(samples, key=headings))[1] > 1:
        return _filled(list(split_rows(lines, mark)))
    dashed = _filled([SheetRow(at, _DASH.split(line, 1)) for at, line in enumerate(lines, 1)])
    samples[""] = dashed[:_SAMPLED_ROWS]
    is_csv = content_suffix(file.path) == ".csv"

    def parts_most_rows(mark: str) -> bool:
        """The comma of "2,4-D" parts nothing."""
        rows = [row for row in samples[mark] if len(row.cells) > 1]
        if mark == "," and not is_csv:
            rows = [row for row in rows if not row.cells[0][-1:].isdigit()]
        return 2 * len(rows) > len(samples[mark])

    def position(mark: str) -> tuple[bool, float]:
        lengths = [len(row.cells[0]) for row in samples[mark]]
        return mark != "\t", sum(lengths) / len(lengths)

    if not (marks := list(filter(parts_most_rows, samples))):
        return _filled(list_rows(lines, is_csv=is_csv))
    return _filled(list(split_rows(lines, mark))) if (mark := min(marks, key=position)) else dashed


@cache
def _fields_by_heading() -> dict[str, str]:
    fields = {_plain(field): field for field in FIELDS}
    fields |= {_plain(own.heading): own.field for sheet in COLUMNS.values() for own in sheet}
    for language in known_languages():
        for field, headings in language_section(language.code).get("headings", {}).items():
            fields |= {_plain(heading): field for heading in headings.split(",")}
    return fields


def _plain(heading: str) -> str:
    """People leave out accents, and programs write `_` for a space."""
    letters = unicodedata.normalize("NFKD", heading.casefold().replace("_", " "))
    return " ".join("".join(sign for sign in letters if not unicodedata.combining(sign)).split())


def _find_headings(file: InputFile, rows: Sequence[SheetRow]) -> _Headings | None:
    """The first row with two known headings, or else the table's first row if that has one."""
    top = rows[:_MOST_TITLE_ROWS]
    found = [_Headings(at, _columns(file, row)) for at, row in enumerate(top)]
    start = next((at for at, row in enumerate(top) if row.width > 1), 0)
    for at, columns in found:
        if len(columns) > 1 and not {"headword", "abbreviation"}.isdisjoint(columns):
            return found[at]
    if not top:
        return None
    columns, cells = found[start].columns, top[start].cells
    if any(len(cell) > _LONGEST_HEADING or cell.isdigit() for cell in cells):
        return None
    if "headword" in columns:
        # In a plain list "word" is a word, but on top of a spreadsheet's column it is a heading.
        is_table = file.kind == Signature.WORKBOOK or content_suffix(file.path) in (".csv", ".tsv")
        return found[start] if is_table or top[start].width > 1 else None
    others = [at for at in _text_columns(rows[start + 1 :]) if at not in columns.values()]
    if others and columns.get("definition", -1) > others[0]:
        return _Headings(start, columns | {"headword": others[0]})
    return None


def _columns(file: InputFile, row: SheetRow) -> dict[str, int]:
    """Of several columns with one heading, the first, or that which names the asked language."""
    language, candidates = get_language(file.options.language), []
    asked = (language.code, language.name.lower()) if file.options.language else ()
    for at, cell in enumerate(row.cells):
        parts = _QUALIFIED.fullmatch(_plain(cell[: 4 * _LONGEST_HEADING]))
        if parts and (field := _fields_by_heading().get(parts[1])):
            candidates.append((parts[2] not in asked, parts[1] in _WEAK_HEADINGS, at, field))
    return {field: at for *_, at, field in sorted(candidates, reverse=True)}


def _records(
    file: InputFile, rows: list[SheetRow], columns: Mapping[str, int]
) -> list[dict[str, str]]:
    # A last row with more text than its label is an entry, even for the term "subtotal".
    if rows and sum(any(map(str.isalpha, cell)) for cell in rows[-1].cells) == 1:
        rows = without_totals(file, rows, 1)
    records = [{field: row.cell(at) for field, at in columns.items()} for row in rows]
    for row, record in zip(rows, records, strict=True):
        if record.get("headword") == "" and record.get("definition"):
            file.warn(f"line {row.line} has a definition but no term, and was left out.")
    return records


def _text_columns(rows: Sequence[SheetRow]) -> list[int]:
    """Those that are neither empty nor mostly numbers."""
    sample, found = rows[:_SAMPLED_ROWS], []
    for at in range(max((row.width for row in sample), default=0)):
        cells = [cell for row in sample if row.width > 1 and (cell := row.cell(at))]
        if 2 * sum(not _NUMBERING.fullmatch(cell) for cell in cells) > len(cells):
            found.append(at)
    return found


def _without_headings(file: InputFile, rows: list[SheetRow]) -> list[GlossaryEntry]:
    """The first column of text has the terms, and the fullest after it their definitions."""
    if len(columns := _text_columns(rows)) < 2:
        words = listed_words(file, [row.tidied() for row in rows]) if rows else []
        return [entry_of({"headword": word}) for word in words]
    fullest = max(columns[1:], key=lambda at: sum(len(row.cell(at)) for row in rows))
    start = next(at for at, row in enumerate(rows) if row.cell(fullest))
    if 0 < start <= _MOST_TITLE_ROWS and all(
        row.cell(fullest) for row in rows[start:][:_SAMPLED_ROWS]
    ):
        file.warn(f"the lines above line {rows[start].line} were taken for a title.")
        rows = rows[start:]
    records = _records(file, rows, {"headword": columns[0], "definition": fullest})
    terms = [record["headword"] for record in records]
    unmarked = without_markers(terms) or terms
    return [
        entry_of(record | {"headword": term})
        for record, term in zip(records, unmarked, strict=True)
    ]


def _with_abbreviations(
    file: InputFile, entries: list[GlossaryEntry], records: Sequence[Mapping[str, str]]
) -> list[GlossaryEntry]:
    """Add what a table of abbreviations says beyond the `entries` of which it is an index."""
    known, places = {entry.abbreviation for entry in entries}, defaultdict[str, list[int]](list)
    for at, entry in enumerate(entries):
        places[entry.headword].append(at)
    added = []
    for record in records:
        short, long = record["abbreviation"], record.get("long_form", "")
        own = [at for at in places[short] if join_names(entries[at].other_names) == long]
        for at in own:
            if entries[at].kind != TermKind.NAME:
                entries[at] = replace(entries[at], kind=TermKind.ABBREVIATION)
        if not short or places[short] or short in known:
            continue
        if long and places[long]:
            at = places[long][0]
            entries[at] = replace(entries[at], abbreviation=entries[at].abbreviation or short)
        elif long:
            added.append(entry_of({**record, "headword": long}))
        else:
            alone = {"headword": short, "abbreviation": "", "kind": TermKind.ABBREVIATION}
            added.append(entry_of({**record, **alone}))
    if entries and added:
        file.warn(
            f"terms that are only among the abbreviations, such as “{added[0].headword}”, were "
            "read as entries too."
        )
    return entries + added
