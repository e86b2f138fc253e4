"""The language of a list of words that comes with no text."""

from collections.abc import Sequence
from contextlib import suppress

from rarevec.errors import Problem, SourceError
from rarevec.model.word_languages import likeliest_language, starter_packs
from rarevec.search.glossary import Glossary
from rarevec.text.language import DEFAULT_LANGUAGE, get_language
from rarevec.text.words import HAN_RUN

_MOST_WORDS = 300
"""Of a long list, evenly spread."""
_FEWEST_WORDS = 3
"""Fewer words in plain ASCII may as well be English typos or names."""
_GLOSSARY_SHARE = 0.6
"""A list with more of its words in the glossary is English, and no pack is read for it. Rated sets
of rare English words have over 0.7, and those of everyday French or German words about 0.5."""


def list_language(words: Sequence[str]) -> str:
    """English, unless the words are plainly of another language that has a starter."""
    sample = words[:: len(words) // _MOST_WORDS + 1]
    if len(sample) < _FEWEST_WORDS and all(map(str.isascii, sample)):
        return DEFAULT_LANGUAGE
    if sample and all(map(HAN_RUN.fullmatch, sample)):  # However rare, they are not English.
        splitting = (p.rules for p in starter_packs() if not p.rules.misses_chinese(sample[0]))
        return next((rules.code for rules in splitting), DEFAULT_LANGUAGE)
    with suppress(SourceError):  # Searching a damaged glossary will say so.
        plain = list(filter(str.isascii, sample))  # The glossary ignores accents.
        if len(Glossary().among(plain)) > _GLOSSARY_SHARE * len(sample):
            return DEFAULT_LANGUAGE
    return likeliest_language(sample, DEFAULT_LANGUAGE)


def starter_note(language: str) -> Problem:
    name = get_language(language).name
    text = f"The words look {name}, so the {name} starter model is used."
    return Problem(text, settings=("language",))


def outsider_note(language: str, of_the_list: str) -> Problem:
    own, usual = get_language(language).name, get_language(of_the_list).name
    text = f"That looks {own}, but is taken for {usual}, like the other listed words."
    return Problem(text, settings=("language",))
