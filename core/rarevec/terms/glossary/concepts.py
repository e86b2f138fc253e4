"""Which terms and senses make one entry: by the other names that the text gives, and by edits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice, takewhile
from math import inf, sqrt
from typing import NamedTuple

from rarevec.adaptation.sense_edits import Rates, group_senses
from rarevec.contexts.concordance import count_phrases
from rarevec.inference.settings import SenseEdit
from rarevec.monitor import Monitor
from rarevec.terms.glossary.edits import Cues, EntryEdit, GlossaryEdits
from rarevec.terms.term import Term, TermKind, Terms, plain_kind
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Longs

_ENTRIES_PER_ROOT = 0.6
"""Times the root of a corpus's tokens: about 400 for a textbook."""
_MOST_PER_ROOT = 2.5
"""The same for a text that defines more terms than that."""
_LEAST_IF_DEFINED = 1.5
"""The score from which a term with a definition counts among those."""
_LEAST_SCORE = -1.0
"""Of a term that gets an entry by default."""
_FEWEST = 10
"""So many get one whatever their scores, which are low in a short text."""
_ENTRIES_PER_NAME = 5
"""For so many entries of terms, one name is listed apart."""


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
    """Its own, and then its other names. One whose uses are another entry's has no forms."""
    senses: Sequence[int] = ()
    """Those of its own term that it stands for, unless it stands for all."""
    is_listed: bool = True
    """It is in the glossary."""
    other_senses: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """By the text of each of its other terms of which it has only some."""
    merged_names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By the text of a term, those of the edit's other names that stand for it."""

    @property
    def headword(self) -> str:
        return self.edit.headword or self.terms[0].headword

    @property
    def kind(self) -> TermKind:
        return self.terms[0].kind

    def senses_of(self, term: Term) -> Sequence[int]:
        """Those of one of its terms that it stands for, unless it stands for all."""
        return self.senses if term is self.terms[0] else self.other_senses.get(term.text, ())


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
            is_short = " " not in name and 2 * sum(map(str.isupper, name)) > len(name)
            kind = TermKind.ABBREVIATION if is_short else plain_kind(name)
            term = self._unlisted[name] = Term(name, kind, -inf, {name: uses})
        return term

    def rank(self, term: Term) -> float:
        return self.ranks.get(term.text, inf)

    def leader(self, term: Term) -> Term:
        """The term of which it is another name, or else itself."""
        return self.leaders.get(term.text, term)

    def best(self, size: int | None, min_count: int | None = None) -> Iterator[Term]:
        """So many of the terms that are no other's name, and some of the names."""
        ranked: Iterable[Term] = self.terms.ranked
        if size is None:
            size = self._usual_size()
            good = takewhile(lambda term: term.score >= _LEAST_SCORE, ranked)
            ranked = chain(good, islice(ranked, _FEWEST))
        room, taken = {False: size, True: size // _ENTRIES_PER_NAME}, set[str]()
        for term in (self.leader(term) for term in ranked if term.uses >= (min_count or 0)):
            if room[is_name := term.kind == TermKind.NAME] and term.text not in taken:
                room[is_name] -= 1
                taken.add(term.text)
                yield term
            if not any(room.values()):
                return

    def _usual_size(self) -> int:
        root = sqrt(self.terms.corpus.distinct.tokens)
        good = takewhile(lambda term: term.score >= _LEAST_IF_DEFINED, self.terms.ranked)
        defined = sum(bool(term.definition) and term.kind != TermKind.NAME for term in good)
        return round(min(max(defined, _ENTRIES_PER_ROOT * root), _MOST_PER_ROOT * root))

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
    wanted = list(index.best(edits.size, edits.min_count))
    for edit in edits.entries:
        wanted += filter(None, map(index.find, (edit.names[0], *dict(edit.merged_senses))))
        wanted += map(index.leader, filter(None, map(index.find, edit.related or ())))
    return list({term.text: term for term in wanted}.values())


def find_concepts(
    index: TermIndex, edits: GlossaryEdits, senses: Mapping[str, TermSenses | None]
) -> list[Concept]:
    """In the order of their best terms. `senses` are by the text of a term."""
    concepts, ranks = _ConceptMaker(index, edits, senses).concepts(), dict[str, float]()
    for concept in concepts:
        ranks.setdefault(concept.terms[0].text, min(map(index.rank, concept.terms)))
    return sorted(concepts, key=lambda own: (ranks[own.terms[0].text], own.terms[0].text))


class _ConceptMaker:
    """Gives the uses of each term to one entry, or shares them out by form or by sense.

    Only a twin, and an entry whose sense is no longer found, repeat the uses of another.
    """

    def __init__(
        self, index: TermIndex, edits: GlossaryEdits, senses: Mapping[str, TermSenses | None]
    ) -> None:
        self._index, self._senses = index, senses
        self._form_owners, self._of_forms = dict[str, EntryEdit](), list[EntryEdit]()
        self._headed = defaultdict[str, list[EntryEdit]](list)
        """By a term's text, as are the following."""
        self._owners = dict[str, EntryEdit]()
        """The entry into which all of it was merged."""
        self._claims = defaultdict[str, list[tuple[EntryEdit, Cues]]](list)
        """The entries into which some of its senses were merged."""
        self._granted = defaultdict[tuple[str, object], list[int]](list)
        """By a term's text and an edit's key, the senses that such a claim has found."""
        for edit in edits.entries:
            if edit.names[0] in self._single_forms(edit):
                self._of_forms.append(edit)
                self._form_owners.setdefault(edit.names[0], edit)
            else:
                self._headed[index.term(edit.names[0]).text].append(edit)
        for edit in edits.entries:
            self._claim_other_names(edit)
        for term in wanted_terms(index, edits):
            if term.text not in self._owners:
                self._headed.setdefault(term.text, [])

    def concepts(self) -> list[Concept]:
        divided = [self._by_sense(text, edits) for text, edits in self._headed.items()]
        concepts = [
            self._concept(edit, senses, has_partners=not (number or edit.twin))
            for entries in divided
            for number, (edit, senses) in enumerate(entries)
        ]
        return concepts + [self._concept(edit, [], has_partners=False) for edit in self._of_forms]

    def _single_forms(self, edit: EntryEdit) -> list[str]:
        """One that was merged with its term again is a variant once more."""
        find, forms = self._index.term, edit.single_forms
        terms = {find(name).text for name in edit.names if forms and name not in forms}
        return [form for form in forms if find(form).text not in terms]

    def _claim_other_names(self, edit: EntryEdit) -> None:
        forms, senses = self._single_forms(edit), dict(edit.merged_senses)
        for name in edit.names[1:]:
            text = self._index.term(name).text
            if name in forms:
                self._form_owners.setdefault(name, edit)
            elif name in senses:
                self._claims[text].append((edit, senses[name]))
            elif all(own.twin for own in self._headed.get(text, ())):
                self._owners.setdefault(text, edit)

    def _by_sense(self, text: str, edits: Sequence[EntryEdit]) -> list[tuple[EntryEdit, list[int]]]:
        """The commonest first. An edit whose sense is no longer found keeps an entry of its own."""
        plain, twins = ([e for e in edits if bool(e.twin) == is_twin] for is_twin in (False, True))
        found, name = self._senses.get(text), edits[0].names[0] if edits else text
        if found is None or text in self._owners or any(not edit.senses for edit in plain):
            whole = plain or ([] if text in self._owners else [EntryEdit((name,))])
            return [(edit, []) for edit in (*whole, *twins)]
        claims = [*((edit, edit.senses) for edit in plain), *self._claims.get(text, ())]
        taken = {sense for _, cues in claims for sense in cues}
        groups = group_senses(found.rates, [*(SenseEdit(c) for _, c in claims), *found.merged])
        entries = []
        for members, sense in sorted(groups, key=lambda group: min(group.members)):
            free = tuple(cues for cues in sense.cues if cues not in taken)
            claimed = (edit for edit, cues in claims if cues == sense.cues)
            if (edit := next(claimed, None)) is None:
                entries.append((EntryEdit((name,), free or sense.cues), members))
            elif edit in plain:
                plain.remove(edit)
                entries.append((edit, members if len(groups) > 1 else []))
            else:
                self._granted[text, edit.key] += members
        return entries + [(edit, []) for edit in (*plain, *twins)]

    def _concept(self, edit: EntryEdit, senses: Sequence[int], *, has_partners: bool) -> Concept:
        forms, first = self._single_forms(edit), edit.names[0]
        own = self._form(first) if first in forms else self._term(first)
        terms, merged_names = {own.text: own}, defaultdict[str, list[str]](list)
        leading, other_senses = [own] if has_partners else [], dict[str, Sequence[int]]()
        for name in edit.names[1:]:
            term = self._form(name) if name in forms else self._term(name)
            if name in forms:
                term, has_uses = replace(term, text=name), self._form_owners[name] == edit
            elif granted := self._granted.get((term.text, edit.key)):
                other_senses[term.text], has_uses = granted, True
            elif has_uses := self._owners.get(term.text) == edit:
                leading.append(term)
            terms.setdefault(
                term.text, term if has_uses else replace(term, forms={}, definition=None)
            )
            merged_names[term.text].append(name)
        for term in leading:
            for partner in self._index.partners.get(term.text, ()):
                if partner.text not in self._headed and partner.text not in self._owners:
                    terms.setdefault(partner.text, self._term(partner.text))
        return Concept(edit, list(terms.values()), senses, True, other_senses, dict(merged_names))

    def _term(self, name: str) -> Term:
        """Without the forms that were split from it."""
        term = self._index.term(name)
        if self._form_owners.keys().isdisjoint(term.forms):
            return term
        forms = {form: uses for form, uses in term.forms.items() if form not in self._form_owners}
        return replace(term, forms=forms)

    def _form(self, form: str) -> Term:
        whole = self._index.term(form)
        headword, forms = in_case_of(whole.headword, form), {form: whole.forms.get(form, 0)}
        return Term(whole.text, whole.kind, whole.score, forms, headword=headword)


def in_case_of(headword: str, form: str) -> str:
    pairs = zip(form, headword.ljust(len(form)), strict=False)
    return "".join(cased if cased.lower() == letter else letter for letter, cased in pairs)
