"""The order of a glossary: what the text introduces and explains rises, and names sink.

The weights are round, and were chosen on one textbook's glossary and three manuals' glossaries.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import log

from rarevec.contexts.concordance import count_phrases
from rarevec.corpus.encoded import written_text
from rarevec.model.language_pack import plain_forms
from rarevec.monitor import Monitor, part
from rarevec.terms.definitions import DefiningSentence, least_quality
from rarevec.terms.dictionary_forms import respelled
from rarevec.terms.forms import TermForms
from rarevec.terms.introductions import Introductions, find_introductions
from rarevec.terms.term import Term, TermKind, plain_kind
from rarevec.terms.wording import Manner
from rarevec.terms.words import DescribedWords

_BONUSES = {Manner.NAMING: 2.0, Manner.GLOSSING: 0.5, Manner.MARKING: 0.7, Manner.HEADING: 0.3}
_PER_QUALITY = 0.55
"""Of a term's best defining sentence."""
_PER_REPETITION = 0.5
"""Times the logarithm of the sentences that bring a term in."""
_LIFT = 0.4
"""Share of a score below 0 that is forgiven a term which the text names."""
_MANY_USES = 500
"""A term with so many gets half its bonus, since some of them look like definitions by chance."""
_TOKENS_PER_USE, _SMALL_CORPUS = 300_000, 500_000
"""Beyond a small corpus, a term needs one use in so many tokens for half its bonus."""
_KEPT = {TermKind.WORD: 0.5, TermKind.PHRASE: 0.5, TermKind.ABBREVIATION: 0.3, TermKind.NAME: 0.2}
"""Share of a score above 0."""
_OF_THE_BONUS = {TermKind.ABBREVIATION: 0.3, TermKind.NAME: 0.2}
_OF_A_NEW_TERM = -1.5
"""The score of a term that was no candidate, before its bonus."""
_MOST_LISTINGS = 2
"""A word that heads more lines with a colon is a label, such as "Note" or a speaker's name."""


def with_introductions(
    terms: Sequence[Term], words: DescribedWords, forms: TermForms, monitor: Monitor
) -> tuple[list[Term], dict[str, list[DefiningSentence]]]:
    """The terms with their final scores and definitions, and each one's defining sentences."""
    found = find_introductions(terms, words, part(monitor, 0.9))
    listed, written = {term.text for term in terms}, written_text(words.corpus)
    unlisted = {text: own for text, own in found.items() if text not in listed}
    new = [] if words.grammar else list(_new_terms(unlisted, words, forms, part(monitor, 0.05)))
    few_uses = max(words.corpus.distinct.tokens - _SMALL_CORPUS, 1) / _TOKENS_PER_USE
    promoted, defining = dict[str, Term](), dict[str, list[DefiningSentence]]()
    for term in part(monitor, 0.05).track([*terms, *new], "Ranking terms"):
        own = found.get(term.text)
        if not own and term.score <= 0:
            promoted[term.text] = term
            continue
        sentences = _without_labels(own) if own else []
        uses = forms.count_distinct(term)
        good = defining[term.text] = [s for s in sentences if s.quality >= least_quality(uses)]
        score = min(term.score, 0) + max(term.score, 0) * _KEPT[term.kind]
        if own:
            weight = _MANY_USES / (_MANY_USES + uses) * uses / (uses + few_uses)
            score += _bonus(term, own, sentences) * weight * _OF_THE_BONUS.get(term.kind, 1)
        # Its other uses may be in the title of a chapter.
        is_plain = (
            own and own.is_named_in_small_letters and term.headword.istitle() and not words.grammar
        )
        promoted[term.text] = replace(
            term,
            score=score,
            headword=term.headword.lower() if is_plain else term.headword,
            definition=written.sentence(good[0].start, good[0].stop) if good else None,
            definition_source=written.citation_at(good[0].start) if good else "",
        )
    return list(promoted.values()), defining


def _without_labels(found: Introductions) -> list[DefiningSentence]:
    is_label = found.counts[Manner.LISTING] > _MOST_LISTINGS
    return [own for own in found.sentences if not (is_label and own.manner == Manner.LISTING)]


def _bonus(term: Term, found: Introductions, sentences: Sequence[DefiningSentence]) -> float:
    counts = found.counts
    bonus = sum(bonus for manner, bonus in _BONUSES.items() if counts[manner])
    repeated = counts[Manner.NAMING], counts[Manner.EXPLAINING], counts[Manner.GLOSSING]
    bonus += _PER_REPETITION * sum(log(count) for count in repeated if count)
    bonus += _PER_QUALITY * sentences[0].quality if sentences else 0
    return bonus - _LIFT * min(term.score, 0) * bool(counts[Manner.NAMING])


def _new_terms(
    named: Mapping[str, Introductions], words: DescribedWords, forms: TermForms, monitor: Monitor
) -> Iterator[Term]:
    """Those that the text names, though they have no term's shape or scored too low."""
    plurals, taken = words.pack.term_rules.plurals, set[str]()
    for text in monitor.track(sorted(named, key=lambda text: (len(text), text)), "Ranking terms"):
        singular = words.variants.in_singular(text)
        guessed = plain_forms(singular, [pair[::-1] for pair in plurals])
        spellings = [
            text,
            singular,
            *(s for s in guessed if words.variants.in_singular(s) == singular),
        ]
        spellings = list(dict.fromkeys(spellings))
        counted = zip(spellings, count_phrases(words.corpus, spellings, Monitor()), strict=True)
        used = sorted(
            (own for own in counted if own[1].uses), key=lambda own: -own[1].distinct_uses
        )
        if not used or singular in taken or any(form in forms.distinct_uses for form, _ in used):
            continue
        taken.add(singular)
        forms.distinct_uses |= {form: count.distinct_uses for form, count in used}
        written = named[text].written
        is_name = not any(word.islower() for word in written.split())
        kind = TermKind.NAME if is_name else plain_kind(text)
        headword = (
            written if is_name or singular not in dict(used) else respelled(written, singular)
        )
        uses = {form: count.uses for form, count in used}
        yield Term(text, kind, _OF_A_NEW_TERM, uses, (), used[0][1].distinct_uses, headword)
