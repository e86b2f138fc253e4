"""The entries that a reader of one entry would turn to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rarevec.terms.glossary.concepts import Concept
from rarevec.text.language import Language

_MOST_RELATED = 4
_LONGEST = 4
"""Tokens of a term that is sought in a text."""
_SHORTEST_HEAD = 4
"""Letters of a compound's last part."""
_SHORTEST_MODIFIER = 3
"""Letters before that part."""
_MOST_MENTIONS = 12
"""An entry that more definitions use is too general to lead a reader anywhere."""


def find_related(
    concepts: Sequence[Concept], definitions: Sequence[str], language: Language
) -> list[list[int]]:
    """For each: the broader entries, those that its definition uses, and those that lead to it."""
    by_tokens = {
        tuple(language.tokenize(form)): number
        for number, concept in reversed(list(enumerate(concepts)))
        for term in concept.terms
        for form in term.forms
    }

    def used_in(text: str) -> Iterator[int]:
        tokens, at = tuple(language.tokenize(text)), 0
        while at < len(tokens):
            size = next((n for n in range(_LONGEST, 0, -1) if tokens[at : at + n] in by_tokens), 0)
            yield from [by_tokens[tokens[at : at + size]]] if size else ()
            at += size or 1

    def broader(concept: Concept) -> Iterator[int]:
        tokens = tuple(language.tokenize(concept.terms[0].text))
        parts = [run for at in range(1, len(tokens)) for run in (tokens[at:], tokens[:-at])]
        if language.joints and len(tokens) == 1:
            starts = range(_SHORTEST_MODIFIER, len(tokens[0]) - _SHORTEST_HEAD + 1)
            parts = [(tokens[0][at:],) for at in starts]
        return (by_tokens[run] for run in parts if run in by_tokens)

    wider = [list(broader(concept))[:1] for concept in concepts]
    used = [list(dict.fromkeys(used_in(definition))) for definition in definitions]
    narrower, users = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
    for number in range(len(concepts)):
        for others, reverse in ((wider, narrower), (used, users)):
            for other in others[number]:
                reverse[other].append(number)

    def related(number: int) -> list[int]:
        telling = (other for other in used[number] if len(users[other]) <= _MOST_MENTIONS)
        leading = users[number] if len(users[number]) <= _MOST_RELATED else []
        found = dict.fromkeys([*wider[number], *telling, *narrower[number], *leading])
        own = concepts[number].terms[0].text
        return [other for other in found if concepts[other].terms[0].text != own][:_MOST_RELATED]

    return list(map(related, range(len(concepts))))
