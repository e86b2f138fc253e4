"""Comparing two corpora with the help of a recipe's base."""

from rarevec.corpus.files import CorpusFiles
from rarevec.monitor import Monitor
from rarevec.project.inputs import Base
from rarevec.terms.comparison_table import MIN_COUNT, CorpusComparison
from rarevec.text.language import get_language


def compare_with_base(
    sides: tuple[CorpusFiles, CorpusFiles], base: Base, monitor: Monitor, min_count: int = MIN_COUNT
) -> CorpusComparison:
    """The starter is left out unless the text is English. Then the two sides' own vectors serve."""
    from rarevec.terms.comparison import compare_corpora  # scipy takes long to import.

    is_english = all(get_language(side.options.language).code == "en" for side in sides)
    vectors = base.load(monitor) if is_english or not base.is_starter else None
    return compare_corpora(*sides, vectors, monitor, min_count)
