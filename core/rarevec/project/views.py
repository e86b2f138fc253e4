"""The views of a project's list of terms, and the summary that leads to them."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import NamedTuple

from rarevec.errors import counted
from rarevec.inference.result import Confidence, Status
from rarevec.project.recipe import Recipe
from rarevec.project.usage import Suggestions
from rarevec.project.word_list import (
    EDITED,
    SEVERAL_SENSES,
    WITHOUT_VECTOR,
    WordList,
    WordQuery,
)
from rarevec.terms.glossary.entry import GlossaryEntry, Novelty
from rarevec.terms.review import Decision
from rarevec.terms.term import TermKind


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


LEADS = {
    TermView.TO_CHECK: "Check first: {:,} doubtful",
    TermView.SHIFTED: "{:,} shifted in meaning",
    TermView.SENSES: "{:,} with several senses",
    TermView.WITHOUT_VECTOR: "{:,} without a vector",
}
"""How a summary names each view that it leads to, with that view's size."""

_IF_EMPTY = {
    TermView.LISTED: "No terms are listed yet. Drop your texts on the window, or type words below.",
    TermView.TO_CHECK: "No doubtful vector is left to check. Choose another view above.",
    TermView.SHIFTED: "No word is marked as shifted. Adapting to your texts finds such words.",
    TermView.EDITED: "No term has edits. Select one in another view, and press E.",
    TermView.ENTRIES: "No term has an entry. List more terms below, or look for one above.",
    TermView.NEW: "Nothing is marked as new. Import an earlier glossary to compare with.",
    TermView.GONE: "Nothing is marked as gone. Import an earlier glossary to compare with.",
    TermView.UNDECIDED: "No term is left to decide on. Export them, or choose another view above.",
    TermView.ACCEPTED: "No term has been accepted. Select one in another view, and press A.",
    TermView.REJECTED: "No term has been rejected. Select one in another view, and press R.",
}


def advice_if_empty(view: TermView, text: str) -> str:
    """What to try if the view has no term, or none that holds `text`."""
    if not text:
        return _IF_EMPTY.get(view, "This view has no terms. Choose another above.")
    is_whole = view in (TermView.LISTED, TermView.ENTRIES)
    return f"No term has those letters. Try {'fewer' if is_whole else 'fewer, or another view'}."


class Summary(NamedTuple):
    text: str
    to_look_at: Mapping[TermView, str] = {}
    """With the words that lead to each view."""


def summarise(words: WordList, recipe: Recipe, found: Suggestions | None) -> Summary:
    """What an update has changed and how good it is, or else what it would do."""
    if stale := words.count_stale(recipe):
        return Summary(f"The vectors of {counted(stale, 'term')} are out of date.")
    if not words.with_vector:
        if found:
            return Summary(_describe_gaps(found))
        invitation = "Drop your texts anywhere on the window, or type words below."
        return Summary("No term has a vector yet." if words or recipe.texts else invitation)
    sizes = {view: int(words.matching(OF_VECTORS[view], recipe).sum()) for view in LEADS}
    made, chance = int(words.made.sum()), words.mean_chance
    text = f"{counted(made, 'term')} got a new vector"
    text += f", and about {chance:.0%} of those should be right." if chance else "."
    return Summary(text, {view: LEADS[view].format(size) for view, size in sizes.items() if size})


def describe_missing_base(recipe: Recipe) -> str:
    if recipe.pack.has_starter:
        return "There are no base vectors. Train some, or drop your own."
    return f"{recipe.pack.rules.name} has no starter model. Train one, or drop your vectors."


def describe_omissions(words: WordList, recipe: Recipe) -> str:
    """What an export of the vectors would leave out, or have in an earlier state."""
    caveats = []
    if rejected := int(words.decided(Decision.REJECTED).sum()):
        caveats.append(f"{counted(rejected, 'rejected word')} will get no new vector.")
    if missing := len(words) - words.with_vector - rejected:
        caveats.append(f"{counted(missing, 'word')} without a vector will be left out.")
    if outdated := words.count_stale(recipe):
        caveats.append(f"{counted(outdated, 'word')} came from earlier settings or sources.")
    return " ".join(caveats)


def _describe_gaps(found: Suggestions) -> str:
    often = f" that it uses {found.min_count} times or more" if found.min_count > 1 else ""
    if not found.lacking:
        return f"The base has all the words of your text{often}, though perhaps in other meanings."
    return f"The base lacks {counted(found.lacking, 'word')} of your text{often}."
