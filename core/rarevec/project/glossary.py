"""A project's glossary: its entries as they now are, and the changes that users make to them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rarevec.errors import SettingError, one_or_many, require_at_least, require_type
from rarevec.files.reading import AnyPath
from rarevec.monitor import Monitor, part
from rarevec.project.estimators import AdaptingEstimator
from rarevec.project.state import ProjectState
from rarevec.terms.glossary.compiling import Compiled, GlossaryCompiler
from rarevec.terms.glossary.concepts import TermSenses, wanted_terms
from rarevec.terms.glossary.edits import GlossaryEdits
from rarevec.terms.glossary.entry import GlossaryEntry
from rarevec.terms.glossary.files import check_glossary_name, write_glossary
from rarevec.terms.glossary.importing import with_imported
from rarevec.terms.review import Decision
from rarevec.terms.term import Term, TermKind

_SUFFIXES = re.compile(r"(?<=.)(?:\.[a-z]\w{0,4}){1,2}$")


def glossary_compiler(
    state: ProjectState, monitor: Monitor, *, senses: bool = True
) -> GlossaryCompiler:
    """Finding `senses` takes all that adapting learns, and a base of the text's language."""
    if not (recipe := state.recipe).texts:
        raise SettingError("A glossary is made of a corpus, and the project has none.")
    with part(monitor) as whole:
        terms = recipe.terms(part(whole, 0.3 if senses else 1))
        key = terms, senses and recipe.base.vectors_fingerprint
        make = partial(GlossaryCompiler, terms)
        compiler = recipe.loader.remember(f"glossary {senses}", recipe.texts, key, make, whole)
        if senses and (recipe.pack.has_starter or not recipe.base.is_starter):
            _find_senses(compiler, state, part(whole, 0.7))
        return compiler


def _find_senses(compiler: GlossaryCompiler, state: ProjectState, monitor: Monitor) -> None:
    terms = wanted_terms(compiler.index, state.setup.glossary)
    new = {next(iter(term.forms)): term.text for term in terms if term.text not in compiler.senses}
    found: dict[str, TermSenses | None] = dict.fromkeys(new.values())
    if new:
        finder = AdaptingEstimator(state.recipe).sense_finder(monitor)
        # A name has many subjects and seldom a second meaning, so a glance at it is enough.
        names = [form for form in new if compiler.index.term(form).kind == TermKind.NAME]
        divided = finder.divide(names, monitor, may_glance=True)
        divided |= finder.divide([form for form in new if form not in names], monitor)
        for form, own in divided.items():
            found[new[form]] = TermSenses(
                own.places, own.senses, list(finder.context_rates(own)), ()
            )
    for text, senses in {**compiler.senses, **found}.items():
        if senses:
            word = state.words.get(next(iter(compiler.index.term(text).forms)))
            found[text] = senses._replace(merged=word.edits.senses if word else ())
    compiler.senses = {**compiler.senses, **found}


def export_glossary(state: ProjectState, path: Path, monitor: Monitor) -> int:
    """Returns how many entries were written."""
    check_glossary_name(path)
    state.check_outputs([path])
    compiler = glossary_compiler(state, monitor)
    entries = [entry for _, entry in compiler.compile(state.setup.glossary, monitor)]
    first, *others = (_SUFFIXES.sub("", text.name) for text in state.recipe.texts)
    title = "Glossary" if others else f"Glossary of {first}"
    write_glossary(entries, path, language=compiler.language.code, title=title, monitor=monitor)
    return sum(entry.decision != Decision.REJECTED for entry in entries)


def with_split(edits: GlossaryEdits, compiled: Compiled, names: Sequence[str]) -> GlossaryEdits:
    """Each of these variants and other names gets an entry. Without any, a further sense does."""
    concept, entry = compiled
    if not names:
        return edits.doubled(concept.edit)
    own, *others = concept.terms
    edit, terms = edits.latest(concept.edit), {term.headword: term for term in others}
    variants = {form.lower(): form for form in own.forms}
    apart, forms, repeats = list[str](), list[str](), list[str]()
    for name in dict.fromkeys(names):
        if name not in (entry.abbreviation, *entry.other_names):
            if name.lower() not in map(str.lower, entry.variants):
                raise SettingError(f"“{name}” is no variant or other name of “{entry.headword}”.")
            forms.append(variants[name.lower()])
        else:
            term = terms.get(name, own)
            first, *further = concept.merged_names.get(term.text, ()) or [term.text]
            apart.append(edit.names[0] if term is own else first)
            repeats += further
    if forms and len(set(forms)) == len(own.forms):
        raise SettingError(f"The text has no other form of “{entry.headword}”, so one must stay.")
    edit = replace(edit, names=tuple(name for name in edit.names if name not in repeats))
    return edits.with_entries([edit]).split(edit, apart, forms)


