"""`infer_edited` is lazy and keeps the order, and a batch changes no word's result."""

from itertools import count, cycle, islice

import pytest

from rarevec import CancelledError, Edits, Inferrer, Monitor, load_starter
from rarevec.inference import inferrer as module
from rarevec.inference.inferrer import infer_edited
from tests.inference.topics import Local, Remote, assert_alike, inferrer, topical


@pytest.fixture(autouse=True)
def stopped_clock(monkeypatch):
    monkeypatch.setattr(module, "monotonic", lambda: 0)


def test_a_result_is_the_same_in_any_batch(write, monitor):
    text = "zorvex thins the blood\nthe quellin swims in the river\nzorvex and quellin eat fish"
    infer = Inferrer(load_starter(), write("notes.txt", text))
    words = ["zorvex", "river", "quellin fur", "hosptial", "", "zorvex quellin", "zorvex"] * 5
    edits = [Edits(), Edits(added_words="drug"), Edits(excluded_words="blood")]
    edited = list(zip(words, cycle(edits)))

    alone = [infer.infer(word, edits=edits) for word, edits in edited]
    assert_alike(infer_edited(infer, edited, monitor), alone)
    assert_alike(infer_edited(infer, edited[:3:-1], monitor), alone[:3:-1])


def words_pulled_for_the_first(sources):
    numbers = count()
    words = ((f"otter{number}", Edits()) for number in numbers)
    results = infer_edited(inferrer(topical(), sources), words, Monitor())
    assert next(results).word == "otter0"
    return next(numbers)


def test_a_batch_is_one_word_if_a_source_is_not_local_or_searching_is_slow(monkeypatch):
    assert words_pulled_for_the_first([Local()]) == 64
    assert words_pulled_for_the_first([Local(), Remote()]) == 1
    monkeypatch.setattr(module, "monotonic", count().__next__)
    assert words_pulled_for_the_first([Local()]) == 1


@pytest.mark.parametrize("method", ["fine", "fused"])
@pytest.mark.parametrize("word", ["otter", "rivba"])
def test_it_reports_no_progress_for_words_but_can_be_cancelled(method, word):
    infer, told = inferrer(topical(), [Local()], method=method), []
    infer.infer("otter")
    monitor = Monitor(told.append)
    results = infer_edited(infer, cycle([(word, Edits())]), monitor)
    assert (len(list(islice(results, 40))), told) == (40, [])
    monitor.cancel()
    with pytest.raises(CancelledError):
        list(islice(results, 65))
