"""Which forms of a word are counted together, and where they are."""

from collections.abc import Mapping
from itertools import islice, product

import numpy as np

from rarevec.comparison.grouped import GroupedText
from rarevec.model.inflections import Inflections
from rarevec.model.language_pack import language_pack
from rarevec.vectors.arrays import Longs
from rarevec.vectors.table import Vectors

ALTERNATIVE = "|"
"""It joins words that the user wants counted as one."""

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
        forms += [other for form in typed for other in _inflected(grouped, form, base)]
    found = {form: spans for form in dict.fromkeys(forms) if len(spans := grouped.find(form))}
    taken, kept = np.zeros(0, np.int64), {}
    for form, spans in sorted(found.items(), key=lambda pair: pair[1][0, 0] - pair[1][0, 1]):
        places = spans[:, :1] + np.arange(spans[0, 1] - spans[0, 0] + 1)
        if (is_free := ~np.isin(places, taken).any(axis=1)).any():
            kept[form], taken = spans[is_free], np.append(taken, places[is_free])
    return dict(sorted(kept.items(), key=lambda pair: -len(pair[1])))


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
