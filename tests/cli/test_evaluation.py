import json
from pathlib import Path

import pytest

from rarevec import SourceError
from rarevec.search.local_index import LocalIndex

# German has no lexicon, so that these do not depend on WordNet.
SMALL = "--vectors base.txt --language de"
SEARCH = f"{SMALL} --source corpus.jsonl"


@pytest.fixture(autouse=True)
def inputs(write):
    write("base.txt", "river 1 0 0\nfur 0 1 0\nstone 0 0 1\nwillow 1 1 0\n")
    documents = ({"title": title, "text": "An otter and its fur."} for title in ("River", "Fur"))
    write("corpus.jsonl", "\n".join(map(json.dumps, documents)))
    write("sets/pairs.csv", "otter,willow,9\nriver,willow,5\nriver,stone,1\n")


def test_words_are_inferred_only_when_asked(run):
    status, output, _ = run(f"evaluate sets/pairs.csv {SMALL} --json")
    (score,) = json.loads(output)
    assert (status, score["name"], score["pairs"], score["missed"]) == (0, "pairs", 3, 1)
    assert (score["spearman"], score["spearman_covered"], score["interval"]) == (0, None, None)
    _, output, _ = run(f"evaluate sets {SEARCH} --method coarse")
    assert output.splitlines()[3].split()[:6] == ["pairs", "coarse", "3", "0.00", "100.0", "100.0"]


def test_the_default_is_the_starter_and_no_source(run, write):
    write("rare.csv", "pettifogger,river,1\nriver,stone,2\n")
    status, output, messages = run("evaluate rare.csv --method context --json")
    assert (status, json.loads(output)[0]["missed"], messages) == (0, 1, "")


def test_a_failed_source_fails_the_command_which_still_prints_json(run, monkeypatch):
    def fail(*_):
        raise SourceError("the disk is away.")

    monkeypatch.setattr(LocalIndex, "search", fail)
    status, output, messages = run(f"evaluate sets {SEARCH} --json")
    assert status == 1
    assert json.loads(output)[0]["failures"] == ["corpus.jsonl failed: the disk is away."]
    assert "Warning: corpus.jsonl failed: the disk is away." in messages


def test_methods_and_other_vectors_are_compared(run, write):
    write("many.csv", Path("sets/pairs.csv").read_text() * 10)
    write("other/base.txt", "otter 1 0\nwillow -1 0\nriver 0 1\nstone 0 1\n")
    command = f"evaluate many.csv {SEARCH} --method coarse --base-alone --compare other/base.txt"
    status, output, messages = run(f"{command} --json -o out.tex")
    alone, coarse, other = json.loads(output)
    assert [each["method"] for each in (alone, coarse, other)] == [
        "base alone",
        "coarse",
        "base.txt",
    ]
    assert [each["spearman"] for each in (coarse, other)] == pytest.approx([100, -100])
    assert coarse["p"]["base.txt"] == other["p"]["coarse"] < 0.01
    assert (status, "“coarse” is best" in messages) == (0, True)
    assert Path("out.tex").read_text().count(r"\begin{table}") == 2


def test_published_rows_appear_only_on_request(run, write):
    write("MayoSRS.csv", "".join(f"river,fur,{n}\n" for n in range(101)))
    assert "published" not in run(f"evaluate MayoSRS.csv {SMALL}")[1].lower()
    assert "published: SemLand" in run(f"evaluate MayoSRS.csv {SMALL} --published")[1]
    (score,) = json.loads(run(f"evaluate MayoSRS.csv {SMALL} --published --json")[1])
    assert score["published"]["fine"] == {"spearman": 22.9, "missed_percent": 0}


def test_hidden_words_need_no_pairs(run):
    status, output, _ = run(f"evaluate --hide 5 {SEARCH} --method coarse --json")
    (result,) = json.loads(output)  # "fur" is hidden, and its only title word is "river".
    assert (status, result["words"], result["missed"], result["cosine"]) == (0, 1, 0, 0)


def test_an_experiment_prints_and_writes_its_table(run):
    status, output, _ = run(f"experiment hits sets {SEARCH} --value 2 --value 1 --json -o out.md")
    (table,) = json.loads(output)
    assert (status, [row["m"] for row in table["rows"]]) == (0, [1, 2])
    assert "| fine | 2 |" in Path("out.md").read_text()


def test_an_english_experiment_searches_the_glossary_unless_told_otherwise(run):
    command = "experiment hits sets --vectors base.txt --lexicon none --value 5 --json"
    assert run(command)[:2] == (0, run(f"{command} --source glossary")[1])


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate", "--hide 200"),
        ("evaluate sets --hide 9", "no pairs"),
        ("evaluate sets -o sets/pairs.csv", "one of the inputs"),
        ("evaluate sets -o out.txt", ".csv, .md or .tex"),
        (f"experiment hits sets {SEARCH} -o sets/pairs.csv", "one of the inputs"),
        (f"experiment hits sets {SEARCH} --jobs 0", "jobs must be at least 1"),
        (f"experiment hits sets {SMALL} --source absent.txt", "absent.txt"),
        ("experiment hits sets --no-glossary", "needs a source"),
        (f"experiment hits sets {SMALL}", "needs a source"),
        ("experiment hits sets --jobs 2 --scheduler tcp://127.0.0.1:1", "--jobs is for this"),
        ("experiment initialization sets --corpus corpus.jsonl --refine", "settings of inference"),
        ("experiment initialization sets --corpus corpus.jsonl --dim 0 --language de", "dim must"),
    ],
)
def test_a_fault_is_one_message(run, command, message):
    status, output, messages = run(command)
    assert (status, output, messages.count("\n")) == (1, "", 1)
    assert message in messages
