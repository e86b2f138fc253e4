"""The order of a glossary: what the text introduces and explains rises, and names sink.

The weights are round, and were chosen on one textbook's glossary and three manuals' glossaries.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import log

from rarevec.contexts.concordance import count_phrases
from rarevec.corpus.encoded import token_id, written_text
from rarevec.model.language_pack import WordClass, plain_forms
from rarevec.monitor import Monitor, part
from rarevec.terms.definitions import DefiningSentence, least_quality
from rarevec.terms.dictionary_forms import respelled
from rarevec.terms.forms import TermForms
from rarevec.terms.introductions import Introductions, find_introductions
from rarevec.terms.term import Term, TermKind, plain_kind
from rarevec.terms.wording import Manner
from rarevec.terms.words import DescribedWords

_BONUSES = {Manner.NAMING: 1.8, Manner.GLOSSING: 0.5, Manner.MARKING: 0.7, Manner.HEADING: 0.3}
_PER_QUALITY = 0.55
"""Of a term's best defining sentence."""
_HAS_DEFINITION = 0.5
"""Added if that sentence is good enough to be its definition."""
_PER_REPETITION = 0.5
"""Times the logarithm of the sentences that bring a term in."""
_LIFT = 0.4
"""Share of a score below 0 that is forgiven a term which the text names or defines."""
_MANY_USES = 500
"""A term with so many gets half its bonus, since some of them look like definitions by chance."""
_SMALL_CORPUS = 500_000
"""Tokens. In such a corpus, a term that is used once gets its whole bonus."""
_TOKENS_PER_USE = 300_000
"""Beyond that, a term needs one use in so many tokens for half its bonus."""
_LARGE_CORPUS = 2_000_000
"""Tokens. Beyond it, only candidates are sought, which bounds the time and the memory."""
_KEPT = {TermKind.WORD: 0.5, TermKind.PHRASE: 0.5, TermKind.ABBREVIATION: 0.3, TermKind.NAME: 0.2}
"""Share of a score above 0."""
_KEPT_IF_NO_NOUN = 0.5
"""Share of that for an adjective or a verb that has no definition."""
_AS_NOUN = 0.5
"""Share of a word's uses."""
_OF_THE_BONUS = {TermKind.ABBREVIATION: 0.3, TermKind.NAME: 0.2}
_OF_A_NEW_TERM = -3.0
"""The score of a term that was no candidate and is used once, before its bonus."""
_PER_NEW_USE = 0.6
"""Times the logarithm of its uses."""
_MOST_LISTINGS = 2
"""A word that heads more lines with a colon is a label, such as "Note" or a speaker's name."""


def with_introductions(
    terms: Sequence[Term], words: DescribedWords, forms: TermForms, monitor: Monitor
) -> tuple[list[Term], dict[str, list[DefiningSentence]]]:
    """The terms with their final scores and definitions, and each one's defining sentences."""
    tokens, written = words.corpus.distinct.tokens, written_text(words.corpus)
    with_new = not words.grammar and tokens <= _LARGE_CORPUS
    found = find_introductions(terms, words, part(monitor, 0.9), with_new=with_new)
    listed = {term.text for term in terms}
    unlisted = {text: own for text, own in found.items() if text not in listed}
    new = list(_new_terms(unlisted, words, forms, part(monitor, 0.05)))
    few_uses = max(tokens - _SMALL_CORPUS, 1) / _TOKENS_PER_USE
    promoted, defining = dict[str, Term](), dict[str, list[DefiningSentence]]()
    for term in part(monitor, 0.05).track([*terms, *new], "Ranking terms"):
        own = found.get(term.text)
        term, bonus = term if words.grammar else _by_its_capitals(term, own), 0.0
        if own:
            sentences, uses = _without_labels(own), forms.count_distinct(term)
            if good := [s for s in sentences if s.quality >= least_quality(uses)]:
                start, stop = good[0].start, good[0].stop
                text, source = written.sentence(start, stop), written.citation_at(start)
                term = replace(term, definition=text, definition_source=source)
                defining[term.text] = good
            weight = _MANY_USES / (_MANY_USES + uses) * uses / (uses + few_uses)
            bonus = _bonus(term, own, sentences) * weight * _OF_THE_BONUS.get(term.kind, 1)
        if term.score > 0:
            term = replace(term, score=term.score * _share_kept(term, words))
        promoted[term.text] = replace(term, score=term.score + bonus) if bonus else term
    return list(promoted.values()), defining


