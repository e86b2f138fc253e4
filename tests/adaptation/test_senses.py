import json
from dataclasses import replace

import numpy as np
import pytest

from rarevec import Edits, Meaning, Project, SettingError, Status, adapt, find_senses, read_vectors
from rarevec.adaptation import senses as finding
from tests.adaptation.homonyms import Homonyms, write_documents


@pytest.fixture(scope="module")
def homonyms(world):
    return Homonyms(world, world.folder / "homonyms.jsonl")


@pytest.fixture
def project(homonyms):
    return adapt(homonyms.corpus, homonyms.base, words=homonyms.planted)


def documents(senses):
    return [list(sense.documents) for sense in senses]


def test_each_use_gets_its_own_sense_and_each_sense_its_own_vector(world, homonyms):
    found = find_senses(homonyms.corpus, [*homonyms.planted, "absent"], homonyms.base)
    assert found.pop("absent") == []
    [rare] = found.pop("seldo")
    assert (rare.uses, rare.share, list(rare.documents)) == (12, 1, [*homonyms.topics["seldo"]])
    for word, senses in found.items():
        assert documents(senses) == homonyms.documents(word)
        for sense in senses:
            topic = homonyms.topics[word][sense.documents[0]]
            assert world.topic_of(sense.vector) == topic
            assert len(set(sense.neighbours) & set(world.topics[topic])) >= 5
            assert set(sense.examples) <= {homonyms.lines[at] for at in sense.documents}
            assert sense.examples
            assert sense.share == sense.uses / len(homonyms.topics[word])


def test_repeated_text_and_uses_beyond_the_sample_are_assigned_too(world, tmp_path):
    large = Homonyms(world, tmp_path / "large.jsonl", vimto={0: 400, 1: 150})
    copied = write_documents(large.lines + large.lines[:300], tmp_path / "copied.jsonl")
    size = len(large.lines)
    expected = [own + [at + size for at in own if at < 300] for own in large.documents("vimto")]
    assert documents(find_senses(copied, "Vimto", large.base)["Vimto"]) == expected


def test_no_context_comes_from_another_document(world, tmp_path):
    """Documents of two topics stand in turn before the word's, which are all of a third."""
    random, lines = np.random.default_rng(0), []
    for at in range(150):
        before = [" ".join(random.choice(world.topics[at % 2], 9)) for _ in range(6)]
        lines += ["\n".join(before), "vimto " + " ".join(random.choice(world.topics[2], 4))]
    base = Homonyms(world, tmp_path / "unused.jsonl").base
    found = find_senses(write_documents(lines, tmp_path / "text.jsonl"), "vimto", base)
    assert documents(found["vimto"]) == [list(range(1, 300, 2))]


def test_a_corpus_that_is_all_about_the_word_is_judged_against_the_base(homonyms, tmp_path):
    uses = [homonyms.lines[at] for at in homonyms.topics["vimto"]]
    one_sense = [homonyms.lines[at] for at in homonyms.topics["lonor"]]
    for word, lines, sizes in (("vimto", uses, [70, 40, 20]), ("lonor", one_sense, [90])):
        path = write_documents(lines, tmp_path / f"{word}.jsonl")
        assert [sense.uses for sense in find_senses(path, word, homonyms.base)[word]] == sizes


def test_the_glance_and_the_map_of_a_large_corpus_find_the_same_senses(
    homonyms, project, monkeypatch
):
    monkeypatch.setattr(finding, "_GLANCE_FROM", 0)
    monkeypatch.setattr(finding, "_SOUND_MAP", 0)
    glanced = adapt(homonyms.corpus, homonyms.base, words=homonyms.planted)
    divided = {result.word: result.senses for result in glanced.results() if result.senses}
    assert set(divided) == {"vimto", "salt lick", homonyms.kept, homonyms.moved}
    for word, senses in divided.items():
        assert [own.usage for own in senses] == [own.usage for own in project.result(word).senses]


