"""Which terms and senses make one entry: by the other names that the text gives, and by edits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, sqrt
from typing import NamedTuple

from rarevec.adaptation.sense_edits import Rates, group_senses
from rarevec.contexts.concordance import count_phrases
from rarevec.inference.settings import SenseEdit
from rarevec.monitor import Monitor
from rarevec.terms.glossary.edits import EntryEdit, GlossaryEdits
from rarevec.terms.term import Term, TermKind, Terms, plain_kind
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Longs

_ENTRIES_PER_ROOT = 0.6
"""Times the root of a corpus's tokens: about 400 for a textbook."""
_LEAST_SCORE = -1.0
"""Of a term that gets an entry by default."""
_ENTRIES_PER_NAME = 5


class TermSenses(NamedTuple):
    """The uses of a term's most used form, among its senses."""

    places: Longs
    senses: Longs
    rates: Sequence[Rates]
    merged: Sequence[SenseEdit]
    """What the user has said of the word's senses elsewhere."""


@dataclass(frozen=True, eq=False)
class Concept:
    edit: EntryEdit
    """If the user has not changed the entry, the edit that a change would begin with."""
    terms: Sequence[Term]
    """Its own, and then those that are its other names. One that the corpus lacks has no uses."""
    senses: Sequence[int] = ()
    """Those of its own term that it stands for, unless it stands for all."""
    is_listed: bool = True
    """It is in the glossary."""

    @property
    def headword(self) -> str:
        return self.edit.headword or self.terms[0].headword

    @property
    def kind(self) -> TermKind:
        return self.terms[0].kind


