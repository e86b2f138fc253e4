"""Online sources, lexicons and downloads on the command line."""

from dataclasses import replace
from pathlib import Path

import pytest

import rarevec
from rarevec.downloads.catalogue import catalogue
from tests.mock_server import Answer

TITLES = {'"otter"': ["River fur", "River blog", "Fur seal"], '"heron"': ["River bird"]}


def wiki(query):
    found = [{"title": title} for title in TITLES.get(query["srsearch"], [])]
    return Answer({"query": {"search": found}})


@pytest.fixture
def infer(run, write, server):
    write("base.txt", "4 2\nriver 1 0\nfur 0 1\nseal 1 1\nbird -1 0\n")
    command = f"infer -o out.txt --vectors base.txt --source mediawiki:{server.url}/api.php"
    return lambda rest: run(f"{command} --method coarse --related-words 1 --lexicon none {rest}")


def written():
    vectors = rarevec.read_vectors("out.txt")
    return {word: vectors[word].tolist() for word in vectors}


def test_a_blocked_batch_keeps_its_words_resumes_and_can_be_repeated_offline(infer, server):
    server.answer(wiki, Answer(status=403))
    status, _, messages = infer("otter heron xqzt --contact me@example.org")
    assert (status, list(written())) == (1, ["otter"])
    assert "Evidence is missing for 2 words. 127.0.0.1" in messages
    assert messages.count("blocked RareVec") == 1
    assert "no vector, because a search failed: “heron”, “xqzt”." in messages
    assert server.requests[0].agent.endswith("(me@example.org)")

    server.answer(wiki)
    status, _, messages = infer("otter heron xqzt")
    assert (status, list(written())) == (0, ["otter", "heron"])
    assert "“xqzt”. It was not found in 127.0.0.1" in messages
    asked = [request.query["srsearch"].strip('"') for request in server.requests]
    assert asked == ["otter", "heron", "heron", "xqzt"]

    assert f"{server.url}/index.php?title=River_fur" in infer("otter --explain")[1]
    infer("otter heron xqzt")
    first = Path("out.txt").read_bytes()
    assert infer("otter heron xqzt --offline")[0] == 0
    assert (Path("out.txt").read_bytes(), len(server.requests)) == (first, 4)


@pytest.mark.parametrize(
    ("flag", "content", "vector"),
    [
        ("", "", [0, 1]),
        ("--lexicon list.txt", "fur\t5\nriver\t2\nseal\t1\n", [1, 1]),
        ("--stop-words list.txt", "Fur\n", [1, 0]),
        ("--noise-words list.txt", "seal\n", [1, 0]),
    ],
)
def test_the_lexicon_and_the_word_lists_choose_the_related_word(
    infer, server, write, flag, content, vector
):
    server.answer(wiki)
    write("list.txt", content)
    assert infer(f"otter {flag}")[0] == 0
    assert written() == {"otter": vector}


def test_download_lists_the_catalogue_and_prints_where_an_item_is(
    run, server, data_folder, monkeypatch
):
    item = replace(catalogue()["card-660"], url=f"{server.url}/a.tsv", pairs=2)
    monkeypatch.setitem(catalogue(), item.name, item)
    server.answer(Answer("a\tb\t1\nc\td\t2\n"))
    assert run("download card-660")[:2] == (0, f"{data_folder / 'pairs/card-660.tsv'}\n")
    listed = {line.split()[0]: line for line in run("download")[1].splitlines()}
    assert " here " in listed["card-660"]
    assert "69 MB" in listed["glove-wiki-gigaword-50"]
    assert listed["glove-wiki-gigaword-50"].endswith("licence: PDDL")
    assert len(server.requests) == 1
