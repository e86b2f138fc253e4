"""The notice and the licence that Project Gutenberg puts around a book, in any format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from rarevec.corpus.document import Document
from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_START = re.compile(
    r"\*\*\* ?START OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,300}\*+\s*"
    r"|\*END\* ?THE SMALL PRINT!.*\s*"
)
_END = re.compile(
    r"^ *(?:\*\*\* ?END OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|End of (?:the |this )?Project Gutenberg(?:['’]s| E[Bb]ook| E[Tt]ext))",
    re.MULTILINE,
)
_LAST_WORDS = re.compile(r"to\s+hear\s+about\s+new\s+eBooks\.\s*")
_LONGEST = 30_000
"""Characters of a notice or a licence. The full licence has about 19,000."""


def without_licence(file: InputFile, documents: Iterable[Document]) -> Iterator[Document]:
    """`documents` are a file's pieces or chapters, which may hold several books."""
    room, has_begun = 0, True
    for document in documents:
        has_begun &= document.continues
        if room or "UTENBERG" in document.text or "Gutenberg" in document.text:
            text, room = _without_notices(file, document.text, room)
            if not text.strip() and text != document.text:
                continue
            document = replace(document, text=text, continues=has_begun)
        has_begun = True
        yield document


def _without_notices(file: InputFile, text: str, room: int) -> tuple[str, int]:
    """`room` is how much more a licence may take that began in an earlier piece."""
    kept, at = [], 0

    def leave_out(end: int) -> int:
        if not file.leaves_out(Extra.LICENCE, text[at:end]):
            kept.append(text[at:end])
        return end

    while at < len(text):
        if room:
            last = _LAST_WORDS.search(text, at, at + room) or _START.search(text, at, at + room)
            if not last and len(text) - at < room:
                room -= len(text) - at
                leave_out(len(text))
                break
            at, room = leave_out(last.end() if last else _line_end(text, at, at + room)), 0
        end = _END.search(text, at)
        stop = end.start() if end else len(text)
        if start := _START.search(text, at, min(stop, at + _LONGEST)):
            at = leave_out(start.end())
        kept.append(text[at:stop])
        at, room = stop, _LONGEST if end else 0
    return "".join(kept), room


def _line_end(text: str, start: int, stop: int) -> int:
    """Of the last line that names the distributor."""
    last = max(start, text.rfind("Gutenberg", start, stop), text.rfind("GUTENBERG", start, stop))
    return text.find("\n", last) + 1 or len(text)
