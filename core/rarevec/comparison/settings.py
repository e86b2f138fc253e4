"""All that decides a comparison, apart from its corpora and its base."""

from dataclasses import dataclass, field

from rarevec.corpus.groups import RowGrouping

MIN_COUNT = 10
"""By default, a word's meaning is compared if each side uses it so often."""
LEAST_MIN_COUNT = 3
"""Uses. A word with fewer gets no vector from its contexts."""


@dataclass(frozen=True, kw_only=True)
class ComparisonSettings:
    follows_words: bool = False
    """Some words are followed through many groups. Otherwise all are compared between two."""
    grouping: RowGrouping = field(default_factory=RowGrouping)
    """With no column, each corpus is a group."""
    words: tuple[str, ...] = ()
    """Between two sides, these are compared however seldom they are used."""
    near: tuple[str, ...] = ()
    forms: bool = False
    """Each of `words` and `near` is counted together with its other forms."""
    senses: bool = True
    min_count: int = MIN_COUNT
    phrases: bool = True
    """The corpus's key phrases are compared too."""
