"""Plain text, and noticing when a file that is read as such is not prose."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from rarevec.corpus.document import Document
from rarevec.corpus.readers.licences import without_licence
from rarevec.corpus.readers.typed import decoded_again, without_italics
from rarevec.files.reading import InputFile

_PIECE_SIZE = 1 << 19
# Where a piece may end without cutting a word, best first.
_CUTS = ("\n", " ", "\t", "。")

_LABEL = re.compile(
    r"""
    [A-Z][A-Z0-9]{1,3}(?=\ ++[^a-z]|\ *-\ )     # a field's tag, as in "TI  - "
    | %\S(?=\ )                                 # the same in EndNote's export
    | [A-Za-z][\w\ -]{0,24}(?=:\ +\S|\ *=\ *\S) # a key before its value
    """,
    re.VERBOSE,
)
_MACHINE_WRITTEN = re.compile(
    r"""
    .{0,40}? \b\d\d?:\d\d\b                     # a log, a chat or captions, with times
    | \{\ ?["']\w+["']:                         # objects that are not valid JSON
    | (\S+[/_][A-Za-z$.,-]{1,8}\ ){3}           # words with their parts of speech
    | <[\w:]+[^<>]*> .* (</[\w:]+>|/>) $        # XML without its declaration
    """,
    re.VERBOSE,
)
_CELL_BREAKS = (re.compile(r"\t"), re.compile(r"\||[,;](?![\s\u4e00-\u9fff]|$)(?<!\d,(?=\d{3}\b))"))
_TIME_OF_A_CAPTION = re.compile(r"([\w ]{0,30} )?\d+:\d[\d:;.,> -]*\d")
_END_OF_AN_ABSTRACT = "PMID: "  # Where PubMed saves abstracts as text.
_FEWEST_LINES, _LINES_JUDGED = 3, 100
_SHARE_LABELLED, _SHARE_ALIKE, _SHARE_OF_TIMES = 0.35, 0.8, 0.2
_LOOKS_LIKE_RECORDS = (
    "it looks like records, but is in no format that RareVec knows, and was read as prose. So its "
    "labels and codes count as words. To avoid that, save it as CSV with the heading “text” over "
    "the text, or export references as RIS."
)


def read_plain_text(file: InputFile) -> Iterator[Document]:
    """The file is one untitled document, streamed in pieces however long its lines are."""
    if looks_like_records(file.opening_lines()):
        file.warn(_LOOKS_LIKE_RECORDS)
    pieces = enumerate(map(without_italics, text_pieces(file)))
    yield from without_licence(file, (Document(text, continues=at > 0) for at, text in pieces))


def text_pieces(file: InputFile) -> Iterator[str]:
    is_encoded_twice = decoded_again(opening := file.opening()) != opening
    stream, rest = file.text(), ""
    while True:
        block = stream.read(_PIECE_SIZE)
        cut = len(block)
        if cut == _PIECE_SIZE:
            cut = next((at for mark in _CUTS if (at := block.rfind(mark) + 1)), cut)
        if not (piece := rest + block[:cut]):
            return
        yield decoded_again(piece) if is_encoded_twice else piece
        rest = block[cut:]


def looks_like_records(lines: list[str]) -> bool:
    """Whether the lines are labelled fields, timed captions, rows of cells or annotated tokens."""
    if "".join(lines := lines[:_LINES_JUDGED]).isupper():  # Its words would pass for tags.
        return False
    trimmed = [line.strip() for line in lines]
    times = sum(bool(_TIME_OF_A_CAPTION.fullmatch(line)) for line in trimmed)
    tabs, commas = (
        _commonest(count for line in trimmed if (count := len(mark.findall(line))) >= fewest)
        for mark, fewest in zip(_CELL_BREAKS, (1, 2), strict=True)
    )
    written = sum(bool(_MACHINE_WRITTEN.match(line)) for line in trimmed)
    alike = max(tabs, commas, written, _annotated_tokens(trimmed))
    return (
        _are_labelled(lines)
        or times >= max(_FEWEST_LINES, _SHARE_OF_TIMES * len(lines))
        or sum(line.startswith(_END_OF_AN_ABSTRACT) for line in lines) > 1
        or alike >= max(_FEWEST_LINES, _SHARE_ALIKE * len(lines))
    )


def _are_labelled(lines: list[str]) -> bool:
    """Two labels that take turns are the speakers of an interview."""
    starts = [line.lstrip(" -") for line in lines if not line.startswith("   ")]
    labels = Counter(found[0] for line in starts if (found := _LABEL.match(line)))
    labels.update(label for label, value in pairwise(lines) if _is_above(label, value))
    recurring = [count for count in labels.values() if count > 1]
    return len(recurring) > 2 and sum(recurring) >= _SHARE_LABELLED * len(starts)


def _is_above(label: str, value: str) -> bool:
    return value.startswith("  ") and label.istitle() and label[0].isalpha()


def _annotated_tokens(lines: list[str]) -> int:
    """How many lines are a token with the same number of labels, the last of them in capitals."""
    rows = [line.split() for line in lines]
    return _commonest(len(row) for row in rows if len(row) > 1 and _is_label(row[-1], row[0]))


def _is_label(last: str, first: str) -> bool:
    return last == first or bool(re.fullmatch(r"[A-Z][A-Z$]*|[BIES]-[\w-]+", last))


def _commonest(counts: Iterable[int]) -> int:
    return max(Counter(counts).values(), default=0)
