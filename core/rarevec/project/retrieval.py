"""A project's encoder and its search. Both follow the vectors that its words have now."""

from collections.abc import Callable, Mapping, Set
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from rarevec.corpus.wrapping import unwrapped
from rarevec.errors import Problem, SettingError, require_at_least, require_type
from rarevec.files.limits import MAX_QUERY
from rarevec.inference.inferrer import Inferrer
from rarevec.inference.result import Confidence
from rarevec.inference.settings import InferenceSettings
from rarevec.model.language_pack import language_pack
from rarevec.model.starter import STARTER_LICENCE
from rarevec.model.word_languages import starter_packs
from rarevec.monitor import Monitor, part, unheard
from rarevec.project.loader import read_together
from rarevec.project.recipe import Recipe
from rarevec.project.refs import GLOSSARY
from rarevec.project.state import ProjectState
from rarevec.retrieval.documents import document_files, write_documents
from rarevec.retrieval.encoder import TextEncoder, check_encoder_folder
from rarevec.retrieval.results import SearchResult
from rarevec.text.language import get_language
from rarevec.vectors.arrays import Floats

if TYPE_CHECKING:  # These need scipy, which takes long to import.
    from rarevec.retrieval.material import Material
    from rarevec.retrieval.searching import Searcher

_ONE_DOCUMENT = (
    "The corpus is one document, as any file of plain text is, and so it gets one vector. For a "
    "vector of each line or chapter, give them as the rows of a table, or as files of their own."
)


def search(
    state: ProjectState, query: str, language: str | None, limit: int, monitor: Monitor
) -> SearchResult:
    check_query(query, language)
    require_at_least(1, limit=limit)
    return searcher(state, monitor).search(query, language, int(limit), monitor)


def more_like(state: ProjectState, number: int, limit: int, monitor: Monitor) -> SearchResult:
    require_type(int, "a passage's number", number=number)
    require_at_least(1, limit=limit)
    return searcher(state, monitor).more_like(number, int(limit), monitor)


def check_query(query: str, language: str | None) -> None:
    require_type(str, "text", query=query)
    require_type(str | None, "a language's code", query_language=language)
    try:
        get_language(language)
    except SettingError as error:
        raise SettingError(error.details.text, settings=("query_language",)) from error
    if len(query) > MAX_QUERY:
        raise SettingError(
            f"The query has {len(query):,} characters, and the limit is {MAX_QUERY:,}."
        )


def query_languages(state: ProjectState) -> dict[str, str]:
    """The codes of those that a query may be in, by name. None if it must be in the corpus's."""
    packs = (
        starter_packs() if state.recipe.base.is_starter and state.recipe.pack.has_starter else []
    )
    return dict(sorted((pack.rules.name, pack.rules.code) for pack in packs))


def search_key(state: ProjectState) -> object:
    """Equal to an earlier one only if a query has the same hits as then."""
    return state.recipe.fingerprint, state.words.vectors_version, state.setup.synonyms


def searcher(state: ProjectState, monitor: Monitor) -> "Searcher":
    """It is kept in memory, and what it has learned is kept on disk."""
    from rarevec.retrieval.index import index_entry, passage_index
    from rarevec.retrieval.learning import stem_rows
    from rarevec.retrieval.queries import QueryReader
    from rarevec.retrieval.rules import search_rules
    from rarevec.retrieval.searching import Searcher
    from rarevec.retrieval.stems import CorpusStems

    def make() -> Searcher:
        with part(monitor) as whole:
            material = _material(recipe, *_vectors(state), part(whole, 0.1))
            if not index_entry(material).is_stored:
                learn = partial(_learn, recipe, material.added, material.edited, with_index=True)
                recipe.loader.in_worker(learn, part(whole, 0.8))
            learned = stem_rows(material, part(whole, 0.5))
            index = passage_index(material, learned, part(whole, 0.3))
            rules, infer = (
                search_rules(material, state.setup.synonyms, whole),
                _inferring(recipe, material.splitter.language.code),
            )
            reader = QueryReader(
                CorpusStems(material, learned, index.frequencies, whole), rules, infer, whole
            )
        return Searcher(material, index, reader)

    recipe = state.recipe
    return recipe.loader.remember("search", recipe.texts, search_key(state), make, monitor)