def test_the_plain_word_has_the_commonest_sense_and_an_export_may_have_the_rest(
    world, homonyms, project, tmp_path
):
    project.export(tmp_path / "plain.txt", merge=True)
    project.export(tmp_path / "senses.txt", merge=True, senses=True)
    plain, with_senses = read_vectors(tmp_path / "plain.txt"), read_vectors(tmp_path / "senses.txt")
    kept, moved = homonyms.kept, homonyms.moved
    further = {"vimto#2": 1, "vimto#3": 2, "salt_lick#2": 9, f"{kept}#2": 5, f"{moved}#2": 7}
    assert set(with_senses.words) - set(plain.words) == set(further)
    for word, topic in (further | {"vimto": 0, "salt_lick": 8, moved: 6}).items():
        assert world.topic_of(with_senses[word]) == topic
    np.testing.assert_array_equal(with_senses[kept], homonyms.base[kept])
    assert [project.result(word).status for word in (kept, moved)] == [Status.KNOWN, Status.SHIFTED]


def test_a_known_word_can_be_given_either_sense(world, homonyms, project):
    kept, moved = homonyms.kept, homonyms.moved
    project.choose_sense(kept, 2)
    project.choose_sense(moved, 2)
    project.update()
    assert world.topic_of(project.result(kept).vector) == 5
    assert world.topic_of(project.result(moved).vector) == 7
    project.edit(kept, replace(project.edits(kept), meaning=Meaning.BASE))
    project.update()
    np.testing.assert_array_equal(project.result(kept).vector, homonyms.base[kept])


def test_names_merges_and_the_choice_outlive_saving_and_a_corpus_that_grows(
    world, homonyms, project, tmp_path
):
    project.name_sense("vimto", 1, " a  drink ")
    project.name_sense("vimto", 3, "a dance")
    project.choose_sense("vimto", 2)
    project.merge_senses("salt lick", [2, 1])
    project.update()
    project.save(path := tmp_path / "senses.rarevec")
    opened = Project.open(path)
    assert not opened.pending
    assert [sense.usage for sense in opened.result("vimto").senses] == [
        sense.usage for sense in project.result("vimto").senses
    ]
    assert opened.result("vimto").senses[2].hits == project.result("vimto").senses[2].hits != ()

    more = Homonyms(world, tmp_path / "more.jsonl", seed=2, vimto={2: 150, 10: 50})
    opened.add_corpus(more.corpus)
    opened.update()
    senses = opened.senses("vimto")
    told = [(world.topic_of(own.vector), own.name, own.is_chosen, own.uses) for own in senses]
    assert told == [
        (1, "", True, 40),
        (2, "a dance", False, 170),
        (0, "a drink", False, 70),
        (10, "", False, 50),
    ]
    assert world.topic_of(opened.vectors()["vimto"]) == 1
    assert [sense.uses for sense in opened.senses("salt lick")] == [130]
    opened.reset_senses("salt lick")
    assert opened.edits("salt lick") == Edits()
    assert [sense.uses for sense in opened.senses("salt lick")] == [80, 50]


def test_an_edit_waits_while_its_word_is_whole(world, project, tmp_path):
    project.name_sense("vimto", 3, "a dance")
    project.choose_sense("vimto", 3)
    fewer = Homonyms(world, tmp_path / "fewer.jsonl", vimto={0: 10, 2: 10})
    other = adapt(fewer.corpus, fewer.base, words="vimto")
    other.edit("vimto", project.edits("vimto"))
    assert [(sense.name, sense.is_chosen) for sense in other.senses("vimto")] == [("", False)]


def test_a_report_gives_the_senses(project, tmp_path):
    project.name_sense("salt lick", 2, "a ford")
    project.update()
    for name in ("words.json", "words.csv"):
        project.write_report(tmp_path / name, words=["salt lick"])
    [record] = json.loads((tmp_path / "words.json").read_text())
    assert [(own["name"], own["uses"]) for own in record["senses"]] == [("", 40), ("a ford", 25)]
    assert "62%; 38% a ford" in (tmp_path / "words.csv").read_text("utf-8")


def test_bad_requests_are_refused(project):
    for act, arguments, message in [
        (project.choose_sense, ("vimto", 4), "has 3 senses, and none is 4"),
        (project.choose_sense, ("vimto", "2"), "a sense's number"),
        (project.name_sense, ("lonor", 1, "x"), "only one sense"),
        (project.name_sense, ("absent", 1, "x"), "never uses"),
        (project.merge_senses, ("vimto", [2, 2]), "two or more"),
        (Project(project.base).senses, ("vimto",), "adapts to"),
    ]:
        with pytest.raises(SettingError, match=message):
            act(*arguments)
