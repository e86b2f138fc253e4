"""What comparing two corpora finds, and writing that as CSV or JSON."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from rarevec.corpus.written import Quotation
from rarevec.errors import FileError, counted
from rarevec.files.reading import AnyPath
from rarevec.files.spreadsheets import write_csv
from rarevec.files.writing import replacing_file
from rarevec.monitor import Monitor

FALSE_DISCOVERY_RATE = 0.05
USES_FOR_NONE = 0.5
"""What a side with no use counts as in a ratio (Hardie 2014)."""


class Estimated(NamedTuple):
    """A figure with its 95% interval.

    Attributes:
        value: The figure.
        low: Where the interval begins.
        high: Where it ends.

    Example:
        >>> rarevec.Estimated(40.0, 22.5, 65.1).low
        22.5
    """

    value: float
    low: float
    high: float


class WordUse(NamedTuple):
    """How one side of a comparison uses a word.

    Attributes:
        uses: How often it does.
        per_million: The same, for each million of its words.
        neighbours: The words whose contexts are most like the word's on this side.
        examples: Uses that are typical of this side, and not of the other.

    Example:
        >>> rarevec.WordUse(12, 40.0, ("rain", "sky"), ()).neighbours
        ('rain', 'sky')
    """

    uses: int
    per_million: float
    neighbours: tuple[str, ...]
    examples: tuple[Quotation, ...]


@dataclass(frozen=True, eq=False)
class WordDifference:
    """How far the two sides of a comparison differ in their use of a word.

    Attributes:
        term: The word or phrase.
        score: Near 0 for the same meaning, and near 1 for unrelated ones with many uses. With a
            `reason` it is 0, and the next two are 1.
        p_value: The chance of so large a difference, if the sides use the word alike.
        p_adjusted: That, for the false discovery rate among all the words compared.
        sides: How each side uses it.
        reason: Why it has no score of meaning, if it has none.
        log_ratio: The binary logarithm of the first side's rate over the second's.
        frequency_p_value: The chance of so large a ratio, if the sides' documents are alike.
        frequency_p_adjusted: That, for the false discovery rate among all the words listed.

    Example:
        >>> sides = rarevec.WordUse(12, 40.0, (), ()), rarevec.WordUse(10, 20.0, (), ())
        >>> word = rarevec.WordDifference("cloud", 0.6, 0.0001, 0.01, sides)
        >>> word.is_significant, word.is_frequency_significant
        (True, False)
    """

    term: str
    score: float
    p_value: float
    p_adjusted: float
    sides: tuple[WordUse, WordUse]
    reason: str = ""
    log_ratio: Estimated = Estimated(0, 0, 0)  # noqa: RUF009 (it is immutable)
    frequency_p_value: float = 1.0
    frequency_p_adjusted: float = 1.0

    @property
    def is_significant(self) -> bool:
        """Whether its use differs, at a false discovery rate of 5%."""
        return self.p_adjusted < FALSE_DISCOVERY_RATE

    @property
    def is_frequency_significant(self) -> bool:
        """Whether its frequency differs, at a false discovery rate of 5%."""
        return self.frequency_p_adjusted < FALSE_DISCOVERY_RATE

    @property
    def frequency_ratio(self) -> float:
        """How many times as frequent it is on the first side. No use counts as half a use."""
        first, second = (side.per_million for side in self.sides)
        return first / second if first and second else 2**self.log_ratio.value


@dataclass(frozen=True, eq=False)
class CorpusComparison:
    """What `compare` finds.

    Attributes:
        names: Those of the two sides.
        words: Most different in meaning first. Then come those that only one side uses enough.
        method: A paragraph on how this result was made, and its references.

    Example:
        >>> rarevec.compare("1990s.txt", "2020s.txt").write("differences.csv")
    """

    names: tuple[str, str]
    words: tuple[WordDifference, ...]
    method: str = field(default="", repr=False)

    @property
    def summary(self) -> str:
        """Says how many words differ significantly."""
        significant = sum(word.is_significant for word in self.words)
        shared = sum(not word.reason for word in self.words)
        in_frequency = sum(word.is_frequency_significant for word in self.words)
        return (
            f"Of {counted(shared, 'word')} that both sides use, {significant:,} "
            f"{'differs' if significant == 1 else 'differ'} significantly in use. "
            f"Of all {len(self.words):,}, {in_frequency:,} "
            f"{'differs' if in_frequency == 1 else 'differ'} in frequency "
            f"(false discovery rate {FALSE_DISCOVERY_RATE:.0%})."
        )

    def records(self, monitor: Monitor | None = None) -> list[dict[str, Any]]:
        """The words as plain data for JSON. A `monitor` follows and cancels the work."""
        return list(map(self._record, (monitor or Monitor()).track(self.words, "Making the table")))

    def write(self, path: AnyPath, monitor: Monitor | None = None) -> None:
        """Write to `path`, which ends in `.csv` or `.json`. A `monitor` can cancel."""
        check_comparison_name(path := Path(path))
        records = self.records(monitor)
        write_table(path, records, map(_cells, records))

    def _record(self, word: WordDifference) -> dict[str, Any]:
        return {
            "term": word.term,
            "score": round(word.score, 4),
            "p_value": rounded(word.p_value),
            "p_adjusted": rounded(word.p_adjusted),
            "significant": word.is_significant,
            "frequency_ratio": rounded(word.frequency_ratio),
            "sides": [
                {
                    "name": name,
                    "uses": side.uses,
                    "per_million": rounded(side.per_million),
                    "neighbours": side.neighbours,
                    "examples": [example.text for example in side.examples],
                    "example_sources": [example.citation for example in side.examples],
                    "example_columns": [dict(example.columns) for example in side.examples],
                }
                for name, side in zip(self.names, word.sides, strict=True)
            ],
            "reason": word.reason,
            "log_ratio": rounded(word.log_ratio.value),
            "log_ratio_low": rounded(word.log_ratio.low),
            "log_ratio_high": rounded(word.log_ratio.high),
            "frequency_p_value": rounded(word.frequency_p_value),
            "frequency_p_adjusted": rounded(word.frequency_p_adjusted),
            "frequency_significant": word.is_frequency_significant,
        }


def check_comparison_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".json"):
        raise FileError(path, "the table's name must end in .csv or .json.")


def write_table(
    path: Path, records: Sequence[Mapping[str, Any]], rows: Iterable[Mapping[str, object]]
) -> None:
    """The `records` as JSON, or the `rows` as CSV. A row may lack the last columns."""
    check_comparison_name(path)
    if path.suffix.lower() == ".csv":
        rows = list(rows)
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        write_csv(path, headings, (list(map(row.get, headings)) for row in rows))
    else:
        lines = (json.dumps(record, ensure_ascii=False) for record in records)
        with replacing_file(path) as file:
            file.write(("[\n" + ",\n".join(lines) + "\n]\n").encode(errors="replace"))


def rounded(number: float | None, digits: int = 4) -> float | None:
    """To so many significant digits."""
    return None if number is None else float(f"{number:.{digits}g}")


def source_of(example: Quotation) -> str:
    """Such as "year: 1990; party: Green; talk.csv, row 14"."""
    title = "" if example.title in dict(example.columns).values() else example.title
    return "; ".join(filter(None, [_as_text(dict(example.columns)), title, example.location]))


def _as_text(columns: Mapping[str, str]) -> str:
    return "; ".join(f"{heading}: {cell}" for heading, cell in columns.items())


def _cells(record: dict[str, Any]) -> dict[str, object]:
    cells: dict[str, object] = {}
    for name, value in record.items():
        cells |= _cells_of_sides(value) if name == "sides" else {name.replace("_", " "): value}
    return cells


def _cells_of_sides(sides: Sequence[dict[str, Any]]) -> dict[str, object]:
    joiners: dict[str, Callable[[Any], object]] = {
        "uses": int,
        "per_million": float,
        "neighbours": "; ".join,
        "examples": "\n".join,
        "example_sources": "\n".join,
        "example_columns": lambda rows: "\n".join(map(_as_text, rows)).strip(),
    }
    return {
        f"{key.replace('_', ' ')} ({side['name']})": join(side[key])
        for key, join in joiners.items()
        for side in sides
    }
