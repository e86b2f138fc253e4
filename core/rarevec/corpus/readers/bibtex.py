"""BibTeX and BibLaTeX, with TeX's accents and signs as the characters that they print."""

import logging
import re
from collections.abc import Iterator
from itertools import accumulate

from rarevec.corpus.document import DocumentStream
from rarevec.corpus.readers.latex import from_tex
from rarevec.corpus.readers.records import read_references, split_records
from rarevec.errors import counted
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile

_SUFFIXES = (".bib", ".bibtex")
_ENTRY = re.compile(r"\s*@[A-Za-z]+\s*(\{|\([^,=()]*[,=])")
_LONGEST_PREAMBLE, _SHARE_OF_FIELDS = 6, 0.25
_SYNONYMS = {"journal": ("journal", "journaltitle", "booktitle"), "year": ("year", "date")}

# What it cannot parse is reported as a warning of the file.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def is_bibtex(file: InputFile) -> bool:
    """An entry must begin near the top, and fields must go on: prose may quote one."""
    lines = [line for line in file.opening_lines() if not line.lstrip().startswith("%")]
    if content_suffix(file.path) in _SUFFIXES:
        return not lines or any(map(_ENTRY.match, lines))
    depths = accumulate(line.count("{") - line.count("}") for line in lines)
    within = sum(depth > 0 or "=" in line for depth, line in zip(depths, lines, strict=True))
    has_entry = any(map(_ENTRY.match, lines[:_LONGEST_PREAMBLE]))
    return has_entry and within >= _SHARE_OF_FIELDS * len(lines)


def read_bibtex(file: InputFile) -> DocumentStream:
    return read_references(file, "BibTeX", _references(file))


def _references(file: InputFile) -> Iterator[dict[str, str]]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.middlewares import RemoveEnclosingMiddleware
    from bibtexparser.model import Entry

    strings: dict[str, str] = {}
    damaged, unwrap = [], RemoveEnclosingMiddleware()
    for start, lines in split_records(file, _ENTRY.match):
        library = parse_string("".join(lines))
        strings |= {each.key: each.value for each in library.strings}
        entries = list(library.entries)
        for block in library.failed_blocks:
            if isinstance(entry := block.ignore_error_block, Entry):  # It repeats a field.
                unwrap.transform_entry(entry, library)
                entries.append(entry)
            else:
                damaged.append(start)
        for entry in entries:
            fields = {each.key.lower(): str(each.value) for each in entry.fields}
            yield _reference({key: strings.get(text, text) for key, text in fields.items()})
    if damaged:
        file.warn(
            f"{counted(len(damaged), 'record')} could not be read, the first on line {damaged[0]}. "
            "Look there for a missing brace or comma."
        )


def _reference(fields: dict[str, str]) -> dict[str, str]:
    for name, synonyms in _SYNONYMS.items():
        fields[name] = next(filter(None, map(fields.get, synonyms)), "")
    texts = {name: from_tex(fields.get(name, "")) for name in ("title", "abstract", "journal")}
    return texts | {"year": fields["year"].strip("{}")[:4]}
