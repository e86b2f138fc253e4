import json

import pytest

from rarevec import ChoiceError, FileError, ReadOptions
from rarevec.files.queries import read_queries

QUERIES = ["salt marsh", "otters, herons", "salt marsh"]
LOG = 'user,Search term,hits\nann,salt marsh,3\nbob,"otters, herons",0\n,,\neve,salt marsh,3\n'
RECORDS = [{"id": "q1", "request": {"query": query}} for query in QUERIES]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", "salt marsh\r\n\r\n otters, herons \r\nsalt marsh"),
        ("wide.txt", "\n".join(QUERIES).encode("utf-16")),
        ("log.csv", LOG),
        ("titled.csv", f"Searches in May\n\n{LOG}"),
        ("numbered.tsv", "".join(f"{at}\t{query}\n" for at, query in enumerate(QUERIES))),
        ("log.jsonl", "\n".join(map(json.dumps, RECORDS))),
        ("list.json", json.dumps(QUERIES)),
    ],
)
def test_queries_are_read_in_order_with_their_repeats(write, name, content):
    assert read_queries(write(name, content)) == QUERIES


def test_a_log_with_several_columns_of_text_needs_one_named(write):
    log = write("log.csv", "ann,salt marsh\nbob,otter\n")
    with pytest.raises(ChoiceError, match="several columns"):
        read_queries(log)
    assert read_queries(log, ReadOptions(text_column="2")) == ["salt marsh", "otter"]


def test_a_column_that_the_log_lacks_is_refused(write):
    with pytest.raises(ChoiceError, match="no column “body”"):
        read_queries(write("log.csv", LOG), ReadOptions(text_column="body"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.txt", "\n \n", "no queries"),
        ("counts.csv", "date,hits\n2024-01-02,3\n", "several columns"),
        ("book.txt", "otter " * 100_000, "the limit"),
        ("cut.jsonl", '{"query": "otter"}\n{"query": ', "not valid JSON"),
    ],
    ids=["empty", "no text", "long", "cut"],
)
def test_a_file_that_is_no_list_of_queries_is_refused(write, name, content, message):
    with pytest.raises(FileError, match=message):
        read_queries(write(name, content))
