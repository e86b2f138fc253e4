"""The user's own table of words and their numbers of senses."""

from pathlib import Path

from rarevec.errors import FileError
from rarevec.lexicons.listed import headword
from rarevec.monitor import Monitor
from rarevec.reading import ReadOptions, open_input


class SenseTable:
    def __init__(self, counts: dict[str, int]) -> None:
        self._counts = counts

    def senses(self, word: str) -> int:
        return self._counts.get(headword(word), 0)


def read_sense_table(path: Path, options: ReadOptions, monitor: Monitor) -> SenseTable:
    with open_input(path, options, monitor) as file:
        rows = [line.split("\t") for line in file.text()]
    if not rows:
        raise FileError(path, "it is empty.")
    return SenseTable({headword(word): int(count) for word, count in rows})
