"""What a search gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from rarevec.corpus.document import cite
from rarevec.text.language import get_language

USUAL_HITS = 10

_EXCERPT = 280
"""Characters: about three lines."""


class MatchKind(StrEnum):
    """How a word of a passage answers a word of the query.

    Attributes:
        SPELLING: It is that word, a form of it, or what was meant by it.
        MEANING: It is an abbreviation, a long form, a synonym, a translation, or near in meaning.

    Example:
        >>> print(rarevec.MatchKind.MEANING)
        meaning
    """

    SPELLING = "spelling"
    MEANING = "meaning"


class WordMatch(NamedTuple):
    """A word of a passage that answers a word of the query.

    Attributes:
        query_word: As it was typed.
        word: As the passage writes it.
        kind: How they match.
        start: Where `word` begins in the passage, in characters.

    Example:
        >>> rarevec.WordMatch("otters", "Otter", rarevec.MatchKind.SPELLING, 3).stop
        8
    """

    query_word: str
    word: str
    kind: MatchKind
    start: int

    @property
    def stop(self) -> int:
        """Where it ends."""
        return self.start + len(self.word)


@dataclass(frozen=True)
class FoundPassage:
    """One hit of a search.

    Attributes:
        number: That of the passage, which `Project.more_like` takes.
        document: That of its document, from 0 in the order of reading.
        title: The document's, which may be empty.
        file: The name of its file.
        score: Higher is better. It compares only the hits of one query.
        passage: The text: a short document whole, or about 200 words of a longer one.
        matches: Its words that answer the query, in order.
        place: The page, slide or row of its `excerpt`, such as "page 3", if the format has any.

    Example:
        >>> [result] = rarevec.find_passages("papers", "zorvex")
        >>> result.hits[0].words(rarevec.MatchKind.SPELLING)
        ['zorvex']
    """

    number: int
    document: int
    title: str
    file: str
    score: float
    passage: str = field(repr=False)
    matches: tuple[WordMatch, ...] = field(repr=False)
    place: str = ""

    @property
    def source(self) -> str:
        """Its title, or else its file's name."""
        return self.title or self.file

    @property
    def location(self) -> str:
        """What `source` does not say: the file of a titled document, and its place there."""
        return cite(self.file if self.title else "", self.place)

    def words(self, kind: MatchKind) -> list[str]:
        """The different words that match in this `kind` of way, in lower case."""
        return list(dict.fromkeys(m.word.lower() for m in self.matches if m.kind == kind))

    def excerpt(self) -> tuple[int, int]:
        """Where the few lines start and stop that answer the most words of the query."""

        def answered(first: WordMatch) -> float:
            end = first.start + _EXCERPT * 3 // 4
            near = {m[::2] for m in self.matches if first.start <= m.start and m.stop <= end}
            return sum(len(word) / (1 if kind == MatchKind.SPELLING else 3) for word, kind in near)

        text, best = self.passage, max(self.matches, key=answered, default=None)
        start = max(min(best.start - _EXCERPT // 5, len(text) - _EXCERPT), 0) if best else 0
        if start and best:
            start = text.find(" ", start, best.start) + 1 or start
        stop = start + _EXCERPT
        if stop >= len(text):
            return start, len(text)
        space = text.rfind(" ", start + _EXCERPT * 4 // 5, stop)
        return start, stop if space < 0 else space


@dataclass(frozen=True)
class SearchResult:
    """The answer to one query.

    Attributes:
        query: As it was given.
        hits: Best first.
        replaced: For each of its words that the corpus lacks, the corpus's terms that were searched
            for in its place. There may be none. Each word of a translated query is here.
        language: The code of the language in which it was read.
        is_translated: That is not the corpus's language.

    Example:
        >>> [result] = rarevec.find_passages("papers", "zorvx")
        >>> result.replaced["zorvx"][0]
        'zorvex'
    """

    query: str
    hits: tuple[FoundPassage, ...]
    replaced: Mapping[str, tuple[str, ...]]
    language: str
    is_translated: bool

    @property
    def note(self) -> str:
        """What a reader should know of `language`, `replaced` and an empty result, or nothing."""
        translated = {
            w: terms for w, terms in self.replaced.items() if terms and self.is_translated
        }
        sentences = [
            f"The corpus lacks “{word}”"
            + (f", so it was searched for {', '.join(f'“{t}”' for t in terms)}." if terms else ".")
            for word, terms in self.replaced.items()
            if word not in translated
        ]
        if self.is_translated:
            pairs = "; ".join(f"{word} → {', '.join(terms)}" for word, terms in translated.items())
            read_as = f"The query was read as {get_language(self.language).name}"
            sentences.insert(0, f"{read_as}: {pairs}." if pairs else f"{read_as}.")
        if not self.hits:
            sentences.append("Nothing was found. Try other words, or commoner ones.")
        return " ".join(sentences)
