"""The views of a project's list of terms, and the summary that leads to them."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from rarevec.errors import counted
from rarevec.inference.result import Confidence, Status
from rarevec.monitor import Monitor
from rarevec.project.recipe import Recipe
from rarevec.project.usage import Suggestions
from rarevec.project.word_list import (
    EDITED,
    SEVERAL_SENSES,
    WITHOUT_VECTOR,
    WordList,
    WordQuery,
)
from rarevec.terms.glossary.compiling import Compiled, GlossaryCompiler
from rarevec.terms.glossary.entry import GlossaryEntry, Novelty
from rarevec.terms.review import Decision
from rarevec.terms.term import Term, TermKind


class TermView(StrEnum):
    """Each keeps the order of the whole list."""

    LISTED = "All listed terms"
    TO_CHECK = "To check first"
    SHIFTED = "Shifted in meaning"
    SENSES = "With several senses"
    WITHOUT_VECTOR = "Without a vector"
    EDITED = "Edited"
    ENTRIES = "In the glossary"
    UNDEFINED = "Without a definition"
    NEW = "New since the import"
    GONE = "Gone since the import"
    UNLISTED = "Not in the glossary"
    PHRASES = "Phrases"
    NAMES = "Names"
    ABBREVIATIONS = "Abbreviations"
    UNDECIDED = "Undecided"
    ACCEPTED = "Accepted"
    REJECTED = "Rejected"


OF_VECTORS: Mapping[TermView, WordQuery] = {
    TermView.LISTED: WordQuery(),
    TermView.TO_CHECK: WordQuery(confidence=Confidence.LOW, decision=Decision.UNDECIDED),
    TermView.SHIFTED: WordQuery(label=Status.SHIFTED),
    TermView.SENSES: WordQuery(label=SEVERAL_SENSES),
    TermView.WITHOUT_VECTOR: WordQuery(label=WITHOUT_VECTOR),
    TermView.EDITED: WordQuery(label=EDITED),
    TermView.PHRASES: WordQuery(kind=TermKind.PHRASE),
    TermView.NAMES: WordQuery(kind=TermKind.NAME),
    TermView.ABBREVIATIONS: WordQuery(kind=TermKind.ABBREVIATION),
    TermView.UNDECIDED: WordQuery(decision=Decision.UNDECIDED),
    TermView.ACCEPTED: WordQuery(decision=Decision.ACCEPTED),
    TermView.REJECTED: WordQuery(decision=Decision.REJECTED),
}
OF_THE_GLOSSARY: Mapping[TermView, Callable[[GlossaryEntry], object]] = {
    TermView.ENTRIES: lambda _: True,
    TermView.UNDEFINED: lambda entry: not entry.definition,
    TermView.SENSES: lambda entry: entry.sense,
    TermView.NEW: lambda entry: entry.novelty == Novelty.NEW,
    TermView.GONE: lambda entry: entry.novelty == Novelty.GONE,
    TermView.UNLISTED: lambda _: False,
    TermView.PHRASES: lambda entry: entry.kind == TermKind.PHRASE,
    TermView.NAMES: lambda entry: entry.kind == TermKind.NAME,
    TermView.ABBREVIATIONS: lambda e: e.abbreviation or e.kind == TermKind.ABBREVIATION,
    TermView.UNDECIDED: lambda entry: entry.decision == Decision.UNDECIDED,
    TermView.ACCEPTED: lambda entry: entry.decision == Decision.ACCEPTED,
    TermView.REJECTED: lambda entry: entry.decision == Decision.REJECTED,
}


def select_entries(
    compiler: GlossaryCompiler,
    compiled: Sequence[Compiled],
    view: TermView,
    text: str,
    monitor: Monitor,
) -> list[Compiled | Term]:
    """Those of the view that hold `text`. In the whole glossary, it finds other terms too.

    A term that has no entry stays a `Term`, since a corpus may have very many.
    """
    normalise, index = compiler.language.normalise, compiler.index
    wanted = normalise(text := " ".join(text.split()))

    def holds(*names: str) -> bool:
        return any(wanted in normalise(name) for name in names)

    rows: list[Compiled | Term] = [
        own
        for own in compiled
        if OF_THE_GLOSSARY[view](entry := own.entry)
        and holds(entry.headword, entry.abbreviation, *entry.variants, *entry.other_names)
    ]
    if view == TermView.UNLISTED or (view == TermView.ENTRIES and text):
        listed = {term.text for own in compiled for term in own.concept.terms}
        terms = [
            *index.terms.ranked,
            *([index.term(text)] if text and not index.find(text) else ()),
        ]
        rows += (
            term
            for term in monitor.track(terms, "Listing terms", "terms")
            if term.text not in listed and term.uses and (not text or holds(term.text, *term.forms))
        )
    return rows


class Summary(NamedTuple):
    text: str
    to_look_at: Mapping[TermView, str] = {}
    """With the words that lead to each view."""


def summarise(words: WordList, recipe: Recipe, found: Suggestions | None) -> Summary:
    """What an update has changed and how good it is, or else what it would do."""
    if stale := words.count_stale(recipe):
        return Summary(f"The vectors of {counted(stale, 'term')} are out of date.")
    if not words.with_vector:
        return Summary(_describe_gaps(found) if found else "")
    sizes = {
        view: int(words.matching(OF_VECTORS[view], recipe).sum())
        for view in (TermView.TO_CHECK, TermView.SHIFTED, TermView.SENSES, TermView.WITHOUT_VECTOR)
    }
    made, chance = int(words.made.sum()), words.mean_chance
    text = f"{counted(made, 'term')} got a new vector"
    text += f", and about {chance:.0%} of those should be right." if chance else "."
    leads = {
        TermView.TO_CHECK: "Check first: {:,} doubtful",
        TermView.SHIFTED: "{:,} shifted in meaning",
        TermView.SENSES: "{:,} with several senses",
        TermView.WITHOUT_VECTOR: "{:,} without a vector",
    }
    return Summary(text, {view: leads[view].format(size) for view, size in sizes.items() if size})


def _describe_gaps(found: Suggestions) -> str:
    often = f" that it uses {found.min_count} times or more" if found.min_count > 1 else ""
    if not found.lacking:
        return f"The base has all the words of your text{often}, though perhaps in other meanings."
    return f"The base lacks {counted(found.lacking, 'word')} of your text{often}."
