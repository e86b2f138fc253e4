"""Recognising the language of a text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import regex

from rarevec.text.language import get_language
from rarevec.text.words import tokenize

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

PASSAGE_LENGTH = 300
"""In characters or bytes: enough to tell a language."""
PLAIN_STOP_WORDS = 0.25
"""English prose has a larger share of English stop words, and no other language comes near it."""

_MOST_PASSAGES = 100
_FEWEST_PASSAGES = 3
_SURE = 0.9
"""The chance that the likeliest languages must have together, or the text is not prose."""
_CLOSE_LANGUAGES = 3
"""So many may share that chance, as Bosnian, Croatian and Serbian do."""
_POSSIBLE = 1e-3
"""A language with a smaller chance than this is ruled out."""
_SOME_STOP_WORDS = 0.15
_UNLIKE_ENGLISH = 0.25
"""The share of a passage in unfamiliar words. Nine in ten foreign passages have more, even among a
program's messages, and one in a hundred of a manual's code and tables."""
_PASSAGES_KEPT = 2048
"""A corpus's sample is asked about several times, and has up to this many."""
_PLAIN_WORD = regex.compile(r"(?<!\S)[\p{Ll}\p{Lo}\p{M}'’]{2,}(?=[,.;:!?]?(?!\S))")
"""In small letters, and between spaces: not a name, and not a part of code."""
_SHORT_WORD = regex.compile(r" \p{L}{1,3}[ '’]")
"""Prose has such words. Without them, the identifier would find a language in any list of names."""
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")


class Verdict(NamedTuple):
    """What one passage of prose is written in, by ISO 639 codes."""

    likeliest: str
    possible: frozenset[str]


_ENGLISH = Verdict("en", frozenset(["en"]))


@lru_cache(_PASSAGES_KEPT)
def judge_passage(passage: str) -> Verdict | None:
    """`None` if it is not prose, such as a list or a log, or is too short to tell."""
    if _is_plainly_english([passage]):
        return _ENGLISH
    if not (_UNSPACED.search(passage) or _SHORT_WORD.search(passage)):
        return None
    ranked = _identifier().rank(passage)
    if sum(chance for _, chance in ranked[:_CLOSE_LANGUAGES]) < _SURE:
        return None
    return Verdict(ranked[0][0], frozenset(code for code, chance in ranked if chance > _POSSIBLE))


def count_unlike_english(passages: Sequence[str]) -> int:
    """How many may be in another language, told without the identifier, which is slow to load.

    They have many words that the plainly English passages lack.
    """
    familiar, others = set[str](), []
    for passage in passages:
        if _is_plainly_english([passage]):
            familiar.update(_tokens(passage))
        else:
            others.append(passage.lower() if passage.isupper() else passage)
    return sum(_unfamiliar(other, familiar) > _UNLIKE_ENGLISH * len(other) for other in others)


def _unfamiliar(passage: str, familiar: set[str]) -> int:
    """In characters. One of a script without spaces says as much as three letters."""
    words = [word for word in _PLAIN_WORD.findall(passage) if word not in familiar]
    return len(" ".join(words)) + 3 * _unspaced_in(passage)


def can_recognise(code: str) -> bool:
    return code == "en" or code in _identifier().labels


def recognise_language(texts: Iterable[str]) -> str | None:
    """The ISO 639 code of most of the text. `None` if it is not prose."""
    return main_language(cut_passages(" ".join(texts)))


def cut_passages(text: str) -> list[str]:
    """Up to a hundred, evenly spread."""
    whole = " ".join(text.split())
    starts = range(0, len(whole), max(PASSAGE_LENGTH, len(whole) // _MOST_PASSAGES))
    return [whole[start : start + PASSAGE_LENGTH] for start in starts]


def main_language(passages: Sequence[str]) -> str | None:
    """That of most words in these passages. `None` if under a third of them are prose."""
    if _is_plainly_english(passages):
        return "en"  # The identifier takes most of a second to load.
    judged = [(verdict, _words_in(p)) for p in passages if (verdict := judge_passage(p))]
    if not judged or 3 * len(judged) < len(passages):
        return None
    # Close languages would split their votes, so they first count for each other.
    possible, likeliest = Counter[str](), Counter[str]()
    for verdict, words in judged:
        possible.update(dict.fromkeys(verdict.possible, words))
    leader = max(sorted(possible), key=possible.__getitem__)
    for verdict, words in judged:
        likeliest[verdict.likeliest] += words * (leader in verdict.possible)
    code = likeliest.most_common(1)[0][0]
    # A few lines of loan words, such as a menu, are not text in their language.
    is_thin = len(passages) < _FEWEST_PASSAGES and all(map(str.isascii, passages))
    return None if is_thin and _share_of_stop_words(passages, code) < _SOME_STOP_WORDS else code


@cache
def other_language(commonest_words: tuple[str, ...], expected: str) -> str | None:
    """The language of a vocabulary, if most stretches of its first words rule `expected` out."""
    passages = cut_passages(" ".join(commonest_words))
    if len(passages) < _FEWEST_PASSAGES or (found := main_language(passages)) in (None, expected):
        return None
    allowing = sum(expected in v.possible for v in map(judge_passage, passages) if v)
    return found if can_recognise(expected) and 3 * allowing < len(passages) else None


def _words_in(passage: str) -> int:
    """Roughly: in a script without spaces, a word has two characters."""
    return len(passage.split()) + _unspaced_in(passage) // 2


def _unspaced_in(passage: str) -> int:
    return 0 if passage.isascii() else len(_UNSPACED.findall(passage))


def _is_plainly_english(passages: Sequence[str]) -> bool:
    return _share_of_stop_words(passages, "en") >= PLAIN_STOP_WORDS


def _share_of_stop_words(passages: Sequence[str], code: str) -> float:
    tokens = list(chain.from_iterable(map(_tokens, passages)))
    stop_words, words = get_language(code).stop_words, sum(map(_words_in, passages))
    return sum(map(stop_words.__contains__, tokens)) / max(len(tokens), words, 1)


@lru_cache(_PASSAGES_KEPT)
def _tokens(passage: str) -> list[str]:
    return tokenize(passage)


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The longer codes are dialects and creoles, which would split the vote of their languages.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    # That leaves the weights in columns, and a passage takes half as long again to gather its rows.
    identifier.nb_ptc = identifier.nb_ptc.copy("C")
    return identifier