def _by_its_capitals(term: Term, found: Introductions | None) -> Term:
    """A term that is named in small letters has its capitals from titles. Any other is a name."""
    words = term.headword.split()
    if found and found.is_named_in_small_letters:
        is_plain = all(word.islower() or word.istitle() for word in words)
        return replace(term, headword=term.headword.lower()) if is_plain else term
    is_name = term.kind == TermKind.PHRASE and words[0].istitle() and words[-1].istitle()
    return replace(term, kind=TermKind.NAME) if is_name else term


def _share_kept(term: Term, words: DescribedWords) -> float:
    is_doubtful = term.kind == TermKind.WORD and not term.definition
    at = token_id(words.corpus, next(iter(term.forms))) if is_doubtful else None
    is_noun = at is None or words.classes[at, WordClass.NOUN] >= _AS_NOUN
    return _KEPT[term.kind] * (1 if is_noun else _KEPT_IF_NO_NOUN)


def _without_labels(found: Introductions) -> list[DefiningSentence]:
    is_label = found.count(Manner.LISTING) > _MOST_LISTINGS
    return [own for own in found.sentences if not (is_label and own.manner == Manner.LISTING)]


def _bonus(term: Term, found: Introductions, sentences: Sequence[DefiningSentence]) -> float:
    bonus = sum(bonus for manner, bonus in _BONUSES.items() if found.count(manner))
    repeated = map(found.count, (Manner.NAMING, Manner.EXPLAINING, Manner.GLOSSING))
    bonus += _PER_REPETITION * sum(log(count) for count in repeated if count)
    bonus += _PER_QUALITY * sentences[0].quality if sentences else 0
    bonus += _HAS_DEFINITION if term.definition else 0
    is_lifted = term.definition or found.count(Manner.NAMING)
    return bonus - _LIFT * min(term.score, 0) if is_lifted else bonus


def _new_terms(
    found: Mapping[str, Introductions], words: DescribedWords, forms: TermForms, monitor: Monitor
) -> Iterator[Term]:
    """Those that the text names or defines, though they are rare, odd in shape or scored low."""
    to_plurals = [(singular, plural) for plural, singular in words.pack.term_rules.plurals]
    in_singular, taken = words.variants.in_singular, set[str]()
    for text in monitor.track(sorted(found, key=lambda text: (len(text), text)), "Ranking terms"):
        own, singular = found[text], in_singular(text)
        is_defined = any(sentence.quality >= least_quality(1) for sentence in own.sentences)
        if singular in taken or not (is_defined or own.count(Manner.NAMING)):
            continue
        plurals = (s for s in plain_forms(singular, to_plurals) if in_singular(s) == singular)
        spellings = list(dict.fromkeys([text, singular, *plurals]))
        counted = zip(spellings, count_phrases(words.corpus, spellings, Monitor()), strict=True)
        ranked = sorted(counted, key=lambda pair: -pair[1].distinct_uses)
        used = {form: count for form, count in ranked if count.uses}
        if not used or any(form in forms.distinct_uses for form in used):
            continue
        taken.add(singular)
        distinct = {form: count.distinct_uses for form, count in used.items()}
        forms.distinct_uses |= distinct
        is_name = not any(word.islower() for word in own.written.split())
        is_respelled = singular in used and not is_name
        yield Term(
            text=text,
            kind=TermKind.NAME if is_name else plain_kind(text),
            score=_OF_A_NEW_TERM + _PER_NEW_USE * log(max(sum(distinct.values()), 1)),
            forms={form: count.uses for form, count in used.items()},
            distinct_uses=max(distinct.values()),
            headword=respelled(own.written, singular) if is_respelled else own.written,
        )
