"""Cutting documents into the short passages that are ranked and shown as snippets."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from rarevec.text.words import fold, parts, simplified, split_sentences

PASSAGE_LENGTH = 400
_WORDS_AROUND = 8
_PASSAGES_SHOWN = 2


def split_passages(text: str) -> Iterator[str]:
    """Yield each line; a long line as runs of whole sentences, up to `PASSAGE_LENGTH` each."""
    for line in text.splitlines():
        if len(line) <= PASSAGE_LENGTH:
            yield from filter(None, [line.strip()])
            continue
        passage = ""
        for sentence in split_sentences(line):
            for piece in _cut_to_length(sentence):
                if passage and len(passage) + len(piece) >= PASSAGE_LENGTH:
                    yield passage
                    passage = ""
                passage = f"{passage} {piece}" if passage else piece
        yield from filter(None, [passage])


def passages_with(word: str, paragraphs: Iterable[str]) -> str:
    """The first few passages that hold `word` or a longer form of it, one to a line."""
    pattern = re.compile(_pattern(word))
    passages = chain.from_iterable(map(split_passages, paragraphs))
    holding = (passage for passage in passages if pattern.search(fold(simplified(passage))))
    return "\n".join(islice(holding, _PASSAGES_SHOWN))


def words_around(passage: str, word: str) -> str:
    """The few words on each side of `word` in `passage`: about as much as a title holds."""
    pattern, pieces = _pattern(word), passage.split()
    folded = " ".join(map(fold, pieces))
    found = re.search(rf"(?<!\w){pattern}(?!\w)", folded) or re.search(pattern, folded)
    start, stop = found.span() if found else (0, 0)
    first, last = folded.count(" ", 0, start), folded.count(" ", 0, stop)
    return " ".join(pieces[max(0, first - _WORDS_AROUND) : last + _WORDS_AROUND + 1])


def _pattern(word: str) -> str:
    return r"[\W_]*".join(map(re.escape, parts(simplified(word))))


def _cut_to_length(sentence: str) -> list[str]:
    if len(sentence) <= 2 * PASSAGE_LENGTH:
        return [sentence]
    return textwrap.wrap(sentence, PASSAGE_LENGTH, break_on_hyphens=False)
