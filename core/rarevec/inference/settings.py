"""The settings of inference. m, n, K and Δ default to the values of Li et al. (2021)."""

from collections.abc import Set
from dataclasses import dataclass, replace
from enum import StrEnum
from numbers import Real

from rarevec.errors import (
    SettingError,
    one_or_many,
    require_choice,
    require_counts,
    require_type,
)
from rarevec.search.source import Hit
from rarevec.text.language import DEFAULT_LANGUAGE, Language, get_language


class Evidence(StrEnum):
    """The kinds of evidence that a vector can rest on.

    Attributes:
        TITLES: The titles of search results.
        CONTEXTS: The words around the word.
        DEFINITIONS: What is said, and the synonyms that are given, under a title that names it.
        SPELLING: Base words that are spelled like it, or that are parts of it.
        PARTS: In adapting, the words of a phrase. Excluding `SPELLING` excludes them too.
        LONG_FORM: In adapting, the words that the corpus says an abbreviation stands for.
        MAIN_FORM: In adapting, the contexts of the most used form of the same term.
        BASE: The word's own vector in the base.
        EDITS: The related words and the definition that the user gave.

    Example:
        >>> edits = rarevec.Edits(excluded_evidence=rarevec.Evidence.SPELLING)
    """

    TITLES = "titles"
    CONTEXTS = "contexts"
    DEFINITIONS = "definitions"
    SPELLING = "spelling"
    PARTS = "parts"
    LONG_FORM = "long form"
    MAIN_FORM = "main form"
    BASE = "base"
    EDITS = "edits"


FOUND_EVIDENCE = (Evidence.TITLES, Evidence.CONTEXTS, Evidence.DEFINITIONS, Evidence.SPELLING)
"""The kinds that come from clues."""
EXCLUDABLE_EVIDENCE = (*FOUND_EVIDENCE, Evidence.PARTS, Evidence.LONG_FORM, Evidence.MAIN_FORM)


class Meaning(StrEnum):
    """Which meaning a word is to have that both the base and an adapted corpus know.

    Example:
        >>> edits = rarevec.Edits(meaning=rarevec.Meaning.CORPUS)
    """

    BASE = "base"
    CORPUS = "corpus"


class Method(StrEnum):
    """The ways of inferring a vector.

    Attributes:
        COARSE: Algorithm 1 of Li et al.: the mean of the words most related to the word in titles.
        FINE: Algorithm 2: the coarse vector, moved until its cosines follow the order of relevance.
        CONTEXT: The words around the word in snippets, through a fitted linear map.
        SPELLING: Base words that are spelled alike, inflections, parts of compounds, and typos.
        FUSED: Titles, contexts, definitions and spelling, each weighted by how far it is trusted.

    Example:
        >>> settings = rarevec.InferenceSettings(method=rarevec.Method.FINE)
    """

    COARSE = "coarse"
    FINE = "fine"
    CONTEXT = "context"
    SPELLING = "spelling"
    FUSED = "fused"

    @property
    def is_papers(self) -> bool:
        """Whether it is one of the two methods of Li et al., which fit nothing."""
        return self in (Method.COARSE, Method.FINE)


@dataclass(frozen=True, kw_only=True)
class InferenceSettings:
    """How to infer. A set of words may be given as any collection, or as one word.

    Attributes:
        method: A `Method` or its name.
        refine: Also improve words that the base learned from few occurrences.
        hits: m, how many search results to read.
        related_words: n, how many related words make the coarse vector.
        epochs: K, the passes of fine-tuning.
        step: Δ, the length of one move of fine-tuning.
        language: The ISO 639 code of the language of the words and their evidence.
        stop_words: Words that are never related words. By default, the language's grammar words.
        noise_words: Γ. A title with one is dropped. By default, the paper's ten in the language.

    Example:
        >>> rarevec.InferenceSettings(method="fine", stop_words="drug").stop_words
        frozenset({'drug'})
    """

    method: Method = Method.FUSED
    refine: bool = False
    hits: int = 100
    related_words: int = 5
    epochs: int = 50
    step: float = 0.1
    language: str = DEFAULT_LANGUAGE
    stop_words: frozenset[str] | None = None
    noise_words: frozenset[str] | None = None

    def __post_init__(self) -> None:
        require_choice(self, method=Method)
        require_counts(self, hits=1, related_words=1, epochs=0)
        require_type(Real, "a number", step=self.step)
        if not 0 < self.step <= 10:
            raise SettingError(f"step must be above 0 and at most 10, not {self.step}.")
        vars(self)["step"] = float(self.step)
        require_type(str, "a code such as en, zh or de", language=self.language)
        get_language(self.language)
        for name in ("stop_words", "noise_words"):
            if (words := getattr(self, name)) is not None:
                vars(self)[name] = frozenset(one_or_many(str, **{name: words}))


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


