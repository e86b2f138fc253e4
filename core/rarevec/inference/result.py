"""What inference returns: a vector together with its evidence."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

import numpy as np

from rarevec.errors import one_or_many
from rarevec.inference.evidence import Library, WordEvidence
from rarevec.inference.paper import FineTuning, ReadHit, RelatedWord
from rarevec.inference.settings import Evidence, SenseEdit
from rarevec.monitor import unheard
from rarevec.search.source import in_turn
from rarevec.vectors.arrays import Floats, unit
from rarevec.vectors.table import Overlay, Vectors

BARELY_KNOWN = 50
"""Below this many occurrences, a word of the base is offered for refining."""
WELL_KNOWN = 1000
"""From this many occurrences on, refining leaves a word as it is."""
EVEN_COUNT, _USUAL_COSINE = 200, 0.5
"""A base vector from this many occurrences is worth as much as an estimate of this confidence."""
_WORDS_NAMED = 6


class Status(StrEnum):
    """What became of a word.

    Attributes:
        KNOWN: The base has the word, and its vector is unchanged.
        INFERRED: The base lacks it, and it now has a vector.
        REFINED: The base has it, and evidence was mixed into its vector.
        SHIFTED: The base has it in another meaning, and it now has that of the adapted corpus.
        GUESSED: The vector rests on spelling alone.
        NO_EVIDENCE: There is no vector.
        FAILED: There is no vector, but a source could not answer, so there may be evidence.

    Example:
        >>> print(rarevec.Inferrer(rarevec.load_starter()).infer("river").status)
        known
    """

    KNOWN = "known"
    INFERRED = "inferred"
    REFINED = "refined"
    SHIFTED = "shifted"
    GUESSED = "guessed"
    NO_EVIDENCE = "no evidence"
    FAILED = "failed"


class Confidence(StrEnum):
    """The level of the chance that the true vector is among the nearest thousandth of the base.

    Attributes:
        LOW: Under 40%.
        MEDIUM: From 40%.
        HIGH: From 75%.

    Example:
        >>> [str(level) for level in rarevec.Confidence]
        ['low', 'medium', 'high']
    """

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


@dataclass(frozen=True, slots=True)
class Share:
    """What one kind of evidence gave to a vector.

    Attributes:
        evidence: The kind.
        share: Its part of the vector. The shares of a vector add up to 1.
        words: The base words that weighed most in it.

    Example:
        >>> shares = rarevec.Inferrer(rarevec.load_starter()).infer("river otter").shares
        >>> round(sum(each.share for each in shares), 6)
        1.0
    """

    evidence: Evidence
    share: float
    words: tuple[str, ...]


@dataclass(frozen=True)
class SenseUsage:
    """How a corpus uses a word in one of its senses."""

    uses: int
    share: float
    keywords: tuple[str, ...]
    """Those of the definition that fits it, if one does."""
    edit: SenseEdit


@dataclass(frozen=True, kw_only=True, eq=False)
class Inference:
    """A word's vector, with all its evidence.

    Attributes:
        word: The word or phrase.
        status: What became of it.
        vector: `None` if there is no evidence.
        summary: One sentence on where the vector came from, or on why there is none.
        shares: What each kind of evidence gave, largest first.
        chance: Of being right, from 0 to 1. `None` for the paper's two methods, for unchanged base
            words, and in the results of earlier releases.
        confidence: The level of that chance.
        expected_cosine: How near hidden words with such evidence came to their true direction.
        failures: Why a source could not answer, for this word or while the fit was made.
        sense: Which of the word's senses this is. 0 is the plain word.
        usage: For a sense: its `uses`, its `share` of the word's, and a dictionary's `keywords`.
        senses: A result for each, if an adapted corpus uses the word in several.
        evidence: What `hits`, `related` and `fine_tuning` are read from.

    Example:
        >>> rarevec.Inferrer(rarevec.load_starter()).infer("river").summary
        'The base has this word.'
    """

    word: str
    status: Status
    vector: Floats | None = field(repr=False)
    summary: str
    shares: tuple[Share, ...] = field(default=(), repr=False)
    confidence: Confidence | None = None
    expected_cosine: float | None = None
    failures: tuple[str, ...] = ()
    chance: float | None = None
    sense: int = field(default=0, repr=False)
    usage: SenseUsage | None = field(default=None, repr=False)
    senses: tuple["Inference", ...] = field(default=(), repr=False)
    evidence: WordEvidence = field(default=WordEvidence(), repr=False)

    @property
    def hits(self) -> tuple[ReadHit, ...]:
        """Its examples and search results. Those from a corpus are read from it now."""
        return self.evidence.hits(unheard())

    @property
    def related(self) -> tuple[RelatedWord, ...]:
        """Every candidate from the titles, most relevant first."""
        return self.evidence.related

    @property
    def fine_tuning(self) -> FineTuning | None:
        """Algorithm 2 on the first n of `related`. Its first state is the coarse vector."""
        return self.evidence.fine_tuning


def with_library(inference: Inference, library: Library | None) -> Inference:
    """With its passages to be read from `library`."""
    if senses := tuple(with_library(sense, library) for sense in inference.senses):
        inference = replace(inference, senses=senses)
    packed = inference.evidence.packed
    return replace(inference, evidence=WordEvidence(packed, library)) if packed else inference


def further_senses(inferences: Iterable[Inference]) -> list[Inference]:
    """Each sense after a word's first, under a name such as `bank#2`."""
    later = (sense for inference in inferences for sense in inference.senses[1:])
    return [replace(sense, word=f"{sense.word}#{sense.sense}") for sense in later]


