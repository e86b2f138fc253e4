"""Every source, of whatever kind, as a row that can be ticked."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from rarevec import OnlineOptions, RareVecError
from rarevec.project.inputs import Input, InputKind
from rarevec.project.recipe import Recipe
from rarevec.search.choosing import SERVICES, kind_of, open_service
from rarevec_gui.state.sources import USUAL_SOURCES, Sources
from rarevec_gui.state.workspace import Workspace

_ADD_ON = "An add-on, which may send your words anywhere"
_GOOD_FOR = {
    InputKind.WORDNET: "Definitions and synonyms of English",
    InputKind.DICTIONARY: "Definitions and synonyms",
    InputKind.ZIM: "The articles of a ZIM file",
    "wikipedia": "Names and technical terms",
    "wiktionary": "Slang, inflections and common misspellings",
    "europepmc": "Drugs, genes and diseases, from the abstracts of articles",
    "baidu": "The Chinese web. It soon asks for a captcha, and RareVec then stops",
    "searxng": "The whole web, through your own search server",
    "mediawiki": "The pages of this wiki",
}


@dataclass(frozen=True)
class SourceRow:
    name: str
    note: str
    is_used: bool | None
    """`None` if it cannot be searched now."""
    use: Callable[[bool], object] = field(compare=False)
    remove: Callable[[], object] | None = field(default=None, compare=False)
    is_online: bool = False
    subject: object = None
    """What `use` acts on, where two rows might otherwise look the same."""


def source_rows(workspace: Workspace) -> list[SourceRow]:
    corpora, sources = workspace.corpora, workspace.sources
    return [
        *(
            SourceRow(
                entry.name,
                "Cannot be read" if entry.problem else "Your own text",
                None if entry.problem else entry.source.is_used,
                partial(corpora.use_for_search, entry),
                subject=entry,
            )
            for entry in corpora.entries
        ),
        *(_row(each, workspace.project.recipe, sources) for each in sources.offered),
    ]


def _row(source: Input, recipe: Recipe, sources: Sources) -> SourceRow:
    obstacle, is_online = _obstacle(source, recipe), source.kind == InputKind.ONLINE
    good_for = _GOOD_FOR.get(kind_of(source.name) if is_online else source.kind, _ADD_ON)
    is_usual = any(source.key == each.key for each in USUAL_SOURCES)
    return SourceRow(
        _title(source, recipe.settings.language),
        obstacle or good_for,
        None if obstacle else source.is_used,
        partial(sources.use, source),
        None if is_usual else partial(sources.remove, source),
        is_online,
        source.key,
    )


def _obstacle(source: Input, recipe: Recipe) -> str:
    if source.kind == InputKind.LEXICON:
        return "Numbers of senses only. See the Lexicon tab"
    if source.is_default and not recipe.is_english:
        return "It has only English words"
    if source.key not in recipe.absent:
        return ""
    return (
        "Not installed. See the Downloads tab" if source.kind == InputKind.WORDNET else "Not found"
    )


def _title(source: Input, language: str) -> str:
    """The name that its hits carry. An add-on is not loaded just to ask."""
    with suppress(RareVecError):
        if source.kind == InputKind.ONLINE and kind_of(source.name) in SERVICES:
            return open_service(source.name, language, OnlineOptions()).name
    return "WordNet" if source.kind == InputKind.WORDNET else source.name
