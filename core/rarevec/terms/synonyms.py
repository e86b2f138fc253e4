"""Groups of terms that may stand for one another, each with its reason, and files of them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import inf
from pathlib import Path

import regex

from rarevec.errors import FileError
from rarevec.files.spreadsheets import write_csv
from rarevec.files.writing import replacing_file
from rarevec.inference.neighbours import NeighbourFinder
from rarevec.monitor import Monitor
from rarevec.search.glossary import Glossary
from rarevec.terms.term import TermKind, Terms
from rarevec.text.language import get_language
from rarevec.text.words import fold, parts
from rarevec.vectors.arrays import Floats

_Pair = tuple[str, str, float]

_CANDIDATES, _LEAST_COSINE, _MOST_NEAR = 10, 0.5, 300
_CAPITALISED = regex.compile(r"\b\p{Lu}\p{Ll}+\b")
_SPECIAL = regex.compile(r"[\\,]|=(?=>)|^#")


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
        return _CAPITALISED.sub(lambda word: fold(word[0]), name).replace("’", "'")

    meanings = Counter(each.first for each in terms.abbreviations)
    for reason, names in (
        (Reason.ABBREVIATION, terms.abbreviations),
        (Reason.ALIAS, terms.aliases),
    ):
        for first, second, sentence in names:
            ordinary = next((each for each in (first, second) if each in terms.also_words), "")
            is_ambiguous = reason == Reason.ABBREVIATION and meanings[first] > 1
            note = f"One of {meanings[first]} long forms. " if is_ambiguous else ""
            yield SynonymGroup((plain(first), plain(second)), reason, note + sentence, ordinary)
    for forms in terms.spellings:
        uses = terms.by_form[forms[0]].forms
        evidence = ", ".join(f"{form} × {uses[form]:,}" for form in forms)
        yield SynonymGroup(forms, Reason.SPELLING, evidence)


def near_groups(
    vectors: Mapping[str, Floats], finder: NeighbourFinder, terms: Terms, monitor: Monitor
) -> list[SynonymGroup]:
    """Near words that a dictionary gives as synonyms, then pairs that are each other's nearest."""
    found = finder.nearest(vectors, _CANDIDATES, monitor)
    is_english = get_language(terms.corpus.files.options.language).code == "en"
    glossary, listed, best = Glossary(), list[_Pair](), dict[str, tuple[str, float]]()
    for word, nearest in monitor.track(found.items(), "Finding synonyms", "words"):
        others = [each for each in nearest if _may_be_synonyms(word, each[0], terms)]
        senses = glossary.senses(word) if is_english and others else []
        names = {fold(name) for sense in senses for name in sense.synonyms}
        listed += ((word, other, cosine) for other, cosine in others if other in names)
        best[word] = others[0] if others else ("", 0.0)
    mutual = [
        (word, other, cosine)
        for word, (other, cosine) in best.items()
        if cosine >= _LEAST_COSINE and word < other and best.get(other, ("",))[0] == word
    ]

    def merit(pair: _Pair) -> float:
        return min(
            terms.by_form[word].score if word in terms.by_form else -inf for word in pair[:2]
        )

    # Of words that are no terms here, the glossary gives meanings that the corpus does not use.
    listed = [pair for pair in listed if merit(pair) >= 0]
    return [
        SynonymGroup((word, other), Reason.NEAR, f"{why}; cosine {cosine:.2f}")
        for pairs, why in ((listed, "Synonyms in the glossary"), (mutual, "Each other's nearest"))
        for word, other, cosine in sorted(pairs, key=merit, reverse=True)[:_MOST_NEAR]
    ]


def _may_be_synonyms(first: str, second: str, terms: Terms) -> bool:
    """Not if they are variants, or one is in the other. Two names or keywords are two things."""
    found = [terms.by_form.get(word) for word in (first, second)]
    if found[0] and found[0] is found[1]:
        return False
    if all(term and (term.kind == TermKind.NAME or not term.text.islower()) for term in found):
        return False
    shorter, longer = sorted(("".join(parts(word)) for word in (first, second)), key=len)
    return shorter not in longer


def write_synonyms(groups: Sequence[SynonymGroup], path: Path) -> None:
    """Write CSV if the name ends in `.csv`, and otherwise Solr's format."""
    if path.suffix.lower() in (".json", ".tsv", ".xlsx"):
        raise FileError(path, "synonyms are written as .csv, or in Solr's format, such as .txt.")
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
