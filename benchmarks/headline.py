"""The README's figures: `rarevec infer` with no option, beside fastText and a sentence encoder.

fastText takes about 40 minutes of one core. The encoder needs torch and transformers.
"""

from collections.abc import Sequence
from pathlib import Path

import rarevec
from benchmarks import common
from rarevec import Monitor, TrainingSettings, Vectors
from rarevec.cli.terminal import monitoring
from rarevec.experiments.papers import tuning_third
from rarevec.text.words import parts
from rarevec.training.trainer import train_encoded
from starter_build import encoders, skipgram

SETS = ("RW", "Card-660", "UMNSRS-sim", "MayoSRS", "UMNSRS-rel", "SimLex", "WS353", "MEN")
FASTTEXT = TrainingSettings(
    architecture=rarevec.Architecture.FASTTEXT,
    objective=rarevec.Objective.NEGATIVE,
    dim=300,
    window=5,
    min_count=5,
    epochs=2,
)


def by_rarevec(words: Sequence[str], _: common.Data, work: Path, __: Monitor) -> Vectors:
    return common.vectors_of(["infer"], words, work)


def by_fasttext(words: Sequence[str], data: common.Data, work: Path, monitor: Monitor) -> Vectors:
    """Trained by gensim on the starter's text. A phrase is the sum of its words."""
    text = skipgram.read_text(data.corpus("medical").parent, work, monitor)
    pieces = {word: parts(word) for word in words}
    unseen = {piece for each in pieces.values() for piece in each}
    model = train_encoded(text, FASTTEXT, monitor, unseen=unseen)
    return Vectors(words, [sum(model[piece] for piece in pieces[word]) for word in words])


def by_encoder(words: Sequence[str], _: common.Data, work: Path, monitor: Monitor) -> Vectors:
    texts = [word.replace("_", " ") for word in words]
    return Vectors(words, encoders.encode(encoders.MPNET, texts, work, monitor))


CONTENDERS = {"rarevec": by_rarevec, "fasttext": by_fasttext, "mpnet": by_encoder}


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    arguments = parser.parse_args()
    sets = arguments.data.pairs(*SETS)
    words = common.all_words(sets)
    common.print_header("Spearman × 100", "Vectors", "Pairs", *SETS)
    for name in arguments.only:
        with common.scratch_folder() as work, monitoring() as monitor:
            vectors = CONTENDERS[name](words, arguments.data, work, monitor)
        scores = [rarevec.evaluate(each, vectors) for each in sets]
        common.print_row(name, "all", *(each.spearman for each in scores))
        common.print_row(name, "missed", *(each.missed for each in scores))
        for part in (tuning_third, common.other_two_thirds):
            scores = [rarevec.evaluate(part(each), vectors) for each in sets]
            common.print_row(name, part.__name__, *(each.spearman for each in scores))


if __name__ == "__main__":
    main()
