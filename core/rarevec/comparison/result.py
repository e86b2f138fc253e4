"""What comparing two corpora finds, and writing that as CSV or JSON."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rarevec.corpus.written import Quotation
from rarevec.errors import FileError, counted
from rarevec.files.reading import AnyPath
from rarevec.files.spreadsheets import write_csv
from rarevec.files.writing import replacing_file
from rarevec.monitor import Monitor

FALSE_DISCOVERY_RATE = 0.05
MIN_COUNT = 10
"""By default, a word is compared if each side uses it so often."""


class WordUse(NamedTuple):
    """How one side of a comparison uses a word.

    Attributes:
        uses: How often it does.
        per_million: The same, for each million of its words.
        neighbours: The words that this side uses most like it.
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
        term: The word.
        score: Near 0 for the same meaning, and near 1 for unrelated ones with many uses.
        p_value: The chance of so large a difference, if the sides use the word alike.
        p_adjusted: That, for the false discovery rate among all the words compared.
        sides: How each side uses it.

    Example:
        >>> sides = rarevec.WordUse(12, 40.0, (), ()), rarevec.WordUse(10, 20.0, (), ())
        >>> word = rarevec.WordDifference("cloud", 0.6, 0.0001, 0.01, sides)
        >>> word.is_significant, word.frequency_ratio
        (True, 2.0)
    """

    term: str
    score: float
    p_value: float
    p_adjusted: float
    sides: tuple[WordUse, WordUse]

    @property
    def is_significant(self) -> bool:
        """At a false discovery rate of 5%."""
        return self.p_adjusted < FALSE_DISCOVERY_RATE

    @property
    def frequency_ratio(self) -> float:
        """How many times as frequent it is on the first side."""
        return self.sides[0].per_million / self.sides[1].per_million


@dataclass(frozen=True, eq=False)
class CorpusComparison:
    """What `compare` finds.

    Attributes:
        names: Those of the two sides.
        words: The words that both sides use, most different first.

    Example:
        >>> rarevec.compare("1990s.txt", "2020s.txt").write("differences.csv")
    """

    names: tuple[str, str]
    words: tuple[WordDifference, ...]

    @property
    def summary(self) -> str:
        """A sentence that says how many words differ significantly."""
        significant = sum(word.is_significant for word in self.words)
        return (
            f"Of {counted(len(self.words), 'word')} that both sides use, {significant:,} "
            f"{'differs' if significant == 1 else 'differ'} significantly in use "
            f"(false discovery rate {FALSE_DISCOVERY_RATE:.0%})."
        )

    def records(self, monitor: Monitor | None = None) -> list[dict[str, Any]]:
        """The words as plain data for JSON. A `monitor` follows and cancels the work."""
        return list(map(self._record, (monitor or Monitor()).track(self.words, "Making the table")))

    def write(self, path: AnyPath, monitor: Monitor | None = None) -> None:
        """Write to `path`, which ends in `.csv` or `.json`. A `monitor` can cancel."""
        check_comparison_name(path := Path(path))
        records = self.records(monitor)
        if path.suffix.lower() == ".csv":
            rows = list(map(_cells, records))
            write_csv(path, list(rows[0]), (list(row.values()) for row in rows))
        else:
            lines = (json.dumps(record, ensure_ascii=False) for record in records)
            with replacing_file(path) as file:
                file.write(("[\n" + ",\n".join(lines) + "\n]\n").encode(errors="replace"))

    def _record(self, word: WordDifference) -> dict[str, Any]:
        return {
            "term": word.term,
            "score": round(word.score, 4),
            "p_value": _significant_digits(word.p_value),
            "p_adjusted": _significant_digits(word.p_adjusted),
            "significant": word.is_significant,
            "frequency_ratio": _significant_digits(word.frequency_ratio),
            "sides": [
                {
                    "name": name,
                    "uses": side.uses,
                    "per_million": _significant_digits(side.per_million),
                    "neighbours": side.neighbours,
                    "examples": [example.text for example in side.examples],
                    "example_sources": [example.citation for example in side.examples],
                }
                for name, side in zip(self.names, word.sides, strict=True)
            ],
        }


def check_comparison_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".json"):
        raise FileError(path, "the table's name must end in .csv or .json.")


def _significant_digits(number: float) -> float:
    return float(f"{number:.4g}")


def _cells(record: dict[str, Any]) -> dict[str, object]:
    cells = {key.replace("_", " "): value for key, value in record.items() if key != "sides"}
    lists = {"neighbours": "; ", "examples": "\n", "example_sources": "\n"}
    for key, joint in ({"uses": "", "per_million": ""} | lists).items():
        for side in record["sides"]:
            heading = f"{key.replace('_', ' ')} ({side['name']})"
            cells[heading] = joint.join(side[key]) if joint else side[key]
    return cells
