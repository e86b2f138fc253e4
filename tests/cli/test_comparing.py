import csv
import json

import numpy as np
import pytest

from rarevec import Vectors, write_vectors
from rarevec.model.model import Model
from tests.comparison.halves import TOPICS, TRADED, lines, text

ROWS = [
    (party, line)
    for three in zip(lines(0), lines(1, traded=True), lines(2), strict=True)
    for party, line in zip(("Red", "Green", "Blue"), three, strict=True)
]


@pytest.fixture(autouse=True)
def files(write, tmp_path, monkeypatch):
    base = Model(Vectors(TOPICS[5], np.random.default_rng(0).normal(size=(15, 8))))
    monkeypatch.setattr("rarevec.model.language_pack.load_english", lambda: base)
    write_vectors(base, tmp_path / "base.vec")
    write("a.txt", text(0))
    write("b.txt", text(1, traded=True))
    write("talk.csv", "Party,year,text\n" + "".join(f"{p},1990,{line}\n" for p, line in ROWS))


def listed(run, arguments):
    status, out, messages = run(f"compare {arguments} --no-phrases --json")
    assert status == 0, messages
    return json.loads(out)


def figures(records):
    return [(r["term"], r["score"], r["p_value"], r["sides"][1]["examples"]) for r in records]


def test_the_text_shows_the_first_words_with_both_sides(run):
    status, out, messages = run("compare a.txt b.txt --no-phrases")
    first, second, _, _, *rows = out.partition("\n\nBy frequency")[0].splitlines()
    assert (status, first, second, len(rows)) == (0, "A: a.txt", "B: b.txt", 2 * 20)
    assert {row.split()[0] for row in rows[:8:2] if "*" in row} == set(TRADED)
    assert messages.startswith("Of 120 words that both sides use")


def test_json_and_both_kinds_of_file_hold_the_same(run, tmp_path):
    records = listed(run, "a.txt b.txt -o out.csv")
    assert [r["score"] for r in records] == sorted((r["score"] for r in records), reverse=True)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 120
    for row, record in zip(rows, records, strict=True):
        assert (row["term"], float(row["p adjusted"])) == (record["term"], record["p_adjusted"])
        assert int(row["uses (a.txt)"]) == record["sides"][0]["uses"]
        assert row["examples (b.txt)"].splitlines() == record["sides"][1]["examples"]
    assert listed(run, "a.txt b.txt --limit 3 -o out.json") == records[:3]
    assert json.loads((tmp_path / "out.json").read_text()) == records[:3]


def test_min_count_leaves_out_rarer_words(run):
    def fewest(record):
        return min(side["uses"] for side in record["sides"])

    frequent = {r["term"] for r in listed(run, "a.txt b.txt") if fewest(r) >= 70}
    assert {
        r["term"] for r in listed(run, "a.txt b.txt --min-count 70") if not r["reason"]
    } == frequent


def test_groups_of_rows_score_as_the_same_text_does_in_files(run, write):
    in_files = {record["term"]: record["score"] for record in listed(run, "a.txt b.txt")}
    records = listed(run, "talk.csv --by party --groups red --groups Green")
    assert {r["term"]: r["score"] for r in records} == pytest.approx(in_files, abs=0.02)
    expected = figures(records)
    assert [side["name"] for side in records[0]["sides"]] == ["Party: Red", "Party: Green"]
    years = {"Red": 1990, "Green": 2020, "Blue": None}
    write("t.jsonl", "\n".join(json.dumps({"text": t, "of": {"year": years[p]}}) for p, t in ROWS))
    _, out, messages = run("compare t.jsonl --by year --no-phrases --json")
    assert figures(json.loads(out)) == expected
    assert "700 rows with nothing under “of.year” left out" in messages


def test_one_group_is_compared_with_the_rest(run):
    first = listed(run, "talk.csv --by party --groups Green")[0]
    others = " ".join(line.lower() for party, line in ROWS if party != "Green")
    assert first["term"] in TRADED
    assert first["sides"][1]["name"] == "Party: not Green"
    assert first["sides"][1]["uses"] == others.count(first["term"])


def test_a_language_with_no_starter_does_without(run, monkeypatch):
    with_starter = listed(run, "a.txt b.txt")
    monkeypatch.setattr("rarevec.model.language_pack.load_english", pytest.fail)
    assert {r["term"] for r in listed(run, "a.txt b.txt --limit 4 --language sv")} == set(TRADED)
    with_file = listed(run, "a.txt b.txt --vectors base.vec --limit 4 --language sv")
    assert [r["score"] for r in with_file] == [r["score"] for r in with_starter[:4]]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("a.txt", 2, "Give two corpora, or one table and --by"),
        ("talk.csv a.txt --by party", 2, "Give two corpora, or one table and --by"),
        ("a.txt b.txt --groups Red", 2, "needs one table and --by"),
        ("a.txt a.txt", 1, "the same text"),
        ("a.txt base.vec", 1, "it holds vectors"),
        ("a.txt --by party", 1, "it has no columns"),
        ("talk.csv --by side", 1, "no column “side”. Choose one (--by): Party, year."),
        ("talk.csv --by year", 1, "has only the value “1990”"),
        ("talk.csv --by party", 1, "has 3 values: “Blue”, “Green”, “Red”. Name two"),
        ("talk.csv --by text", 1, "the column “text” is the text"),
        ("talk.csv --by party --groups Pink", 1, "no value “Pink”. It has “Blue”, “Green”"),
        ("talk.csv --by party --groups Red --groups red", 1, "two different groups"),
        ("talk.csv a.txt -o talk.csv", 1, "one of the inputs"),
        ("a.txt b.txt -o out.xlsx", 1, "must end in .csv or .json"),
    ],
)
def test_a_mistake_gets_a_message(run, arguments, status, message):
    ended, out, messages = run(f"compare {arguments}")
    assert (ended, out) == (status, "")
    assert message in messages
