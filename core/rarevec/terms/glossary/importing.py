"""Taking an earlier glossary into the edits of the present one."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from rarevec.terms.glossary.compiling import Compiled
from rarevec.terms.glossary.concepts import TermIndex
from rarevec.terms.glossary.edits import EntryEdit, GlossaryEdits, joined_notes
from rarevec.terms.glossary.entry import GlossaryEntry
from rarevec.terms.review import Decision

_BRACKETS = re.compile(r"\s*[(（]([^()（）]*)[)）]")
"""They may hold an abbreviation, a plural or a subject."""
_LAST_ABBREVIATION = re.compile(r"(.+?) *[(（]([^\W_]*[A-Z][^\W_]*[A-Z][^\W_]*)[)）]")


def with_imported(
    edits: GlossaryEdits,
    present: Sequence[Compiled],
    earlier: Iterable[GlossaryEntry],
    index: TermIndex,
) -> GlossaryEdits:
    """Each earlier entry gives what it has otherwise to the entry that it matches.

    What the user has written stays, and the earlier text then joins the note. The other entries
    are added. It takes the place of any former import as the measure of what is new.
    """
    entries = list(map(_with_abbreviation_apart, earlier))
    matches = _matches(entries, present, index)
    # A list may have all its terms in small letters, or give each a capital.
    has_true_case = len({entry.headword.islower() for entry in entries}) > 1
    former = tuple(replace(edit, is_imported=False) for edit in edits.entries)
    taken = {edit.key: edit for edit in former}
    listed = {index.term(concept.edit.names[0]).text for concept, _ in present}
    keys = {*taken, *(concept.edit.key for concept, _ in present)}
    related, differs = dict[object, tuple[str, ...]](), False
    for number, entry in enumerate(entries):
        if number in matches:
            concept, shown = matches[number]
            edit = taken.get(concept.edit.key, concept.edit)
        else:
            names = _names(entry)
            term = next(filter(None, map(index.find, names)), None) or index.term(names[1])
            shown = GlossaryEntry(headword=term.headword, definition=term.definition or "")
            edit = EntryEdit((term.text,), twin=int(term.text in listed))
            while edit.key in keys:
                edit = replace(edit, twin=edit.twin + 1)
            listed.add(term.text)
            keys.add(edit.key)
        if not has_true_case and entry.headword.lower() == shown.headword.lower():
            entry = replace(entry, headword=shown.headword)
        taken[edit.key], related[edit.key] = _filled(edit, shown, entry), entry.related
        differs |= number not in matches or taken[edit.key] != replace(edit, is_imported=True)
    if differs:  # The related terms that are found would then change too.
        for key, edit in taken.items():
            if edit.related is None and related.get(key):
                taken[key] = replace(edit, related=related[key])
    return replace(edits, entries=tuple(taken.values()))


def _with_abbreviation_apart(entry: GlossaryEntry) -> GlossaryEntry:
    if entry.abbreviation or not (parts := _LAST_ABBREVIATION.fullmatch(entry.headword)):
        return entry
    return replace(entry, headword=parts[1], abbreviation=parts[2])


def _names(entry: GlossaryEntry) -> list[str]:
    """Those of its own term."""
    return [entry.headword, _BRACKETS.sub("", entry.headword) or entry.headword, *entry.variants]


def _matches(
    earlier: Sequence[GlossaryEntry], present: Sequence[Compiled], index: TermIndex
) -> dict[int, Compiled]:
    """By the number of an earlier entry. The surer signs are tried first, for all the entries."""

    def terms(names: Iterable[str]) -> list[Hashable]:
        return [
            term.text if (term := index.find(name)) else index.normalise(name) for name in names
        ]

    def texts(entry: GlossaryEntry) -> list[Hashable]:
        return [_plain(text) for text in (entry.definition, entry.example) if text]

    def synonyms(entry: GlossaryEntry) -> list[Hashable]:
        return terms([*_names(entry), *entry.other_names])

    signs: list[Callable[[GlossaryEntry], list[Hashable]]] = [
        lambda entry: [(entry.headword, *texts(entry))],
        lambda entry: [(entry.headword, text) for text in texts(entry)],
        lambda entry: [(entry.headword, entry.sense)],
        lambda entry: [entry.headword],
        lambda entry: terms(_names(entry)),
        synonyms,
        # Two terms may share a sentence, so this is only for a headword that is no term.
        lambda entry: [] if entry in with_terms else texts(entry),
    ]
    with_terms = {entry for entry in earlier if any(map(index.find, _names(entry)))}
    with_terms -= {entry for _, entry in present}
    matches, free = dict[int, Compiled](), dict(enumerate(present))
    for sign in signs:
        by_sign = defaultdict[Hashable, list[int]](list)
        for at, (_, shown) in free.items():
            shorts = terms([shown.abbreviation]) if sign is synonyms and shown.abbreviation else []
            for key in (*sign(shown), *shorts):
                by_sign[key].append(at)
        for number, entry in enumerate(earlier):
            if number not in matches:
                found = (at for key in sign(entry) for at in by_sign[key] if at in free)
                if (first := next(found, None)) is not None:
                    matches[number] = free.pop(first)
    return matches


def _filled(edit: EntryEdit, shown: GlossaryEntry, entry: GlossaryEntry) -> EntryEdit:
    """What is `shown` already is not stored, so it goes on following the corpus."""
    notes = [edit.note, entry.note]
    if _plain(entry.definition) not in ("", _plain(shown.definition)):
        if edit.definition is None:
            source = entry.definition_source
            edit = replace(edit, definition=entry.definition, definition_source=source)
        else:
            notes.append(entry.definition)
    if _plain(entry.example) not in ("", _plain(shown.example)):
        if edit.example is None:
            edit = replace(edit, example=entry.example, example_source=entry.example_source)
        else:
            notes.append(entry.example)
    names = [entry.abbreviation, *entry.other_names]
    if edit.headword:
        names.append(entry.headword)
    elif entry.headword != shown.headword:
        edit = replace(edit, headword=entry.headword)
    has = {"", shown.headword, shown.abbreviation, *shown.other_names, *shown.variants}
    related = edit.related
    if entry.related and set(entry.related) != set(shown.related):
        added = [name for name in entry.related if related is None or name not in shown.related]
        related = tuple(dict.fromkeys([*(related or ()), *added]))
    return replace(
        edit,
        names=tuple(dict.fromkeys([*edit.names, *(name for name in names if name not in has)])),
        related=related,
        note=joined_notes(*notes),
        decision=entry.decision if edit.decision == Decision.UNDECIDED else edit.decision,
        is_imported=True,
    )


def _plain(text: str) -> str:
    return " ".join(text.split())
