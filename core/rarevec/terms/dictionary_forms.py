"""The form under which a dictionary would list a term: singular, nominative, and agreeing."""

from collections.abc import Sequence
from typing import NamedTuple

from rarevec.model.language_pack import WordClass, plain_forms
from rarevec.terms.grammar import Grammar
from rarevec.terms.habits import ADJECTIVAL

_LEAST_SINGULAR = 0.1
"""Share of a term's uses. With fewer in the singular, its name is in the plural."""
_USUAL = 0.5
"""Of the uses of the commonest singular. A form with fewer may be a slip."""


class CountedForm(NamedTuple):
    """A row of `Candidates`."""

    tokens: list[int]
    apostrophes: int
    capitals: int
    uses: int
    distinct_uses: int


def dictionary_form(
    forms: Sequence[CountedForm], head: int, grammar: Grammar, *, is_name: bool
) -> tuple[CountedForm, list[str]]:
    """The nearest of a term's `forms`, which come most used first, and the name's words.

    `head` is the place of the first form's head. Words are respelled only in a language with cases.
    """
    size, lemmas, words = forms[0].tokens.count(-1), grammar.lemmas, grammar.words
    alike = [form for form in forms if form.tokens.count(-1) == size]
    singular = [form for form in alike if _is_singular(form.tokens[head], grammar)]
    is_singular = _uses(singular) >= _LEAST_SINGULAR * _uses(alike) and bool(singular)

    def plain_words(form: CountedForm) -> int:
        return sum(words[at] == lemmas[at] for at in form.tokens[: head + 1])

    usual = [form for form in singular if form.distinct_uses >= _USUAL * singular[0].distinct_uses]
    best = max(usual, key=plain_words) if is_singular else alike[0]
    name, rules = grammar.cased(best.tokens, is_name=is_name), grammar.pack.term_rules
    if not rules.cases:
        return best, name
    noun, adjectives = best.tokens[head], best.tokens[:head]
    if grammar.kinds[noun] != WordClass.NOUN:
        is_declined = len(name) == 1 and lemmas[noun] == _stem(words[noun], grammar)
        return best, [grammar.true_case.get(lemmas[noun], lemmas[noun])] if is_declined else name
    nominative, gender = _nominative(noun, grammar), grammar.gender(noun)
    ending = gender and gender.ending if nominative == lemmas[noun] else rules.declension[0]
    if adjectives and not (ending and all(grammar.kinds[at] in ADJECTIVAL for at in adjectives)):
        return best, name
    name[head] = respelled(name[head], nominative)
    for place, at in enumerate(adjectives):
        if stem := _stem(words[at], grammar):
            name[place] = respelled(name[place], f"{stem}{ending}")
    return best, name


def _uses(forms: Sequence[CountedForm]) -> int:
    return sum(form.distinct_uses for form in forms)


def _is_singular(at: int, grammar: Grammar) -> bool:
    """It is its lemma, or that with only the ending of a case."""
    endings = [pair for pair in grammar.pack.term_rules.cases if not pair[1]]
    word = grammar.words[at]
    return grammar.lemmas[at] in (word, *plain_forms(word, endings))


def _nominative(at: int, grammar: Grammar) -> str:
    word = grammar.words[at]
    if _is_singular(at, grammar):
        return grammar.lemmas[at]
    others = plain_forms(word, grammar.pack.term_rules.cases)
    return next((other for other in others if grammar.is_form_of(other, at)), word)


def _stem(adjective: str, grammar: Grammar) -> str | None:
    """`None` if it is not declined."""
    endings = (end for end in grammar.pack.term_rules.declension if adjective.endswith(end))
    return next(map(adjective.removesuffix, endings), None)


def respelled(written: str, word: str) -> str:
    """`word`, with the capitals of `written` as far as they begin alike."""
    size = min(len(written), len(word))
    shared = next((at for at in range(size) if written[at].lower() != word[at].lower()), size)
    return written[:shared] + word[shared:] if shared else written
