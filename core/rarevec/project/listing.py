"""Which words the corpora put on a project's list, and which they take back."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rarevec.corpus.encoded import encode_corpus
from rarevec.files.cache import fingerprint
from rarevec.monitor import Monitor
from rarevec.project.contents import ListBasis, Setup
from rarevec.project.estimators import estimator_of
from rarevec.project.refs import CorpusRef, Ref
from rarevec.project.usage import Suggestions, Usage
from rarevec.project.word_list import WordList
from rarevec.vectors.arrays import Longs

NO_SUGGESTIONS = Suggestions([], 0, 1, Usage())


class ListChange(NamedTuple):
    """A change to the list, by the words' numbers. It spares those that the user worked on."""

    suggested: Longs
    withdrawn: Longs
    basis: ListBasis


def listing_corpora(setup: Setup) -> list[CorpusRef]:
    return [ref for ref in setup.recipe.searched if isinstance(ref, CorpusRef) and ref.lists_words]


def suggestions_fingerprint(setup: Setup) -> str:
    """It covers all that `find_suggestions` depends on."""
    recipe = setup.recipe
    covered = {
        "corpora": [(corpus.identity, corpus.limit) for corpus in listing_corpora(setup)],
        "base": recipe.base.vectors_fingerprint,
        "fewest uses": setup.min_count,
        "way": ("terms", recipe.settings.language) if recipe.adapted else recipe.settings.refine,
    }
    return fingerprint(covered)


def current_basis(setup: Setup, changed: tuple[str, ...] = ()) -> ListBasis:
    """That of a list to which an update has nothing to add."""
    suggestions, recipe = suggestions_fingerprint(setup), setup.recipe
    learned = recipe.adapted and recipe.fingerprint
    return ListBasis(
        fingerprint(suggestions, setup.most_suggested), fingerprint(suggestions, learned), changed
    )


def needs_suggestions(setup: Setup, basis: ListBasis) -> bool:
    return basis.suggestions != current_basis(setup).suggestions


def needs_completing(setup: Setup, basis: ListBasis) -> bool:
    """While a source is unavailable, nobody can say which words are no longer called for."""
    return not setup.recipe.unavailable and basis.complete != current_basis(setup).complete


def find_suggestions(setup: Setup, monitor: Monitor) -> Suggestions:
    if not (corpora := listing_corpora(setup)):
        return NO_SUGGESTIONS
    found = estimator_of(setup.recipe).suggestions(corpora, setup.min_count, monitor)
    if any(corpus.limit is not None for corpus in corpora):
        allowed = {word for c in corpora for word in used_in(c, found.words, monitor)[: c.limit]}
        words = list(filter(allowed.__contains__, found.words))
        return replace(found, words=words, left_out=len(found.words) - len(words))
    return found


def with_limit(setup: Setup, limit: int) -> Setup:
    """With one limit for all the corpora, in place of any that they had each."""
    recipe = setup.recipe.with_each(
        lambda ref: replace(ref, limit=None) if isinstance(ref, CorpusRef) else ref
    )
    return replace(setup, recipe=recipe, most_suggested=limit)


def with_own_limits(setup: Setup) -> Setup:
    """With any limit for all the corpora given to each, so that one more displaces no word."""

    def limited(ref: Ref) -> Ref:
        if isinstance(ref, CorpusRef) and ref.lists_words and ref.limit is None:
            return replace(ref, limit=setup.most_suggested)
        return ref

    return replace(setup, recipe=setup.recipe.with_each(limited), most_suggested=None)


def used_in(corpus: CorpusRef, words: list[str], monitor: Monitor) -> list[str]:
    usage = Usage([encode_corpus(corpus.files, monitor)])
    usage.count_phrases(words, monitor)
    return [word for word in words if usage.count(word)]


def plan_listing(
    setup: Setup,
    words: WordList,
    basis: ListBasis,
    found: Suggestions,
    changed: list[str] | None = None,
) -> ListChange:
    """List the suggestions up to the limit, and among them the known words that adapting changes.

    Until `changed` is known again, the earlier ones hold and a vector goes only for the limit.
    After that, a suggestion that is no longer called for goes too, unless its vector came from a
    search and adds a word to the base.
    """
    recipe, limit, now = setup.recipe, setup.most_suggested, current_basis(setup)
    if changed is None:
        basis = basis._replace(suggestions=now.suggestions)
    else:
        basis = now._replace(changed=tuple(changed))
    wanted = [*found.words[:limit], *basis.changed]
    if basis.changed and found.usage.terms:
        wanted.sort(key=found.usage.rank)
    suggested = words.register(words.without_dismissed(wanted))
    unwanted = np.setdiff1d(words.in_order(words.plain_suggestions), suggested)
    if changed is None and not found.usage.terms:  # With no ranks, the changed words stay in place.
        suggested = words.register(words.without_dismissed(found.words[:limit]))
    beyond = set() if limit is None else set(found.words[limit:])

    def goes(number: int) -> bool:
        word, result = words.words[number], words.entry(number).inference
        if word in beyond or recipe.unavailable:
            return word in beyond
        if result is None or result.vector is None:
            return True
        return changed is not None and (bool(recipe.adapted) or word in (recipe.base.model or ()))

    return ListChange(suggested, np.fromiter(filter(goes, unwanted.tolist()), np.int64), basis)
