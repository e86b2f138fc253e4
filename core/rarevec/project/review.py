"""What the user has decided about words and groups of synonyms, and which groups are written."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from rarevec.errors import SettingError
from rarevec.terms.synonyms import Reason, SynonymGroup


class Decision(StrEnum):
    UNDECIDED = "undecided"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


@dataclass(frozen=True)
class ReviewedGroup:
    group: SynonymGroup
    decision: Decision = Decision.UNDECIDED

    @property
    def is_written(self) -> bool:
        """Opposites are near in meaning too, so such a group must be accepted first."""
        if self.decision == Decision.UNDECIDED:
            return self.group.reason != Reason.NEAR
        return self.decision == Decision.ACCEPTED


Reviews = tuple[ReviewedGroup, ...]


def reviewed_groups(suggested: Iterable[SynonymGroup], reviews: Reviews) -> list[ReviewedGroup]:
    """The user's own groups, then the suggested ones, then those that only a decision keeps.

    A rejection holds for a group that has since gained or lost terms.
    """
    decided = {each.group.key: each for each in reviews}
    refused: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
    for key in (key for key, each in decided.items() if each.decision == Decision.REJECTED):
        for term in key:
            refused[term].append(key)
    found = {key: each for key, each in decided.items() if each.group.reason == Reason.TYPED}
    for group in suggested:
        if len(key := group.key) > 1:
            is_refused = any(len(key & other) > 1 for term in key for other in refused[term])
            usual = ReviewedGroup(group, Decision.REJECTED if is_refused else Decision.UNDECIDED)
            found.setdefault(key, decided.get(key, usual))
    return list((found | decided).values())


def with_decision(reviews: Reviews, groups: Sequence[SynonymGroup], decision: Decision) -> Reviews:
    """One of the user's own groups that is made undecided is deleted."""
    decided = {each.group.key: each for each in reviews}
    decided |= {group.key: ReviewedGroup(group, decision) for group in groups}
    return tuple(each for each in decided.values() if each.decision != Decision.UNDECIDED)


def typed_group(terms: Iterable[str]) -> SynonymGroup:
    distinct = tuple(dict.fromkeys(filter(None, (" ".join(term.split()) for term in terms))))
    group = SynonymGroup(distinct, Reason.TYPED)
    if len(group.key) < 2:
        raise SettingError("A group of synonyms needs at least two different terms.")
    if wordless := [term for term in distinct if not any(map(str.isalnum, term))]:
        raise SettingError(
            f"A search engine would refuse “{wordless[0]}”: it has no letter or digit."
        )
    return group


def with_group(reviews: Reviews, group: SynonymGroup, instead_of: SynonymGroup | None) -> Reviews:
    """Accept the user's own group. A suggested one that it replaces is rejected."""
    if instead_of:
        if instead_of.ordinary_word in group.terms:
            group = replace(group, ordinary_word=instead_of.ordinary_word)
        is_own = instead_of.reason == Reason.TYPED
        reviews = with_decision(
            reviews, [instead_of], Decision.UNDECIDED if is_own else Decision.REJECTED
        )
    return with_decision(reviews, [group], Decision.ACCEPTED)