class TermIndex:
    """A corpus's terms by any of their names, and which are other names of which."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.normalise = get_language(terms.corpus.files.language).normalise
        self.ranks = {term.text: rank for rank, term in enumerate(terms.ranked)}
        self._unlisted = dict[str, Term]()
        self.partners = defaultdict[str, list[Term]](list)
        """By the text of a term, those that the corpus gives as its other names."""
        self.leaders = dict[str, Term]()
        """The reverse. A name that the corpus gives to several terms follows the first."""
        for short, long, _ in terms.abbreviations:
            self._join(self.find(long), self.find(short))
        for alias in terms.aliases:
            if len(pair := [term for term in map(self.find, alias[:2]) if term]) == 2:
                self._join(*sorted(pair, key=self.rank))

    def find(self, name: str) -> Term | None:
        by_form, normal = self.terms.by_form, self.normalise(name)
        return by_form.get(name) or by_form.get(normal) or self._by_headword.get(normal)

    def term(self, name: str) -> Term:
        """One that was not found as a term is counted as it is spelled."""
        if (term := self.find(name) or self._unlisted.get(name)) is None:
            uses = count_phrases(self.terms.corpus, [name], Monitor())[0].uses
            term = self._unlisted[name] = Term(name, plain_kind(name), -inf, {name: uses})
        return term

    def rank(self, term: Term) -> float:
        return self.ranks.get(term.text, inf)

    def best(self, size: int | None) -> Iterator[Term]:
        """So many of the terms that are no other's name, and some of the names."""
        ranked: Iterable[Term] = self.terms.ranked
        if size is None:
            size = round(_ENTRIES_PER_ROOT * sqrt(self.terms.corpus.distinct.tokens))
            ranked = (term for term in ranked if term.score >= _LEAST_SCORE)
        room, taken = {False: size, True: size // _ENTRIES_PER_NAME}, set[str]()
        for term in (self.leaders.get(term.text, term) for term in ranked):
            if room[is_name := term.kind == TermKind.NAME] and term.text not in taken:
                room[is_name] -= 1
                taken.add(term.text)
                yield term
            if not any(room.values()):
                return

    def _join(self, leader: Term | None, partner: Term | None) -> None:
        """No chain is made, since the names at its ends may mean different things."""
        if leader and partner and leader is not partner:
            is_taken = partner.text in self.leaders or self.partners.get(partner.text)
            if not (is_taken or leader.text in self.leaders):
                self.leaders[partner.text] = leader
                self.partners[leader.text].append(partner)

    @cached_property
    def _by_headword(self) -> Mapping[str, Term]:
        return {self.normalise(term.headword): term for term in reversed(self.terms.ranked)}


def wanted_terms(index: TermIndex, edits: GlossaryEdits) -> list[Term]:
    """Those that head an entry unless they are merged into one, with any that an edit relates."""
    names = (name for edit in edits.entries for name in (edit.names[0], *(edit.related or ())))
    edited = (index.leaders.get(term.text, term) for term in map(index.find, names) if term)
    return list({term.text: term for term in (*index.best(edits.size), *edited)}.values())


def find_concepts(
    index: TermIndex, edits: GlossaryEdits, senses: Mapping[str, TermSenses | None]
) -> list[Concept]:
    """In the order of their best terms. `senses` are by the text of a term."""
    own_forms = {edit.names[0] for edit in edits.entries if edit.is_one_form}

    def term_of(name: str) -> Term:
        term = index.term(name)
        forms = {form: uses for form, uses in term.forms.items() if form not in own_forms}
        return replace(term, forms=forms) if 0 < len(forms) < len(term.forms) else term

    by_term, concepts = defaultdict[str, list[EntryEdit]](list), list[Concept]()
    for edit in edits.entries:
        if edit.is_one_form:
            whole = index.term(form := edit.names[0])
            single = replace(whole, forms={form: whole.forms.get(form, 0)}, definition=None)
            single = replace(single, headword=in_case_of(whole.headword, form), other_names=())
            concepts.append(Concept(edit, [single, *map(term_of, edit.names[1:])]))
        else:
            by_term[term_of(edit.names[0]).text].append(edit)
    merged = {term_of(name).text for edit in edits.entries for name in edit.names[1:]}
    for term in wanted_terms(index, edits):
        if term.text not in merged:
            by_term.setdefault(term.text, [])

    def with_partners(names: Sequence[str], has_partners: bool) -> list[Term]:
        terms = list(map(term_of, names))
        for term in terms[0 if has_partners else 1 :]:
            partners = index.partners.get(term.text, ())
            terms += [own for own in partners if not (own.text in by_term or own.text in merged)]
        return list({term.text: term for term in terms}.values())

    for text, own in by_term.items():
        for number, (edit, members) in enumerate(_by_sense(text, own, senses.get(text))):
            concepts.append(Concept(edit, with_partners(edit.names, not number), members))
    firsts = dict[str, float]()
    for concept in concepts:
        firsts.setdefault(concept.terms[0].text, min(map(index.rank, concept.terms)))
    return sorted(concepts, key=lambda own: (firsts[own.terms[0].text], own.terms[0].text))


def _by_sense(
    text: str, edits: Sequence[EntryEdit], found: TermSenses | None
) -> list[tuple[EntryEdit, list[int]]]:
    """The commonest first. An edit whose sense is no longer found keeps an entry of its own."""
    plain = [edit for edit in edits if not edit.twin]
    if found is None or any(not edit.senses for edit in plain):
        whole = plain or [EntryEdit((text,))]
        return [(edit, []) for edit in (*whole, *(edit for edit in edits if edit.twin))]
    by_cues = {edit.senses: edit for edit in plain}
    groups = group_senses(found.rates, [*map(SenseEdit, by_cues), *found.merged])
    groups.sort(key=lambda group: min(group.members))
    name = edits[0].names[0] if edits else text
    own = [
        (by_cues.pop(cues, EntryEdit((name,), cues)), members if len(groups) > 1 else [])
        for members, cues in ((group.members, group.edit.cues) for group in groups)
    ]
    return own + [(edit, []) for edit in (*by_cues.values(), *(e for e in edits if e.twin))]


def in_case_of(headword: str, form: str) -> str:
    pairs = zip(form, headword.ljust(len(form)), strict=False)
    return "".join(cased if cased.lower() == letter else letter for letter, cased in pairs)
