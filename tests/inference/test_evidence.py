"""A result's evidence is packed, and behaves as if it were not."""

import copy
import dataclasses
import pickle

import pytest

from rarevec import Edits, Inference, Project
from rarevec.inference import evidence
from tests.inference.topics import TOPICS, Local, inferrer, topical


def details(inference):
    tuning = inference.fine_tuning
    return inference.hits, inference.related, tuning.words, tuning.moves, tuning.path().tolist()


def test_fused_shows_the_papers_tuning_but_works_it_out_only_when_asked(monkeypatch):
    base, edits, tuned = topical(), Edits(added_words=TOPICS[1][0]), []
    tune = evidence.tune_related
    monkeypatch.setattr(evidence, "tune_related", lambda *given: tuned.append(1) or tune(*given))
    fused, fine = (inferrer(base, [Local()], method=each) for each in ("fused", "fine"))
    result = fused.infer("otter", edits=edits)
    assert (len(result.hits), tuned) == (5, [])
    assert result.fine_tuning.moves
    assert (details(result), tuned) == (details(result), [1])
    assert details(result) == details(fine.infer("otter", edits=edits))


@pytest.mark.parametrize(
    "duplicate", [copy.copy, dataclasses.replace, lambda each: pickle.loads(pickle.dumps(each))]
)
def test_a_copy_has_all_the_evidence_and_not_the_base(duplicate):
    result = inferrer(topical(), [Local()]).infer("otter")
    assert type(duplicate(result)) is Inference
    assert details(duplicate(result)) == details(result)
    assert b"Vectors" not in pickle.dumps(result)


def test_related_words_and_their_tuning_outlive_their_source(write, tmp_path, monitor):
    notes = write("notes.txt", "The zorvex swims in the cold river.\nA zorvex eats fish.")
    project = Project(sources=[notes])
    project.add_words("zorvex")
    project.update()
    project.save(tmp_path / "a.rarevec")
    notes.unlink()
    opened = Project.open(tmp_path / "a.rarevec", monitor=monitor)
    assert details(opened.result("zorvex"))[1:] == details(project.result("zorvex"))[1:]
