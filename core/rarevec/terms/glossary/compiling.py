"""From a corpus's terms and the user's edits to the entries of a glossary."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rarevec.contexts.use_list import UseList
from rarevec.corpus.encoded import written_text
from rarevec.corpus.written import Quotation
from rarevec.monitor import Monitor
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


class _Evidence(NamedTuple):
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
        self._evidence = dict[object, _Evidence]()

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
            novelty = (
                (Novelty.KEPT if entry.uses else Novelty.GONE)
                if concept.edit.is_imported
                else Novelty.NEW
            )
            entry = replace(
                entry,
                sense=seen[entry.headword] if totals[entry.headword] > 1 else 0,
                related=related,
                novelty=novelty if has_import else None,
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
        named = {
            term.headword: term for term in (own, *others) if term.headword != concept.headword
        }
        if self.index.find(concept.headword) is own or self._is_same(
            own.headword, concept.headword
        ):
            named.pop(own.headword, None)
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
        forms = {form: uses for term in concept.terms for form, uses in term.forms.items() if uses}
        uses = UseList.of_forms(self._terms.corpus, forms, monitor)
        if len(concept.terms) > 1 and len(uses):
            ends = uses.places + np.array(list(map(len, uses.runs)))[uses.forms]
            uses = uses.select(
                np.flatnonzero(ends > np.append(0, np.maximum.accumulate(ends)[:-1]))
            )
        return uses.select(np.flatnonzero(self._are_in_sense(concept, uses.places)))

    def definitions(self, concept: Concept) -> list[Sentence]:
        """The sentences that define any of its terms, best first."""
        found = [own for term in concept.terms for own in self._terms.defining.get(term.text, ())]
        found.sort(key=lambda own: own not in self._terms.defining.get(concept.terms[0].text, ()))
        places = np.array([self._written.line_start_at(own.stop - 1) for own in found], np.int64)
        if senses := self.senses.get(concept.terms[0].text):  # The next use is in that line.
            places = senses.places.take(senses.places.searchsorted(places), mode="clip")
        written = self._written
        return [
            Sentence(written.sentence(own.start, own.stop), written.citation_at(own.start))
            for own, is_in_sense in zip(found, self._are_in_sense(concept, places), strict=True)
            if is_in_sense
        ]

    def _read(self, concept: Concept, monitor: Monitor) -> _Evidence:
        key = tuple(tuple(term.forms) for term in concept.terms), tuple(concept.senses)
        if key not in self._evidence:
            uses = self.uses(concept, monitor)
            self._evidence[key] = _Evidence(
                len(uses), self.definitions(concept), best_examples(uses)
            )
        return self._evidence[key]

    def _are_in_sense(self, concept: Concept, places: Longs) -> Mask:
        """Senses are found for the most used form. Any other has that of the nearest such use."""
        if not (concept.senses and (found := self.senses[concept.terms[0].text])):
            return np.ones(len(places), bool)
        nearest = ((found.places[:-1] + found.places[1:]) / 2).searchsorted(places)
        return np.isin(found.senses[nearest], concept.senses)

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

        def chosen(concept: Concept) -> list[str]:
            terms = map(self.index.term, concept.edit.related or ())
            return [headwords.get(term.text, term.headword) for term in terms]

        reverse = dict[str, list[str]]()
        for concept in concepts:
            for headword in chosen(concept):
                reverse.setdefault(headword, []).append(concept.headword)
        for at, concept in enumerate(concepts):
            usual = [*reverse.get(concept.headword, ()), *automatic.get(at, ())]
            names = usual if concept.edit.related is None else chosen(concept)
            yield tuple(name for name in dict.fromkeys(names) if name != concept.headword)
