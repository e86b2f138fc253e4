"""What a search engine makes of a text: the steps of `text_en`, Solr's stock field for English."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

import regex

LANGUAGE = "en"
# fmt: off
STOP_WORDS = frozenset([
    "a", "an", "and", "are", "as", "at", "be", "but", "by", "for", "if", "in", "into", "is", "it",
    "no", "not", "of", "on", "or", "such", "that", "the", "their", "then", "there", "these",
    "they", "this", "to", "was", "will", "with",
])
# fmt: on
"""Lucene's for English, which Solr, Elasticsearch and OpenSearch all use."""

_LETTER = r"[\p{WB=ALetter}\p{WB=Hebrew_Letter}]"
_DIGIT = r"\p{WB=Numeric}"
_MARKS = r"[\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}]*"
_JOINER = rf"(?:\p{{WB=ExtendNumLet}}{_MARKS})"
_RUN = rf"""
    (?: (?:
        {_LETTER} {_MARKS} (?: [\p{{WB=MidLetter}}\p{{WB=MidNumLet}}'] (?={_LETTER}) )?  # u.s, it's
      | {_DIGIT} {_MARKS} (?: [\p{{WB=MidNum}}\p{{WB=MidNumLet}}'] (?={_DIGIT}) )?       # 1,000.5
    )+ | (?: \p{{WB=Katakana}} {_MARKS} )+ )
"""
_TOKEN = regex.compile(
    rf"""
    {_JOINER}* {_RUN} (?: {_JOINER}+ {_RUN} )* {_JOINER}*                                # a_b
    | \p{{Line_Break=Complex_Context}}+                                                  # Thai
    | [\p{{Han}}\p{{Hiragana}}\p{{Extended_Pictographic}}] {_MARKS}
    """,
    regex.VERBOSE,
)
_POSSESSIVE = regex.compile(r"['’]s$")
_STEMS_KEPT = 1 << 17
"""Words. The vocabulary of a few million tokens fits."""


def standard_tokens(text: str) -> list[str]:
    """As Lucene's StandardTokenizer splits `text`: at the word boundaries of Unicode's UAX #29."""
    return [text] if text.isascii() and text.isalnum() else _TOKEN.findall(text)


def stems(text: str) -> tuple[str, ...]:
    """What is indexed of `text`, and searched for."""
    return _stemmed(standard_tokens(text.lower()))


def rule_stems(term: str) -> tuple[str, ...]:
    """What is searched for of a term in a synonym file, which Solr splits only at spaces."""
    return _stemmed(term.lower().split())


def stem_spans(text: str, start: int = 0) -> Iterator[tuple[str, int, int]]:
    """Each of the `stems` from character `start` on, with where its token starts and stops."""
    for token in _TOKEN.finditer(text, start):
        if (word := token[0].lower()) not in STOP_WORDS:
            yield _stem(word), *token.span()


def _stemmed(tokens: list[str]) -> tuple[str, ...]:
    return tuple(_stem(token) for token in tokens if token not in STOP_WORDS)


@lru_cache(_STEMS_KEPT)
def _stem(token: str) -> str:
    return _porter_stemmer()(_POSSESSIVE.sub("", token))


@cache
def _porter_stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    stem: Callable[[str], str] = PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS).stem  # As Lucene's.
    return stem