def text_encoder(state: ProjectState, monitor: Monitor) -> TextEncoder:
    with part(monitor) as whole:
        return _encoder(state, _material(state.recipe, *_vectors(state), part(whole, 0.1)), whole)


def export_encoder(state: ProjectState, folder: Path, monitor: Monitor) -> TextEncoder:
    check_encoder_folder(folder, [*state.setup.files])
    (encoder := text_encoder(state, monitor)).save(folder)
    return encoder


def export_documents(state: ProjectState, path: Path, monitor: Monitor) -> int:
    state.check_outputs(document_files(path))
    with part(monitor) as whole:
        material = _material(state.recipe, *_vectors(state), part(whole, 0.1))
        encoder = _encoder(state, material, part(whole, 0.6))
        if material.corpus.documents == 1:
            monitor.warn(Problem(_ONE_DOCUMENT))
        return write_documents(material.corpus, encoder, path, part(whole, 0.3))


def _encoder(state: ProjectState, material: "Material", monitor: Monitor) -> TextEncoder:
    from rarevec.retrieval.learning import rows_entry, stem_rows
    from rarevec.retrieval.table import make_encoder

    recipe = state.recipe
    if not rows_entry(material).is_stored:
        learn = partial(_learn, recipe, material.added, material.edited, with_index=False)
        recipe.loader.in_worker(learn, part(monitor, 0.6))
    learned = stem_rows(material, part(monitor, 0.6))
    licence = STARTER_LICENCE if recipe.base.is_starter else ""
    return make_encoder(material, learned, licence, part(monitor, 0.3))


def _vectors(state: ProjectState) -> tuple[dict[str, Floats], set[str]]:
    """Those of the listed words, and which of them are edited."""
    added = {found.word: found.vector for found in state.inferences() if found.vector is not None}
    return added, {state.words.words[number] for number in state.words.edits} & added.keys()


def _material(
    recipe: Recipe, added: Mapping[str, Floats], edited: Set[str], monitor: Monitor
) -> "Material":
    from rarevec.retrieval.material import Material

    if not recipe.texts:
        lost = ", ".join(ref.name for ref in recipe.unavailable)
        cause = f"It cannot read {lost}." if lost else "Add a corpus to it."
        raise SettingError(f"The project has no text to search or to learn from. {cause}")
    terms = recipe.terms(monitor)
    # Text in another language is set aside for the terms, but must still be found.
    corpus = unwrapped(read_together(recipe.texts, monitor), monitor)
    return Material(corpus, terms, recipe.base.load(monitor), added, edited)


def _learn(
    recipe: Recipe,
    added: Mapping[str, Floats],
    edited: Set[str],
    monitor: Monitor,
    with_index: bool,
) -> None:
    """Fills the cache."""
    from rarevec.retrieval.index import passage_index
    from rarevec.retrieval.learning import stem_rows
    from rarevec.retrieval.rules import certain_groups

    with part(monitor) as whole:
        material = _material(recipe, added, edited, part(whole, 0.1))
        learned = stem_rows(material, part(whole, 0.6))
        if with_index:
            certain_groups(material, whole)
            passage_index(material, learned, part(whole, 0.3))


def _inferring(recipe: Recipe, own_language: str) -> Callable[[str, str], Floats | None]:
    """From a word's spelling and the glossary. A query never goes to any other source."""

    @cache
    def inferrer(language: str) -> Inferrer:
        if language != own_language:
            starter = language_pack(language).starter()
            return Inferrer(starter, settings=InferenceSettings(language=language))
        has_glossary = any(ref.key == GLOSSARY.key for ref in recipe.searched)
        settings = InferenceSettings(language=recipe.settings.language)
        return Inferrer(recipe.base.load(unheard()), None if has_glossary else [], settings)

    def infer(word: str, language: str) -> Floats | None:
        result = inferrer(language).infer(word, monitor=unheard())
        return None if result.confidence == Confidence.LOW else result.vector

    return infer