@dataclass(frozen=True)
class SenseEdit:
    """What the user has said of a sense."""

    cues: tuple[tuple[str, ...], ...]
    """For each of the senses that were merged into it, the words that tell its contexts."""
    name: str = ""
    is_chosen: bool = False


@dataclass(frozen=True, kw_only=True)
class Edits:
    """A user's corrections to the evidence for one word. A collection may be given as one item.

    Attributes:
        excluded_hits: Search results that must not count.
        excluded_words: Words that count nowhere: not in any text, nor as parts or look-alikes.
        excluded_evidence: The kinds of evidence that a fitted method is to do without.
        added_words: Words of the base that are related to the word, most related first.
        added_hits: Search results that count beside those of the sources.
        definition: What the word means.
        meaning: In a project that adapts, the meaning of a known word. `None` lets RareVec decide.
        senses: Its senses' names, merges and choice, which the methods of `Project` set.

    Example:
        >>> rarevec.Edits(added_words="drug", excluded_words=["river"]).added_words
        ('drug',)
    """

    excluded_hits: frozenset[Hit] = frozenset()
    excluded_words: frozenset[str] = frozenset()
    excluded_evidence: frozenset[Evidence] = frozenset()
    added_words: tuple[str, ...] = ()
    added_hits: tuple[Hit, ...] = ()
    definition: str = ""
    meaning: Meaning | None = None
    senses: tuple[SenseEdit, ...] = ()

    def __post_init__(self) -> None:
        if self.meaning is not None:
            require_choice(self, meaning=Meaning)
        require_type(str, "text", definition=self.definition)
        kinds = one_or_many(str, excluded_evidence=self.excluded_evidence)
        if unknown := [kind for kind in kinds if kind not in list(Evidence)]:
            raise SettingError(f"“{unknown[0]}” is not one of {', '.join(EXCLUDABLE_EVIDENCE)}.")
        added = one_or_many(str, added_words=self.added_words)
        vars(self).update(
            excluded_hits=frozenset(one_or_many(Hit, excluded_hits=self.excluded_hits)),
            excluded_words=frozenset(one_or_many(str, excluded_words=self.excluded_words)),
            excluded_evidence=frozenset(map(Evidence, kinds)),
            added_hits=tuple(one_or_many(Hit, added_hits=self.added_hits)),
            senses=tuple(one_or_many(SenseEdit, senses=self.senses)),
            # The order of a set differs from run to run.
            added_words=tuple(sorted(added)) if isinstance(self.added_words, Set) else added,
        )

    def joined(self, later: "Edits") -> "Edits":
        """Both sets of corrections. Where they disagree, the `later` ones hold."""
        return Edits(
            excluded_hits=self.excluded_hits | later.excluded_hits,
            excluded_words=self.excluded_words.difference(later.added_words) | later.excluded_words,
            excluded_evidence=self.excluded_evidence | later.excluded_evidence,
            added_words=tuple(dict.fromkeys(self.added_words + later.added_words)),
            added_hits=tuple(dict.fromkeys(self.added_hits + later.added_hits)),
            definition=later.definition or self.definition,
            meaning=later.meaning or self.meaning,
            senses=later.senses or self.senses,
        )


NO_EDITS = Edits()
