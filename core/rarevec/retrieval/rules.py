"""The other terms that a term of a query also finds."""

from collections.abc import Iterator
from typing import TypeAlias

from rarevec.contexts.findings import Findings, FindingsEntry
from rarevec.monitor import Monitor
from rarevec.retrieval.learning import RETRIEVAL_VERSION
from rarevec.retrieval.material import Material
from rarevec.terms.review import Decision, Reviews
from rarevec.terms.synonyms import Reason, SynonymGroup, shown_groups

Rule: TypeAlias = tuple[str, str]


def search_rules(material: Material, reviews: Reviews, monitor: Monitor) -> Iterator[Rule]:
    """From the accepted groups, and from those of `certain_groups` that are not decided."""
    decided = {review.group.key for review in reviews}
    groups = [review.group for review in reviews if review.decision == Decision.ACCEPTED]
    groups += (group for group in certain_groups(material, monitor) if group.key not in decided)
    for group in groups:
        for term in [group.only_from] if group.only_from else group.terms:
            yield from ((term, other) for other in group.terms if other != term)


def certain_groups(material: Material, monitor: Monitor) -> list[SynonymGroup]:
    """The abbreviations and spellings that the text shows, unless one is an ordinary word too."""

    def find() -> Findings:
        groups = [
            (group.terms, group.reason)
            for group in shown_groups(material.terms, monitor)
            if not (group.ordinary_word or group.reason == Reason.ALIAS)
        ]
        return Findings({}, {"groups": groups})

    depends_on = "groups", RETRIEVAL_VERSION, material.fingerprint
    entry = FindingsEntry("retrieval", material.corpus, depends_on, _StoredGroups)
    return entry.load_or_make(find, monitor).groups


class _StoredGroups:
    def __init__(self, findings: Findings) -> None:
        found = findings.records["groups"]
        self.groups = [SynonymGroup(tuple(terms), Reason(reason)) for terms, reason in found]
