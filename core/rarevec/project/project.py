"""Projects for scripts."""

import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Self

from rarevec.adaptation.sense_edits import with_choice, with_merged, with_name
from rarevec.corpus.encoded import encode_corpus
from rarevec.corpus.files import Paths
from rarevec.corpus.languages import in_one_language
from rarevec.errors import Problem, SettingError, one_or_many, require_at_least, require_type
from rarevec.file_kinds import corpus_files, refuse_vectors_as_corpus
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.files.word_lists import distinct_words
from rarevec.inference.result import Inference, overlay
from rarevec.inference.settings import Edits, InferenceSettings, Meaning, Method, SenseEdit
from rarevec.model.starter import STARTER_LICENCE
from rarevec.monitor import Monitor
from rarevec.project import retrieval
from rarevec.project.contents import Setup
from rarevec.project.glossary import TermGlossary
from rarevec.project.listing import find_suggestions, plan_listing, used_in, with_own_limits
from rarevec.project.loader import read_together
from rarevec.project.opening import open_project
from rarevec.project.recipe import PROJECT_SETTINGS, Recipe
from rarevec.project.refs import (
    BaseRef,
    CorpusRef,
    FileRef,
    Ref,
    corpus_ref,
    lexicon_ref,
    source_ref,
)
from rarevec.project.report import Change, check_report_name
from rarevec.project.senses import Sense, numbered_senses, word_senses
from rarevec.project.state import ProjectState
from rarevec.project.synonyms import exported_groups, search_of
from rarevec.project.updating import update_steps
from rarevec.project.word_list import WordEntry
from rarevec.retrieval.encoder import TextEncoder
from rarevec.retrieval.results import USUAL_HITS, SearchResult
from rarevec.runtime.executor import Workers
from rarevec.search.online.source import OnlineOptions
from rarevec.terms.review import ListedGroup
from rarevec.terms.trial import SynonymTrial, try_query
from rarevec.text.language import DEFAULT_LANGUAGE, fasttext_name
from rarevec.text.words import fold
from rarevec.training.trainer import train
from rarevec.vectors.files import VectorFormat
from rarevec.vectors.table import Vectors, exact_row


