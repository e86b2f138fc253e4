"""`rarevec infer --language CODE` with no other option, on rated pairs in each language.

With `--encoder`, also LaBSE on the bare words. That needs sentence-transformers.
"""

from collections.abc import Sequence
from pathlib import Path

import rarevec
from benchmarks import common
from rarevec import PairSet, ReadOptions, Vectors
from starter_build.encoders import LABSE

SETS = {
    "de": ("languages/pairs/simlex-de.tsv", "languages/pairs/zg222-de.tsv"),
    "es": ("languages/pairs/multisimlex-es.tsv",),
    "fr": ("languages/pairs/multisimlex-fr.tsv",),
    "it": ("languages/pairs/simlex-it.tsv",),
    "nl": ("languages/pairs/simlex-translated-nl.tsv",),
    "pt": ("languages/pairs/simlex-translated-pt.tsv",),
    "zh": ("languages/pairs/multisimlex-zh.tsv", "wordsim/240.txt", "wordsim/297.txt"),
    "en": ("languages/pairs/multisimlex-en.tsv",),
}


def by_encoder(words: Sequence[str]) -> Vectors:
    from sentence_transformers import SentenceTransformer

    return Vectors(words, SentenceTransformer(LABSE, device="cpu").encode(list(words)))


def print_language(code: str, sets: Sequence[PairSet], work: Path, with_encoder: bool) -> None:
    words, starter = common.all_words(sets), rarevec.load_starter(code)
    ours = common.vectors_of(["infer", "--language", code], words, work)
    peers = [by_encoder(words)] if with_encoder else []
    for pair_set in sets:
        whole, rest = (
            rarevec.evaluate(own, ours) for own in (pair_set, common.other_two_thirds(pair_set))
        )
        common.print_row(
            f"{code}, {pair_set.name}",
            whole.spearman,
            rest.spearman,
            f"{whole.missed} of {len(pair_set.pairs):,}",
            f"{sum(word not in starter for word in pair_set.words) / len(pair_set.words):.0%}",
            *(rarevec.evaluate(pair_set, peer).spearman for peer in peers),
        )


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--encoder", action="store_true")
    arguments = parser.parse_args()
    columns = "Set", "All pairs", "The other two thirds", "Missed", "Words inferred"
    common.print_header("Spearman × 100", *columns, *["LaBSE"] * arguments.encoder)
    with common.scratch_folder() as work:
        for code, names in SETS.items():
            paths, options = (
                (arguments.data.folder / name for name in names),
                ReadOptions(language=code),
            )
            sets = [rarevec.read_pairs(path, options=options) for path in paths]
            print_language(code, sets, work, arguments.encoder)


if __name__ == "__main__":
    main()
