"""Groups of terms that may stand for one another, each with its reason, and files of them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from rarevec.files.spreadsheets import write_csv
from rarevec.files.writing import replacing_file
from rarevec.inference.neighbours import NeighbourFinder
from rarevec.monitor import Monitor
from rarevec.terms.term import Terms
from rarevec.text.words import fold, parts
from rarevec.vectors.arrays import Floats

_CANDIDATES, _LEAST_COSINE, _MOST_NEAR = 8, 0.5, 500
_SPECIAL = re.compile(r"[\\,]|=(?=>)|^#")


class Reason(StrEnum):
    ABBREVIATION = "abbreviation"
    ALIAS = "alias"
    SPELLING = "spelling variant"
    NEAR = "near in meaning"
    TYPED = "your own"


@dataclass(frozen=True)
class SynonymGroup:
    terms: tuple[str, ...]
    reason: Reason
    evidence: str = ""
    ordinary_word: str = ""
    """A term in capitals that is another word in small letters."""

    @property
    def key(self) -> frozenset[str]:
        """What tells it from other groups, whatever their order, case and reason."""
        return frozenset(map(fold, self.terms))


def stated_groups(terms: Terms) -> Iterator[SynonymGroup]:
    """Those that the text itself shows to be synonyms."""

    def plain(name: str) -> str:
        """Without the capital that begins a sentence or a heading."""
        return " ".join(fold(word) if word[1:].islower() else word for word in name.split())

    for reason, names in (
        (Reason.ABBREVIATION, terms.abbreviations),
        (Reason.ALIAS, terms.aliases),
    ):
        for first, second, sentence in names:
            ordinary = next((each for each in (first, second) if each in terms.in_capitals), "")
            yield SynonymGroup((plain(first), plain(second)), reason, sentence, ordinary)
    for forms in terms.spellings:
        uses = terms.by_form[forms[0]].forms
        evidence = ", ".join(f"{form} × {uses[form]:,}" for form in forms)
        yield SynonymGroup(forms, Reason.SPELLING, evidence)


def near_groups(
    vectors: Mapping[str, Floats], finder: NeighbourFinder, terms: Terms, monitor: Monitor
) -> list[SynonymGroup]:
    """Pairs of these words of which each is the other's nearest, apart from its own forms."""

    def other_term(word: str, nearest: Iterable[tuple[str, float]]) -> tuple[str, float]:
        return next((each for each in nearest if not _overlap(word, each[0], terms)), ("", 0.0))

    found = finder.nearest(vectors, _CANDIDATES, monitor)
    best = {word: other_term(word, nearest) for word, nearest in found.items()}
    pairs = [
        (cosine, word, other)
        for word, (other, cosine) in best.items()
        if cosine >= _LEAST_COSINE and word < other and best.get(other, ("",))[0] == word
    ]

    def merit(pair: tuple[float, str, str]) -> float:
        return sum(terms.by_form[word].score if word in terms.by_form else -9 for word in pair[1:])

    return [
        SynonymGroup(
            (word, other), Reason.NEAR, f"Each is the other's nearest: cosine {cosine:.2f}"
        )
        for cosine, word, other in sorted(pairs, key=merit, reverse=True)[:_MOST_NEAR]
    ]


def _overlap(first: str, second: str, terms: Terms) -> bool:
    """Whether they are variants, or one is a part of the other."""
    if (term := terms.by_form.get(first)) and second in term.forms:
        return True
    one, other = sorted(("".join(parts(word)) for word in (first, second)), key=len)
    return one in other


def write_synonyms(groups: Sequence[SynonymGroup], path: Path) -> None:
    """Write CSV if the name ends in `.csv`, and otherwise Solr's format."""
    if path.suffix.lower() == ".csv":
        width = max((len(group.terms) for group in groups), default=2)
        header = [*(f"term {number + 1}" for number in range(width)), "reason", "evidence"]
        rows = (
            [*group.terms, *[""] * (width - len(group.terms)), group.reason, group.evidence]
            for group in groups
        )
        write_csv(path, header, rows)
        return
    with replacing_file(path) as file:
        file.writelines(f"{line}\n".encode(errors="replace") for line in _solr_lines(groups))


def _solr_lines(groups: Sequence[SynonymGroup]) -> Iterator[str]:
    for reason in Reason:
        if own := [group for group in groups if group.reason == reason]:
            yield f"# {reason.capitalize()}"
        for group in own:
            if word := group.ordinary_word:
                yield f"# If text is lower-cased first, the next rule applies to “{fold(word)}”."
            yield ", ".join(_SPECIAL.sub(r"\\\g<0>", " ".join(t.split())) for t in group.terms)
