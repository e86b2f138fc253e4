"""How right `rarevec adapt` is: known words are renamed in real corpora, and must be found again.

The same hidden words are also given to `rarevec infer`, with the corpus as its source.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median

import rarevec
from benchmarks import common, planting
from rarevec import (
    Confidence,
    Inference,
    InferenceSettings,
    Inferrer,
    Monitor,
    ReadOptions,
    Vectors,
)
from rarevec.inference.confidence import RANKED_WORDS
from rarevec.text.language import get_language
from rarevec.text.words import underscored

Judged = defaultdict[Confidence | None, list[bool]]


def translated_lines(path: Path, language: str) -> list[list[str]]:
    """Without those that a translator left in English, which adapting would set aside."""
    own, english = (get_language(code).stop_words for code in (language, "en"))
    lines = common.token_lines([path], language)
    return [line for line in lines if sum((word in own) - (word in english) for word in line) >= 0]


def measure(
    path: Path, base: Vectors, language: str, folder: Path, judged: dict[str, Judged]
) -> list[object]:
    planted = planting.plant(translated_lines(path, language), base, language=language)
    text = common.write_lines(planted.lines, folder / f"{path.stem}.txt")
    names = [name for band in planted.hidden.values() for name in band]
    options, monitor = ReadOptions(language=language), Monitor(on_warning=lambda _: None)
    project = rarevec.adapt(text, base, words=names, options=options, monitor=monitor)
    adapted = project.vectors()
    inferrer = Inferrer(base, text, InferenceSettings(language=language))

    def median_rank(method: str, results: Sequence[Inference | None], truths: list[str]) -> str:
        found = planting.ranks([each and each.vector for each in results], truths, base)
        for result, rank in zip(results, found, strict=True):
            is_right = rank <= min(len(base), RANKED_WORDS) / 1000
            judged[method][result and result.confidence].append(is_right)
        return f"{median(found):,.0f}" if len(found) >= 10 else "–"

    phrases = {underscored(word) for word in project.words if " " in word}
    cells: list[object] = [f"{sum(map(len, planted.lines)):,}"]
    for band in planted.hidden.values():
        ours = median_rank("adapt", list(map(project.result, band)), list(band.values()))
        searched = median_rank("infer", inferrer.infer_all(band), list(band.values()))
        cells.append(f"{ours} ({searched})")
    shares = (
        planting.twins_found(planted, adapted),
        planting.swaps_found(planted, adapted, base),
        planting.moved(planted.frequent, adapted, base),
        planting.crowding(planted.frequent, adapted, base, phrases),
        planting.crowding(planted.frequent, adapted, base),
    )
    return cells + [f"{mean(each):.1%}" if len(each) >= 10 else "–" for each in shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="files or folders")
    parser.add_argument("--language", default="en")
    parser.add_argument("--vectors", type=Path, help="the base, in place of the starter")
    arguments = parser.parse_args()
    judged: dict[str, Judged] = {method: defaultdict(list) for method in ("adapt", "infer")}
    with common.scratch_folder() as folder:
        vectors, language = arguments.vectors, arguments.language
        base = rarevec.read_vectors(vectors) if vectors else rarevec.load_starter(language)
        bands = (f"Rank, {band} uses" for band in planting.BANDS)
        columns = (
            "Corpus",
            "Tokens",
            *bands,
            "Twins",
            "Swapped",
            "Moved",
            "Crowding",
            "With phrases",
        )
        common.print_header("Planted words, with infer in brackets", *columns)
        for path in arguments.corpora:
            common.print_row(path.name, *measure(path, base, language, folder, judged))
    common.print_header("Right, of the hidden words at each confidence", "Command", *Confidence)
    for method, by_level in judged.items():
        rates = (by_level[level] for level in Confidence)
        common.print_row(method, *(f"{mean(x):.0%} of {len(x):,}" if x else "–" for x in rates))


if __name__ == "__main__":
    main()
