"""Which forms of a word are counted together, and where they are."""

from collections.abc import Mapping
from itertools import islice, product

import numpy as np

from rarevec.comparison.grouped import GroupedText
from rarevec.errors import counted
from rarevec.model.inflections import Inflections
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Monitor
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Longs
from rarevec.vectors.table import Vectors

ALTERNATIVE = "|"
"""It joins words that the user wants counted as one."""
ANY_ENDING = "*"
"""At the end of a word, it stands for any further letters, or none."""

_SHARED_LETTERS = 2
"""A form begins as its word does, unless a table of lemmas has both."""
_MOST_COMBINATIONS = 500
"""Of the forms of a phrase's words."""


def find_forms(
    grouped: GroupedText, term: str, base: Vectors | None, *, with_inflections: bool
) -> dict[str, Longs]:
    """The spans of each form that the text has, most used first. No two spans overlap."""
    typed = [form for alternative in term.split(ALTERNATIVE) if (form := alternative.strip())]
    forms = list(typed)
    if with_inflections:
        whole = (form for form in typed if not form.endswith(ANY_ENDING))
        forms += [other for form in whole for other in _inflected(grouped, form, base)]
    found = {form: spans for form in dict.fromkeys(forms) if len(spans := _find(grouped, form))}
    taken, kept = np.zeros(0, np.int64), {}
    for form, spans in sorted(found.items(), key=lambda pair: pair[1][0, 0] - pair[1][0, 1]):
        places = spans[:, :1] + np.arange(spans[0, 1] - spans[0, 0] + 1)
        if (is_free := ~np.isin(places, taken).any(axis=1)).any():
            kept[form], taken = spans[is_free], np.append(taken, places[is_free])
    return dict(sorted(kept.items(), key=lambda pair: -len(pair[1])))


def warn_of_compounds(
    grouped: GroupedText, term: str, forms: Mapping[str, Longs], monitor: Monitor
) -> None:
    """A hyphen makes one word of two, so a count may lack most of what a reader would expect."""
    if ANY_ENDING in term or ALTERNATIVE in term or " " in term:
        return
    text = grouped.text
    start = get_language(text.files.language).normalise(term) + "-"
    counts = {word: text.count(word) for word in text.words if word.startswith(start)}
    if (uses := sum(counts.values())) > sum(map(len, forms.values())):
        monitor.warn(
            f"The count of “{term}” leaves out {counted(uses, 'use')} in longer words such as "
            f"“{max(counts, key=counts.__getitem__)}”. Write “{term}{ANY_ENDING}” to count every "
            "word that begins with it."
        )


def _find(grouped: GroupedText, form: str) -> Longs:
    *before, last = form.split()
    if not (last.endswith(ANY_ENDING) and (start := last.rstrip(ANY_ENDING))):
        return grouped.find(form)
    start = get_language(grouped.text.files.language).normalise(start)
    found = {
        word: grouped.find(" ".join([*before, word])) if before else grouped.find_token(token)
        for token, word in enumerate(grouped.text.words)
        if word.startswith(start)
    }
    # A phrase that the text lacks may be found in another spelling, which is of another length.
    return joined_spans(
        {word: spans for word, spans in found.items() if (np.diff(spans) == len(before)).all()}
    )


def _inflected(grouped: GroupedText, phrase: str, base: Vectors | None) -> list[str]:
    """With any of its words in another form, and a phrase also with hyphens or as one word."""
    text = grouped.text
    pack, inflections = language_pack(text.files.language), Inflections(text.files.language, base)

    def forms_of(word: str) -> list[str]:
        start, lemma = word[:_SHARED_LETTERS], pack.folded_lemma(word)
        alike = (w for w in text.words if w.startswith(start) or pack.folded_lemma(w) == lemma)
        return [word, *sorted(w for w in alike if w != word and inflections.are_forms(word, w))]

    combinations = islice(product(*map(forms_of, pack.rules.parts(phrase))), _MOST_COMBINATIONS)
    spelled = (joint.join(words) for words in combinations for joint in (" ", "-", ""))
    return [form for form in spelled if " " in form or (form and text.count(form))]


def joined_spans(forms: Mapping[str, Longs]) -> Longs:
    """The spans of all the forms, in the order of the text."""
    spans = np.vstack([np.zeros((0, 2), np.int64), *forms.values()])
    return spans[np.argsort(spans[:, 0], kind="stable")]
