"""What the user has done to a glossary. It names terms, so it holds when the corpus changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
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
    single_forms: tuple[str, ...] = ()
    """Those of its names that stand for one form alone, which was split from its variants."""
    merged_senses: tuple[tuple[str, Cues], ...] = ()
    """Those of its other names that stand for only some senses of their terms."""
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
    def key(self) -> tuple[str, Cues, int, bool]:
        """The same before and after a change."""
        return self.names[0], self.senses[:1], self.twin, self.names[0] in self.single_forms

    @property
    def whole_names(self) -> list[str]:
        """Those that stand for all the forms and senses of their terms."""
        partial = {*self.single_forms, *dict(self.merged_senses)}
        partial.update(self.names[:1] if self.senses else ())
        return [name for name in self.names if name not in partial]


@dataclass(frozen=True)
class GlossaryEdits:
    size: int | None = None
    """How many of the best terms get an entry. By default it follows the corpus's size."""
    entries: tuple[EntryEdit, ...] = ()
    """Each of these has an entry, whatever its rank."""
    min_count: int | None = None
    """The fewest uses of one of those best terms."""

    def latest(self, edit: EntryEdit) -> EntryEdit:
        """It may have been changed since an entry was made with it."""
        return self._by_key.get(edit.key, edit)

    @cached_property
    def _by_key(self) -> dict[object, EntryEdit]:
        return {edit.key: edit for edit in reversed(self.entries)}

    def changed(self, edits: Iterable[EntryEdit], **changes: Any) -> Self:  # noqa: ANN401 (fields)
        """A definition or an example that comes without its source is the user's own."""
        for field in {"definition", "example"} & changes.keys():
            changes.setdefault(f"{field}_source", "")
        if changes.get("headword") is not None:
            changes["headword"] = " ".join(changes["headword"].split()) or None
        return self.with_entries(replace(self.latest(edit), **changes) for edit in edits)

    def merged(self, edits: Sequence[EntryEdit]) -> Self:
        """Into the first. What the user wrote for the others fills its gaps, or joins its note."""
        distinct = {edit.key: self.latest(edit) for edit in edits}.values()
        if len(distinct) < 2:
            raise SettingError("Choose two or more entries to merge.")
        return self.without(distinct).with_further(reduce(_absorbing, distinct))

    def split(self, edit: EntryEdit, names: Iterable[str], forms: Iterable[str]) -> Self:
        """Each of these `names`, and of these `forms` of its term, gets an entry.

        If its own term is among them, what the user wrote stays with the user's headword.
        """
        edit, names = self.latest(edit), list(names)
        parts = [_part(edit, name) for name in names]
        parts += [EntryEdit((form,), single_forms=(form,)) for form in forms]
        kept = _without_names(edit, names)
        if kept.key == edit.key:
            edits = self.with_entries([kept])
        else:
            edits = self.without([edit]).with_further(kept)
        return edits.with_entries(map(edits.latest, parts))

    def doubled(self, edit: EntryEdit) -> Self:
        """With a further entry for another sense of its term, which is yet to be defined."""
        edit = self.latest(edit)
        twin = replace(_part(edit, edit.names[0]), senses=(), twin=1, headword=edit.headword)
        return self.with_entries([edit]).with_further(twin)

    def with_further(self, edit: EntryEdit) -> Self:
        """It becomes a twin, where it would otherwise replace an entry."""
        keys = {own.key for own in self.entries}
        while edit.key in keys:
            edit = replace(edit, twin=edit.twin + 1)
        return self.with_entries([edit])

    def without(self, edits: Iterable[EntryEdit]) -> Self:
        keys = {edit.key for edit in edits}
        return replace(self, entries=tuple(own for own in self.entries if own.key not in keys))

    def with_entries(self, edits: Iterable[EntryEdit]) -> Self:
        by_key = {edit.key: edit for edit in (*self.entries, *edits)}
        return replace(self, entries=tuple(by_key.values()))


def joined_notes(*notes: str | None) -> str:
    """A line that an earlier note has is not repeated."""
    lines = list[str]()
    for note in filter(None, notes):
        seen = {" ".join(line.split()) for line in lines}
        lines += [line for line in note.splitlines() if " ".join(line.split()) not in seen]
    return "\n".join(lines)


def _part(edit: EntryEdit, name: str) -> EntryEdit:
    """An entry for just what one of its names stands for."""
    senses = edit.senses if name == edit.names[0] else dict(edit.merged_senses).get(name, ())
    return EntryEdit((name,), senses, single_forms=(name,) if name in edit.single_forms else ())


def _without_names(edit: EntryEdit, names: Sequence[str]) -> EntryEdit:
    kept = [name for name in edit.names if name not in names]
    if edit.names[0] in names:
        kept = list(dict.fromkeys([edit.headword or edit.names[0], *kept]))
    own = _part(edit, kept[0])
    return replace(
        edit,
        names=tuple(kept),
        senses=own.senses,
        single_forms=tuple(name for name in edit.single_forms if name in kept),
        merged_senses=tuple(pair for pair in edit.merged_senses if pair[0] in kept[1:]),
    )


def _absorbing(edit: EntryEdit, other: EntryEdit) -> EntryEdit:
    is_same_term = other.names[0] == edit.names[0]
    headword = edit.headword or (other.headword if is_same_term else None)
    defining = other if edit.definition is None else edit
    showing = other if edit.example is None else edit
    displaced = [
        text
        for text, kept in (
            (other.definition, defining.definition),
            (other.example, showing.example),
        )
        if text != kept
    ]
    renamed = [other.headword] if other.headword and other.headword != headword else []
    related = (*(edit.related or ()), *(other.related or ()))
    return replace(
        _with_terms_of(edit, other),
        names=tuple(dict.fromkeys([*edit.names, *other.names, *renamed])),
        twin=min(edit.twin, other.twin) if is_same_term else edit.twin,
        headword=headword,
        definition=defining.definition,
        definition_source=defining.definition_source,
        example=showing.example,
        example_source=showing.example_source,
        related=tuple(dict.fromkeys(related)) or edit.related,
        note=joined_notes(edit.note, other.note, *displaced),
        is_imported=edit.is_imported or other.is_imported,
    )


def _with_terms_of(edit: EntryEdit, other: EntryEdit) -> EntryEdit:
    """A name stands for all that it stood for in either. A twin's own adds nothing to that."""
    whole, senses = set[str](), dict[str, Cues]()
    for own in edit, other:
        whole.update(name for name in own.whole_names if not own.twin or name != own.names[0])
        for name, cues in (own.names[0], own.senses), *own.merged_senses:
            senses[name] = tuple(dict.fromkeys(senses.get(name, ()) + cues))
    senses = {name: cues for name, cues in senses.items() if cues and name not in whole}
    forms = dict.fromkeys([*edit.single_forms, *other.single_forms])
    return replace(
        edit,
        single_forms=tuple(form for form in forms if form not in whole and form not in senses),
        senses=senses.pop(edit.names[0], ()),
        merged_senses=tuple(senses.items()),
    )
