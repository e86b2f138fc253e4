"""The project's glossary: its entries as jobs compile them, and those that are shown."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QObject

from rarevec import Monitor, ReadOptions, Term, read_glossary
from rarevec.project.glossary import glossary_compiler
from rarevec.project.views import TermView, select_entries
from rarevec.terms.glossary.compiling import Compiled, GlossaryCompiler
from rarevec.terms.glossary.edits import GlossaryEdits
from rarevec.terms.glossary.importing import with_imported
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.corrections import Corrections
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.project import QtProject

EntryRow: TypeAlias = Compiled | Term


class EntryQuery(NamedTuple):
    view: TermView = TermView.ENTRIES
    text: str = ""
    key: Callable[[EntryRow], tuple[object, ...]] | None = None
    is_reversed: bool = False


class QtGlossary(QObject):
    """The entries come first without senses, since finding those takes longer."""

    def __init__(self, project: QtProject, corpora: Corpora, corrections: Corrections) -> None:
        super().__init__(project)
        self._project, self._corpora, self._corrections = project, corpora, corrections
        self.query = EntryQuery()
        self.importing = project.new_lane()
        self.terms, self.senses = (
            Derived[object, GlossaryCompiler](
                project,
                title,
                partial(self._text_key, has_senses),
                partial(self._preparing, has_senses),
                needs_watching=True,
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
        self.rows = Derived(
            project,
            "Listing terms",
            self._rows_key,
            lambda key: partial(_select, *key),
            keeps_stale=True,
        )
        stages = self.terms, self.senses, self.compiled, self.rows
        for signal in (project.changed, corpora.changed, *(stage.changed for stage in stages)):
            for stage in stages:
                signal.connect(stage.refresh)

    @property
    def edits(self) -> GlossaryEdits:
        return self._project.setup.glossary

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
        self.query = query
        self.rows.refresh()

    def whole(self, row: EntryRow) -> Compiled:
        assert self.compiler
        return self.compiler.unlisted(row) if isinstance(row, Term) else row

    def change(self, step: str, edits: GlossaryEdits) -> None:
        if edits != self.edits:
            self._corrections.change_setup(step, glossary=edits)

    def import_file(self, path: Path) -> None:
        state, before = self._project.state.snapshot(), self.edits

        def work(monitor: Monitor) -> GlossaryEdits:
            options = ReadOptions(language=state.recipe.settings.language)
            earlier = read_glossary(path, options=options, monitor=monitor)
            compiler = glossary_compiler(state, monitor)
            return with_imported(before, compiler.compile(before, monitor), earlier, compiler.index)

        def finish(edits: GlossaryEdits) -> None:
            if self.edits == before:
                self.change(f"import {path.name}", edits)
            else:  # The user has gone on working.
                self.import_file(path)

        self.importing.submit(f"Importing {path.name}", work, finish)

    def _text_key(self, has_senses: bool) -> object:
        recipe = self._project.recipe
        entries = [self._corpora.find(text.path) for text in recipe.texts]
        if not (self._project.has_base and entries and all(own and own.corpus for own in entries)):
            return None
        key = recipe.text_fingerprint, recipe.base.vectors_fingerprint
        return (self.terms.value and (key, self.edits.size)) if has_senses else key

    def _preparing(self, has_senses: bool, _: object) -> Callable[[Monitor], GlossaryCompiler]:
        return partial(glossary_compiler, self._project.state.snapshot(), senses=has_senses)

    def _rows_key(self) -> tuple[GlossaryCompiler, list[Compiled], EntryQuery] | None:
        compiler, compiled = self.compiler, self.compiled.value
        return (compiler, compiled, self.query) if compiler and compiled is not None else None


def _select(
    compiler: GlossaryCompiler, compiled: list[Compiled], query: EntryQuery, monitor: Monitor
) -> list[EntryRow]:
    rows = select_entries(compiler, compiled, query.view, query.text, monitor)
    return sorted(rows, key=query.key, reverse=query.is_reversed) if query.key else rows
