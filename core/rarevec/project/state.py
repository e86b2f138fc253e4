"""An open project, and all the rules about changing it. The window and `Project` share it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

from rarevec.corpus.files import files_under
from rarevec.errors import FileError, Problem
from rarevec.files.writing import check_output
from rarevec.inference.result import Inference, Status, further_senses, overlay, with_library
from rarevec.inference.settings import NO_EDITS
from rarevec.monitor import Monitor
from rarevec.project.contents import ListBasis, ProjectFile, SavedProject, Setup, Work
from rarevec.project.library import ProjectLibrary
from rarevec.project.listing import ListChange, current_basis
from rarevec.project.recipe import Recipe
from rarevec.project.refs import BaseRef, CorpusRef, FileRef, Ref
from rarevec.project.report import Change, write_report
from rarevec.project.storage import save_project
from rarevec.project.word_list import WordList, WordResult, word_digest
from rarevec.terms.review import Decision, without_sentences
from rarevec.text.language import DEFAULT_LANGUAGE, get_language
from rarevec.text.words import underscored
from rarevec.vectors.files import VectorFormat, files_written, write_vectors
from rarevec.vectors.table import merged_words


class Checked(NamedTuple):
    """A recipe, and the same with its files as they are now."""

    before: Recipe
    after: Recipe


class ListLanguage(NamedTuple):
    """The language that the listed words are in, with its starter loaded."""

    language: str
    starter: BaseRef


Step: TypeAlias = ListLanguage | Checked | ListChange | WordResult


class Stamp(NamedTuple):
    """Cheap to take, and equal to an earlier one only if there is nothing new to save."""

    setup: Setup
    revision: int


@dataclass(eq=False)
class ProjectState:
    """One thread changes it. Slow work on another takes a `snapshot`."""

    setup: Setup = field(default_factory=Setup)
    words: WordList = field(default_factory=WordList)
    list_basis: ListBasis = field(default_factory=ListBasis)
    selected: str = ""
    file: ProjectFile | None = None
    saved: Stamp | None = None
    """What `file` holds. `None` if the project differs from it, or has no file."""
    is_copy: bool = False
    """It was opened or recovered, but has no file of its own."""
    is_from_earlier_starter: bool = False
    """It was opened with results that an earlier starter made."""
    exported_revision: int = 0
    defers_loading: bool = False
    """Another language's starter is left for the owner to load, as a window does in a job."""

    def __post_init__(self) -> None:
        self.library = ProjectLibrary(self.recipe)

    @property
    def recipe(self) -> Recipe:
        return self.setup.recipe

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.setup, self.words.revision)

    @property
    def has_unexported_base(self) -> bool:
        return not self.recipe.base.is_exported

    @property
    def has_unsaved_work(self) -> bool:
        """Without a project file, opened files and exported vectors are not unsaved work."""
        if self.file or self.is_copy:
            return self.stamp != self.saved
        words, setup = self.words, self.setup
        has_words = bool(words) and words.revision != self.exported_revision
        has_vectors = self.has_unexported_base or setup.waiting or words.unexported
        is_reviewed = setup.synonyms or (words.decided(Decision.UNDECIDED) != words.listed).any()
        has_work = words.edits or is_reviewed or setup.queries or setup.benchmarks.experiments
        has_work = has_work or setup.glossary.entries or setup.comparisons
        return bool(has_words or has_vectors or has_work)

    @property
    def follows_words(self) -> bool:
        """Its language is that of its list of words."""
        return self.recipe.has_only_words and not self.setup.is_language_named

    def recovered(self, origin: ProjectFile | None) -> Self:
        """This autosave as unsaved work on `origin`, which may have been saved again since."""
        self.file, self.saved, self.is_copy = origin if self.file else None, None, True
        return self

    def snapshot(self) -> Self:
        return replace(self, words=self.words.snapshot())

    def apply(self, step: Step) -> Change | None:
        """Take a step of an update, unless the project has moved on since it was computed."""
        match step:
            case ListLanguage(language, starter) if self.follows_words:
                settings = replace(self.recipe.settings, language=language)
                self.set_recipe(replace(self.recipe, base=starter, settings=settings))
            case Checked(before, after) if self._has_refs_of(before):
                checked = ("base", "sources", "lexicon", "absent")
                self.set_recipe(replace(self.recipe, **{n: getattr(after, n) for n in checked}))
            case ListChange(suggested, withdrawn, basis) if self._can_take(basis):
                self.words.suggest(suggested, withdrawn)
                if basis.complete != self.list_basis.complete and len(suggested) + len(withdrawn):
                    self.words.revision += 1  # A list that an update has made is worth saving.
                self.list_basis = basis
            case WordResult():
                return self._take_result(step)
        return None

    def set_recipe(self, recipe: Recipe) -> None:
        self.set_setup(replace(self.setup, recipe=recipe))

    def set_setup(self, setup: Setup) -> None:
        """A base in another space discards every result. Another starter only outdates them."""
        before, recipe = self.recipe, setup.recipe
        if recipe.base.language != before.base.language and not self.defers_loading:
            recipe = replace(recipe, base=recipe.base.checked(Monitor()))
            setup = replace(setup, recipe=recipe)
        self.setup, self.library.recipe = setup, recipe
        if before.base.space != recipe.base.space:
            self.words.clear_results()
            self.list_basis = self.list_basis._replace(changed=())
        if any(not recipe.find(source.key) for source in before.sources):
            recipe.loader.keep_only({source.key for source in recipe.sources})

    def put_source(self, source: Ref) -> None:
        """Add a source or change one. It takes the place of a lost file with the same content."""
        if isinstance(source, FileRef):
            self.set_recipe(self.recipe.with_found(source))
        else:
            self.set_recipe(self.recipe.with_source(source))
        if isinstance(source, CorpusRef):
            self.follow_language()

    def remove_source(self, key: Path | str) -> None:
        was_corpus = isinstance(self.recipe.find(key), CorpusRef)
        self.set_recipe(self.recipe.without_source(key))
        if was_corpus:
            self.follow_language()

    def name_language(self, language: str) -> None:
        """Make it the project's for good, and that of each corpus that had the project's."""
        recipe = self.recipe.with_language(language)
        self.set_setup(replace(self.setup, recipe=recipe, is_language_named=True))

    def follow_language(self) -> None:
        """Take the language of most of the text, unless one was named.

        A further corpus does not change the language in which vectors have been made.
        """
        recipe, tokens = self.recipe, Counter[str]()
        corpora = [corpus for corpus in recipe.corpora if isinstance(corpus, CorpusRef)]
        if self.setup.is_language_named or (self.words.with_vector and len(corpora) > 1):
            return
        for corpus in corpora:
            if corpus.options.language:
                tokens[corpus.options.language] += corpus.tokens
        usual = None
        if recipe.base.is_starter and not corpora:
            usual = recipe.base.language if recipe.base.is_fixed else DEFAULT_LANGUAGE
        language = tokens.most_common(1)[0][0] if tokens else usual
        if language and language != recipe.settings.language:
            self.set_recipe(replace(recipe, settings=replace(recipe.settings, language=language)))

    def language_warning(self, corpus: CorpusRef) -> Problem | None:
        """For a corpus that has just been added."""
        own, found = self.recipe.pack.rules, get_language(corpus.options.language)
        languages = {get_language(other.options.language).code for other in self.recipe.corpora}
        if own.code in languages or not self.recipe.adapted:  # Other text is then set aside.
            return None
        text = f"it looks {found.name}, but is read in the project's language, {own.name}."
        return Problem(text, corpus.path, settings=("language",))

    def stay_offline(self) -> None:
        """Untick the online sources of a project that has just been opened. That is no change."""
        self.set_recipe(self.recipe.with_each_service(lambda ref: replace(ref, is_used=False)))
        self.saved = self.saved and self.stamp

    def without_passages(self, monitor: Monitor) -> list[WordResult]:
        """The results that hold text from the corpora, without it. `drop_passages` takes them."""
        found, limit = [], self.recipe.settings.hits
        for entry in monitor.track(self.words.values(), "Dropping the passages", "words"):
            if (result := entry.result) and (evidence := result.inference.evidence).holds_passages:
                bare = evidence.without_passages(
                    entry.word, limit, keep=not result.provenance.is_adapted
                )
                found.append(result._replace(inference=replace(result.inference, evidence=bare)))
        return found

    def drop_passages(self, results: Iterable[WordResult]) -> None:
        for result in results:
            earlier = self.words.entry(self.words.numbers[result.inference.word]).inference
            if earlier and earlier.vector is result.inference.vector:
                self.words.store(result)
        self.set_setup(replace(self.setup, synonyms=without_sentences(self.setup.synonyms)))

    def contents(self, monitor: Monitor) -> SavedProject:
        words, listed, suggested, work = self.words, [], [], {}
        dismissed = words.dismissed
        for entry in monitor.track(words.values(), "Gathering the words"):
            listed.append(entry.word)
            if entry.suggested:
                suggested.append(entry.word)
            if result := entry.result:
                senses = [result.inference, *result.inference.senses]
                senses = [self._without_removed(sense, dismissed) for sense in senses]
                provenance = result.provenance
                if result.edits != entry.edits:
                    provenance = provenance._replace(fingerprint="")
                work[entry.word] = Work(entry.edits, tuple(senses), provenance, entry.exported)
            elif entry.edits != NO_EDITS:
                work[entry.word] = Work(entry.edits)
        changed = tuple(
            word for word in self.list_basis.changed if word_digest(word) not in dismissed
        )
        return SavedProject(
            setup=self.setup,
            words=listed,
            suggested=suggested,
            dismissed=sorted(dismissed),
            accepted=words.words_of(words.decided(Decision.ACCEPTED)),
            rejected=words.words_of(words.decided(Decision.REJECTED)),
            work=work,
            selected=self.selected if self.selected in words else "",
            list_basis=self.list_basis._replace(changed=changed),
        )

    def save(
        self, path: Path, monitor: Monitor, *, overwrite: bool = False, is_new: bool = False
    ) -> None:
        """Raises `ChangedElsewhereError` if anyone else has written the file since it was read.

        With `overwrite`, or for another file than the project's own: since this save began.
        With `is_new`: at any time.
        """
        check_output(path, self._inputs_around(path))
        known = self.file
        if is_new or not path.exists():
            known = ProjectFile.absent(path)
        elif overwrite or not (known and known.path.exists() and path.samefile(known.path)):
            known = ProjectFile.at(path, monitor)
        self.file = save_project(self.contents(monitor), path, known, monitor)
        self.saved = self.stamp

    def check_outputs(self, paths: Iterable[Path]) -> None:
        own = [self.file.path] if self.file else []
        for path in paths:
            check_output(path, [*self._inputs_around(path), *own])

    def inferences(self, words: Iterable[str] | None = None) -> list[Inference]:
        """The results that `words` have, unless they are rejected. By default, the whole list's."""
        if words is None:
            return self.words.inferences
        entries = map(self.words.__getitem__, words)
        return [e.inference for e in entries if e.inference and e.decision != Decision.REJECTED]

    def export(
        self,
        path: Path,
        monitor: Monitor,
        format: VectorFormat | None = None,
        *,
        merge: bool = False,
        senses: bool = False,
        words: Iterable[str] | None = None,
    ) -> int:
        """Write the words that have a vector, and the base if `merge`. Returns how many."""
        self.check_outputs(files_written(path, format))
        results = self.inferences(words)
        further = further_senses(results) if senses else []
        extended = overlay(self.recipe.base.load(monitor), [*results, *further])
        if not (written := merged_words(extended) if merge else extended.added.words):
            raise FileError(path, "it was not written, because no word has a vector.")
        write_vectors(extended if merge else extended.added, path, format=format, monitor=monitor)
        return len(set(map(underscored, written)))

    def exports_starter(self, *, merge: bool, words: Iterable[str] | None = None) -> bool:
        """Whether `export` writes rows of a starter, as they are or with evidence mixed in."""
        statuses = (inference.status for inference in self.inferences(words))
        return self.recipe.base.is_starter and (
            merge or any(status in (Status.KNOWN, Status.REFINED) for status in statuses)
        )

    def mark_exported(self, exported: "ProjectState", *, merge: bool) -> None:
        """Note that a snapshot has been exported. What has changed since stays unexported."""
        self.words.mark_exported(exported.words.inferences)
        if not exported.words.own_without_vector:
            self.exported_revision = exported.words.revision
        if merge and exported.recipe.base == self.recipe.base:
            base = replace(self.recipe.base, is_exported=True)
            self.set_recipe(replace(self.recipe, base=base))

    def write_report(
        self,
        path: Path,
        monitor: Monitor,
        changes: Sequence[Change] | None = None,
        words: Iterable[str] | None = None,
        *,
        with_inflections: bool = False,
    ) -> None:
        """Report on `words`, or on all, and on their `changes` if those are known."""
        self.check_outputs([path])
        listed = self.words if words is None else list(words)
        setup = self.setup
        if with_inflections:
            setup = replace(setup, neighbours=replace(setup.neighbours, with_inflections=True))
        write_report(listed, self.words, setup, changes, path, monitor)

    def _has_refs_of(self, other: Recipe) -> bool:
        own = self.recipe
        return (own.base, own.sources, own.lexicon) == (other.base, other.sources, other.lexicon)

    def _can_take(self, basis: ListBasis) -> bool:
        """It must be for the present setup, and not undo a listing that has gone further."""
        now = current_basis(self.setup)
        is_complete = basis.complete == now.complete
        is_next = basis.complete == self.list_basis.complete
        return basis.suggestions == now.suggestions and (is_complete or is_next)

    def _take_result(self, result: WordResult) -> Change | None:
        """A vector that every source answered for is never replaced by one that a source failed."""
        inference = with_library(result.inference, self.library)
        entry = self.words.entry(self.words.numbers[inference.word])
        if result.edits != entry.edits:
            return None
        before = entry.inference
        if inference.failures and before and before.vector is not None and not before.failures:
            return Change(before, before, inference.failures)
        self.words.store(result._replace(inference=inference))
        return Change(before, inference, inference.failures)

    def _without_removed(self, result: Inference, dismissed: frozenset[str]) -> Inference:
        """A word that the user removed may be a secret, and be named as another's context."""

        def is_kept(word: str) -> bool:
            return word in (self.recipe.base.model or ()) or word_digest(word) not in dismissed

        if not dismissed or all(is_kept(word) for share in result.shares for word in share.words):
            return result
        shares = (replace(s, words=tuple(filter(is_kept, s.words))) for s in result.shares)
        return replace(result, shares=tuple(shares))

    def _inputs_around(self, path: Path) -> list[Path]:
        """The files in use, with the contents of each folder that holds `path`."""
        files = self.setup.files
        holders = (file for file in files if path.resolve().is_relative_to(file.resolve()))
        return [*files, *(file for folder in holders for file in files_under(folder))]
