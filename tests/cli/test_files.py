import json
import signal
from pathlib import Path

import pytest
from gensim.models import KeyedVectors

from rarevec.project.contents import SavedProject
from rarevec.project.storage import write_project
from tests.saved_files import zipped


@pytest.fixture
def run(run, write):
    """Run a command among a few small files. Returns its exit status, output and messages."""
    write("vectors.txt", "otter 1 0\nheron 0.5 0.5\nstone -1 0\n")
    write("corpus.txt", "The otter swims past the willow.\n")
    write("pairs.csv", "otter,heron,4.5\notter,stone,1\n")
    write("words.txt", "otter\nheron\n")
    write("empty.txt", "")
    return run


@pytest.mark.parametrize(
    ("arguments", "facts"),
    [
        ("vectors.txt --as vectors", {"words": 3, "dim": 2}),
        ("pairs.csv", {"pairs": 2, "first": ["otter", "heron", 4.5]}),
        ("words.txt", {"words": 2, "first": "otter"}),
        (
            "corpus.txt --word The --word x",
            {"documents": 1, "tokens": 6, "types": 5, "counts": {"The": 2, "x": 0}, "left_out": []},
        ),
    ],
)
def test_info_as_json(run, arguments, facts):
    status, output, messages = run(f"info {arguments} --json")
    assert (status, json.loads(output), messages) == (0, facts, "")


def test_info_for_people(run):
    output = "words: 3\ndim: 2\notter: heron, stone\nx: not found\n"
    assert run("info vectors.txt --word otter --word x") == (0, output, "")


def test_warnings_stay_out_of_the_result(run, write):
    write("twice.txt", "a 1 2\na 3 4\n")
    status, output, messages = run("info twice.txt --json")
    assert (status, json.loads(output)["words"]) == (0, 1)
    assert messages.startswith("Warning: twice.txt: it has 1 duplicate word")


@pytest.mark.parametrize("out", ["out.bin", "out.txt --format binary"])
def test_convert(run, out):
    name = out.split()[0]
    assert run(f"convert vectors.txt {out}") == (0, "", f"Wrote 3 words × 2 to {name}.\n")
    assert KeyedVectors.load_word2vec_format(name, binary=True)["heron"].tolist() == [0.5, 0.5]


def test_the_reading_options_are_flags(run, write):
    write("two.zip", zipped({"a.txt": "a 1 2\nb 3 4\nc 5 6\n", "b.txt": "a 1 2 3\n"}))
    assert "Choose one (--member): a.txt, b.txt." in run("info two.zip")[2]
    assert run("info two.zip --member a.txt --first-words 2")[1] == "words: 2\ndim: 2\n"
    write("qa.csv", "question,answer\nWhat swims?,An otter swims.\n")
    assert "(--text-column): answer, question." in run("info qa.csv --as corpus")[2]
    assert "tokens: 2\n" in run("info qa.csv --as corpus --text-column question")[1]


def test_neither_of_the_projectors_files_may_be_an_input(run, write):
    write("a_metadata.tsv", "otter 1 0\n")
    assert "one of the inputs" in run("convert a_metadata.tsv a.tsv")[2]
    assert run("convert vectors.txt b.tsv")[0] == 0
    assert "one of the inputs" in run("convert b.tsv b_metadata.tsv --format text")[2]


@pytest.mark.parametrize(
    "command",
    [
        "train texts -o texts/a.md",
        "index index -o index",
        "infer reed --source texts -o texts/a.md",
        "infer reed --vectors b.tsv -o b_metadata.tsv --format text",
        "evaluate pairs.csv -o pairs.csv",
        "evaluate pairs.csv --source texts -o texts/a.md",
        "experiment initialization pairs.csv --corpus texts -o texts/a.md",
    ],
)
def test_no_command_overwrites_an_input(run, write, command):
    for name in ("texts/a.md", "index/meta.json", "b.tsv", "b_metadata.tsv"):
        write(name, "kept")
    status, _, messages = run(command)
    assert (status, "one of the inputs" in messages) == (1, True)


def test_info_on_a_lexicon_and_a_folder_of_sets(run, write):
    write("cilin.txt", "Aa01A01= 人 士 人物\nAa01A02= 人类 人\n")
    assert json.loads(run("info cilin.txt --word 人 --json")[1]) == {
        "words": 4,
        "senses": {"人": 2},
    }
    write("sets/mine.csv", "otter,heron,4.5\notter,stone,1\n")
    assert run("info sets")[1] == "mine: 2\n"


def test_info_on_a_project_and_a_damaged_zim_file(run, write, monitor):
    write_project(SavedProject(words=["otter", "heron"]), Path("a.rarevec"), monitor)
    assert json.loads(run("info a.rarevec --json")[1]) == {"words": 2, "files": []}
    write("cut", b"ZIM\x04" + bytes(20))
    status, _, messages = run("info cut")
    assert (status, "ZIM file" in messages) == (1, True)


def test_index_can_be_built_again(run):
    assert run("index corpus.txt -o index") == (0, "", "Indexed 1 document in index.\n")
    assert run("index corpus.txt words.txt -o index")[0] == 0
    assert run("info index") == (0, "documents: 2\n", "")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("info absent.txt", "absent.txt: there is no such file"),
        ("info empty.txt", "the file is empty"),
        ("info corpus.txt --as vectors", "not a vector file"),
        ("info corpus.txt --as pairs", "no word pairs"),
        ("info corpus.txt --as index", "not an index"),
        ("info corpus.txt --encoding klingon", "not an encoding"),
        ("convert vectors.txt vectors.txt", "one of the inputs"),
        ("convert vectors.txt absent/out.txt", "there is no folder absent"),
        ("convert corpus.txt words.txt", "not a vector file"),
        ("index corpus.txt -o words.txt", "it is a file"),
        ("index corpus.txt -o .", "one of the inputs"),
        ("index empty.txt -o index", "the file is empty"),
    ],
)
def test_an_error_is_one_line_and_changes_nothing(run, command, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, output, messages = run(command)
    assert (status, output, messages.count("\n")) == (1, "", 1)
    assert cause in messages
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_wrong_usage_has_its_own_status(run):
    status, _, messages = run("convert vectors.txt")
    assert status == 2
    assert "OUT" in messages


def test_ctrl_c_cancels_and_writes_nothing(run, monkeypatch):
    monkeypatch.setattr(
        "rarevec.vectors.files.text_rows", lambda *_: signal.raise_signal(signal.SIGINT) or b""
    )
    assert run("convert vectors.txt out.txt") == (130, "", "Cancelled.\n")
    assert not Path("out.txt").exists()
