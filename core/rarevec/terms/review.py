"""What the user has decided about words and groups of synonyms, and which groups are live."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from rarevec.errors import SettingError
from rarevec.monitor import Monitor
from rarevec.terms.doubts import Suggestion, own_doubt
from rarevec.terms.synonyms import Reason, SynonymGroup
from rarevec.terms.trial_search import Addition, TrialSearch


class Decision(StrEnum):
    """What the user has said of a word or of a group of synonyms.

    Example:
        >>> print(rarevec.Decision.ACCEPTED)
        accepted
    """

    UNDECIDED = "undecided"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


@dataclass(frozen=True)
class ReviewedGroup:
    group: SynonymGroup
    decision: Decision = Decision.UNDECIDED


Reviews = tuple[ReviewedGroup, ...]

_QUOTING = Reason.ABBREVIATION, Reason.ALIAS
"""The reasons whose evidence is a sentence of the corpus."""


class GroupStatus(StrEnum):
    """Whether a group is a rule in a file of synonyms, is a comment there, or is left out.

    Example:
        >>> print(rarevec.GroupStatus.HELD_BACK)
        held back
    """

    LIVE = "live"
    HELD_BACK = "held back"
    REJECTED = "rejected"


@dataclass(frozen=True)
class ListedGroup:
    """A group as `find_synonyms`, the Synonyms page and the exported file list it.

    Attributes:
        group: The terms, with their reason and evidence.
        decision: What the user has said of it.
        doubt: Why it might not serve a search, if there is a reason.
        added_documents: The most documents that a search for one of its terms finds only with this
            rule, in Solr's stock `text_en`. It is `None` if they have not been counted.
        helped_term: The term that gains them, if there are any.

    Example:
        >>> group = rarevec.SynonymGroup(("lutra", "otter"), rarevec.Reason.ALIAS)
        >>> print(rarevec.ListedGroup(group, rarevec.Decision.UNDECIDED, "It may be wider.").status)
        held back
    """

    group: SynonymGroup
    decision: Decision
    doubt: str
    added_documents: int | None = field(default=None, compare=False)
    helped_term: str = field(default="", compare=False)

    @property
    def status(self) -> GroupStatus:
        """A group with a doubt is live only once accepted, and one that makes no rule never is."""
        if self.decision == Decision.REJECTED:
            return GroupStatus.REJECTED
        is_trusted = self.decision == Decision.ACCEPTED or not self.doubt
        return GroupStatus.LIVE if is_trusted and self.group.makes_rule else GroupStatus.HELD_BACK


def describe_statuses(groups: Iterable[ListedGroup]) -> str:
    """Such as "12 live, 3 held back"."""
    counts = Counter(listed.status for listed in groups)
    shown = (status for status in GroupStatus if counts[status] or status != GroupStatus.REJECTED)
    return ", ".join(f"{counts[status]:,} {status}" for status in shown)


def listed_groups(suggested: Iterable[Suggestion], reviews: Reviews) -> list[ListedGroup]:
    """The user's own groups, then the suggested ones, then those that only a decision keeps.

    A rejection holds for a group that has since gained or lost terms. A group's evidence is that of
    its suggestion, or else any that is stored with its decision.
    """
    decided = {
        review.group.key: ListedGroup(review.group, review.decision, own_doubt(review.group))
        for review in reviews
    }
    refused: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
    for key in (key for key, listed in decided.items() if listed.decision == Decision.REJECTED):
        for term in key:
            refused[term].append(key)
    found = {key: listed for key, listed in decided.items() if listed.group.reason == Reason.TYPED}
    for group, doubt in suggested:
        if len(key := group.key) > 1:
            is_refused = any(len(key & other) > 1 for term in key for other in refused[term])
            usual = Decision.REJECTED if is_refused else Decision.UNDECIDED
            listed = decided.get(key, ListedGroup(group, usual, doubt))
            shown = replace(listed.group, evidence=group.evidence)
            found.setdefault(key, ListedGroup(shown, listed.decision, doubt))
    return [*found.values(), *(listed for key, listed in decided.items() if key not in found)]


def with_additions(
    groups: Iterable[ListedGroup], additions: Mapping[SynonymGroup, Addition]
) -> list[ListedGroup]:
    """Each group with the documents that it adds, if those have been counted."""
    return [
        ListedGroup(listed.group, listed.decision, listed.doubt, *additions.get(listed.group, ()))
        for listed in groups
    ]


def counted_groups(
    groups: Sequence[ListedGroup], search: TrialSearch, monitor: Monitor
) -> list[ListedGroup]:
    return with_additions(groups, search.additions([listed.group for listed in groups], monitor))


def with_decision(reviews: Reviews, groups: Sequence[SynonymGroup], decision: Decision) -> Reviews:
    """One of the user's own groups that is made undecided is deleted.

    Reviews are saved with a project, so they gain no sentence of the corpus.
    """
    decided = {review.group.key: review for review in reviews}
    for group in groups:
        if group.reason in _QUOTING:
            earlier = decided.get(group.key)
            group = replace(group, evidence=earlier.group.evidence if earlier else "")
        decided[group.key] = ReviewedGroup(group, decision)
    return tuple(review for review in decided.values() if review.decision != Decision.UNDECIDED)


def typed_group(terms: Iterable[str], *, is_one_way: bool = False) -> SynonymGroup:
    distinct = tuple(dict.fromkeys(filter(None, (" ".join(term.split()) for term in terms))))
    group = SynonymGroup(
        distinct, Reason.TYPED, only_from=distinct[0] if distinct and is_one_way else ""
    )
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


def without_sentences(reviews: Reviews) -> Reviews:
    """Without the corpus's sentences, which project format 2 stored as evidence."""
    return tuple(
        replace(review, group=replace(review.group, evidence=""))
        if review.group.reason in _QUOTING
        else review
        for review in reviews
    )
