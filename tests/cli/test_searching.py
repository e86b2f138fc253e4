import json
import re

import numpy as np
import pytest

from rarevec import TextEncoder, find_passages
from tests.retrieval.library import Library

BASE = "--vectors library.bin"


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path)


def test_a_corpus_its_project_and_the_function_give_the_same_hits(run, library, write):
    write("queries.txt", "\ufeffbraekwater\r\n\r\nnets, quay\r\n")
    status, out, _ = run(
        f"search library.jsonl zorvex --queries queries.txt {BASE} --limit 3 --json"
    )
    records, queries = json.loads(out), ["zorvex", "braekwater", "nets, quay"]
    assert (status, [record["query"] for record in records]) == (0, queries)
    expected = find_passages(library.corpus, queries, library.file, limit=3)
    for record, result in zip(records, expected, strict=True):
        found = [(hit["document"], hit["title"], hit["passage"]) for hit in record["hits"]]
        assert found == [(hit.document, hit.title, hit.passage) for hit in result.hits]
    assert run(f"adapt library.jsonl {BASE} --project p.rarevec")[0] == 0
    assert run("search p.rarevec zorvex --queries queries.txt --limit 3 --json")[1] == out

    out = run("search p.rarevec 'braekwater \x1b[2J' --like 0 --limit 1")[1]
    assert "so it was searched for “breakwater”" in out
    assert re.search(r"  1. Tides \(library.jsonl, .*document 240, passage 240, score ", out)
    assert "By spelling: breakwater" in out
    assert "\n\nLike passage 0\n" in out
    assert "\x1b" not in out


def test_adapt_and_update_write_the_same_encoder(run, library, tmp_path):
    assert (
        run(f"adapt library.jsonl {BASE} --encoder a --documents a.npy --project p.rarevec")[0] == 0
    )
    assert run("update p.rarevec --encoder b")[0] == 0
    for name in "ab":
        vectors = TextEncoder.load(tmp_path / name).encode(library.texts)
        assert vectors == pytest.approx(np.load(tmp_path / "a.npy"), abs=1e-5)


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("search texts", 2, "Give a query"),
        ("search texts otter --limit 0", 2, "--limit"),
        ("search texts otter --query-language German", 1, "--query-language"),
        ("search texts --queries absent.txt", 1, "absent.txt"),
        ("adapt texts --encoder texts", 1, "texts"),
        ("adapt texts --encoder texts/a.txt", 1, "a.txt"),
        ("adapt texts/a.txt --encoder mine", 1, "would be lost"),
        ("adapt texts --documents out.csv", 1, ".npy"),
    ],
)
def test_a_bad_command_is_refused_before_the_work(run, write, cache, command, status, message):
    kept = write("texts/a.txt", "An otter swims."), write("mine/notes.txt", "An otter swims.")
    found, _, err = run(command)
    assert (found, message in err) == (status, True)
    assert {path.read_text() for path in kept} == {"An otter swims."}
    assert not (cache / "adapted").exists()
