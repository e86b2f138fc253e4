"""What simplemma and wordfreq list for a language: forms with their lemmas, and frequencies."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from pack_build.graph import as_key
from rarevec.text.language import Language

_OF_ANY_SPELLING, _OF_A_LISTED_SPELLING = 0.05, 0.25
"""The support that a spelling has without translations, when several share one frequency."""
_LEAST_SHARE = 0.04
"""Of such a frequency, for the spelling with "ss". It is about that of Swiss text."""
_MARGINAL = 0.2
"""Of the best spelling's support. One with less is the same word, and one with more another."""


class WordLists(NamedTuple):
    """By folded word."""

    lemmas: Mapping[str, list[str]]
    """With their capitals."""
    frequencies: Mapping[str, float]
    usual_spellings: Mapping[str, str]
    """Of the words that are only another way to write one."""


def read_word_lists(language: Language, support: Mapping[str, float]) -> WordLists:
    """wordfreq writes "ß" as "ss", so the spellings share their frequency by their `support`."""
    import wordfreq

    lemmas, others = _listed_lemmas(language.code), defaultdict[str, list[str]](list)
    for word in sorted(word for word in lemmas.keys() | support.keys() if word.casefold() != word):
        others[word.casefold()].append(word)

    def weight(word: str) -> float:
        own = _OF_A_LISTED_SPELLING if word in lemmas else _OF_ANY_SPELLING
        return own + max(support.get(key.lower(), 0) for key in [word, *lemmas.get(word, ())])

    frequencies, usual_spellings = dict[str, float](), dict[str, str]()
    for word, frequency in wordfreq.get_frequency_dict(language.code, "large").items():
        if word != as_key(word, language.code) or not is_plain(word, language) or "00" in word:
            continue
        weights = {spelled: weight(spelled) for spelled in [word, *others.get(word, ())]}
        best = max(weights, key=weights.__getitem__)
        weights[word] = max(weights[word], _LEAST_SHARE * weights[best])
        for spelled, own in weights.items():
            frequencies[spelled] = frequency * own / sum(weights.values())
            if own <= _MARGINAL * weights[best]:
                usual_spellings[spelled] = best
    return WordLists(lemmas, frequencies, usual_spellings)


def is_plain(key: str, language: Language) -> bool:
    """Whether a text's tokens can spell it. A Chinese word may be several tokens."""
    if not (key[:1].isalpha() and key[-1].isalnum()):
        return False
    joined = "".join(language.tokenize(key.replace("_", " ")))
    return joined.replace("'", "") == key.replace("_", "").replace("'", "")


def _listed_lemmas(code: str) -> dict[str, list[str]]:
    """simplemma gives one lemma for each way of writing a form."""
    from simplemma.strategies import DefaultDictionaryFactory
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    forms = defaultdict[str, list[str]](list)
    if code in SUPPORTED_LANGUAGES:
        for form, lemma in DefaultDictionaryFactory().get_dictionary(code).items():
            if lemma not in (own := forms[as_key(form, code)]) and lemma.replace("-", "").isalpha():
                own.append(lemma)
    return dict(forms)
