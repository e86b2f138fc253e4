"""Recognising the language of a text."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from rarevec.text.language import get_language
from rarevec.text.words import tokenize

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_PASSAGE_LENGTH, _FEWEST_PASSAGES, _MOST_PASSAGES = 300, 3, 100
_SURE, _SOME_STOP_WORDS = 0.9, 0.15
_ENGLISH_STOP_WORDS = 0.25
"""English prose has a larger share of them, and no other language comes near it."""


def recognise_language(texts: Iterable[str]) -> str | None:
    """The ISO 639 code of most passages. `None` if they are not prose, such as lists or logs."""
    whole = " ".join(" ".join(texts).split())
    starts = range(0, len(whole), max(_PASSAGE_LENGTH, len(whole) // _MOST_PASSAGES))
    passages = [whole[start : start + _PASSAGE_LENGTH] for start in starts]
    tokens = tokenize(" ".join(passages))
    if _share_of_stop_words(tokens, "en") >= _ENGLISH_STOP_WORDS:
        return "en"  # The identifier takes most of a second to load.
    verdicts = map(_identifier().classify, passages)
    votes = Counter(code for code, chance in verdicts if chance >= _SURE).most_common(1)
    if not votes or 3 * votes[0][1] < len(passages):
        return None
    code = str(votes[0][0])
    # A few lines of loan words, such as a menu, are not text in their language.
    is_thin = len(passages) < _FEWEST_PASSAGES and whole.isascii()
    return None if is_thin and _share_of_stop_words(tokens, code) < _SOME_STOP_WORDS else code


def _share_of_stop_words(tokens: list[str], code: str) -> float:
    stop_words = get_language(code).stop_words
    return sum(token in stop_words for token in tokens) / max(len(tokens), 1)


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The longer codes are dialects and creoles, which would split the vote of their languages.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
