"""The evidence for many words as a table, for a spreadsheet."""

from collections.abc import Collection, Iterator
from pathlib import Path

from rarevec.files.spreadsheets import write_csv
from rarevec.inference.result import Inference
from rarevec.inference.settings import Evidence
from rarevec.monitor import Monitor

Cell = str | float | None

_RELATED_SHOWN = 10
_WORD_COLUMNS = (
    "word", "status", "confidence", "expected cosine", "summary",
    *(f"share of {evidence}" for evidence in Evidence),
    "leading words", "related words", "hits", "failures",
)  # fmt: skip
_HIT_COLUMNS = ("rank", "source", "location", "title", "snippet", "words counted", "dropped")


def write_evidence(
    inferences: Collection[Inference], path: Path, monitor: Monitor, *, each_hit: bool = False
) -> None:
    """Write a CSV file with a row for each word, or for each hit. A word with no hit has a row."""

    def rows() -> Iterator[list[Cell]]:
        for inference in monitor.track(inferences, f"Writing {path.name}", "words"):
            yield from _hit_rows(inference) if each_hit else [_word_row(inference)]

    write_csv(path, ("word", "status", *_HIT_COLUMNS) if each_hit else _WORD_COLUMNS, rows())


def _word_row(inference: Inference) -> list[Cell]:
    shares = {each.evidence: round(float(each.share), 3) for each in inference.shares}
    leading = dict.fromkeys(word for share in inference.shares for word in share.words)
    related = inference.related[:_RELATED_SHOWN]
    cosine = inference.expected_cosine
    return [
        inference.word,
        inference.status,
        inference.confidence,
        None if cosine is None else round(float(cosine), 3),
        inference.summary,
        *map(shares.get, Evidence),
        "; ".join(leading),
        "; ".join(f"{each.word} ({each.titles} ÷ {each.senses})" for each in related),
        len(inference.hits),
        "; ".join(inference.failures),
    ]


def _hit_rows(inference: Inference) -> Iterator[list[Cell]]:
    own: list[Cell] = [inference.word, inference.status]
    if not inference.hits:
        yield own + [None] * len(_HIT_COLUMNS)
    for rank, read in enumerate(inference.hits, 1):
        hit, counted = read.hit, "; ".join(read.words)
        yield [*own, rank, hit.source, hit.location, hit.title, hit.snippet, counted, read.dropped]
