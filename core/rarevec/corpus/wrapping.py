"""Text whose lines were broken at a fixed width, read with its paragraphs whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rarevec.corpus.document import Document
from rarevec.corpus.encoded import Corpus, encode_corpus, written_text
from rarevec.corpus.files import CorpusFiles
from rarevec.files.cache import fingerprint
from rarevec.monitor import Monitor

_WIDTHS, _LONGEST_WORD = range(50, 133), 18
_FEWEST_LINES, _FULL_SHARE, _PROSE_SHARE = 3, 0.4, 0.1
_INNER_STOP = re.compile(r"\w[.!?] +\w")


def unwrapped(corpus: Corpus, monitor: Monitor) -> Corpus:
    """The corpus itself, unless some document is wrapped prose, whose phrases cross line ends."""
    texts = written_text(corpus).document_blocks("Looking at the lines", monitor)
    return with_lines_joined(corpus, monitor) if any(map(_wrapping_width, texts)) else corpus


def with_lines_joined(corpus: Corpus, monitor: Monitor) -> Corpus:
    """For a corpus that is known to have wrapped prose."""
    own = {name: getattr(corpus.files, name) for name in CorpusFiles.__dataclass_fields__}
    own["fingerprint"] = fingerprint(corpus.files.fingerprint, "unwrapped")
    return encode_corpus(_UnwrappedFiles(**own, wrapped=corpus.files), monitor)


def _wrapping_width(text: str) -> int | None:
    """Many lines must be nearly that long, and sentences must end within lines."""
    lines = sorted(filter(None, map(str.rstrip, text.split("\n"))), key=len)
    if len(lines) < _FEWEST_LINES or (width := len(lines[len(lines) * 9 // 10])) not in _WIDTHS:
        return None
    full = [line for line in lines if len(line) > width - _LONGEST_WORD and line[-1] != "."]
    is_prose = sum(bool(_INNER_STOP.search(line)) for line in full) >= _PROSE_SHARE * len(full)
    return width if is_prose and len(full) >= _FULL_SHARE * len(lines) else None


@dataclass(frozen=True, kw_only=True)
class _UnwrappedFiles(CorpusFiles):
    wrapped: CorpusFiles

    def documents(self, stage: str, monitor: Monitor) -> Iterator[tuple[Path, Document]]:
        for path, document in self.wrapped.documents(stage, monitor):
            yield path, replace(document, text=_join_lines(document.text))


def _join_lines(text: str) -> str:
    if (width := _wrapping_width(text)) is None:
        return text
    full_line = rf"^(.{{{width - _LONGEST_WORD},}}\S) *\n(?= *[\w(“\"])"
    return re.sub(full_line, _without_break, text, flags=re.M)


def _without_break(line: re.Match[str]) -> str:
    return line[1] if line[1].endswith("-") and line[1][-2].isalpha() else f"{line[1]} "
