"""The comparisons that a project keeps: what was asked, from which each can be made again."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rarevec.comparison.settings import ComparisonSettings
from rarevec.project.refs import Ref


@dataclass(frozen=True)
class KeptComparison:
    corpora: tuple[str, ...]
    """Their `corpus_labels`, which hold when the project is moved."""
    settings: ComparisonSettings

    @property
    def title(self) -> str:
        settings, grouping = self.settings, self.settings.grouping
        sides = grouping.groups if grouping.by else self.corpora
        what = ", ".join(settings.words)
        if not settings.follows_words:
            what = " against ".join([*sides, "the rest"][:2]) + f", with {what}" * bool(what)
        parts = (
            what + " with other forms" * settings.forms,
            f"near {', '.join(settings.near)}" * bool(settings.near),
            f"by {grouping.by}" * bool(grouping.by) + f" ({grouping.bin})" * bool(grouping.bin),
            *grouping.where,
            ", ".join(self.corpora) * bool(grouping.by or settings.follows_words),
        )
        return " · ".join(filter(None, parts))


def with_comparison(
    kept: Sequence[KeptComparison], new: KeptComparison
) -> tuple[KeptComparison, ...]:
    """The newest is first. One that is made again keeps its place."""
    return tuple(kept) if new in kept else (new, *kept)


def corpus_labels(corpora: Iterable[Ref]) -> list[str]:
    """Their names. The second with a name has "(2)" after it."""
    seen, labels = Counter[str](), []
    for corpus in corpora:
        seen[corpus.name] += 1
        labels.append(corpus.name + f" ({seen[corpus.name]})" * (seen[corpus.name] > 1))
    return labels
