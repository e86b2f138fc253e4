import csv
import json
import threading

import numpy as np
import pytest

import rarevec
from rarevec import (
    CancelledError,
    Edits,
    FileError,
    Hit,
    Inferrer,
    Monitor,
    Project,
    ReadOptions,
    SettingError,
    Status,
    Vectors,
    adapt,
    read_corpus,
)
from rarevec.adaptation.adapter import Adapter
from rarevec.adaptation.model import Naming, adapted_model
from rarevec.adaptation.trained import trained_vectors
from rarevec.contexts.indexed import indexed
from rarevec.inference.paper import SET_ASIDE
from rarevec.model.model import Model
from rarevec.terms.stored import terms_of


@pytest.fixture
def project(world):
    return adapt(world.corpus, world.base)


def shares(result):
    return {each.evidence: each.share for each in result.shares}


def test_new_and_shifted_words_get_their_topics_and_all_others_stay_exactly(world, adapted):
    vectors = adapted.vectors()
    assert world.shifted in adapted.words
    assert [world.topic_of(vectors[w]) for w in ("zorvex", "quillo", world.shifted)] == [0, 1, 2]
    assert adapted.result(world.shifted).status == Status.SHIFTED
    changed = (vectors.matrix[: len(world.base)] != world.base.matrix).any(axis=1)
    assert np.array(world.base.words)[changed].tolist() == [world.shifted]


def test_examples_are_whole_sentences_as_written(world, adapted):
    result = adapted.result("quillo")
    assert [read.hit.snippet for read in result.hits] == world.lines[-3:]
    assert set(result.shares[0].words) <= set(world.topics[1])


def test_infer_leaves_the_shifted_word_alone(world):
    assert Inferrer(world.base, world.corpus).infer(world.shifted).status == Status.KNOWN


def test_either_meaning_can_be_chosen_for_any_word_and_is_saved(world, project, tmp_path):
    ordinary = world.topics[5][0]
    project.add_words(ordinary)
    project.edit(world.shifted, Edits(meaning="base"))
    project.edit(ordinary, Edits(meaning="corpus"))
    project.save(tmp_path / "a.rarevec")
    project = Project.open(tmp_path / "a.rarevec")
    assert len(project.update()) == 2
    vectors = project.vectors()
    np.testing.assert_array_equal(vectors[world.shifted], world.base[world.shifted])
    assert project.result(ordinary).status == Status.SHIFTED
    assert world.topic_of(vectors[ordinary]) == 5
    assert not np.allclose(vectors[ordinary], world.base[ordinary], atol=0.01)
    with pytest.raises(SettingError, match="base, corpus"):
        Edits(meaning="mine")


def test_a_word_has_the_same_vector_in_any_list(world, adapted):
    alone = adapt(world.corpus, world.base, words="quillo", min_count=1000)
    assert "zorvex" not in alone.words
    first, second = (project.result("quillo").vector for project in (alone, adapted))
    np.testing.assert_allclose(first, second, atol=1e-5 * np.linalg.norm(second))


def test_boilerplate_counts_once(world, adapted, write):
    notice = f"Quillo {' '.join(world.topics[7][:8])}."
    results = [
        adapt(write(f"{n}.txt", "\n".join(world.lines + [notice] * n)), world.base).result("quillo")
        for n in (1, 300)
    ]
    assert [world.topic_of(each.vector) for each in results] == [1, 1]
    assert all("4 distinct uses" in each.summary for each in results)


def test_exclusions_take_uses_words_and_contexts_away(world, project):
    before = project.result("quillo")
    leading = before.shares[0].words[0]
    project.edit("quillo", Edits(excluded_hits=before.hits[0].hit, excluded_words=leading))
    after = project.update()[0].after
    assert "2 distinct uses" in after.summary
    assert after.hits[0].dropped
    assert leading not in after.shares[0].words
    project.edit("quillo", Edits(excluded_evidence="contexts"))
    assert "contexts" not in shares(project.update()[0].after)


def test_a_phrase_has_its_own_contexts_and_an_unused_word_is_inferred_as_ever(world, write):
    lines = [
        f"{a} salt marsh {b}" for a, b in zip(world.topics[4], world.topics[4][1:], strict=False)
    ]
    corpus = write("a.txt", "\n".join(world.lines + lines))
    project = adapt(
        corpus, world.base, words=["salt marsh", f"{world.topics[6][0]}s", "zorvex lake"]
    )
    assert [world.topic_of(project.result(word).vector) for word in project.words[:3]] == [4, 6, 0]


