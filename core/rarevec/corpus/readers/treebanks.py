"""CoNLL-U and CoNLL-X, read as the text that was annotated."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rarevec.corpus.document import Document
from rarevec.corpus.readers.records import split_records
from rarevec.files.reading import InputFile
from rarevec.text.scripts import UNSPACED_LETTER

if TYPE_CHECKING:
    from conllu import TokenList

_CELL_BREAK = re.compile(r"\t| {2,}")
_ID, _HEAD = re.compile(r"\d+([-.]\d+)?"), re.compile(r"\d+|_")
_COLUMNS, _HEAD_COLUMN, _LINES_JUDGED = 10, 6, 20
_OWN_COLUMNS = re.compile(r"# *global\.columns *= *(.*\bFORM\b.*)")
_PIECE_SIZE = 1 << 18


def is_treebank(file: InputFile) -> bool:
    if _OWN_COLUMNS.match(file.opening()):
        return True
    lines = [line.strip() for line in file.opening_lines() if not line.startswith("#")]
    rows = list(map(_CELL_BREAK.split, lines[:_LINES_JUDGED]))
    return 2 * sum(map(_is_token, rows)) > len(rows)


def _is_token(cells: list[str]) -> bool:
    if len(cells) != _COLUMNS or "_" not in cells:
        return False
    return bool(_ID.fullmatch(cells[0]) and _HEAD.fullmatch(cells[_HEAD_COLUMN]))


def read_treebank(file: InputFile) -> Iterator[Document]:
    """A line for each sentence. `# newdoc` begins a document."""
    lines: list[str] = []
    size, continues = 0, False
    for sentence in _sentences(file):
        is_new = any(key.startswith("newdoc") for key in sentence.metadata)
        if lines and (is_new or size > _PIECE_SIZE):
            yield Document("".join(lines), continues=continues)
            lines, size, continues = [], 0, True
        continues &= not is_new
        lines.append(f"{_written(sentence)}\n")
        size += len(lines[-1])
    yield Document("".join(lines), continues=continues)


def _sentences(file: InputFile) -> Iterator["TokenList"]:
    from conllu import parse_token_and_metadata
    from conllu.exceptions import ParseException
    from conllu.parser import DEFAULT_FIELDS

    own = _OWN_COLUMNS.match(file.opening())
    fields = own[1].lower().split() if own else DEFAULT_FIELDS
    # Annotation is not needed, and tools disagree on how to write it.
    unparsed = {name: lambda cells, at: cells[at] for name in ("feats", "head", "deps")}
    for start, lines in split_records(file, str.isspace):
        try:
            if block := "".join(lines).strip():
                yield parse_token_and_metadata(block, fields, unparsed)
        except (ParseException, ValueError) as error:
            cause = str(error).rstrip(".")
            raise file.error(f"the sentence is not valid CoNLL-U ({cause}).", start) from error


def _written(sentence: "TokenList") -> str:
    """A token such as French "du" stands for the words that it is made of."""
    text, covered = "", 0
    for token in sentence:
        match token.get("id"):
            case (_, "-", last):
                covered = last
            case (_, ".", _):  # A word that the annotators supplied.
                continue
            case int(number) if number <= covered:
                continue
        if (form := token.get("form", "_")) != "_":
            is_joined = (token.get("misc") or {}).get("SpaceAfter") == "No"
            text += form if is_joined and not UNSPACED_LETTER.search(form) else f"{form} "
    return text.rstrip()