class Project:
    """A base, sources and settings, with a list of words and their edits and results.

    It is what the window saves as a `.rarevec` file, and either can open what the other saved.
    Every `monitor` follows and cancels the work.

    Args:
        vectors: The base, as `Vectors` (which the project then holds whole) or as the path of a
            file. By default, the starter model of the language, which is that of the corpora, or
            else of the words.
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
        options, settings = options or ReadOptions(), settings or PROJECT_SETTINGS
        require_type(InferenceSettings, settings=settings)
        if settings.language != DEFAULT_LANGUAGE:
            options = replace(options, language=options.language or settings.language)
        elif options.language:
            settings = replace(settings, language=options.language)
        named = [sources] if isinstance(sources, str | os.PathLike) else sources
        recipe = Recipe.of(vectors, named, lexicon, settings, options, online or OnlineOptions())
        recipe = recipe.checked(monitor)
        recipe.require_all(monitor)
        recipe = recipe.with_languages_recognised(monitor)
        self._state = ProjectState(Setup(recipe=recipe, is_language_named=bool(options.language)))
        self._state.follow_language()
        self._changes: list[Change] | None = None

    @classmethod
    def for_corpus(
        cls,
        corpus: Paths,
        vectors: Vectors | AnyPath | None = None,
        *,
        options: ReadOptions | None = None,
        jobs: int | None = 1,
        scheduler: str | None = None,
        monitor: Monitor | None = None,
    ) -> Self:
        """The project that `adapt` makes of `corpus` and `vectors`, before its first `update`.

        The files are read with `options`, `jobs`, `scheduler` and `monitor`, as by `adapt_to`.
        """
        monitor = monitor or Monitor()
        project = cls(vectors, options=options, monitor=monitor)
        project.adapt_to(corpus, options=options, jobs=jobs, scheduler=scheduler, monitor=monitor)
        if vectors is None and not (recipe := project._state.recipe).pack.has_starter:
            project._state.set_recipe(replace(recipe, base=_trained_base(recipe, monitor)))
        return project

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
        if settings.language != self.settings.language:
            self._state.name_language(settings.language)
        self._state.set_recipe(replace(self._state.recipe, settings=settings))

    @property
    def min_count(self) -> int | None:
        """The fewest uses of a word that a corpus lists. `None` is as for `adapt`, or else 1."""
        return self._state.setup.min_count

    @min_count.setter
    def min_count(self, min_count: int | None) -> None:
        require_at_least(1, min_count=min_count)
        self._state.set_setup(replace(self._state.setup, min_count=min_count))

    @property
    def adapts(self) -> bool:
        """Whether it learns from its corpora, so that its result is the whole of `vectors()`."""
        return self._state.recipe.is_adapted_model

    @property
    def files(self) -> list[Path]:
        """The files and folders that it uses."""
        return list(self._state.setup.files)

    @property
    def online(self) -> OnlineOptions:
        """How its online sources are asked."""
        return self._state.recipe.online

    @online.setter
    def online(self, online: OnlineOptions) -> None:
        self._state.set_recipe(replace(self._state.recipe, online=online))

    @property
    def online_sources(self) -> list[str]:
        """Those that `update` would send words to."""
        return self._state.recipe.services

    @property
    def is_saved(self) -> bool:
        """Whether its file has all of it."""
        return self._state.stamp == self._state.saved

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

    def results(self, words: Iterable[str] | None = None) -> list[Inference]:
        """Those that listed `words` have, or by default all. A rejected word gives none."""
        return self._state.inferences(self._listed(words))

    def edits(self, word: str) -> Edits:
        """The corrections that a listed `word` has."""
        entry = self._entry(word)
        hits = entry.inference.hits if entry.inference and entry.edits.excluded_hits else ()
        read = {read.hit: read.hit for read in hits}  # A project's file has only their checksums.
        excluded = frozenset(read.get(hit, hit) for hit in entry.edits.excluded_hits)
        return replace(entry.edits, excluded_hits=excluded)

    def add_words(self, words: Iterable[str]) -> None:
        """List `words`, which may be phrases. A lone string is one word."""
        listed = self._state.words
        listed.add(listed.register(distinct_words(one_or_many(str, words=words))))

    def remove_words(self, words: Iterable[str]) -> None:
        """Take listed `words` off the list. A corpus does not bring them back."""
        entries = [self._entry(word) for word in one_or_many(str, words=words)]
        listed = self._state.words
        listed.set_listed(listed.register(entry.word for entry in entries), False)

    def edit(self, word: str, edits: Edits) -> None:
        """Give a listed `word` these `edits` in place of its own. `update` applies them."""
        require_type(Edits, edits=edits)
        entry, words = self._entry(word), self._state.words
        self._state.recipe.check_edits(edits, entry.edits)
        words.set_edits(words.numbers[entry.word], edits)

    def choose_meaning(
        self, word: str, meaning: Meaning | None, *, monitor: Monitor | None = None
    ) -> None:
        """List a `word` of the base, with this `meaning` among its edits. `monitor` follows it."""
        base, recipe = self.base, self._state.recipe
        in_capitals = recipe.terms(monitor or Monitor()).in_capitals if recipe.adapted else ()
        if (exact_row(base, word) if word in in_capitals else base.find(word)) is None:
            raise SettingError(f"The base lacks “{word}”, so it has only one meaning here.")
        if base.find(fold(word)) == base.find(word):
            word = self._as_adapting_lists(word)
        self.add_words(word)
        self.edit(word, replace(self._entry(word).edits, meaning=meaning))

    def senses(self, word: str, *, monitor: Monitor | None = None) -> list[Sense]:
        """As `find_senses` gives them, with its edits. `word` need not be listed.

        The project must adapt. `monitor` follows the work.
        """
        return word_senses(self._state, self._spelling(word), monitor or Monitor())

    def name_sense(
        self, word: str, number: int, name: str, *, monitor: Monitor | None = None
    ) -> None:
        """List `word`, and give its sense of this `number` a `name`. `monitor` follows it."""
        require_type(str, "text", name=name)
        word, [sense] = self._numbered_senses(word, [number], monitor)
        self.edit(word, with_name(self._entry(word).edits, sense, name))

    def merge_senses(
        self, word: str, numbers: Iterable[int], *, monitor: Monitor | None = None
    ) -> None:
        """List `word`, and make its senses of these `numbers` one. `monitor` follows it."""
        if len(distinct := sorted(set(one_or_many(int, numbers=numbers)))) < 2:
            raise SettingError("Give the numbers of two or more senses to merge.")
        word, senses = self._numbered_senses(word, distinct, monitor)
        self.edit(word, with_merged(self._entry(word).edits, senses))

    def choose_sense(self, word: str, number: int, *, monitor: Monitor | None = None) -> None:
        """List `word`, and give it the sense of this `number`, which becomes its first.

        `update` applies that. `monitor` follows the work.
        """
        word, [sense] = self._numbered_senses(word, [number], monitor)
        self.edit(word, with_choice(self._entry(word).edits, sense))

    def reset_senses(self, word: str) -> None:
        """Drop the names, merges and choice of a listed `word`'s senses."""
        word = self._spelling(word)
        self.edit(word, replace(self._entry(word).edits, senses=()))

    def add_corpus(
        self,
        path: AnyPath,
        *,
        limit: int | None = None,
        options: ReadOptions | None = None,
        monitor: Monitor | None = None,
    ) -> list[str]:
        """Use a corpus from now on, and list its words that need a vector. Returns those words.

        It takes the place of a lost source that had the same content. One that cannot be read
        changes nothing.

        Args:
            path: A file, a folder or an index.
            limit: The most words to list from it, best first. By default all. A corpus that the
                project has already keeps its limit, if that is higher.
            options: How to read it. Unless they name its language, that is recognised.
            monitor: Follows the reading.
        """
        require_type(str | os.PathLike, "one file or folder", path=path)
        require_at_least(0, limit=limit)
        state, monitor = self._state, monitor or Monitor()
        corpus = corpus_ref(Path(path), self._options_for(Path(path), options))
        if not isinstance(corpus, CorpusRef):
            self.add_source(path, options=options, monitor=monitor)
            return []
        refuse_vectors_as_corpus(corpus.path, corpus.options)
        corpus = replace(corpus, limit=limit).recognised(self.settings.language, monitor)
        state.set_setup(with_own_limits(state.setup))
        earlier = state.recipe.find(corpus.key)
        if isinstance(earlier, CorpusRef) and earlier.lists_words and limit is not None:
            higher = None if earlier.limit is None else max(earlier.limit, limit)
            corpus = replace(corpus, limit=higher)
        self._add_corpus(corpus, monitor)
        found = find_suggestions(state.setup, monitor)
        state.apply(plan_listing(state.setup, state.words, state.list_basis, found))
        listed = [word for word in found.words if word in state.words]
        return used_in(corpus, listed, monitor)[:limit]

    def adapt_to(
        self,
        corpus: Paths,
        *,
        options: ReadOptions | None = None,
        jobs: int | None = 1,
        scheduler: str | None = None,
        monitor: Monitor | None = None,
    ) -> None:
        """Learn from the whole of `corpus`, and of the project's other corpora, at each `update`.

        A language that `options` name becomes the project's. `jobs` or a `scheduler` share the
        reading as they do an `update`, and `monitor` follows it.
        """
        state, monitor, options = self._state, monitor or Monitor(), options or ReadOptions()
        files = corpus_files(corpus, options, monitor, workers=Workers(jobs, scheduler))
        if options.language:
            state.name_language(options.language)
        if not state.recipe.adapts:
            state.set_setup(replace(state.setup, most_suggested=None, min_count=None))
        settings = replace(self.settings, method=Method.FUSED)
        state.set_recipe(replace(state.recipe, adapts=True, settings=settings))
        tokens = 0 if options.language else encode_corpus(files, monitor).tokens // len(files.paths)
        for path in files.paths:
            own = self._options_for(path, options)
            added = CorpusRef.at(path, own).in_language(own.language or files.language)
            self._add_corpus(replace(added, lists_words=True, tokens=tokens), monitor)

    def add_source(
        self, source: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
    ) -> None:
        """Search `source`, which `open_source` takes with these `options`. `monitor` follows it."""
        state, monitor = self._state, monitor or Monitor()
        ref = source_ref(source, options or ReadOptions())
        earlier = state.recipe.find(ref.key)
        if earlier and (options or ReadOptions()) == ReadOptions():
            ref = replace(earlier, is_used=True)
        elif isinstance(ref, CorpusRef):
            is_listing = isinstance(earlier, CorpusRef) and earlier.lists_words
            ref = replace(ref, lists_words=is_listing).recognised(self.settings.language, monitor)
        state.put_source(self._required(ref, monitor))

    def remove_source(self, source: AnyPath) -> None:
        """Stop using `source`, given by its name or its path.

        Words that have a vector stay, unless adapting listed them and no longer calls for them.
        """
        name, sources = str(source), self._state.recipe.sources
        found = [ref for ref in sources if name == ref.name or Path(name).absolute() == ref.key]
        if not found:
            names = ", ".join(ref.name for ref in sources if ref.is_used) or "none"
            raise SettingError(f"The project has no source “{name}”. Its sources are: {names}.")
        self._state.remove_source(found[0].key)

    def use_lexicon(
        self,
        lexicon: AnyPath,
        *,
        options: ReadOptions | None = None,
        monitor: Monitor | None = None,
    ) -> None:
        """Count senses with `lexicon`, as `open_lexicon` takes it with `options` and `monitor`."""
        ref = self._required(lexicon_ref(lexicon, options or ReadOptions()), monitor or Monitor())
        self._state.set_recipe(replace(self._state.recipe, lexicon=ref))

    def require_base(
        self,
        vectors: AnyPath,
        *,
        options: ReadOptions | None = None,
        monitor: Monitor | None = None,
    ) -> None:
        """Raise unless the file `vectors`, read with `options` under `monitor`, is its base."""
        own = self._state.recipe.base
        other = BaseRef.of(vectors, options or ReadOptions()).checked(monitor or Monitor())
        if other.vectors_fingerprint != own.vectors_fingerprint:
            raise SettingError(
                f"The project's base is {own.name}, and its results would mean nothing "
                f"beside {other.name}. Give the new project another name."
            )

    def update(
        self,
        words: Iterable[str] | None = None,
        *,
        jobs: int | None = 1,
        scheduler: str | None = None,
        keep_hits: bool = True,
        monitor: Monitor | None = None,
    ) -> list[Change]:
        """Bring the list up to date, infer each pending word, and return what became of each.

        A vector is never replaced by one that was made while a source was lost or failing.

        Args:
            words: Infer only these listed words, and leave the list as it is.
            jobs: How many processes share many files or a long list. `None` is one for each core,
                if that pays. Adapting computes on threads, and so on all cores in any case.
            scheduler: The address of a Dask cluster to use instead.
            keep_hits: Without them the results lack their `hits`, and come sooner.
            monitor: Follows the work. Cancelling it keeps the words that were finished.
        """
        state, workers, monitor = self._state, Workers(jobs, scheduler), monitor or Monitor()
        only = None
        if words is not None:
            only = state.words.register(self._entry(w).word for w in one_or_many(str, words=words))
        steps = update_steps(
            state.snapshot(), monitor, only=only, workers=workers, keeps_hits=keep_hits
        )
        with closing(steps):
            self._changes = list(filter(None, map(state.apply, steps)))
        return list(self._changes)

    def glossary(self, *, monitor: Monitor | None = None) -> TermGlossary:
        """That of its corpora, with the changes made so far. `monitor` follows all its work."""
        return TermGlossary(self._state, monitor or Monitor())

    def synonyms(
        self, *, queries: Iterable[str] = (), monitor: Monitor | None = None
    ) -> list[ListedGroup]:
        """As `find_synonyms` gives them for `queries`, after the review in the window.

        `monitor` follows the work.
        """
        return exported_groups(self._state, monitor or Monitor(), one_or_many(str, queries=queries))

    def try_synonyms(
        self, query: str, groups: Iterable[ListedGroup], *, monitor: Monitor | None = None
    ) -> SynonymTrial:
        """As `rarevec.try_synonyms` tries a `query` with `groups`. `monitor` follows the work."""
        groups = one_or_many(ListedGroup, groups=groups)
        return try_query(search_of(self._state.recipe, monitor or Monitor()), query, groups)

    def search(
        self,
        query: str,
        *,
        query_language: str | None = None,
        limit: int = USUAL_HITS,
        monitor: Monitor | None = None,
    ) -> SearchResult:
        """Up to `limit` passages of its corpora that answer `query`. Nothing is sent anywhere.

        `query_language` is the code of the query's language. By default its words tell that.
        The first search, and the first after an `update`, learns for a while under `monitor`.
        """
        return retrieval.search(self._state, query, query_language, limit, monitor or Monitor())

    def more_like(
        self, number: int, *, limit: int = USUAL_HITS, monitor: Monitor | None = None
    ) -> SearchResult:
        """As `search` with `limit` and `monitor`, for the passage of this `number`."""
        return retrieval.more_like(self._state, number, limit, monitor or Monitor())

    def encoder(self, *, monitor: Monitor | None = None) -> TextEncoder:
        """An encoder of whole texts, made from `vectors()` and its corpora under `monitor`."""
        return retrieval.text_encoder(self._state, monitor or Monitor())

    def export_documents(self, path: AnyPath, *, monitor: Monitor | None = None) -> int:
        """Write the `encoder`'s vector for each document, in order. Returns how many.

        `path` ends in `.npy`, or in `.tsv` for the Embedding Projector. A table of the documents is
        written beside it. `monitor` follows the work.
        """
        return retrieval.export_documents(self._state, Path(path), monitor or Monitor())

    def drop_passages(self, *, monitor: Monitor | None = None) -> int:
        """Forget the corpus text that RareVec 0.1 kept in a project. Returns for how many words.

        The next `save` leaves it out of the file. `monitor` follows the work.
        """
        results = self._state.without_passages(monitor or Monitor())
        self._state.drop_passages(results)
        return len(results)

    def save(
        self, path: AnyPath | None = None, *, replace: bool = True, monitor: Monitor | None = None
    ) -> None:
        """Save to `path`, or by default to the project's own file. `monitor` follows the work.

        Raises `FileError`, and writes nothing, if another program has saved the project's file
        since. Without `replace`, so does any other file that is there.
        """
        if path is None:
            if self._state.file is None:
                raise SettingError("This project has no file yet. Give save() a path.")
            path = self._state.file.path
        self._state.save(Path(path), monitor or Monitor(), is_new=not replace)

    def export(
        self,
        path: AnyPath,
        *,
        merge: bool = False,
        senses: bool = False,
        format: VectorFormat | None = None,
        words: Iterable[str] | None = None,
        monitor: Monitor | None = None,
    ) -> int:
        """Write the vectors of the listed words, as they are now. Returns how many were written.

        Args:
            path: The file to write, as for `write_vectors`.
            merge: Write the whole base too.
            senses: Also write each further sense of a word, as `word#2`, `word#3` and so on.
            format: The format, whatever the suffix says.
            words: Only these of the listed words.
            monitor: Follows the writing.
        """
        state, words = self._state, self._listed(words)
        monitor = monitor or Monitor()
        size = state.export(Path(path), monitor, format, merge=merge, senses=senses, words=words)
        if words is None:
            state.mark_exported(state, merge=merge)
        return size

    def licence(self, *, merge: bool = False, words: Iterable[str] | None = None) -> str:
        """The terms that apply to what `export` writes with this `merge` and `words`, if any."""
        has_starter = self._state.exports_starter(merge=merge, words=self._listed(words))
        return STARTER_LICENCE if has_starter else ""

    def write_report(
        self,
        path: AnyPath,
        *,
        words: Iterable[str] | None = None,
        with_inflections: bool = False,
        monitor: Monitor | None = None,
    ) -> None:
        """Write each word's status, evidence and neighbours, and what the last `update` changed.

        `path` ends in `.csv` or `.json`. `words` are by default all. `monitor` follows the writing.
        `with_inflections` keeps a word's own forms, and phrases with it, among its neighbours.
        """
        check_report_name(Path(path))
        self._state.write_report(
            Path(path),
            monitor or Monitor(),
            self._changes,
            self._listed(words),
            with_inflections=with_inflections,
        )

    def _options_for(self, path: Path, options: ReadOptions | None) -> ReadOptions:
        """A file that the project has is read as before, unless `options` say anything."""
        earlier, options = self._state.recipe.find(path.absolute()), options or ReadOptions()
        return (
            earlier.options
            if isinstance(earlier, FileRef) and options == ReadOptions()
            else options
        )

    def _add_corpus(self, corpus: CorpusRef, monitor: Monitor) -> None:
        self._state.put_source(corpus.hashed(monitor))
        if warning := self._state.language_warning(corpus):
            monitor.warn(warning)

    def _required(self, ref: Ref, monitor: Monitor) -> Ref:
        """As it is now. Raises the reason why it cannot be used."""
        if (checked := ref.checked(monitor)) is None:
            self._state.recipe.open_source(ref, monitor)
        return checked or ref

    def _numbered_senses(
        self, word: str, numbers: list[int], monitor: Monitor | None
    ) -> tuple[str, list[SenseEdit]]:
        """The word as it is listed from now on, and those senses."""
        for number in numbers:
            require_type(int, "a sense's number", number=number)
        word = self._spelling(word)
        senses = numbered_senses(self._state, word, numbers, monitor or Monitor())
        if word not in self._state.words:
            self.add_words(word)
        return word, senses

    def _spelling(self, word: str) -> str:
        """As it is listed, which may be in small letters."""
        require_type(str, "one word or phrase", word=word)
        word, listed = " ".join(word.split()), self._state.words
        return word if word in listed or word.isupper() else self._as_adapting_lists(word)

    def _as_adapting_lists(self, word: str) -> str:
        """In small letters, unless the language gives its nouns a capital."""
        folded, base = fold(word), self.base
        if not self._state.recipe.pack.capitalises_nouns:
            return folded
        in_base = [] if (row := base.find(folded)) is None else [base.words[row]]
        forms = (form for form in (*self._state.words, *in_base) if not form.isupper())
        return next((form for form in forms if fold(form) == folded), folded)

    def _listed(self, words: Iterable[str] | None) -> list[str] | None:
        if words is None:
            return None
        return [self._entry(word).word for word in one_or_many(str, words=words)]

    def _entry(self, word: str) -> WordEntry:
        require_type(str, "one word or phrase", word=word)
        if (entry := self._state.words.get(" ".join(word.split()))) is None:
            raise SettingError(f"“{word}” is not one of the project's words. Add it first.")
        return entry


def _trained_base(recipe: Recipe, monitor: Monitor) -> BaseRef:
    language = recipe.pack.rules
    text = f"the text is {language.name}, which has no starter model, so a base is trained on it."
    if download := fasttext_name(language):
        text += f" “rarevec download {download}” gets a larger one."
    text += " You can name another base, or another language."
    monitor.warn(Problem(text, settings=("vectors", "language")))
    corpus = in_one_language(read_together(recipe.texts, monitor), monitor)
    trained = train(corpus, monitor=monitor)
    return BaseRef.trained(trained, f"trained on {corpus.name}").checked(monitor)