class Dictionary:
    name = "dictionary"

    def __init__(self, *senses):
        self.senses = senses

    def search(self, word, limit, monitor):
        return [Hit(word, " ".join(sense), self.name) for sense in self.senses]


def learned(text, world, stop_words):
    trained = trained_vectors(text, Monitor())
    return adapted_model(text, lambda: trained, Model(world.base), stop_words, Monitor())


def test_the_fitting_sense_counts_and_less_the_more_the_word_is_used(world):
    model = learned(indexed(read_corpus(world.corpus), Monitor()), world, {"the", "of", "is"})

    def infer(word, *topics):
        source = Dictionary(*(world.topics[topic][:4] for topic in topics))
        adapter = Adapter(model, Inferrer(world.base, source), Naming(), Monitor())
        return next(adapter.infer([(word, Edits())]))

    rare, frequent, wrong = infer("quillo", 8, 1, 9), infer("zorvex", 8, 0), infer("quillo", 8)
    assert [read.dropped for read in rare.hits[-3:]] == [SET_ASIDE, None, SET_ASIDE]
    assert shares(rare)["definitions"] > 1.5 * shares(frequent)["definitions"] > 0
    assert "definitions" not in shares(wrong)
    assert [world.topic_of(each.vector) for each in (rare, frequent, wrong)] == [1, 0, 1]


def test_a_word_that_the_base_seldom_saw_is_refined(world):
    seldom = world.topics[4][1]
    counts = [2 if word == seldom else 5000 for word in world.base]
    project = adapt(world.corpus, Vectors(world.base.words, world.base.matrix, counts))
    assert project.result(seldom).status == Status.REFINED


