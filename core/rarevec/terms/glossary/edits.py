"""What the user has done to a glossary. It names terms, so it holds when the corpus changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

from rarevec.errors import SettingError
from rarevec.terms.review import Decision

Cues: TypeAlias = tuple[tuple[str, ...], ...]
"""For each of some senses, the words that tell its contexts, as in `SenseEdit`."""


@dataclass(frozen=True)
class EntryEdit:
    """One entry's terms, and the fields that replace what is found. `None` replaces nothing."""

    names: tuple[str, ...]
    """A form of its own term, and then of each that was merged into it."""
    senses: Cues = ()
    """Those of its own term that it stands for. Without any, it stands for all."""
    twin: int = 0
    """From 1, for a further entry that the user made of one term."""
    is_one_form: bool = False
    """Its first name stands for that form alone, which was split from its variants."""
    headword: str | None = None
    definition: str | None = None
    definition_source: str = ""
    example: str | None = None
    example_source: str = ""
    related: tuple[str, ...] | None = None
    note: str = ""
    decision: Decision = Decision.UNDECIDED
    is_imported: bool = False

    @property
    def key(self) -> tuple[str, Cues, int]:
        """The same before and after a change."""
        return self.names[0], self.senses[:1], self.twin


@dataclass(frozen=True)
class GlossaryEdits:
    size: int | None = None
    """How many of the best terms get an entry. By default it follows the corpus's size."""
    entries: tuple[EntryEdit, ...] = ()
    """Each of these has an entry, whatever its rank."""

    def latest(self, edit: EntryEdit) -> EntryEdit:
        """It may have been changed since an entry was made with it."""
        return next((own for own in self.entries if own.key == edit.key), edit)

    def changed(self, edits: Iterable[EntryEdit], **changes: Any) -> Self:  # noqa: ANN401 (fields)
        """A definition or an example that comes without its source is the user's own."""
        for field in {"definition", "example"} & changes.keys():
            changes.setdefault(f"{field}_source", "")
        if changes.get("headword") is not None:
            changes["headword"] = " ".join(changes["headword"].split()) or None
        return self.with_entries(replace(self.latest(edit), **changes) for edit in edits)

    def merged(self, edits: Sequence[EntryEdit]) -> Self:
        """Into the first. What the user wrote for the others fills its gaps, or joins its note."""
        first, *others = map(self.latest, edits)
        if not (others := [other for other in others if other.key != first.key]):
            raise SettingError("Choose two or more entries to merge.")
        merged = first
        for other in others:
            merged = _absorbing(merged, other)
        return self.without([first, *others]).with_entries([merged])

    def split(self, edit: EntryEdit, names: Iterable[str], forms: Iterable[str]) -> Self:
        """Each of these other `names`, and of these `forms` of its term, gets an entry."""
        edit, names = self.latest(edit), list(names)
        kept = (edit.names[0], *(name for name in edit.names[1:] if name not in names))
        own = [EntryEdit((name,)) for name in names]
        own += [EntryEdit((form,), is_one_form=True) for form in forms]
        return self.with_entries([replace(edit, names=kept), *own])

    def doubled(self, edit: EntryEdit) -> Self:
        """With a further entry for another sense of its term, which is yet to be defined."""
        edit = self.latest(edit)
        twins = [own.twin for own in self.entries if own.names[0] == edit.names[0]]
        twin = EntryEdit(edit.names[:1], twin=max(twins, default=0) + 1, headword=edit.headword)
        return self.with_entries([edit, twin])

    def without(self, edits: Iterable[EntryEdit]) -> Self:
        keys = {edit.key for edit in edits}
        return replace(self, entries=tuple(own for own in self.entries if own.key not in keys))

    def with_entries(self, edits: Iterable[EntryEdit]) -> Self:
        by_key = {edit.key: edit for edit in (*self.entries, *edits)}
        return replace(self, entries=tuple(by_key.values()))


def _absorbing(edit: EntryEdit, other: EntryEdit) -> EntryEdit:
    is_same_term = other.names[0] == edit.names[0]
    senses = edit.senses
    if is_same_term and not (edit.twin or other.twin):
        senses = edit.senses + other.senses if edit.senses and other.senses else ()
    notes = [edit.note, other.note]
    if edit.definition is None:
        edit = replace(edit, definition=other.definition, definition_source=other.definition_source)
    elif other.definition != edit.definition:
        notes.append(other.definition or "")
    if edit.example is None:
        edit = replace(edit, example=other.example, example_source=other.example_source)
    related = (*(edit.related or ()), *(other.related or ()))
    renamed = [other.headword] if other.headword and not is_same_term else []
    return replace(
        edit,
        names=tuple(dict.fromkeys([*edit.names, *other.names, *renamed])),
        senses=other.senses if edit.twin and is_same_term else senses,
        twin=min(edit.twin, other.twin) if is_same_term else edit.twin,
        headword=edit.headword or (other.headword if is_same_term else None),
        related=tuple(dict.fromkeys(related)) or edit.related,
        note="\n".join(dict.fromkeys(filter(None, notes))),
        is_imported=edit.is_imported or other.is_imported,
    )
