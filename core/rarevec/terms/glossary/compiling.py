"""From a corpus's terms and the user's edits to the entries of a glossary."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from rarevec.contexts.use_list import UseList
from rarevec.corpus.encoded import written_text
from rarevec.corpus.written import Quotation
from rarevec.monitor import Monitor
from rarevec.terms.definitions import DefiningSentence
from rarevec.terms.glossary.concepts import (
    Concept,
    TermIndex,
    TermSenses,
    find_concepts,
    in_case_of,
)
from rarevec.terms.glossary.edits import EntryEdit, GlossaryEdits
from rarevec.terms.glossary.entry import GlossaryEntry, Novelty
from rarevec.terms.glossary.examples import best_examples
from rarevec.terms.glossary.related import find_related
from rarevec.terms.review import Decision
from rarevec.terms.term import Term, TermKind, Terms
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Longs, Mask


class Compiled(NamedTuple):
    concept: Concept
    entry: GlossaryEntry


class Sentence(NamedTuple):
    text: str = ""
    source: str = ""


class _Excerpts(NamedTuple):
    uses: int
    definitions: list[Sentence]
    examples: list[Quotation]


class GlossaryCompiler:
    """It keeps what it has read of each concept, so compiling again after an edit is quick."""

    def __init__(self, terms: Terms) -> None:
        self.index, self.language = TermIndex(terms), get_language(terms.corpus.files.language)
        self.senses: Mapping[str, TermSenses | None] = {}
        """By the text of each term that has been examined. One with a single sense has none."""
        self._terms, self._written = terms, written_text(terms.corpus)
        self._excerpts = dict[object, _Excerpts]()

    def compile(self, edits: GlossaryEdits, monitor: Monitor) -> list[Compiled]:
        """Best first, and then the names."""
        concepts = find_concepts(self.index, edits, self.senses)
        concepts.sort(key=lambda concept: concept.kind == TermKind.NAME)
        tracked = monitor.track(concepts, "Making the entries", "entries")
        entries = [self.entry(concept, monitor) for concept in tracked]
        totals, seen = Counter(entry.headword for entry in entries), Counter[str]()
        has_import = any(edit.is_imported for edit in edits.entries)
        compiled = []
        for concept, entry, related in zip(
            concepts, entries, self._related(concepts, entries), strict=True
        ):
            seen[entry.headword] += 1
            entry = replace(
                entry,
                sense=seen[entry.headword] if totals[entry.headword] > 1 else 0,
                related=related,
                novelty=_novelty(concept, entry) if has_import else None,
            )
            compiled.append(Compiled(concept, entry))
        return compiled

    def unlisted(self, term: Term) -> Compiled:
        """At once, and so without its example."""
        entry = GlossaryEntry(
            headword=term.headword,
            kind=term.kind,
            uses=term.uses,
            variants=self._variants(term.headword, term),
            other_names=term.other_names,
            definition=term.definition or "",
            definition_source=term.definition_source,
        )
        return Compiled(Concept(EntryEdit((term.text,)), [term], is_listed=False), entry)

    def entry(self, concept: Concept, monitor: Monitor) -> GlossaryEntry:
        """Without what depends on the other entries."""
        edit, (own, *others) = concept.edit, concept.terms
        uses, definitions, examples = self._read(concept, monitor)
        definition = Sentence() if edit.twin or not definitions else definitions[0]
        if edit.definition is not None:
            definition = Sentence(edit.definition, edit.definition_source)
        unused = (use for use in examples if use.text not in definition.text and not edit.twin)
        example = next((Sentence(use.text, use.citation) for use in unused), Sentence())
        if edit.example is not None:
            example = Sentence(edit.example, edit.example_source)
        # A headword that the user has replaced is among the variants, if the text has that form.
        is_listed = any(
            self._is_same(own.headword, name) for name in (concept.headword, *own.forms)
        )
        terms = others if is_listed else concept.terms
        named = {term.headword: term for term in terms if term.headword != concept.headword}
        shorts = [name for name, term in named.items() if term.kind == TermKind.ABBREVIATION]
        return GlossaryEntry(
            headword=concept.headword,
            kind=own.kind,
            uses=uses,
            variants=self._variants(concept.headword, own),
            abbreviation=shorts[0] if shorts else "",
            other_names=tuple(name for name in named if name not in shorts[:1]),
            definition=definition.text,
            definition_source=definition.source,
            example=example.text,
            example_source=example.source,
            note=edit.note,
            decision=edit.decision,
        )

    def uses(self, concept: Concept, monitor: Monitor) -> UseList:
        """Of all its terms. A name within a longer one of its names is no further use."""
        corpus = self._terms.corpus
        by_term = [UseList.of_forms(corpus, _used_forms(term), monitor) for term in concept.terms]
        found = []
        for term, uses in zip(concept.terms, by_term, strict=True):
            is_in_sense = self._are_in_sense(concept, term, uses.places)
            for number, run in enumerate(uses.runs):
                found.append((run, uses.places[is_in_sense & (uses.forms == number)]))
        uses = UseList.at_places(corpus, found, monitor)
        if len(concept.terms) == 1 or not len(uses):
            return uses
        ends = uses.places + np.array(list(map(len, uses.runs)))[uses.forms]
        earlier_ends = np.append(0, np.maximum.accumulate(ends)[:-1])
        return uses.select(np.flatnonzero(ends > earlier_ends))

    def definitions(self, concept: Concept) -> list[Sentence]:
        """The sentences that define any of its terms: its own first, each best first."""
        written, found = self._written, list[DefiningSentence]()
        for term in (term for term in concept.terms if term.definition):
            sentences = self._terms.defining.get(term.text, ())
            places = np.array([written.line_start_at(own.stop - 1) for own in sentences], np.int64)
            if senses := self.senses.get(term.text):  # The next use is in that line.
                places = senses.places.take(senses.places.searchsorted(places), mode="clip")
            found += compress(sentences, self._are_in_sense(concept, term, places))
        spans = dict.fromkeys((own.start, own.stop) for own in found)
        return [Sentence(written.sentence(*span), written.citation_at(span[0])) for span in spans]

    def _read(self, concept: Concept, monitor: Monitor) -> _Excerpts:
        key = tuple(
            (tuple(term.forms), term.definition, tuple(concept.senses_of(term)))
            for term in concept.terms
        )
        if key not in self._excerpts:
            uses = self.uses(concept, monitor)
            self._excerpts[key] = _Excerpts(
                len(uses), self.definitions(concept), best_examples(uses)
            )
        return self._excerpts[key]

    def _are_in_sense(self, concept: Concept, term: Term, places: Longs) -> Mask:
        """Senses are found for the most used form. Any other has that of the nearest such use."""
        if not ((senses := concept.senses_of(term)) and (found := self.senses[term.text])):
            return np.ones(len(places), bool)
        nearest = ((found.places[:-1] + found.places[1:]) / 2).searchsorted(places)
        return np.isin(found.senses[nearest], senses)

    def _variants(self, headword: str, term: Term) -> tuple[str, ...]:
        cased = (in_case_of(term.headword, form) for form in term.forms)
        return tuple(form for form in cased if not self._is_same(form, headword))

    def _is_same(self, first: str, second: str) -> bool:
        return self.language.normalise(first) == self.language.normalise(second)

    def _related(
        self, concepts: Sequence[Concept], entries: Sequence[GlossaryEntry]
    ) -> Iterator[tuple[str, ...]]:
        """The user's relations hold both ways, unless the user has chosen those of both entries."""
        kept = [at for at, entry in enumerate(entries) if entry.decision != Decision.REJECTED]
        definitions = [entries[at].definition for at in kept]
        found = find_related([concepts[at] for at in kept], definitions, self.language)
        automatic = {
            at: [entries[kept[o]].headword for o in own]
            for at, own in zip(kept, found, strict=True)
        }
        headwords = {term.text: own.headword for own in reversed(concepts) for term in own.terms}
        headwords |= {own.terms[0].text: own.headword for own in reversed(concepts)}

        shown = {concept.headword for concept in concepts}

        def headword_of(name: str) -> str:
            term = self.index.term(name)
            return headwords.get(term.text, term.headword)

        def chosen(concept: Concept) -> list[str]:
            names = concept.edit.related or ()
            return [name if name in shown else headword_of(name) for name in names]

        reverse = dict[str, list[str]]()
        for concept in concepts:
            for headword in chosen(concept):
                reverse.setdefault(headword, []).append(concept.headword)
        for at, concept in enumerate(concepts):
            usual = [*reverse.get(concept.headword, ()), *automatic.get(at, ())]
            names = usual if concept.edit.related is None else chosen(concept)
            yield tuple(name for name in dict.fromkeys(names) if name != concept.headword)


def _novelty(concept: Concept, entry: GlossaryEntry) -> Novelty:
    if not concept.edit.is_imported:
        return Novelty.NEW
    return Novelty.KEPT if entry.uses else Novelty.GONE


def _used_forms(term: Term) -> dict[str, int]:
    return {form: uses for form, uses in term.forms.items() if uses}