def test_the_report_has_old_and_new_neighbours_and_examples(world, adapted, tmp_path):
    adapted.write_report(tmp_path / "a.json")
    first = json.loads((tmp_path / "a.json").read_text())[0]
    assert set(first["neighbours"]) <= set(world.topics[2])
    assert set(first["base_neighbours"]) <= set(world.topics[3])
    assert len(first["neighbours"]) == len(first["base_neighbours"]) == 10
    assert len(first["examples"]) == 3
    assert all(world.shifted in example for example in first["examples"])
    adapted.write_report(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["base neighbours"] == "; ".join(first["base_neighbours"])


@pytest.mark.parametrize(
    "text", ["zorvex", "zorvex\nquillo", "the zorvex", "1999", "the of", "zorvex {0}", "{0}"]
)
def test_the_smallest_corpora(world, write, text):
    corpus = write("a.txt", text.format(world.topics[0][0]))
    vectors = adapt(corpus, world.base, options=ReadOptions()).vectors()
    np.testing.assert_array_equal(vectors.matrix[: len(world.base)], world.base.matrix)
    assert np.isfinite(vectors.matrix).all()
    if text == "zorvex {0}":
        assert world.topic_of(vectors["zorvex"]) == 0


def test_what_is_not_a_corpus_is_refused(world, tmp_path):
    with pytest.raises(FileError, match="holds vectors"):
        adapt(world.file, world.base)
    rarevec.build_index(world.corpus, tmp_path / "index")
    with pytest.raises(FileError, match="it is an index"):
        adapt(tmp_path / "index", world.base)


@pytest.mark.parametrize("stage", ["Finding repeated", "Finding abbreviations", "Fitting"])
def test_a_cancelled_run_is_followed_by_one_with_the_usual_vectors(world, adapted, stage):
    monitor = Monitor(lambda progress: progress.stage.startswith(stage) and monitor.cancel())
    with pytest.raises(CancelledError):
        adapt(world.corpus, world.base, monitor=monitor)
    again = adapt(world.corpus, world.base, monitor=Monitor(on_warning=lambda _: None))
    np.testing.assert_array_equal(again.vectors().matrix, adapted.vectors().matrix)


@pytest.mark.parametrize("stage", ["Counting terms", "Counting contexts", "Fitting", "Inferring"])
def test_an_error_that_is_kept_holds_no_threads(world, write, monkeypatch, stage):
    """A notebook keeps the last error. BLAS has one thread for as long as those threads live."""
    monkeypatch.setattr("rarevec.monitor._REPORT_INTERVAL", 0)
    before = set(threading.enumerate())

    def interrupt(progress):
        names = {thread.name.split("_")[0] for thread in set(threading.enumerate()) - before}
        is_here = threading.current_thread() in before
        if is_here and progress.stage.startswith(stage) and "rarevec-blocks" in names:
            raise CancelledError

    corpus = write("a.txt", "\n".join(world.lines[:60]))
    with pytest.raises(CancelledError) as kept:
        adapt(corpus, world.base, monitor=Monitor(interrupt, lambda _: None))
    assert kept.tb
    assert set(threading.enumerate()) <= before


def test_progress_is_one_bar_that_never_goes_back(world):
    seen = []
    adapt(world.corpus, world.base, monitor=Monitor(seen.append))
    shares = [progress.done / progress.total for progress in seen]
    assert (shares, shares[0] < 0.2, shares[-1]) == (sorted(shares), True, 1)
    assert seen[-1].seconds_left is not None


def test_the_bar_of_a_later_update_does_not_wait_for_learning(project):
    seen = []
    project.edit("zorvex", Edits(excluded_words="the"))
    project.update(monitor=Monitor(seen.append))
    assert seen[-1].done == seen[-1].total


def test_evidence_is_made_only_when_it_is_asked_for(world, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("rarevec.inference.paper.read_titles", pytest.fail)
        project = adapt(world.corpus, world.base)
        project.export(world.folder / "out.txt")
    assert len(project.result("zorvex").hits) == 6


def test_a_capitalised_word_with_a_row_of_its_own_keeps_it(world):
    name, base = world.shifted.capitalize(), world.base
    cased = Vectors([*base, name], [*base.matrix, base.matrix[0]], [5000] * (len(base) + 1))
    project = adapt(world.corpus, cased, words=name)
    assert [project.result(w).status for w in (name, world.shifted)] == ["known", "shifted"]


@pytest.mark.parametrize("is_written", [False, True])
def test_case_variants_shift_with_their_word_in_the_export(world, write, tmp_path, is_written):
    """A variant goes along if the base has it in the same meaning, or if the corpus writes it."""
    name, base = world.shifted.capitalize(), world.base
    old = base[world.topics[7][0] if is_written else world.shifted]
    cased = Vectors([*base, name], [*base.matrix, old], [5000] * (len(base) + 1))
    corpus = write("a.txt", "\n".join(world.lines).replace(world.shifted, name, 9 * is_written))
    adapt(corpus, cased).export(tmp_path / "out.bin", merge=True)
    exported = rarevec.read_vectors(tmp_path / "out.bin")
    assert world.topic_of(exported[name]) == 2
    assert exported.similarity(name, world.shifted) > 0.99


def test_a_corpus_given_twice_lists_the_same_words(world, write):
    rare = [f"{a} zib{a} {b}" for a, b in zip(world.topics[4], world.topics[5], strict=True)]
    notices = [f"Ask {world.topics[6][0]} of plimvat."] * 30
    copies = [write(name, "\n".join(world.lines + rare + notices)) for name in ("a.txt", "b.txt")]
    once, twice = adapt(copies[0], world.base), adapt(copies, world.base)
    assert {"quillo", "plimvat"} <= set(once.words)
    assert not [word for word in twice.words if word.startswith("zib")]
    assert sorted(twice.words) == sorted(once.words)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_words_and_phrases_with_no_use_left_raise_no_warning(world, write):
    """Every "who" is in capitals, and "zorvex quillo" is nowhere."""
    lines = [f"The {word} of the WHO is here." for word in world.topics[4]]
    corpus = terms_of(
        read_corpus(write("a.txt", "\n".join(world.lines + lines))), None, Monitor()
    ).corpus
    assert (corpus.count("who"), corpus.count("WHO")) == (0, len(lines))
    adapter = Adapter(learned(corpus, world, set()), Inferrer(world.base, []), Naming(), Monitor())
    _, result = adapter.infer([("zorvex quillo", Edits()), ("of the", Edits())])
    assert f"{len(world.lines + lines):,} distinct uses" in result.summary


def test_a_base_that_was_trained_on_the_same_text_gives_no_high_confidence(world):
    """It agrees with the contexts that it was made from, which proves nothing."""
    base = rarevec.train(world.corpus, rarevec.TrainingSettings(dim=20, epochs=3, min_count=4))
    assert adapt(world.corpus, base, words="quillo").result("quillo").chance < 0.4


def test_a_base_that_shares_few_words_with_the_corpus_gives_low_confidence(world):
    few = Vectors(world.base.words[:10], world.base.matrix[:10])
    assert {result.confidence for result in adapt(world.corpus, few).results()} <= {"low", None}
