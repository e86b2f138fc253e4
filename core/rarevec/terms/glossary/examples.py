"""Choosing a sentence that shows a term in use, by the tests of GDEX (Kilgarriff et al. 2008)."""

import re
from collections.abc import Iterable

import numpy as np

from rarevec.contexts.postings import evenly
from rarevec.contexts.use_list import UseList
from rarevec.corpus.written import Quotation
from rarevec.model.language_pack import LanguagePack, language_pack

_USES_READ = 16
_BEST_SIZE = 120
"""Bytes."""
_PER_SIZE = 2.0
"""Faults, times the logarithm of how many times longer or shorter it is. The three are guesses."""
_PER_ASIDE = 0.5
_PER_SIGN = 0.3
_WHOLE = re.compile(r"[“\"„«¡]? ?[^\W\d_a-z].*[.!。！][”\"’»“ ]*")
_CLUTTER = re.compile(r"[\d()\[\]（）:;=/_{}<>|?？]")


def best_examples(uses: UseList) -> list[Quotation]:
    """The whole sentences among a sample of the uses, best first."""
    pack = language_pack(uses.text.files.language)
    sample = uses.select(evenly(np.arange(len(uses)), _USES_READ))
    return _ranked(sample.quotations(whole=True), pack)


def _ranked(sentences: Iterable[Quotation], pack: LanguagePack) -> list[Quotation]:
    def faults(use: Quotation) -> float:
        words, rules = pack.rules.tokenize(use.text), pack.term_rules
        points_back = not rules.pointers.isdisjoint(words[:2])
        asides = sum(word in rules.asides for word in words)
        size = abs(np.log(len(use.text.encode()) / _BEST_SIZE))
        signs = len(_CLUTTER.findall(use.text))
        return float(points_back + _PER_SIZE * size + _PER_ASIDE * asides + _PER_SIGN * signs)

    return sorted((use for use in sentences if _WHOLE.fullmatch(use.text)), key=faults)
