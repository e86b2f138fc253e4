"""Choosing which column of a table, or field of a JSON record, holds the text and the title."""

from collections.abc import Sequence
from dataclasses import dataclass

from rarevec.errors import ChoiceError
from rarevec.files.reading import InputFile

TEXT_NAMES = (
    "text", "content", "contents", "body", "abstract", "article", "document", "full_text",
    "sentence", "paragraph", "passage", "review", "tweet", "message", "context",
    "正文", "内容", "文本",
)  # fmt: skip
TITLE_NAMES = ("title", "headline", "name", "标题")
SAMPLED = 50
"""How many rows or records are looked at."""

_CLEAR_LEAD = 3


@dataclass(frozen=True)
class Columns:
    names: tuple[str, ...]
    text: int
    title: int | None


def plain_name(name: str) -> str:
    """A heading as it is compared. Of a nested field such as `data.text`, the last part."""
    return name.rpartition(".")[2].strip().lower().replace(" ", "_")


def choose_columns(file: InputFile, names: Sequence[str], rows: Sequence[Sequence[str]]) -> Columns:
    """Go by the options, else by usual headings, else by which of the first `rows` hold prose."""
    options = file.options
    letters = [
        sum(_letters(row[column]) for row in rows if column < len(row))
        for column in range(len(names))
    ]
    if options.title_column is None:
        title = _usual(names, TITLE_NAMES, letters)
    else:
        title = _named(file, names, "title_column") if options.title_column else None
    if options.text_column:
        text = _named(file, names, "text_column")
    elif (usual := _usual(names, TEXT_NAMES, letters)) is not None:
        text = usual
    else:
        text = _wordiest(file, names, letters, title)
    return Columns(tuple(names), text, None if title == text else title)


def _letters(cell: str) -> int:
    """Addresses are long, but are not prose."""
    return 0 if cell.startswith("http") and " " not in cell else sum(map(str.isalpha, cell[:2000]))


def _named(file: InputFile, names: Sequence[str], option: str) -> int:
    wanted: str = getattr(file.options, option)
    for form in (str, str.lower, plain_name):
        if form(wanted) in (forms := list(map(form, names))):
            return forms.index(form(wanted))
    if wanted in (numbers := [str(number) for number in range(1, len(names) + 1)]):
        return numbers.index(wanted)
    raise ChoiceError(file.path, f"it has no column “{wanted}”.", option, names)


def _usual(names: Sequence[str], usual: Sequence[str], letters: list[int]) -> int | None:
    """A nested `author.name` is no title, and a `sentence` column of numbers is no text."""
    found = [
        (not letters[at], name.count("."), usual.index(plain_name(name)), at)
        for at, name in enumerate(names)
        if plain_name(name) in (usual if letters[at] else usual[:1]) and not name.endswith(".name")
    ]
    return min(found)[-1] if found else None


def _wordiest(file: InputFile, names: Sequence[str], letters: list[int], title: int | None) -> int:
    ranked = sorted(filter(letters.__getitem__, range(len(names))), key=lambda at: -letters[at])
    if not ranked:
        raise file.error("no column holds text, so it is not a corpus.")
    best, *others = [at for at in ranked if at != title] or ranked
    choices = [names[at] for at in ranked]
    if others and letters[best] < _CLEAR_LEAD * letters[others[0]]:
        raise ChoiceError(file.path, "several columns hold text.", "text_column", choices)
    if others:
        file.warn(f"only the column “{names[best]}” was read.", "text_column", choices)
    return best