def overlay(base: Vectors, inferences: Iterable[Inference]) -> Overlay:
    """Put inferred words over a base, so that both can be looked up and compared.

    Args:
        base: The vectors that they were inferred for.
        inferences: The results. Those with no vector are left out.

    Example:
        >>> base = rarevec.load_starter()
        >>> "river otter" in rarevec.overlay(base, rarevec.Inferrer(base).infer_all("river otter"))
        True
    """
    given = one_or_many(Inference, inferences=inferences)
    vectors = {each.word: each.vector for each in given if each.vector is not None}
    new = (each.word for each in given if each.status in (Status.INFERRED, Status.GUESSED))
    return Overlay(base, vectors, apart={word for word in new if word.isupper() and word.isalnum()})


@dataclass(frozen=True, eq=False)
class VectorEstimate:
    """A method's vector, before the base's own vector and the user's additions are mixed in."""

    vector: Floats
    shares: tuple[Share, ...]
    confidence: Confidence | None = None
    expected_cosine: float | None = None
    chance: float | None = None

    @property
    def is_guess(self) -> bool:
        return [each.evidence for each in self.shares] == [Evidence.SPELLING]

    @property
    def shares_text(self) -> str:
        return ", ".join(f"{each.evidence} {each.share:.0%}" for each in self.shares)

    def mixed_with(self, vector: Floats, share: Share) -> Self:
        """Give `share` of the direction to `vector`, whose length the result takes."""
        rest = 1 - share.share
        direction = unit(share.share * unit(vector) + rest * unit(self.vector))
        shares = [share, *(scaled_share(each, rest) for each in self.shares)]
        shares.sort(key=lambda each: -each.share)
        length = np.linalg.norm(vector) or np.linalg.norm(self.vector)
        return replace(self, vector=direction * length, shares=tuple(shares))

    def refining(self, known: Floats, count: float) -> Self:
        """Mix with the base's own vector, which counts for more the more often it was seen."""
        trust = 1 if self.expected_cosine is None else (self.expected_cosine / _USUAL_COSINE) ** 2
        share = count / (count + trust * EVEN_COUNT)
        return self.mixed_with(known, Share(Evidence.BASE, share, ()))


def scaled_share(share: Share, factor: float) -> Share:
    return Share(share.evidence, share.share * factor, share.words)


def pooled_shares(shares: Iterable[Share]) -> tuple[Share, ...]:
    """One share for each kind of evidence, largest first, with the words of its two largest."""
    groups: dict[Evidence, list[Share]] = {}
    for share in sorted(shares, key=lambda each: -each.share):
        groups.setdefault(share.evidence, []).append(share)
    return tuple(sorted(map(_pooled, groups.values()), key=lambda each: -each.share))


def _pooled(group: list[Share]) -> Share:
    words = in_turn([group[0].words, group[1].words]) if len(group) > 1 else group[0].words
    total = sum([each.share for each in group])
    return Share(group[0].evidence, total, tuple(dict.fromkeys(words))[:_WORDS_NAMED])
