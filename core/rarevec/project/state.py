"""An open project, and all that can be done to it. The window, commands and `Project` share it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from rarevec.corpus.files import files_under
from rarevec.corpus.languages import find_in_language
from rarevec.errors import FileError, SettingError
from rarevec.file_kinds import refuse_vectors_as_corpus
from rarevec.files.reading import ReadOptions
from rarevec.files.writing import check_output
from rarevec.inference.result import Inference, Status, overlay
from rarevec.inference.settings import NO_EDITS, Meaning
from rarevec.monitor import Monitor
from rarevec.project.contents import ProjectFile, SavedProject, Setup, Work
from rarevec.project.fingerprints import fingerprint_file
from rarevec.project.inputs import Input, InputKind, read_together
from rarevec.project.recipe import Recipe
from rarevec.project.report import Change, write_report
from rarevec.project.storage import save_project
from rarevec.project.usage import Suggestions, Usage
from rarevec.project.word_list import WordList, WordResult
from rarevec.project.workers import ONE_PROCESS, Workers
from rarevec.search.online.source import OnlineOptions
from rarevec.terms.review import Decision
from rarevec.text.words import fold, underscored
from rarevec.vectors.arrays import Longs
from rarevec.vectors.files import VectorFormat, files_written, write_vectors
from rarevec.vectors.table import exact_row


class Stamp(NamedTuple):
    """Cheap to take, and equal to an earlier one only if there is nothing new to save."""

    setup: Setup
    revision: int


@dataclass(eq=False)
class ProjectState:
    """One thread changes it. Slow work on another takes a `snapshot`."""

    setup: Setup = field(default_factory=Setup)
    words: WordList = field(default_factory=WordList)
    selected: str = ""
    file: ProjectFile | None = None
    saved: Stamp | None = None
    """What `file` holds. `None` if the project differs from it, or has no file."""
    is_copy: bool = False
    """It was opened or recovered, but has no file of its own."""
    is_from_earlier_starter: bool = False
    """It was opened with results that an earlier starter made."""
    exported_revision: int = 0
    listed_contents: frozenset[str] = frozenset()
    """The fingerprints of the corpora whose missing words have been listed."""
    workers: Workers = ONE_PROCESS

    def recovered(self, origin: ProjectFile | None) -> Self:
        """This autosave as unsaved work on `origin`, which may have been saved again since."""
        return replace(self, file=origin if self.file else None, saved=None, is_copy=True)

    @property
    def recipe(self) -> Recipe:
        return self.setup.recipe

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.setup, self.words.revision)

    @property
    def unlisted(self) -> list[Input]:
        """The corpora whose missing words are yet to be listed, since they are new or changed."""
        listing = (source for source in self.recipe.sources if source.lists_words)
        return [source for source in listing if source.content not in self.listed_contents]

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
        has_work = words.edits or is_reviewed or setup.benchmarks.experiments
        return bool(has_words or has_vectors or has_work)

    def snapshot(self) -> Self:
        return replace(self, words=self.words.snapshot())

    def set_recipe(self, recipe: Recipe) -> None:
        self.set_setup(replace(self.setup, recipe=recipe))

    def set_setup(self, setup: Setup) -> dict[int, WordResult]:
        """Another base discards every result. Those are returned, to be freed at leisure."""
        before, self.setup = self.recipe.base, setup
        is_same = before.vectors_fingerprint == self.recipe.base.vectors_fingerprint
        return {} if is_same else self.words.take_results()

    def stay_offline(self) -> None:
        """Untick the online sources of a project that has just been opened. That is no change."""
        self.set_recipe(self.recipe.with_each_service(lambda each: replace(each, is_used=False)))
        self.saved = self.saved and self.stamp

    def extend(self, other: Recipe, named: Collection[str], monitor: Monitor) -> None:
        """Take the sources and any lexicon of `other`, and its settings that are `named`."""
        recipe = self.recipe
        if other.base.file:
            base = other.base.checked(monitor)
            if base.vectors_fingerprint != recipe.base.vectors_fingerprint:
                raise SettingError(
                    f"The project's base is {recipe.base.name}, and its results would mean nothing "
                    f"beside {base.name}. Give the new project another name."
                )
        other = other.with_sources_checked(monitor)
        other.require_all(monitor)
        for source in other.sources:
            recipe = recipe.with_moved(source)
            earlier = recipe.find(source.key) or source
            lists_words = source.lists_words or earlier.lists_words
            options = earlier.options if source.options == ReadOptions() else source.options
            if source.kind == InputKind.CORPUS and not options.language:
                options = replace(options, language=recipe.settings.language)
            recipe = recipe.with_source(
                replace(earlier, options=options, is_used=True, lists_words=lists_words)
            )
        if set(recipe.services) - set(other.services):  # Nobody has agreed to ask those.
            recipe = replace(recipe, online=OnlineOptions(offline=True))
        given = {name: now for name, now in asdict(other.settings).items() if name in named}
        settings = replace(recipe.settings, **given)
        self.set_recipe(replace(recipe, settings=settings, lexicon=other.lexicon or recipe.lexicon))

    def add_corpus(self, corpus: Input, monitor: Monitor, limit: int | None = None) -> None:
        """Search a corpus and list its missing words. One that cannot be read changes nothing.

        It takes the place of a lost source that had the same content.
        """
        path, recipe = Path(corpus.key).absolute(), self.recipe
        refuse_vectors_as_corpus(path, corpus.options)
        if corpus.kind == InputKind.CORPUS:
            files = find_in_language(path, corpus.options, monitor, recipe.settings.language)
            corpus = replace(corpus, options=files.options)
        corpus = replace(corpus, path=path, content=fingerprint_file(path, monitor))
        recipe = recipe.with_moved(corpus).with_source(corpus)
        if corpus in recipe.adapted:
            read_together([corpus], monitor)
        else:
            corpus.open_source(recipe.settings.language, recipe.online, monitor)
        self._list_missing([corpus], recipe, monitor, limit)
        self.set_recipe(recipe)

    def remove_source(self, name: str) -> None:
        """`name` is the source's path, or the name that users see."""
        sources = self.recipe.sources
        found = [
            each for each in sources if name == each.name or Path(name).absolute() == each.path
        ]
        if not found:
            names = ", ".join(each.name for each in sources if each.is_used) or "none"
            raise SettingError(f"The project has no source “{name}”. Its sources are: {names}.")
        self.set_recipe(self.recipe.without_source(found[0].key))

    def update(self, monitor: Monitor) -> list[Change]:
        """List the missing words of new and changed corpora, and infer all that is pending."""
        self.set_recipe(recipe := self.recipe.checked(monitor))
        for source in recipe.searched:
            if source in self.unlisted:
                self.list_missing([source], monitor)
        if recipe.adapts and not recipe.lacking:
            self._follow_corpora(monitor)
        return self.infer(self.words.in_order(self.words.listed), monitor)

    def _follow_corpora(self, monitor: Monitor) -> None:
        """List the known words that adapting changes, and withdraw needless suggestions."""
        recipe, words, base = self.recipe, self.words, self.recipe.base.load(monitor)
        suggested, wanted = words.plain_suggestions, set[str]()
        if listing := [each for each in recipe.adapted if each.lists_words]:
            usage = Usage.of(listing, recipe, monitor)
            wanted = set(Suggestions.find(base, usage, self.setup.min_count, monitor).terms)
            words.withdraw(
                word
                for word in suggested
                if word not in wanted and not (word in base and usage.count(word))
            )
        if words and not words.pending(recipe).any():
            return
        if recipe.adapted:
            changed = recipe.open_adapter(monitor).changed_words()
            words.withdraw(word for word in set(suggested) - set(changed) - wanted if word in base)
            words.suggest_first(words.register(changed))
        elif not recipe.corpora:
            words.withdraw(word for word in suggested if word in base)

    def choose_meaning(self, word: str, meaning: Meaning | None, monitor: Monitor) -> None:
        """List a word of the base, with this meaning among its edits."""
        base = self.recipe.base.load(monitor)
        adapted = self.recipe.adapted
        in_capitals = self.recipe.terms(adapted, monitor).in_capitals if adapted else ()
        if (exact_row(base, word) if word in in_capitals else base.find(word)) is None:
            raise SettingError(f"The base lacks “{word}”, so it has only one meaning here.")
        if base.find(fold(word)) == base.find(word):  # That is how adapting lists it.
            word = fold(word)
        self.words.add(numbers := self.words.register([word]))
        self.words.set_edits(int(numbers[0]), replace(self.words[word].edits, meaning=meaning))

    def list_missing(
        self, corpora: Iterable[Input], monitor: Monitor, limit: int | None = None
    ) -> list[str]:
        """Add the words of `corpora` that are worth listing, best first, and return them."""
        return self._list_missing(list(corpora), self.recipe, monitor, limit)

    def _list_missing(
        self, corpora: list[Input], recipe: Recipe, monitor: Monitor, limit: int | None
    ) -> list[str]:
        if any(each in recipe.adapted for each in corpora):  # Their uses add up.
            corpora = [each for each in recipe.adapted if each.lists_words]
        setup, usage = self.setup, Usage.of(corpora, recipe, monitor)
        found = Suggestions.find(recipe.base.load(monitor), usage, setup.min_count, monitor)
        words = found.wanted(recipe)[: setup.most_suggested if limit is None else limit]
        self.words.suggest(self.words.register(words), keep_earlier=True)
        paths = {Path(corpus.key).absolute() for corpus in corpora}
        self.listed_contents = frozenset(
            source.content
            for source in recipe.sources
            if source.path in paths or source.content in self.listed_contents
        )
        return words

    def infer(self, numbers: Longs, monitor: Monitor) -> list[Change]:
        """Infer those of these words that are due. Cancelling keeps what was finished."""
        recipe, words, changes = self.recipe, self.words, []
        numbers = numbers[words.due(recipe, numbers)]
        for result in words.infer(numbers, recipe, self.workers, monitor) if len(numbers) else ():
            earlier = words[result.inference.word].result
            words.store(result)
            after = words[result.inference.word].inference or result.inference
            changes.append(Change(earlier and earlier.inference, after, result.inference.failures))
        return changes

    def contents(self, monitor: Monitor) -> SavedProject:
        listed, suggested, work = [], [], {}
        for entry in monitor.track(self.words.values(), "Gathering the words"):
            listed.append(entry.word)
            if entry.suggested:
                suggested.append(entry.word)
            if result := entry.result:
                provenance = result.provenance if result.edits == entry.edits else None
                work[entry.word] = Work(entry.edits, result.inference, provenance, entry.exported)
            elif entry.edits != NO_EDITS:
                work[entry.word] = Work(entry.edits)
        return SavedProject(
            setup=self.setup,
            words=listed,
            suggested=suggested,
            dismissed=self.words.dismissed,
            accepted=self.words.words_of(self.words.decided(Decision.ACCEPTED)),
            rejected=self.words.words_of(self.words.decided(Decision.REJECTED)),
            work=work,
            selected=self.selected,
            unlisted=tuple(source.content for source in self.unlisted),
        )

    def save(self, path: Path, monitor: Monitor, *, overwrite: bool = False) -> None:
        """Raises `ChangedElsewhereError` if anyone else has written the file since it was read.

        With `overwrite`, or for another file than the project's own: since this save began.
        """
        check_output(path, self._inputs_around(path))
        known = self.file
        if not path.exists():
            known = ProjectFile.absent(path)
        elif overwrite or not (known and known.path.exists() and path.samefile(known.path)):
            known = ProjectFile.at(path, monitor)
        self.file = save_project(self.contents(monitor), path, known, monitor)
        self.saved = self.stamp

    def check_outputs(self, paths: Iterable[Path]) -> None:
        for path in paths:
            check_output(
                path, [*self._inputs_around(path), *([self.file.path] if self.file else [])]
            )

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
        words: Iterable[str] | None = None,
    ) -> int:
        """Write the words that have a vector, and the base if `merge`. Returns how many."""
        self.check_outputs(files_written(path, format))
        extended = overlay(self.recipe.base.load(monitor), self.inferences(words))
        vectors = extended.merged() if merge else extended.added
        if not len(vectors):
            raise FileError(path, "it was not written, because no word has a vector.")
        write_vectors(vectors, path, format=format, monitor=monitor)
        return len(set(map(underscored, vectors.words)))

    def exports_starter(self, *, merge: bool, words: Iterable[str] | None = None) -> bool:
        """Whether `export` writes rows of the starter, as they are or with evidence mixed in."""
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
    ) -> None:
        """Report on `words`, or on all, and on their `changes` if those are known."""
        self.check_outputs([path])
        listed = self.words if words is None else list(words)
        write_report(listed, self.words, self.setup, changes, path, monitor)

    def _inputs_around(self, path: Path) -> list[Path]:
        """The files in use, with the contents of each folder that holds `path`."""
        holders = (
            each for each in self.setup.files if path.resolve().is_relative_to(each.resolve())
        )
        return [*self.setup.files, *(file for each in holders for file in files_under(each))]
