"""Text whose lines were broken at a fixed width, read with its paragraphs whole."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rarevec.corpus.document import Document
from rarevec.corpus.encoded import Corpus, RewrittenFiles, encode_corpus, written_text
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, Workers

_WIDTHS, _LONGEST_WORD = range(50, 133), 18
_FEWEST_LINES, _FULL_SHARE, _PROSE_SHARE = 3, 0.4, 0.1
_PLACES_SAMPLED = 500
_LEAST_WRAPPED_SHARE = 0.01
"""Of the text. In any large corpus, a few lists and tables look wrapped by chance."""
_INNER_STOP = re.compile(r"[.!?](?<=\w.) +\w")


def unwrapped(corpus: Corpus, monitor: Monitor) -> Corpus:
    """The corpus itself, unless some of it is wrapped prose, whose phrases cross line ends."""
    wrapped = 0
    for text, places in written_text(corpus).sample_documents(_PLACES_SAMPLED):
        monitor.check()
        wrapped += places if _wrapping_width(text) else 0
        if wrapped >= _LEAST_WRAPPED_SHARE * _PLACES_SAMPLED:
            return with_lines_joined(corpus, monitor)
    return corpus


def with_lines_joined(corpus: Corpus, monitor: Monitor) -> Corpus:
    """For a corpus that is known to have wrapped prose."""
    return encode_corpus(_UnwrappedFiles.of(corpus.files, "unwrapped"), monitor)


def _wrapping_width(text: str) -> int | None:
    """Many lines must be nearly that long, and sentences must end within lines."""
    lines = sorted(filter(None, map(str.rstrip, text.split("\n"))), key=len)
    if len(lines) < _FEWEST_LINES or (width := len(lines[len(lines) * 9 // 10])) not in _WIDTHS:
        return None
    full = [line for line in lines if len(line) > width - _LONGEST_WORD and line[-1] != "."]
    if len(full) < _FULL_SHARE * len(lines):
        return None
    with_stop = sum(map(bool, map(_INNER_STOP.search, full)))
    return width if with_stop >= _PROSE_SHARE * len(full) else None


class _UnwrappedFiles(RewrittenFiles):
    def documents(
        self, stage: str, monitor: Monitor, workers: Workers = THIS_PROCESS
    ) -> Iterator[tuple[Path, Document]]:
        original = encode_corpus(self.original, monitor, workers=workers)
        for path, document, _ in written_text(original).documents(stage, monitor):
            yield path, replace(document, text=_join_lines(document.text))


def _join_lines(text: str) -> str:
    if (width := _wrapping_width(text)) is None:
        return text
    full_line = rf"^(.{{{width - _LONGEST_WORD},}}\S) *\n(?= *[\w(“\"])"
    return re.sub(full_line, _without_break, text, flags=re.M)


def _without_break(line: re.Match[str]) -> str:
    return line[1] if line[1].endswith("-") and line[1][-2].isalpha() else f"{line[1]} "
