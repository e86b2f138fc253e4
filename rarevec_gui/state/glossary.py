"""The project's glossary: its entries as jobs compile them, and those that are shown."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor, ReadOptions
from rarevec.project.entry_list import (
    EntryQuery,
    ShownEntries,
    changed_entry,
    select_entries,
    with_glossary_file,
    with_typed,
)
from rarevec.project.glossary import glossary_compiler
from rarevec.terms.glossary.compiling import Compiled, GlossaryCompiler
from rarevec.terms.glossary.edits import GlossaryEdits
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.corrections import Corrections, quoted
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.project import QtProject


class QtGlossary(QObject):
    """The entries come first without senses, since finding those takes longer."""

    restored = Signal(object)
    """Carries the `EntryEdit` of an entry that Undo or Redo has changed."""

    def __init__(self, project: QtProject, corpora: Corpora, corrections: Corrections) -> None:
        super().__init__(project)
        self._project, self._corpora, self._corrections = project, corpora, corrections
        self.query, self.edits = EntryQuery(), project.setup.glossary
        self.typing: tuple[Compiled, str] | None = None
        """The field that is being typed in, and its entry as it was before."""
        self._kept = ""
        """The term that was changed last. It stays in the view until that is another."""
        self.importing = project.new_lane()
        self.terms, self.senses = (
            Derived[object, GlossaryCompiler](
                project,
                title,
                partial(self._text_key, has_senses),
                partial(self._preparing, has_senses),
                needs_watching=True,
                keeps_stale=has_senses,
                quiet=False,
            )
            for title, has_senses in (("Finding terms", False), ("Finding senses", True))
        )
        self.compiled = Derived[tuple[GlossaryCompiler, GlossaryEdits, object], list[Compiled]](
            project,
            "Making the entries",
            lambda: (own, self.edits, own.senses) if (own := self.compiler) else None,
            lambda key: partial(key[0].compile, key[1]),
            keeps_stale=True,
        )
        self.rows = Derived[tuple[GlossaryCompiler, list[Compiled], EntryQuery, str], ShownEntries](
            project,
            "Listing terms",
            self._rows_key,
            lambda key: partial(select_entries, *key),
            may_run=lambda: not self.compiled.is_stale,
            keeps_stale=True,
        )
        project.replaced.connect(self._forget)
        project.changed.connect(self._follow_history)
        stages = self.terms, self.senses, self.compiled, self.rows
        for signal in (corpora.changed, project.changed, *(stage.changed for stage in stages)):
            for stage in stages:
                signal.connect(stage.refresh)

    @property
    def compiler(self) -> GlossaryCompiler | None:
        return self.senses.value or self.terms.value

    def watch(self, is_watched: bool) -> None:
        """Work is begun, and taken up again, only while the glossary is looked at."""
        for stage in (self.terms, self.senses):
            stage.watch(is_watched)
            if not stage.lane.current:
                stage.try_again()

    def ask(self, query: EntryQuery) -> None:
        if query != self.query:
            self.query, self._kept = query, ""
            self.rows.refresh()

    def change(self, step: str, edits: GlossaryEdits, of: Compiled | None = None) -> None:
        """`of` is an entry that is to stay in the view."""
        self.typing = None
        self._push(step, edits, of)

    def type(self, compiled: Compiled, field: str, text: str) -> None:
        """Each key changes the project, so none is lost. Those in one field are undone together."""
        if not (self.typing and self.is_typing(compiled, field)):
            self.typing = compiled, field
        step = f"the {field} of {quoted(self.typing[0].entry.headword)}"
        self._push(step, with_typed(self.edits, *self.typing, text), compiled)

    def is_typing(self, compiled: Compiled, field: str) -> bool:
        before, typed = self.typing or (compiled, None)
        return typed == field and before.concept.edit.key == compiled.concept.edit.key

    def import_file(self, path: Path, options: ReadOptions) -> None:
        def finish(edits: GlossaryEdits) -> None:
            if self.edits == state.setup.glossary:
                self.change(f"import {path.name}", edits)
            else:  # The user has gone on working.
                self.import_file(path, options)

        state = self._project.state.snapshot()
        work = partial(with_glossary_file, state, path, options)
        self.importing.submit(f"Importing {path.name}", work, finish)

    def _push(self, step: str, edits: GlossaryEdits, of: Compiled | None) -> None:
        if edits != self.edits:
            self.edits, self._kept = edits, of.concept.edit.names[0] if of else ""
            self._corrections.change_setup(step, self.typing, glossary=edits)

    def _forget(self) -> None:
        self.edits, self.typing, self._kept = self._project.setup.glossary, None, ""

    def _follow_history(self) -> None:
        if (before := self.edits) is not self._project.setup.glossary:
            self._forget()
            if edit := changed_entry(before, self.edits):
                self._kept = edit.names[0]
                self.restored.emit(edit)

    def _text_key(self, has_senses: bool) -> object:
        recipe = self._project.recipe
        entries = [self._corpora.find(text.path) for text in recipe.texts]
        if not (self._project.has_base and entries and all(own and own.corpus for own in entries)):
            return None
        key = recipe.text_fingerprint, recipe.base.vectors_fingerprint
        return (self.terms.value and (key, self.edits.size)) if has_senses else key

    def _preparing(self, has_senses: bool, _: object) -> Callable[[Monitor], GlossaryCompiler]:
        return partial(glossary_compiler, self._project.state.snapshot(), senses=has_senses)

    def _rows_key(self) -> tuple[GlossaryCompiler, list[Compiled], EntryQuery, str] | None:
        compiler, compiled = self.compiler, self.compiled.value
        if compiler and compiled is not None:
            return compiler, compiled, self.query, self._kept
        return None
