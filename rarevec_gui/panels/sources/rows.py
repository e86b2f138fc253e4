"""Every source, of whatever kind, as a row that can be ticked."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from rarevec.search.choosing import kind_of
from rarevec_gui.state.sources import USUAL_SERVICES, FileChoice, OnlineChoice, Sources
from rarevec_gui.state.wordnet import WordNetChoice
from rarevec_gui.state.workspace import Workspace

_GOOD_FOR = {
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
    corpora, sources = workspace.corpora, workspace.setup.sources
    return [
        *(
            SourceRow(
                entry.name,
                "Cannot be read" if entry.problem else "Your own text",
                None if entry.problem else entry.for_search,
                partial(corpora.use_for_search, entry),
                subject=entry,
            )
            for entry in corpora.entries
        ),
        _wordnet_row(workspace.wordnet),
        *(_file_row(file, sources) for file in sources.choices.files),
        *(_online_row(each, sources, corpora.options.language) for each in sources.choices.online),
    ]


def _wordnet_row(wordnet: WordNetChoice) -> SourceRow:
    if not wordnet.suits_language:
        return SourceRow("WordNet", "It has only English words", None, wordnet.use)
    if not wordnet.installed:
        return SourceRow("WordNet", "Not installed. See the Downloads tab", None, wordnet.use)
    return SourceRow("WordNet", "Definitions and synonyms of English", wordnet.in_use, wordnet.use)


def _file_row(file: FileChoice, sources: Sources) -> SourceRow:
    if file.is_used is None:
        note = "Numbers of senses only. See the Lexicon tab"
    else:
        note = "Definitions and synonyms" if file.can_be_lexicon else "The articles of a ZIM file"
    use, remove = partial(sources.use, file.path), partial(sources.remove, file.path)
    return SourceRow(file.path.name, note, file.is_used, use, remove, subject=file.path)


def _online_row(choice: OnlineChoice, sources: Sources, language: str) -> SourceRow:
    note = _GOOD_FOR.get(kind_of(choice.name), "An add-on, which may send your words anywhere")
    use = partial(sources.use, choice.name)
    remove = None if choice.name in USUAL_SERVICES else partial(sources.remove, choice.name)
    return SourceRow(
        choice.title(language),
        note,
        choice.is_used,
        use,
        remove,
        is_online=True,
        subject=choice.name,
    )
