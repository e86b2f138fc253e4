import csv

import pytest

import rarevec
from rarevec import FileError, Monitor
from rarevec.project.story import tell_story
from rarevec.samples import SUGGESTED_WORD, Sample, open_sample


def rows_of(sample):
    with sample.path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_each_sample_is_written_once_and_is_read_without_a_warning(data_folder):
    samples = {sample: open_sample(sample, Monitor()) for sample in Sample}
    written = {path: path.stat().st_mtime_ns for path in data_folder.rglob("*.*")}
    assert {sample: open_sample(sample, Monitor()) for sample in Sample} == samples
    assert written == {text.path: text.path.stat().st_mtime_ns for text in samples.values()}
    rarevec.read_corpus(samples[Sample.VECTORS].path, monitor=(monitor := Monitor()))
    assert not monitor.warnings
    compared = samples[Sample.COMPARE]
    rows = rows_of(compared)
    assert not [row for row in rows if "[[" in row["text"] or "References" in row["title"]]
    for word in compared.suggestion.split(", "):
        assert len({row[compared.column] for row in rows if f" {word} " in row["text"]}) == 4


def test_the_suggested_word_is_new_and_its_fine_tuning_is_worth_watching(data_folder):
    sample, starter = open_sample(Sample.WORD, Monitor()), rarevec.load_starter()
    assert sample.suggestion == SUGGESTED_WORD not in starter
    result = rarevec.Inferrer(starter, [sample.path, "glossary"]).infer(SUGGESTED_WORD)
    assert len({read.hit.title for read in result.hits} & {r["title"] for r in rows_of(sample)}) > 2
    tuning = result.fine_tuning
    assert len(tuning.moves) >= 15
    assert len(tuning.violations(0)) > 1
    assert tuning.violations(-1) == []
    nearest = rarevec.overlay(starter, [result]).most_similar(SUGGESTED_WORD)[:5]
    assert all(word.rstrip("s").endswith("ane") for word, _ in nearest)  # They are all alkanes.


def test_so_it_is_when_the_sample_is_adapted_to_as_in_the_window(data_folder):
    project = rarevec.Project.for_corpus(open_sample(Sample.WORD, Monitor()).path)
    project.add_words([SUGGESTED_WORD])
    project.update([SUGGESTED_WORD])
    state = project._state
    replay = tell_story(state.words[SUGGESTED_WORD].result, state.recipe, None, Monitor()).replay
    assert replay.last >= 15
    assert replay.tuning.converged
    nearest = project.vectors().most_similar(SUGGESTED_WORD)[:3]
    assert all(word.rstrip("s").endswith("ane") for word, _ in nearest)


def test_a_data_folder_that_cannot_be_made_is_named(data_folder):
    data_folder.write_text("A file is in its way.")
    with pytest.raises(FileError, match="RAREVEC_DATA"):
        open_sample(Sample.GLOSSARY, Monitor())
