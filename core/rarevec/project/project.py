"""Projects for scripts."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Self

from rarevec.errors import SettingError, one_or_many, require_at_least, require_type
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.files.word_lists import distinct_words
from rarevec.inference.result import Inference, overlay
from rarevec.inference.settings import Edits, InferenceSettings
from rarevec.monitor import Monitor
from rarevec.project.contents import Setup
from rarevec.project.inputs import Input
from rarevec.project.opening import open_project
from rarevec.project.recipe import PROJECT_SETTINGS, Recipe
from rarevec.project.report import Change, check_report_name
from rarevec.project.state import ProjectState
from rarevec.project.word_list import WordEntry
from rarevec.search.online.source import OnlineOptions
from rarevec.vectors.files import VectorFormat
from rarevec.vectors.table import Vectors


class Project:
    """A base, sources and settings, with a list of words and their edits and results.

    It is what the window saves as a `.rarevec` file, and either can open what the other saved.
    Every `monitor` follows and cancels the work.

    Args:
        vectors: The base, as `Vectors` (which the project then holds whole) or as the path of a
            file. By default, the starter model.
        sources: What to search, as names or paths that `open_source` takes. By default, the
            glossary if the language is English.
        settings: By default the window's, which refine words that the base seldom saw.
        lexicon: A name or path that `open_lexicon` takes. By default, the language's.
        options: How to read the files.
        online: How to ask online sources.
        monitor: Follows the loading of the base.

    Example:
        >>> project = rarevec.Project(sources=["papers/"])
        >>> project.add_words(["zorvex", "salt marsh"])
        >>> project.edit("zorvex", rarevec.Edits(definition="a drug against blood clots"))
        >>> changes = project.update()
        >>> project.save("drugs.rarevec")
        >>> rarevec.Project.open("drugs.rarevec").result("zorvex").status
        <Status.INFERRED: 'inferred'>
    """

    def __init__(
        self,
        vectors: Vectors | AnyPath | None = None,
        sources: Iterable[AnyPath] | AnyPath | None = None,
        settings: InferenceSettings | None = None,
        *,
        lexicon: AnyPath | None = None,
        options: ReadOptions | None = None,
        online: OnlineOptions | None = None,
        monitor: Monitor | None = None,
    ) -> None:
        monitor = monitor or Monitor()
        require_type(InferenceSettings, settings=settings or PROJECT_SETTINGS)
        options = options or ReadOptions()
        language = options.language or (settings or PROJECT_SETTINGS).language
        options = replace(options, language=language)
        settings = settings or replace(PROJECT_SETTINGS, language=language)
        named = [sources] if isinstance(sources, str | os.PathLike) else sources
        recipe = Recipe.of(vectors, named, lexicon, settings, options, online or OnlineOptions())
        self._state = ProjectState(Setup(recipe=recipe.checked(monitor)))
        self._state.recipe.require_all(monitor)
        self._changes: list[Change] | None = None

    @classmethod
    def open(
        cls,
        path: AnyPath,
        *,
        trust_pickle: bool = False,
        online: OnlineOptions | None = None,
        monitor: Monitor | None = None,
    ) -> Self:
        """Open a saved project. Its files are found where they were, or relative to it.

        Args:
            path: The project's file.
            trust_pickle: Allow a base in gensim's own format, which can run any code.
            online: Pass it to let the project's online sources be asked. Without it nothing is
                sent, and only answers that were kept from before are used.
            monitor: Is warned of files that have changed or are lost.
        """
        project, online = cls.__new__(cls), online or OnlineOptions(offline=True)
        project._state = open_project(
            Path(path), monitor or Monitor(), online, trust_pickle=trust_pickle
        )
        project._changes = None
        return project

    def __repr__(self) -> str:
        return f"<Project: {len(self._state.words):,} words, {self._state.recipe.base.name}>"

    @property
    def base(self) -> Vectors:
        """The vectors that the words' own are comparable with."""
        return self._state.recipe.base.load(Monitor())

    @property
    def settings(self) -> InferenceSettings:
        """The settings of inference. Assigning others makes the results out of date."""
        return self._state.recipe.settings

    @settings.setter
    def settings(self, settings: InferenceSettings) -> None:
        require_type(InferenceSettings, settings=settings)
        self._state.set_recipe(replace(self._state.recipe, settings=settings))

    @property
    def words(self) -> list[str]:
        """The listed words: those that were added, and then the corpora's missing words."""
        return list(self._state.words)

    @property
    def pending(self) -> list[str]:
        """The words with no result, one that is out of date, or one that a source failed."""
        words = self._state.words
        return words.words_of(words.pending(self._state.recipe))

    def vectors(self) -> Vectors:
        """The whole base, with the vectors that the listed words have now."""
        return overlay(self.base, self._state.inferences()).merged()

    def result(self, word: str) -> Inference | None:
        """The latest result for a listed `word`, or `None` if it has not been inferred."""
        return self._entry(word).inference

    def edits(self, word: str) -> Edits:
        """The corrections that a listed `word` has."""
        return self._entry(word).edits

    def add_words(self, words: Iterable[str]) -> None:
        """List `words`, which may be phrases. A lone string is one word."""
        listed = self._state.words
        listed.add(listed.register(distinct_words(one_or_many(str, words=words))))

    def remove_words(self, words: Iterable[str]) -> None:
        """Take listed `words` off the list. A corpus does not bring them back."""
        entries = [self._entry(word) for word in one_or_many(str, words=words)]
        listed = self._state.words
        listed.set_listed(listed.register(each.word for each in entries), False)

    def edit(self, word: str, edits: Edits) -> None:
        """Give a listed `word` these `edits` in place of its own. `update` applies them."""
        require_type(Edits, edits=edits)
        entry, words = self._entry(word), self._state.words
        self._state.recipe.check_edits(edits, entry.edits)
        words.set_edits(words.numbers[entry.word], edits)

    def add_corpus(
        self,
        path: AnyPath,
        *,
        limit: int | None = None,
        options: ReadOptions | None = None,
        monitor: Monitor | None = None,
    ) -> None:
        """Search a corpus from now on, and list its words that the base lacks or barely knows.

        Args:
            path: A file, a folder or an index.
            limit: The most words to list, most used first. By default all, unless the
                project has a limit of its own.
            options: How to read it. Unless they name its language, that is recognised.
            monitor: Follows the reading and indexing.
        """
        require_type(str | os.PathLike, "one file or folder", path=path)
        require_at_least(0, limit=limit)
        corpus = Input.corpus(Path(path), options or ReadOptions())
        self._state.add_corpus(corpus, monitor or Monitor(), limit)

    def remove_source(self, source: AnyPath) -> None:
        """Stop searching `source`, given by its name or its path. The listed words stay."""
        self._state.remove_source(str(source))

    def update(self, *, monitor: Monitor | None = None) -> list[Change]:
        """Infer every pending word with its edits, and return what became of each.

        The missing words of corpora that have changed are listed first. Cancelling `monitor`
        keeps the words that were finished. A vector is never replaced by one that was made while
        a source was lost or failing.
        """
        self._changes = self._state.update(monitor or Monitor())
        return list(self._changes)

    def save(self, path: AnyPath | None = None, *, monitor: Monitor | None = None) -> None:
        """Save to `path`, or by default to the project's own file. `monitor` follows the work.

        Raises `FileError`, and writes nothing, if another program has saved that file since.
        """
        if path is None:
            if self._state.file is None:
                raise SettingError("This project has no file yet. Give save() a path.")
            path = self._state.file.path
        self._state.save(Path(path), monitor or Monitor())

    def export(
        self,
        path: AnyPath,
        *,
        merge: bool = False,
        format: VectorFormat | None = None,
        monitor: Monitor | None = None,
    ) -> None:
        """Write the vectors of the listed words, as they are now.

        Args:
            path: The file to write, as for `write_vectors`.
            merge: Write the whole base too.
            format: The format, whatever the suffix says.
            monitor: Follows the writing.
        """
        self._state.export(Path(path), monitor or Monitor(), format=format, merge=merge)
        self._state.mark_exported(self._state, merge=merge)

    def write_report(self, path: AnyPath, *, monitor: Monitor | None = None) -> None:
        """Write each word's status, evidence and neighbours, and what the last `update` changed.

        `path` ends in `.csv` or `.json`. `monitor` follows the writing.
        """
        check_report_name(Path(path))
        self._state.write_report(Path(path), monitor or Monitor(), self._changes)

    def _entry(self, word: str) -> WordEntry:
        require_type(str, "one word or phrase", word=word)
        if (entry := self._state.words.get(" ".join(word.split()))) is None:
            raise SettingError(f"“{word}” is not one of the project's words. Add it first.")
        return entry


def project_of(state: ProjectState, changes: list[Change]) -> Project:
    project = Project.__new__(Project)
    project._state, project._changes = state, changes
    return project
