"""The user's names, merges and choice of senses, which must find their senses again later.

A sense is known by its *cues*: the words that tell its contexts from those of the other senses.
A corpus may grow, and change the senses' number and order, and the cues still lead to them.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple, TypeAlias

from rarevec.inference.settings import Edits, SenseEdit

Rates: TypeAlias = Mapping[str, float]
"""How much of each word stands around one use of a sense, on average."""

_CUES = 9
_RIVALRY = 2
"""A cue's rate around another sense counts so many times against it."""


class SenseGroup(NamedTuple):
    members: list[int]
    """The senses as they were found."""
    edit: SenseEdit
    """With only the cues, if the user has said nothing of it."""


def group_senses(rates: Sequence[Rates], edits: Sequence[SenseEdit]) -> list[SenseGroup]:
    """An edit whose senses are gone, or are an earlier edit's, does nothing."""
    groups, free = [], list(range(len(rates)))
    for edit in edits:
        meant = {_sense_of(cues, rates) for cues in edit.cues}
        if members := [sense for sense in free if sense in meant]:
            groups.append(SenseGroup(members, edit))
            free = [sense for sense in free if sense not in meant]
    return groups + [SenseGroup([sense], SenseEdit((_cues(sense, rates),))) for sense in free]


def with_name(edits: Edits, sense: SenseEdit, name: str) -> Edits:
    own, others = _apart(edits, [sense])
    return _with(edits, [*others, replace(own[0], name=" ".join(name.split()))])


def with_choice(edits: Edits, sense: SenseEdit) -> Edits:
    """It takes the place of any choice between the base's meaning and the corpus's."""
    [own], others = _apart(edits, [sense])
    senses = [*(replace(other, is_chosen=False) for other in others), replace(own, is_chosen=True)]
    return _with(replace(edits, meaning=None), senses)


def with_merged(edits: Edits, senses: Sequence[SenseEdit]) -> Edits:
    """It takes the first name that they have, and is chosen if one of them was."""
    own, others = _apart(edits, senses)
    merged = SenseEdit(
        tuple(dict.fromkeys(cues for sense in own for cues in sense.cues)),
        next((sense.name for sense in own if sense.name), ""),
        any(sense.is_chosen for sense in own),
    )
    return _with(edits, [*others, merged])


def _apart(edits: Edits, senses: Sequence[SenseEdit]) -> tuple[list[SenseEdit], list[SenseEdit]]:
    """The edits of `senses`, which may be newer than the result that shows them; and the rest."""
    own = [
        next((edit for edit in edits.senses if sense.cues[0] in edit.cues), SenseEdit(sense.cues))
        for sense in senses
    ]
    return own, [edit for edit in edits.senses if edit not in own]


def _with(edits: Edits, senses: Sequence[SenseEdit]) -> Edits:
    saying = (edit for edit in senses if edit.name or edit.is_chosen or len(edit.cues) > 1)
    return replace(edits, senses=tuple(sorted(saying, key=lambda edit: edit.cues)))


def _cues(sense: int, rates: Sequence[Rates]) -> tuple[str, ...]:
    """A word that has no other sense needs none."""
    others = [*rates[:sense], *rates[sense + 1 :]]
    leads = {
        word: rate - _RIVALRY * max(other.get(word, 0) for other in others)
        for word, rate in rates[sense].items()
        if others
    }
    return tuple(nlargest(_CUES, leads, leads.__getitem__))


def _sense_of(cues: Sequence[str], rates: Sequence[Rates]) -> int | None:
    """The sense that most of the cues stand around most, if there is one."""
    votes = Counter(
        max(range(len(rates)), key=lambda sense: rates[sense].get(cue, 0))
        for cue in cues
        if any(cue in own for own in rates)
    )
    return next((sense for sense, count in votes.items() if 2 * count > len(cues)), None)
