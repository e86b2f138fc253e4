"""Comparing two corpora with the help of a recipe's base."""

from rarevec.corpus.encoded import encode_corpus
from rarevec.corpus.files import CorpusFiles
from rarevec.corpus.languages import in_one_language
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Monitor
from rarevec.project.inputs import Base, warn_of_other_language
from rarevec.terms.comparison_table import MIN_COUNT, CorpusComparison


def compare_with_base(
    sides: tuple[CorpusFiles, CorpusFiles], base: Base, monitor: Monitor, min_count: int = MIN_COUNT
) -> CorpusComparison:
    """The starter is left out unless the text is English. Then the two sides' own vectors serve."""
    from rarevec.terms.comparison import compare_corpora  # scipy takes long to import.

    has_starter = all(language_pack(side.language).has_starter for side in sides)
    vectors = base.load(monitor) if has_starter or not base.is_starter else None
    if vectors is not None and not base.is_starter:
        warn_of_other_language(vectors, sides[0].language, monitor)
    first, second = (in_one_language(encode_corpus(side, monitor), monitor).files for side in sides)
    return compare_corpora(first, second, vectors, monitor, min_count)
