"""The settings of inference. m, n, K and Δ default to the values of Li et al. (2021)."""

from dataclasses import dataclass, replace
from enum import StrEnum

from rarevec.errors import SettingError, require_at_least, require_choice
from rarevec.search.source import Hit
from rarevec.text.language import Language, get_language


class Evidence(StrEnum):
    """The kinds of evidence that users are told of."""

    TITLES = "titles"
    CONTEXTS = "contexts"
    DEFINITIONS = "definitions"
    SPELLING = "spelling"
    BASE = "base"
    """The word's own vector in the base."""
    EDITS = "edits"
    """The related words and the definition that the user gave."""


FOUND_EVIDENCE = (Evidence.TITLES, Evidence.CONTEXTS, Evidence.DEFINITIONS, Evidence.SPELLING)
"""The kinds that come from clues, any of which a user may exclude."""


class Method(StrEnum):
    COARSE = "coarse"
    """Algorithm 1 of Li et al.: the mean of the words most related to the word in titles."""
    FINE = "fine"
    """Algorithm 2: the coarse vector, moved until its cosines follow the order of relevance."""
    CONTEXT = "context"
    """The words around the word in snippets, through a fitted linear map."""
    SPELLING = "spelling"
    """Base words that are spelled alike, inflections, parts of compounds, and likely typos."""
    FUSED = "fused"
    """Titles, contexts, definitions and spelling, each weighted by how far it can be trusted."""

    @property
    def is_papers(self) -> bool:
        """Whether it is one of the two methods of Li et al., which fit nothing."""
        return self in (Method.COARSE, Method.FINE)


@dataclass(frozen=True, kw_only=True)
class InferenceSettings:
    method: Method = Method.FUSED
    refine: bool = False
    """Also improve words that the base learned from few occurrences."""
    hits: int = 100
    """m: how many search results to read."""
    related_words: int = 5
    """n: how many related words make the coarse vector."""
    epochs: int = 50
    """K: passes of fine-tuning."""
    step: float = 0.1
    """Δ: the length of one move of fine-tuning."""
    language: str = "en"
    stop_words: frozenset[str] | None = None
    """Words that are never related words. By default, the language's grammar words."""
    noise_words: frozenset[str] | None = None
    """Γ: a title with one of these is dropped. By default, the paper's ten in the language."""

    def __post_init__(self) -> None:
        require_choice(self, method=Method)
        require_at_least(1, hits=self.hits, related_words=self.related_words)
        require_at_least(0, epochs=self.epochs)
        if not 0 < self.step <= 10:
            raise SettingError(f"step must be above 0 and at most 10, not {self.step}.")
        get_language(self.language)


def language_of(settings: InferenceSettings) -> Language:
    """The rules of the settings' language, with their own stop and noise words if they have any."""
    language = get_language(settings.language)
    if settings.stop_words is not None:
        stop_words = frozenset(map(language.normalise, settings.stop_words))
        language = replace(language, stop_words=stop_words)
    if settings.noise_words is not None:
        noise_words = frozenset(map(language.normalise, settings.noise_words))
        language = replace(language, noise_words=noise_words)
    return language


@dataclass(frozen=True, kw_only=True)
class Edits:
    """A user's corrections to the evidence for one word."""

    excluded_hits: frozenset[Hit] = frozenset()
    excluded_words: frozenset[str] = frozenset()
    """Words that count nowhere: not in titles, snippets or definitions, nor as look-alikes."""
    excluded_evidence: frozenset[Evidence] = frozenset()
    """Which of titles, contexts, definitions and spelling a fitted method is to do without."""
    added_words: tuple[str, ...] = ()
    definition: str = ""
