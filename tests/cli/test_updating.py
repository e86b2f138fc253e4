import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from rarevec import (
    FileError,
    Monitor,
    Project,
    RareVecWarning,
    Vectors,
    read_vectors,
    write_vectors,
)
from rarevec.project.storage import FORMAT_VERSION, read_project
from tests.project.records import execute

FIXTURES = Path(__file__).parents[1] / "fixtures"
INFER = "infer --vectors base.vec --source notes.jsonl --method fine --lexicon none"


def documents(word, *titles):
    return "".join(json.dumps({"title": title, "text": word}) + "\n" for title in titles)


@pytest.fixture
def made(run, write, tmp_path):
    words = ["blood", "clot", "vein", "dose", "tablet", "song"]
    matrix = np.random.default_rng(0).normal(size=(6, 4))
    write_vectors(Vectors(words, matrix), tmp_path / "base.vec")
    write("notes.jsonl", documents("warfarin", "Blood clot", "Vein clot", "Tablet dose"))
    assert run(f"{INFER} warfarin --exclude-word vein --project a.rarevec -o first.vec")[0] == 0
    return tmp_path / "a.rarevec"


def test_with_nothing_pending_the_file_is_left_alone(run, made):
    before = made.read_bytes()
    status, _, said = run("update a.rarevec -o again.vec")
    assert (status, made.read_bytes()) == (0, before)
    assert "0 needed inferring" in said
    assert Path("again.vec").read_bytes() == Path("first.vec").read_bytes()


def test_new_documents_bring_words_and_keep_the_earlier_ones_and_their_edits(run, made, write):
    write("more.jsonl", documents("warfarin heparin", "Vein dose", "Dose"))
    status, _, said = run("update a.rarevec --add more.jsonl -o out.vec --report report.json")
    report = {each["word"]: each for each in json.loads(Path("report.json").read_bytes())}
    assert status == 0
    assert [(word, each["change"]) for word, each in report.items()] == [
        ("warfarin", "changed"),
        ("heparin", "new"),
    ]
    assert "vein" not in [each["word"] for each in report["warfarin"]["related"]]
    old, new = (read_vectors(name)["warfarin"] for name in ("first.vec", "out.vec"))
    cosine = old @ new / np.linalg.norm(old) / np.linalg.norm(new)
    assert report["warfarin"]["cosine_to_earlier"] == pytest.approx(cosine, abs=1e-3)
    assert f"warfarin ({cosine:.2f})" in said
    assert Project.open(made).pending == []


def test_a_corpus_that_grew_brings_its_new_words(run, made, write):
    more = write("more.jsonl", documents("heparin", "Dose"))
    run("update a.rarevec --add more.jsonl")
    more.write_text(documents("heparin aspirin", "Dose"))
    assert run("update a.rarevec")[0] == 0
    assert Project.open(made).words == ["warfarin", "heparin", "aspirin"]


