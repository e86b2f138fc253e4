"""The rows of totals that people and programs put under a table."""

import re

from rarevec.files.reading import InputFile
from rarevec.files.spreadsheets import SheetRow

_LABEL = re.compile(
    r"(?i)(?P<grand>grand |sub-?)?(totals?|sum|all|mean|average|totale|totaal|summe|gesamt|suma"
    r"|somme|итого|всего|合计|总计|合計)"
    r"(?P<what>( \w+){,2})(?P<colon> ?[:：])?( ?[0-9][0-9., ]*\w*)?"
)
_COUNT = re.compile(r"[0-9]{1,18}|[0-9]{1,3}([,. ][0-9]{3}){1,5}")
_MOST_ROWS = 3


def without_totals(file: InputFile, rows: list[SheetRow], words: int) -> list[SheetRow]:
    """Leave out the last rows, as far as they are totals. Any other has so many `words` or more."""
    end = len(rows)
    while end > max(1, len(rows) - _MOST_ROWS) and _is_total(rows[end - 1], rows[: end - 1], words):
        end -= 1
    if end < len(rows):
        file.warn(f"line {rows[end].line} was taken for a row of totals, and left out.")
    return rows[:end]


def _is_total(row: SheetRow, above: list[SheetRow], words: int) -> bool:
    """The label alone is not enough, since it may be a word of the list."""
    texts = [cell for cell in row.cells if any(map(str.isalpha, cell))]
    if not texts or not (label := _LABEL.fullmatch(texts[0])):
        return False
    if label["colon"] or (label["grand"] and words == 1) or len(texts) < words:
        return True
    if label["what"] or words > 1:  # Such as "total recall", or the pair of "total" and "sum".
        return False
    before, is_capitalised = above[-1], texts[0] in ("Total", "TOTAL")
    if (rank := _count(before.cell(0))) and before.width > 1:
        if rank + 1 == _count(row.cell(0)):  # A total has no rank.
            return False
        if not _count(row.cell(0)):
            return True
    if is_capitalised and row.width == 1 and all(each.width > 1 for each in above):
        return True
    for column, cell in enumerate(row.cells):
        counts = [_count(each.cell(column)) for each in above] if _count(cell) else []
        if sum(map(bool, counts)) > 1 and (excess := _count(cell) - sum(counts)) >= 0:
            # A list of the commonest words adds up to less than its total.
            return not excess or is_capitalised
    return False


def _count(cell: str) -> int:
    return int(re.sub(r"\D", "", cell)) if _COUNT.fullmatch(cell) else 0
