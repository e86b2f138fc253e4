"""`adapt`: from a corpus to a project in which its words have the meanings that it gives them."""

from collections.abc import Iterable
from dataclasses import replace

from rarevec.corpus.encoded import encode_corpus
from rarevec.corpus.files import CorpusFiles, Paths
from rarevec.corpus.languages import in_one_language
from rarevec.errors import Problem, one_or_many, require_at_least
from rarevec.file_kinds import corpus_files, require_text
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.files.word_lists import distinct_words
from rarevec.monitor import Monitor
from rarevec.project.contents import ADAPTING_SETUP
from rarevec.project.inputs import Base, Input, InputKind
from rarevec.project.project import Project, project_of
from rarevec.project.recipe import Recipe
from rarevec.project.state import ProjectState
from rarevec.text.language import fasttext_name, get_language
from rarevec.training.trainer import train
from rarevec.vectors.table import Vectors


def adapt(
    corpus: Paths,
    vectors: Vectors | AnyPath | None = None,
    *,
    words: Iterable[str] = (),
    min_count: int | None = None,
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> Project:
    """Give vectors to a corpus's new words, and its meaning to known words that it uses otherwise.

    The project that is returned holds each of those words with its evidence, and the corpus's key
    terms and phrases. Its `vectors` are the whole base with them.
    Every other word of the base keeps its vector exactly.

    Args:
        corpus: A file or folder, or several.
        vectors: The base, as `Vectors` or as the path of a file. By default the starter model, or
            for a corpus in another language than English, vectors that are trained on it.
        words: More words and phrases to give vectors to.
        min_count: The fewest uses that a new word must have. By default it rises with the size of
            the corpus: from 1 for some pages to 4 for a million words or more.
        options: How to read the files. Unless they name the language, it is recognised.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> project = rarevec.adapt("papers", words=["salt marsh"])
        >>> nearest = project.vectors().most_similar("salt marsh")
        >>> shifted = [w for w in project.words if project.result(w).status == "shifted"]
    """
    require_at_least(1, min_count=min_count)
    monitor, listed = monitor or Monitor(), distinct_words(one_or_many(str, words=words))
    state = start_adapting(corpus_files(corpus, options, monitor), vectors, monitor)
    state.set_setup(replace(state.setup, min_count=min_count))
    state.words.add(state.words.register(listed))
    return project_of(state, state.update(monitor))


def start_adapting(
    files: CorpusFiles, vectors: Vectors | AnyPath | None, monitor: Monitor
) -> ProjectState:
    """A new project on these files, with no words yet."""
    recipe, corpora = ADAPTING_SETUP.recipe, corpus_inputs(files)
    recipe = replace(
        recipe.with_language(files.language),
        base=Base.of(vectors, files.options),
        sources=(*corpora, *recipe.sources),
    )
    if vectors is None and not recipe.pack.has_starter:
        recipe = replace(recipe, base=_trained_base(files, monitor))
    return ProjectState(replace(ADAPTING_SETUP, recipe=recipe.checked(monitor)))


def continue_adapting(
    state: ProjectState, files: CorpusFiles, vectors: AnyPath | None, monitor: Monitor
) -> None:
    """Make an open project adapt, to these files too. It keeps its words and their edits."""
    other = Recipe(base=Base.of(vectors, files.options), sources=tuple(corpus_inputs(files)))
    state.extend(other, ["method"], monitor)
    state.set_recipe(state.recipe.with_language(files.language))
    state.listed_contents = frozenset()  # Other settings may call for other words.
    if not state.recipe.adapts:
        recipe = replace(state.recipe, adapts=True)
        state.set_setup(replace(state.setup, recipe=recipe, most_suggested=None, min_count=None))


def corpus_inputs(files: CorpusFiles) -> list[Input]:
    require_text(files)
    corpora = (Input.file(InputKind.CORPUS, path, files.options) for path in files.paths)
    return [replace(each, for_training=True, lists_words=True) for each in corpora]


def _trained_base(files: CorpusFiles, monitor: Monitor) -> Base:
    language = get_language(files.options.language)
    text = f"the text is {language.name} and the starter model English, so a base is trained on it."
    if download := fasttext_name(language):
        text += f" “rarevec download {download}” gets a larger one."
    text += " You can name another base, or another language."
    monitor.warn(Problem(text, settings=("vectors", "language")))
    trained = train(in_one_language(encode_corpus(files, monitor), monitor), monitor=monitor)
    return Base.trained(trained, f"trained on {files.name}")