def test_infer_adds_to_a_project_that_exists(run, made, write):
    assert run("infer heparin --project a.rarevec")[0] == 0
    project = Project.open(made)
    assert (project.words, project.pending) == (["warfarin", "heparin"], [])
    assert project.edits("warfarin").excluded_words == {"vein"}
    write("other.vec", "1 2\na 1 2\n")
    status, _, said = run("infer x --vectors other.vec --project a.rarevec")
    assert (status, "another name" in said) == (1, True)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("update absent.rarevec", "absent.rarevec"),
        ("update notes.jsonl", "not a RareVec project"),
        ("update a.rarevec --add absent.txt", "absent.txt"),
        ("update a.rarevec -o notes.jsonl", "one of the inputs"),
        ("update a.rarevec -o a.rarevec", "Give each its own"),
        ("update a.rarevec --report a.txt", ".csv or .json"),
        ("update a.rarevec --merge", "Give -o too"),
        ("infer x --project notes.jsonl", "not a RareVec project"),
    ],
)
def test_a_fault_is_one_message_and_changes_nothing(run, made, tmp_path, command, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, said = run(command)
    assert (status, message in said) == (1, True), said
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("has_corpus", [True, False])
def test_the_first_released_fixture_is_updated(run, write, tmp_path, monitor, has_corpus):
    path = Path(shutil.copy(FIXTURES / "version-1.rarevec", tmp_path))
    before = read_project(path, monitor)
    if has_corpus:
        write("texts/notes.jsonl", documents("Take warfarin daily.", "Blood clot", "Vein clot"))
    status, _, said = run("update version-1.rarevec -o out.vec --report report.csv")
    after = read_project(path, monitor)
    assert status == 0, said
    assert "warfarin" in read_vectors("out.vec")
    assert (after.words[:2], "daily" in after.words) == (before.words[:2], False)
    assert after.work["warfarin"].edits == before.work["warfarin"].edits
    assert execute(path, "PRAGMA user_version") == [(FORMAT_VERSION,)]


@pytest.mark.parametrize("name", ["drugs.rarevec", "drugs-2.rarevec"])
def test_a_project_of_each_version_keeps_all_its_work(run, tmp_path, wordnet, name):
    """The window of release 0.1 saved the first. The second is that, saved as version 2."""
    shutil.copytree(FIXTURES / "0.1/project", tmp_path, dirs_exist_ok=True)
    shutil.copy(FIXTURES / "drugs-2.rarevec", tmp_path)
    before = read_project(tmp_path / name, Monitor())
    assert before.work["zorvexan"].senses[0].summary.startswith("From contexts 63%, titles 25%")
    assert before.work["quillarin"].edits.definition == "a drug that stops clots"
    assert [each.name for each in before.setup.benchmarks.sets] == ["pairs.csv"]
    assert before.setup.benchmarks.report.scores
    with pytest.warns(RareVecWarning, match="earlier starter"):
        project = Project.open(tmp_path / name)
    assert project.pending == project.words
    assert (project.result("zorvexan").vector == before.work["zorvexan"].senses[0].vector).all()

    assert run(f"update {name} -o out.vec")[0] == 0
    after = read_project(tmp_path / name, Monitor())
    assert list(read_vectors("out.vec")) == [word.replace(" ", "_") for word in before.words]
    assert (after.suggested, after.selected) == (before.suggested, before.selected)
    assert after.setup.benchmarks.report == before.setup.benchmarks.report
    assert all(after.work[word].edits == work.edits for word, work in before.work.items())


def test_a_corpus_that_has_moved_takes_the_place_of_the_lost_one(run, made):
    Path("elsewhere").mkdir()
    Path("notes.jsonl").rename("elsewhere/renamed.jsonl")
    status, _, said = run("infer warfarin --add-word song --project a.rarevec")
    assert (status, "notes.jsonl" in said.splitlines()[-1]) == (1, True)
    assert run("update a.rarevec --add elsewhere/renamed.jsonl")[0] == 0
    assert run("infer warfarin --add-word song --project a.rarevec")[0] == 0
    assert Project.open(made).result("warfarin").fine_tuning.words[0] == "song"


def test_sources_that_are_not_searched_are_not_named_as_the_projects(run):
    assert run("infer otter --project g.rarevec")[0] == 0
    assert "Its sources are: glossary." in run("update g.rarevec --remove other")[2]


def test_a_source_can_be_removed(run, made):
    assert "Its sources are: notes.jsonl" in run("update a.rarevec --remove other")[2]
    assert run("update a.rarevec --remove notes.jsonl")[0] == 0
    assert Project.open(made).result("warfarin").hits == ()


def test_a_named_setting_is_taken_even_if_it_is_the_default(run, made):
    run("infer warfarin --hits 20 --project a.rarevec")
    run("infer warfarin --hits 100 --project a.rarevec")
    settings = Project.open(made).settings
    assert (settings.hits, settings.method) == (100, "fine")


def test_vectors_are_not_added_as_a_corpus(run, made):
    before = made.read_bytes()
    status, _, said = run("update a.rarevec --add first.vec")
    assert (status, "holds vectors" in said, made.read_bytes()) == (1, True, before)


def test_a_script_cannot_write_over_a_document_of_its_corpus(made, tmp_path):
    (tmp_path / "papers").mkdir()
    (document := tmp_path / "papers" / "a.txt").write_text("warfarin dose")
    project = Project.open(made)
    project.add_corpus(tmp_path / "papers")
    for write_over in (project.save, project.export):
        with pytest.raises(FileError, match="input"):
            write_over(document)
    assert document.read_text() == "warfarin dose"


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("", "infer --missing-from b.txt --limit 1 --project", "otter mink stoat heron"),
        ("", "infer --missing-from a.txt --limit 1 --project", "otter mink stoat"),
        ("--limit 1", "update --add b.txt --limit 2", "otter heron egret"),
    ],
)
def test_the_limits_of_one_corpus_leave_the_words_of_another(
    run, made, write, first, second, words
):
    write("a.txt", "otter blood\n" * 3 + "mink vein\n" * 2 + "stoat dose\n")
    write("b.txt", "heron clot\n" * 9 + "egret song\n" * 8 + "ibis dose\n")
    assert run(f"{INFER} --missing-from a.txt {first} --project b.rarevec")[0] == 0
    assert run(f"{second} b.rarevec")[0] == run("update b.rarevec")[0] == 0
    assert {result.word for result in Project.open("b.rarevec").results()} == set(words.split())
