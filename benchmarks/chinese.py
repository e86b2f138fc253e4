"""Li et al.'s Chinese experiment: train on Chinese Wikipedia, and infer with Tongyici Cilin.

python -m benchmarks.chinese DATA_FOLDER
"""

import argparse
from pathlib import Path

import rarevec
from benchmarks.common import other_two_thirds, print_header, print_row, scratch_folder
from rarevec import InferenceSettings, Inferrer, Method, ReadOptions, TrainingSettings, Vectors

CHINESE = ReadOptions(language="zh")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="It holds corpora/, lexicon/ and wordsim/.")
    data = parser.parse_args().data
    corpus, cilin = data / "corpora/zhwiki.jsonl.xz", data / "lexicon/cilin_extended.txt"
    sets = [rarevec.read_pairs(data / f"wordsim/{n}.txt", options=CHINESE) for n in (240, 297)]

    with scratch_folder():
        base = rarevec.train(corpus, TrainingSettings(dim=200, min_count=5), options=CHINESE)
        index, thesaurus = (rarevec.open_source(each, options=CHINESE) for each in (corpus, cilin))
        inferrer = Inferrer(base, [index, thesaurus], lexicon=rarevec.open_lexicon(cilin))

        def using(method: Method, *, refine: bool = False) -> Inferrer:
            settings = InferenceSettings(method=method, refine=refine, language="zh")
            return inferrer.varied(settings=settings)

        models: dict[str, Vectors | Inferrer] = {
            "base": base,
            "fine": using(Method.FINE),
            "fused": using(Method.FUSED),
            "fused, refining": using(Method.FUSED, refine=True),
            "fused, refining, Cilin not searched": using(Method.FUSED, refine=True).varied(
                sources=[index]
            ),
        }
        columns = ("wordsim-240", "missed", "other ⅔", "wordsim-297", "missed", "other ⅔")
        print_header(f"Spearman × 100 over all pairs, {len(base):,} base words", "Method", *columns)
        for name, model in models.items():
            cells: list[object] = []
            for pair_set in sets:
                whole = rarevec.evaluate(pair_set, model)
                rest = rarevec.evaluate(other_two_thirds(pair_set), model)
                cells += [whole.spearman, whole.missed, rest.spearman]
            print_row(name, *cells)


if __name__ == "__main__":
    main()
