"""What is printed around the text of pages: running headers and footers, and line numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_NUMBER = re.compile(r"\d+|^[ivxlc]+\b|\b[ivxlc]+$")
_OUTER_NUMBER = re.compile(r"^\d{1,5}\b|\b\d{1,5}$")
_PAGE_NUMBER = re.compile(r"\W*#\W*")

_MOST_LINES = 5
"""In a header or a footer."""
_ZONE = 0.2
"""Share of the page's height, from its edge. LaTeX's page numbers stand at up to 0.17."""
_MARGIN = 0.075
"""The same share, within which a header need not be set apart. It is less than an inch."""
_GAP = 1.45
"""Times the usual distance between lines, which sets a header apart."""
_LARGER = 1.15
"""Times the usual size of letters, from which a line is a heading."""
_SMALLER = 0.95
"""The same, below which a line is small print."""
_FEWEST_SMALL_WORDS = 3
"""Words in small letters, from which a line may be a sentence."""
_MANY_PAGES = 0.4
"""Share of the pages. Alternating headers are each on half, less the first page."""
_DRIFT = 2
"""Points by which a header's height may differ from page to page."""
_FEWEST_NUMBERS = 4
_STEPS = (1, 5, 10)
_REGULAR_SHARE = 0.7
"""Of the numbers in a margin follow the one before by the same step, if they count lines."""


@dataclass(slots=True, eq=False)
class PrintedLine:
    """Lengths are in points, from the page's lower left corner."""

    text: str
    baseline: float
    size: float
    left: float
    right: float
    """Both are of the text without its `numbers`."""
    numbers: dict[int, float]
    """How far right its first word (0) and its last (-1) are, if they are numbers."""
    is_sideways: bool


@dataclass(slots=True)
class PrintedPage:
    number: int
    height: float
    lines: list[PrintedLine]


def remove_furniture(file: InputFile, pages: Sequence[PrintedPage]) -> None:
    for side in (-1, 1):
        _remove_line_numbers(file, pages, side)
    running = set(_RunningLines(pages).find()) if any(page.lines for page in pages) else set()
    if len(running) == sum(len(page.lines) for page in pages):  # The pages are copies of one.
        return
    for page in pages:
        page.lines = [
            line
            for line in page.lines
            if not (line in running and file.leaves_out(Extra.FURNITURE, line.text))
        ]


