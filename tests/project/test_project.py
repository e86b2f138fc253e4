import csv
import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

import rarevec
from rarevec import CancelledError, Edits, FileError, Monitor, Project, SettingError
from rarevec.inference.fits import with_own_fit
from rarevec.model.model import Model
from rarevec.project.listing import with_limit
from rarevec.project.refs import BaseRef
from rarevec.text.language import get_language
from tests.project.conftest import SETTINGS


def test_only_what_is_pending_is_inferred(project):
    assert (project.words, project.pending, project.update()) == (["warfarin", "=1+1"], [], [])
    project.add_words("daily  dose")
    project.edit("warfarin", Edits())
    assert project.pending == ["warfarin", "daily dose"]
    changes = project.update()
    assert [each.kind for each in changes] == ["changed", "new"]
    assert changes[0].cosine < 1
    project.settings = replace(project.settings, hits=99)
    assert [each.kind for each in project.update()] == ["unchanged"] * 3


def test_a_project_gives_what_an_inferrer_gives(project, base, notes):
    inferrer = rarevec.Inferrer(base, notes, project.settings, lexicon=rarevec.open_lexicon("none"))
    expected = inferrer.infer("warfarin", edits=project.edits("warfarin"))
    np.testing.assert_array_equal(project.result("warfarin").vector, expected.vector)


def test_a_new_corpus_lists_its_words_but_not_the_removed_ones(project, write):
    project.add_corpus(write("more.txt", "daily heparin heparin blood aspirin"), limit=2)
    assert project.words[:3] == ["warfarin", "=1+1", "heparin"]
    assert "daily" not in project.words


def test_a_corpus_that_cannot_be_read_changes_nothing(project, tmp_path):
    with pytest.raises(FileError):
        project.add_corpus(tmp_path / "absent.txt")
    assert project.pending == []


def test_cancelling_keeps_the_finished_words(project):
    class Impatient(Monitor):
        def report(self, stage, done=0, *rest):
            if (stage, done) == ("Inferring", 2):
                raise CancelledError

    project.add_words(["a", "b", "c"])
    with pytest.raises(CancelledError):
        project.update(monitor=Impatient())
    assert project.pending == ["c"]


def test_a_save_never_replaces_another_programs(project, tmp_path):
    project.save(path := tmp_path / "a.rarevec")
    other = Project.open(path)
    other.add_words("heparin")
    other.save()
    with pytest.raises(FileError, match="changed by another"):
        project.save()
    assert "heparin" in Project.open(path).words


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda project: project.result("absent"), "not one of the project's words"),
        (lambda project: project.edit("warfarin", Edits(added_words="xq")), "the base lacks it"),
        (lambda project: project.edit("warfarin", "a drug"), "edits must be Edits"),
        (lambda project: project.add_words([1]), "words must be"),
        (lambda project: setattr(project, "settings", "fine"), "settings must be"),
        (lambda project: project.save(), "no file yet"),
    ],
)
def test_a_wrong_call_is_named(project, call, message):
    with pytest.raises(SettingError, match=message):
        call(project)


def test_an_export_holds_the_words_with_a_vector(project, base, notes, tmp_path):
    project.export(tmp_path / "new.vec")
    project.export(tmp_path / "all.vec", merge=True)
    assert list(rarevec.read_vectors(tmp_path / "new.vec")) == ["warfarin"]
    assert list(rarevec.read_vectors(tmp_path / "all.vec")) == [*base, "warfarin"]
    with pytest.raises(FileError, match="one of the inputs"):
        project.export(notes)


def test_a_report_says_the_same_in_both_formats(project, base, tmp_path):
    for name in ("a.json", "a.csv"):
        project.write_report(tmp_path / name)
    record, formula = json.loads((tmp_path / "a.json").read_bytes())
    row, formula_row = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    nearest = [word for word, _ in base.most_similar(project.result("warfarin").vector)]
    assert (record["uses"], record["change"], record["neighbours"]) == (4, "changed", nearest)
    assert (row["uses"], row["change"], row["neighbours"]) == ("4", "changed", "; ".join(nearest))
    assert (formula["word"], formula_row["word"]) == ("=1+1", "'=1+1")


def test_a_recipe_pickles_after_use_and_gives_the_same_vector(project):
    recipe = project._state.recipe
    copy = pickle.loads(pickle.dumps(recipe))
    assert (copy, copy.fingerprint) == (recipe, recipe.fingerprint)
    ours, theirs = (own.open(Monitor()).infer("warfarin") for own in (recipe, copy))
    np.testing.assert_array_equal(ours.vector, theirs.vector)


def test_a_recipe_pickles_without_the_starter():
    assert len(pickle.dumps(Project(sources=[])._state.recipe)) < 10_000


def test_another_fit_outdates_the_results_and_keeps_them(project, base):
    refitted = with_own_fit(Model(base), [], get_language("en"), Monitor())
    state = project._state
    state.set_recipe(replace(state.recipe, base=BaseRef.trained(refitted, "").checked(Monitor())))
    assert project.pending == project.words
    assert project.result("warfarin").vector is not None


def test_a_limit_from_the_window_holds_for_the_corpora_that_it_was_set_for(base, write):
    project = Project(base, [], SETTINGS, lexicon="none")
    project.add_corpus(write("a.txt", "otter otter mink blood"))
    project._state.set_setup(with_limit(project._state.setup, 1))
    project.update()
    project.add_corpus(write("b.txt", "heron heron heron egret vein"))
    assert set(project.words) == {"otter", "heron", "egret"}


def test_words_are_named_in_the_same_way_everywhere(project, tmp_path):
    assert project.results("warfarin") == [project.result("warfarin")]
    assert project.export(tmp_path / "a.vec", words="warfarin") == 1
    project.write_report(tmp_path / "a.json", words="warfarin")
    assert len(json.loads((tmp_path / "a.json").read_text())) == 1
    with pytest.raises(SettingError, match="not one of the project's words"):
        project.export(tmp_path / "a.vec", words=["heparin"])
