"""A floor under adapting: the starter's words are renamed in real text, and must be found again."""

from statistics import mean, median

import rarevec
from benchmarks import common, labelled, planting
from rarevec.inference.confidence import STATED_RATES


def test_planted_words_in_the_sample(tmp_path):
    base = rarevec.load_starter()
    planted = planting.plant(list(common.token_lines([rarevec.sample_corpus()])), base)
    text = common.write_lines(planted.lines, tmp_path / "a.txt")
    # A rare word may stand only in a repeated heading, which counts once and is not listed.
    project = rarevec.adapt(text, min_count=2, words=planted.hidden["2–3"])
    adapted, medians, right = project.vectors(), [], {level: [] for level in rarevec.Confidence}
    for band in planted.hidden.values():
        ranks = planting.ranks([adapted[name] for name in band], list(band.values()), base)
        medians.append(median(ranks))
        for name, rank in zip(band, ranks, strict=True):
            right[project.result(name).confidence].append(rank <= 100)
    assert medians[0] <= 30
    assert medians[1] <= 1000
    assert mean(planting.twins_found(planted, adapted)) >= 0.85
    assert mean(planting.swaps_found(planted, adapted, base)) >= 0.85
    assert mean(planting.moved(planted.frequent, adapted, base)) <= 0.1
    assert mean(planting.crowding(planted.frequent[::5], adapted, base)) <= 0.1
    assert mean(right["low"]) < STATED_RATES["medium"] <= mean(right["medium"])
    assert mean(right["high"]) >= STATED_RATES["high"]


def test_names_of_diseases_that_people_grouped(shared):
    folder = shared / "data" / "labelled"
    concepts = labelled.disease_names(folder / "disease-names.jsonl")
    project = rarevec.adapt(folder / "disease-corpus.jsonl.xz", words=concepts)
    assert labelled.score_names(concepts, project.vectors())[0] >= 78