class TermGlossary:
    """The glossary of a project's corpora. Each change is kept in the project.

    Get one from `make_glossary` or `Project.glossary`, which give it the project's `state` and
    the `monitor` that follows its work.

    Example:
        >>> glossary = rarevec.make_glossary("papers")
        >>> glossary.edit("zorvex", definition="A drug against blood clots.")
        >>> glossary["zorvex"].definition
        'A drug against blood clots.'
        >>> count = glossary.write("glossary.xlsx")
    """

    def __init__(self, state: ProjectState, monitor: Monitor) -> None:
        self._state, self._monitor = state, monitor

    def __getitem__(self, headword: str) -> GlossaryEntry:
        """The first entry that has this headword or name."""
        return self._find(headword).entry

    @property
    def entries(self) -> list[GlossaryEntry]:
        """Best first, and then the names. Rejected ones are among them."""
        return [entry for _, entry in self._compile()]

    @property
    def size(self) -> int | None:
        """How many of the best terms get an entry. `None` follows the corpus's size."""
        return self._edits.size

    @size.setter
    def size(self, size: int | None) -> None:
        require_at_least(0, size=size)
        self._change(replace(self._edits, size=size and int(size)))

    @property
    def min_count(self) -> int | None:
        """The fewest uses of one of those terms."""
        return self._edits.min_count

    @min_count.setter
    def min_count(self, min_count: int | None) -> None:
        require_at_least(1, min_count=min_count)
        self._change(replace(self._edits, min_count=min_count and int(min_count)))

    @property
    def terms(self) -> list[Term]:
        """All that the corpora have, best first, and without your changes."""
        compiler = glossary_compiler(self._state, self._monitor, senses=False)
        return list(compiler.index.terms.ranked)

    def edit(
        self,
        entry: GlossaryEntry | str,
        *,
        headword: str | None = None,
        definition: str | None = None,
        example: str | None = None,
        related: Iterable[str] | None = None,
        note: str | None = None,
        decision: Decision | None = None,
    ) -> None:
        """Change an `entry`. A term that has none gets one.

        Its `headword`, `definition`, `example`, `related`, `note` and `decision` stay as they are,
        unless they are given.
        """
        texts = {"headword": headword, "definition": definition, "example": example, "note": note}
        require_type(str | None, "text", **texts)
        require_type(Decision | None, decision=decision)
        changes: dict[str, Any] = {**texts, "decision": decision}
        if related is not None:
            others = (self._find(name, may_add=True) for name in one_or_many(str, related=related))
            changes["related"] = tuple(concept.edit.names[0] for concept, _ in others)
        given = {field: value for field, value in changes.items() if value is not None}
        self._change(self._edits.changed([self._find(entry, may_add=True).concept.edit], **given))

    def merge(self, entries: Iterable[GlossaryEntry | str]) -> None:
        """Make these `entries` one, under the headword of the first."""
        given = [entries] if isinstance(entries, str | GlossaryEntry) else entries
        require_type(Iterable, "a list", entries=given)
        found = [self._find(entry, may_add=True).concept.edit for entry in given]
        self._change(self._edits.merged(found))

    def split(self, entry: GlossaryEntry | str, names: Iterable[str] = ()) -> None:
        """Give these other `names` or variants of an `entry` their own, or else a further sense."""
        self._change(with_split(self._edits, self._find(entry), one_or_many(str, names=names)))

    def compare_with(self, earlier: Iterable[GlossaryEntry]) -> None:
        """Take over the definitions and notes of the `earlier` entries, and mark what is new."""
        earlier, present = one_or_many(GlossaryEntry, earlier=earlier), self._compile()
        self._change(with_imported(self._edits, present, earlier, self._compiler.index))

    def write(self, path: AnyPath) -> int:
        """Write to `path` as `write_glossary` does. Returns how many entries were written."""
        return export_glossary(self._state, Path(path), self._monitor)

    @property
    def _edits(self) -> GlossaryEdits:
        return self._state.setup.glossary

    @property
    def _compiler(self) -> GlossaryCompiler:
        return glossary_compiler(self._state, self._monitor)

    def _change(self, edits: GlossaryEdits) -> None:
        self._state.set_setup(replace(self._state.setup, glossary=edits))

    def _compile(self) -> list[Compiled]:
        return self._compiler.compile(self._edits, self._monitor)

    def _find(self, wanted: GlossaryEntry | str, *, may_add: bool = False) -> Compiled:
        require_type(GlossaryEntry | str, "an entry or its headword", entry=wanted)
        name, sense = (wanted, 0) if isinstance(wanted, str) else (wanted.headword, wanted.sense)
        compiled, term = self._compile(), self._compiler.index.term(" ".join(name.split()))
        exact = (
            own for own in compiled if own.entry.headword == name and sense in (0, own.entry.sense)
        )
        named = (own for own in compiled if any(term.text == t.text for t in own.concept.terms))
        if found := next(exact, None) or next(named, None):
            return found
        if not (may_add and term.text):
            raise SettingError(f"The glossary has no entry “{name}”.")
        return self._compiler.unlisted(self._compiler.index.leader(term))
