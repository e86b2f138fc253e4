"""A glossary as a list to work through: which rows a view has, and what typing in one changes."""

import heapq
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from rarevec.errors import SettingError
from rarevec.files.reading import ReadOptions
from rarevec.monitor import Monitor
from rarevec.project.glossary import glossary_compiler
from rarevec.project.state import ProjectState
from rarevec.project.views import OF_THE_GLOSSARY, TermView
from rarevec.terms.glossary.cells import join_names, split_names
from rarevec.terms.glossary.compiling import Compiled, GlossaryCompiler
from rarevec.terms.glossary.edits import EntryEdit, GlossaryEdits
from rarevec.terms.glossary.files import read_glossary
from rarevec.terms.glossary.importing import with_imported
from rarevec.terms.term import Term, TermKind

EntryRow: TypeAlias = Compiled | Term
"""A term that has no entry stays a `Term`, since a corpus may have very many."""

_SORTED_AT_ONCE = 4096
"""Rows. One call sorts them in a few milliseconds, during which no other thread runs."""


class EntryQuery(NamedTuple):
    view: TermView = TermView.ENTRIES
    text: str = ""
    key: Callable[[EntryRow], Any] | None = None
    is_reversed: bool = False


class ShownEntries(NamedTuple):
    query: EntryQuery = EntryQuery()
    rows: Sequence[EntryRow] = ()
    places: Mapping[object, int] = {}
    """By the key of each entry's edit, and by each name of a row's terms."""

    def place_of(self, edit: EntryEdit) -> int | None:
        """The row of its entry, or else that which now has its term."""
        return self.places.get(edit.key, self.places.get(edit.names[0]))


def edit_of(row: EntryRow) -> EntryEdit:
    return EntryEdit((row.text,)) if isinstance(row, Term) else row.concept.edit


def select_entries(
    compiler: GlossaryCompiler,
    compiled: Sequence[Compiled],
    query: EntryQuery,
    kept: str,
    monitor: Monitor,
) -> ShownEntries:
    """Those of the view that hold the query's text, and in any case those of the term `kept`.

    In the whole glossary, a text finds other terms too. The term that it spells comes first.
    """
    index, text = compiler.index, " ".join(query.text.split())
    wanted, spelled = index.normalise(text), index.find(text) or (text and index.term(text))

    def holds(*names: str) -> bool:
        return not text or any(wanted in index.normalise(name) for name in names)

    def is_spelled(row: EntryRow) -> bool:
        return bool(spelled and spelled.text in _names(row))

    def is_wanted(own: Compiled) -> bool:
        entry = own.entry
        names = entry.headword, entry.abbreviation, *entry.variants, *entry.other_names
        return bool(OF_THE_GLOSSARY[query.view](entry)) and (holds(*names) or is_spelled(own))

    rows: list[EntryRow] = [own for own in compiled if is_wanted(own) or kept in _names(own)]
    listed = {name for own in compiled for name in _names(own)}
    unlisted = dict[str, Term]()
    if query.view == TermView.UNLISTED or (query.view == TermView.ENTRIES and text):
        terms = [*index.terms.ranked, spelled] if spelled else index.terms.ranked
        for term in monitor.track(terms, "Listing terms", "terms"):
            if term.uses and (holds(term.text, *term.forms) or term is spelled):
                unlisted[term.text] = term
    if kept and (term := index.term(kept)).uses:
        unlisted[term.text] = term
    rows += (term for term in unlisted.values() if term.text not in listed)
    if query.key:
        rows = _sorted(rows, query.key, monitor, is_reversed=query.is_reversed)
    elif kept and query.view == TermView.UNLISTED:
        rows = _sorted(rows, lambda row: index.rank(_terms(row)[0]), monitor)
    if text and not query.key:
        rows = _sorted(rows, lambda row: not is_spelled(row), monitor)
    places = dict[object, int]()
    for place, row in enumerate(monitor.track(rows, "Listing terms", "terms")):
        for key in (row.text,) if isinstance(row, Term) else (row.concept.edit.key, *_names(row)):
            places.setdefault(key, place)
    return ShownEntries(query, rows, places)


def _terms(row: EntryRow) -> Sequence[Term]:
    return [row] if isinstance(row, Term) else row.concept.terms


def _names(row: EntryRow) -> list[str]:
    names = [term.text for term in _terms(row)]
    return names if isinstance(row, Term) else [*names, *row.concept.edit.names]


def _sorted(
    rows: list[EntryRow],
    key: Callable[[EntryRow], Any],
    monitor: Monitor,
    *,
    is_reversed: bool = False,
) -> list[EntryRow]:
    runs = [
        sorted(rows[start : start + _SORTED_AT_ONCE], key=key, reverse=is_reversed)
        for start in monitor.track(range(0, len(rows), _SORTED_AT_ONCE), "Sorting terms")
    ]
    return list(heapq.merge(*runs, key=key, reverse=is_reversed))


def size_of_glossary(compiler: GlossaryCompiler, edits: GlossaryEdits) -> int:
    """How many of the best terms get an entry, also if the user has not said."""
    if edits.size is not None:
        return edits.size
    return sum(term.kind != TermKind.NAME for term in compiler.index.best(None))


def changed_entry(before: GlossaryEdits, after: GlossaryEdits) -> EntryEdit | None:
    """The first in which they differ."""
    old, new = ({edit.key: edit for edit in edits.entries} for edits in (before, after))
    return next((edit for key, edit in (old | new).items() if old.get(key) != new.get(key)), None)


def text_of(edits: GlossaryEdits, compiled: Compiled, field: str) -> str:
    """A field of an entry as it is typed, with any change since the entry was compiled."""
    edit = compiled.concept.edit
    value = getattr(edits.latest(edit), field)
    if value is None or value == getattr(edit, field):
        value = getattr(compiled.entry, field)
    return join_names(value) if field == "related" else str(value)


def with_typed(edits: GlossaryEdits, compiled: Compiled, field: str, text: str) -> GlossaryEdits:
    """With `text` typed over a field. A quotation that is only shortened keeps its source."""
    concept, entry = compiled
    changes: dict[str, Any] = {field: split_names(text) if field == "related" else text.strip()}
    if field in ("definition", "example") and changes[field]:
        is_quoted = changes[field].rstrip(".。") in getattr(entry, field)
        changes[f"{field}_source"] = getattr(entry, f"{field}_source") if is_quoted else ""
    return edits.changed([concept.edit], **changes)


def find_named(compiler: GlossaryCompiler, compiled: Sequence[Compiled], name: str) -> EntryRow:
    """The entry that has this headword or name, or else the text's term."""
    if not (name := " ".join(name.split())):
        raise SettingError("Type a term of the glossary or of the text.")
    term = compiler.index.term(name)
    headed = (own for own in compiled if own.entry.headword == name)
    named = (own for own in compiled if term.text in _names(own))
    if found := next(headed, None) or next(named, None):
        return found
    if not term.uses:
        raise SettingError(f"The text has no term “{name}”.")
    return term


def with_glossary_file(
    state: ProjectState, path: Path, options: ReadOptions, monitor: Monitor
) -> GlossaryEdits:
    """The project's edits, with an earlier glossary in the language of its texts taken in."""
    options = replace(options, language=state.recipe.settings.language)
    earlier = read_glossary(path, options=options, monitor=monitor)
    compiler, edits = glossary_compiler(state, monitor), state.setup.glossary
    return with_imported(edits, compiler.compile(edits, monitor), earlier, compiler.index)