def _remove_line_numbers(file: InputFile, pages: Sequence[PrintedPage], side: int) -> None:
    """They stand beyond the text's edge, on the left (-1) or the right (1), and count evenly."""
    found: list[tuple[PrintedLine, int, int]] = []
    for page in pages:
        worded = [line for line in page.lines if not line.text.isdecimal()]
        edges = sorted(line.right if side > 0 else -line.left for line in worded)
        edge = edges[(len(edges) - 1) * 4 // 5] if edges else float("inf")  # A header may be wider.
        found += [
            (line, word, int(line.text.split()[word]))
            for line in sorted(page.lines, key=lambda line: -line.baseline)
            for word, position in line.numbers.items()
            if side * position > edge + line.size / 2
        ]
    steps = Counter(second[2] - first[2] for first, second in pairwise(found))
    regular = max(steps[step] for step in _STEPS) + 1
    # Page numbers count evenly too, but there is only one on a page.
    if regular < max(_FEWEST_NUMBERS, _REGULAR_SHARE * len(found)) or len(found) <= len(pages):
        return
    for line, word, number in found:
        if line.text and file.leaves_out(Extra.FURNITURE, str(number)):
            words = line.text.split()
            del words[word], line.numbers[word]
            line.text = " ".join(words)
    for page in pages:
        page.lines = [line for line in page.lines if line.text]


class _RunningLines:
    """A running line is at a page's edge, apart from the text, and recurs at the same height.

    A speaker's name is not apart, or occurs as often at other heights. A refrain, a form's question
    and a slide's title may be both, but are set like the text and outside the margin.
    """

    def __init__(self, pages: Sequence[PrintedPage]) -> None:
        self._pages = pages
        lines = [line for page in pages for line in page.lines]
        self._many = max(2, _MANY_PAGES * len(pages))
        self._size = median(line.size for line in lines)
        self._wording = {line: _NUMBER.sub("#", line.text.lower()) for line in lines}
        self._uses = Counter(self._wording.values())
        steps = [first.baseline - second.baseline for first, second in pairwise(lines)]
        steps = sorted(step for step in steps if step > self._size / 2)
        self._step = min(steps[len(steps) // 3] if steps else 0, 2.2 * self._size)
        # By a height and a wording, an offset of the page's number, or `None` for any running line.
        self._pages_with: defaultdict[Hashable, set[int]] = defaultdict(set)
        for page, lines, _ in self._edges():
            for line in lines[:_MOST_LINES]:
                self._note(page, line, self._wording[line], *_offsets(page, line))
                self._note(page, line, *self._numberings(page, line))

    def find(self) -> Iterator[PrintedLine]:
        # A header that occurs only once is at the height where the other pages have theirs.
        for page, line in list(self._at_edges()):
            self._note(page, line, None)
        seen: set[str] = set()
        for page, line in self._at_edges():
            if not self._is_set_as_text(page, line):
                yield line
            elif line.text in seen and not line.text.endswith(tuple(".,;!?")):
                yield line  # It may be a header or not, so it is read once.
            seen.add(line.text)
        stamps = [[line for line in page.lines if line.is_sideways] for page in self._pages]
        few = [line for lines in stamps if len(lines) <= _MOST_LINES for line in lines]
        uses = Counter(self._wording[line] for line in few)
        yield from (line for line in few if uses[self._wording[line]] >= self._many)

    def _edges(self) -> Iterator[tuple[PrintedPage, list[PrintedLine], list[float]]]:
        """The lines from the top of each page and from its foot, with their distances from it."""
        for page in self._pages:
            level = (line for line in page.lines if not line.is_sideways)
            lines = sorted(level, key=lambda line: line.baseline)
            yield page, lines, [line.baseline for line in lines]
            yield page, lines[::-1], [page.height - line.baseline for line in reversed(lines)]

    def _at_edges(self) -> Iterator[tuple[PrintedPage, PrintedLine]]:
        for page, lines, distances in self._edges():
            count = 0
            for at, line in enumerate(lines[:_MOST_LINES]):
                if distances[at] > _ZONE * page.height or not self._recurs(page, line):
                    break
                gap = distances[at + 1] - distances[at] if at + 1 < len(lines) else page.height
                is_in_margin = distances[at] < _MARGIN * page.height and (
                    self._count(line, self._wording[line]) >= self._many
                )
                if gap > _GAP * self._step or is_in_margin:
                    count = at + 1
            yield from ((page, line) for line in lines[:count])

    def _recurs(self, page: PrintedPage, line: PrintedLine) -> bool:
        wording = self._wording[line]
        count = self._count(line, wording)
        if line.size > _LARGER * self._size and count < max(2, len(self._pages) - 1):
            return False
        if _PAGE_NUMBER.fullmatch(wording) or (count > 1 and 2 * count > self._uses[wording]):
            return True
        if line.size > _LARGER * self._size or line.text.endswith((".", "。")):
            return False  # A numbered heading, or a footnote.
        is_numbered = any(self._count(line, key) > self._many for key in _offsets(page, line))
        return is_numbered or self._count(line, None) > max(2, len(self._pages) / 2)

    def _is_set_as_text(self, page: PrintedPage, line: PrintedLine) -> bool:
        if min(line.baseline, page.height - line.baseline) < _MARGIN * page.height:
            return False
        if line.size > _LARGER * self._size:
            return not _PAGE_NUMBER.fullmatch(self._wording[line])
        small = sum(word.islower() for word in line.text.split())
        is_sentence = small >= max(_FEWEST_SMALL_WORDS, len(line.text.split()) / 2)
        is_numbered = any(self._count(line, key) > 1 for key in self._numberings(page, line))
        return is_sentence and line.size >= _SMALLER * self._size and not is_numbered

    def _numberings(self, page: PrintedPage, line: PrintedLine) -> list[tuple[str, int]]:
        """One of these recurs if the line has its page's number anywhere."""
        numbers = re.findall(r"\d{1,5}", line.text)
        return [(self._wording[line], int(number) - page.number) for number in numbers]

    def _note(self, page: PrintedPage, line: PrintedLine, *keys: Hashable) -> None:
        for key in keys:
            for drift in range(-_DRIFT, _DRIFT + 1):
                self._pages_with[key, round(line.baseline) + drift].add(page.number)

    def _count(self, line: PrintedLine, key: Hashable) -> int:
        return len(self._pages_with.get((key, round(line.baseline)), ()))


def _offsets(page: PrintedPage, line: PrintedLine) -> list[int]:
    """A page's printed number is always as far from its true one."""
    return [int(number) - page.number for number in _OUTER_NUMBER.findall(line.text)]
