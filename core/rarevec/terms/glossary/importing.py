"""Taking an earlier glossary into the edits of the present one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rarevec.terms.glossary.compiling import Compiled
from rarevec.terms.glossary.concepts import TermIndex
from rarevec.terms.glossary.edits import EntryEdit, GlossaryEdits
from rarevec.terms.glossary.entry import GlossaryEntry
from rarevec.terms.review import Decision

_BRACKETS = re.compile(r"\s*[(（]([^()（）]*)[)）]")


def with_imported(
    edits: GlossaryEdits,
    present: Sequence[Compiled],
    earlier: Iterable[GlossaryEntry],
    index: TermIndex,
) -> GlossaryEdits:
    """Each earlier entry fills what the user has not changed in the entry that it matches.

    The others get entries of their own. It takes the place of any earlier import as the measure of
    what is new.
    """
    free, taken = defaultdict[str, list[EntryEdit]](list), dict[str, EntryEdit]()
    for concept, _ in present:
        for text in (term.text for term in concept.terms):
            free[text].append(concept.edit)
        free[index.normalise(concept.headword)].append(concept.edit)
    edits = replace(edits, entries=tuple(replace(own, is_imported=False) for own in edits.entries))
    by_key, matched = {edit.key: edit for edit in edits.entries}, dict[object, EntryEdit]()
    for entry in earlier:
        names = list(_names(entry))
        term = next(filter(None, map(index.find, names)), None)
        name = term.text if term else names[1]
        own = (edit for key in (index.normalise(entry.headword), name) for edit in free[key])
        if (edit := next((edit for edit in own if edit.key not in matched), None)) is None:
            is_further = name in taken or any(edit.names[0] == name for edit in free[name])
            twins = (
                [own.twin for own in (*by_key.values(), *matched.values())] if is_further else [-1]
            )
            edit = EntryEdit((name,), twin=max(twins) + 1)
        taken[name] = matched[edit.key] = _filled(by_key.get(edit.key, edit), entry, index)
    return edits.with_entries(matched.values())


def _names(entry: GlossaryEntry) -> Iterator[str]:
    """Brackets may hold an abbreviation, a plural or a subject."""
    yield entry.headword
    yield _BRACKETS.sub("", entry.headword) or entry.headword
    yield from (inside for inside in _BRACKETS.findall(entry.headword) if inside.isupper())
    yield from entry.variants


def _filled(edit: EntryEdit, entry: GlossaryEntry, index: TermIndex) -> EntryEdit:
    if edit.definition is None and entry.definition:
        edit = replace(edit, definition=entry.definition, definition_source=entry.definition_source)
    if edit.example is None and entry.example:
        edit = replace(edit, example=entry.example, example_source=entry.example_source)
    others = filter(None, (entry.abbreviation, *entry.other_names))
    own = index.find(edit.names[0])
    has_found_headword = own and index.find(_BRACKETS.sub("", entry.headword)) is own
    return replace(
        edit,
        names=tuple(dict.fromkeys([*edit.names, *others])),
        headword=edit.headword or (None if has_found_headword else entry.headword),
        related=entry.related or None if edit.related is None else edit.related,
        note="\n".join(dict.fromkeys(filter(None, (edit.note, entry.note)))),
        decision=entry.decision if edit.decision == Decision.UNDECIDED else edit.decision,
        is_imported=True,
    )
