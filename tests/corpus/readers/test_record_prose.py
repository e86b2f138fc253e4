"""A record's prose, however it is nested, cut up, escaped or mixed with ids and notices."""

import csv
import gzip
import io
import json

import pyarrow
import pytest

from rarevec import Extra, FileError, Monitor
from rarevec.corpus.files import CorpusFiles
from rarevec.file_kinds import plausible_kinds
from tests.corpus.readers.typed_samples import parquet
from tests.saved_files import read_documents as read
from tests.saved_files import workbook


def documents(path):
    return [document for _, document in CorpusFiles.find(path).documents("", Monitor())]


def table(rows):
    csv.writer(saved := io.StringIO()).writerows(rows)
    return saved.getvalue()


def node(kind, *content):
    leaves = [{"type": "text", "text": part} if isinstance(part, str) else part for part in content]
    return {"type": kind, "content": leaves}


PIECES = ["The ", "heron", "s wait."]
TREE = node("doc", node("paragraph", *PIECES), node("list", node("item", node("p", "eels hide"))))
TREES = {
    "pieces": ["The ", {"type": "bold", "text": "heron"}, "s wait.\neels hide"],
    "atlassian": TREE,
    "in-a-string": json.dumps(TREE),
    "slate": [
        {
            "type": "p",
            "children": [
                {"text": "The "},
                {"type": "link", "children": [{"text": "herons"}]},
                {"text": " wait."},
            ],
        },
        {"type": "p", "children": [{"text": "eels hide"}]},
    ],
    "quill": {"ops": [{"insert": piece} for piece in [*PIECES, "\neels hide"]]},
    "draft": {"blocks": [{"key": "k", "text": "The herons wait."}, {"text": "eels hide"}]},
    "parts": {"content_type": "text", "parts": ["The herons wait.", "eels hide"]},
    "rendered": {"rendered": "<p>The herons wait.</p><p>eels hide</p>", "protected": False},
}


@pytest.mark.parametrize("field", ["text", "description"])
@pytest.mark.parametrize("name", TREES)
def test_a_tree_is_one_text(write, monitor, name, field):
    records = [{"id": 1, field: "Plain words"}, {"id": 2, field: TREES[name]}]
    first, second = documents(write("a", json.dumps({"count": 2, "entries": records})))
    assert (first.text, second.place) == ("Plain words", "record 2")
    assert list(filter(None, second.text.split("\n"))) == ["The herons wait.", "eels hide"]


def test_an_issue_has_its_comments_and_its_summary(write, monitor):
    def issue(description, *comments):
        fields = {
            "summary": "Birds on the weir",
            "description": description,
            "status": {"description": "Open", "name": "Open"},
            "attachment": [{"content": "https://example.org/" + "a" * 200}],
            "comment": {"comments": [{"author": {"name": "Ana"}, "body": c} for c in comments]},
        }
        return {"key": "M-1", "fields": fields}

    issues = [issue(TREE), issue(None, node("doc", node("p", "Seen " * 30)), "[deleted]")]
    assert read(write("a", json.dumps({"issues": issues})), monitor) == [
        ("Birds on the weir", "The herons wait. eels hide"),
        ("Birds on the weir", " ".join(["Seen"] * 30)),
    ]


def test_a_trackers_table_is_a_corpus_and_not_pairs(write, monitor):
    rows = [["Summary", "Key", "Id", "Description"], *[["Leak", "M-1", 7, "It\ndrips"]] * 3]
    path = write("a.csv", table(rows))
    assert (plausible_kinds(path), read(path, monitor)[0]) == (["corpus"], ("Leak", "It drips"))


def test_blocks_whose_field_is_named_by_their_kind(write):
    blocks = [
        {"type": kind, kind: {"rich_text": [{"plain_text": kind}]}}
        for kind in ("quote", "paragraph")
    ]
    assert read(write("a", json.dumps({"results": blocks}))) == [("", "quote"), ("", "paragraph")]


def test_replies_are_read_to_any_depth(write):
    thread = {"text": "One", "children": [{"text": "two", "children": [{"text": "three"}]}]}
    path = write("a", json.dumps(thread))
    assert (read(path), read(path, text_column="text")) == ([("", "One two three")], [("", "One")])


def test_the_list_with_the_texts_is_found(write):
    messages = {f"m{n}": {"message": {"content": f"Reed {n}"}} for n in range(2)}
    export = {
        "about": "Yours",
        "people": [{"name": "Ana Reed " * 9}],
        "chats": [{"n": 1, "all": messages}],
    }
    assert read(write("a", json.dumps(export))) == [("", "Reed 0"), ("", "Reed 1")]


CAFE = "The café isn’t 寒い"
CELLS = {
    CAFE.encode().decode("latin-1"): CAFE,
    "The cafÃ© isnâ€™t": "The café isn’t",
    str(CAFE.encode()): CAFE,
    json.dumps(CAFE): CAFE,
    "<@U01ABCDEF> see <#C01ABCDEF|fen> <!here> <https://example.org|the map>": "see the map",
    "<@!80351110224678912> hi <:heron:1234>": "hi",
    "h2. Steps\nbq. Ask [~ana] !a b.png|width=2! [the map|https://example.org]": (
        "Steps Ask the map"
    ),
    "{panel:bgColor=#fff|title=Care}{color:red}_Wet_{color}{panel}{code:java}f(){code}": (
        "Care Wet f()"
    ),
    "[quote=Ana]Mud[/quote] [img]a.png[/img] a[i": "Mud a[i",
    **{
        text: text
        for text in ('"So" it is', "«\xa0café\xa0» AMANHÃ", "Go! a.png is {big}!", "[1] a")
    },
}


@pytest.mark.parametrize("cell", CELLS)
def test_a_cell_gives_its_prose(write, cell):
    for saved in (json.dumps({"text": cell}), table([["id", "text"], [1, cell]])):
        assert read(write("a", saved)) == [("", " ".join(CELLS[cell].split()))]


def test_records_and_plain_text_that_were_encoded_twice(write):
    assert read(write("a.jsonl", json.dumps(json.dumps({"text": CAFE})))) == [("", CAFE)]
    assert read(write("a.txt", "The cafÃ© isnâ€™t")) == [("", "The café isn’t")]


def test_notices_are_left_out_unless_they_are_kept(write):
    records = [
        {"text": "[deleted]"},
        {"text": "[ Removed by moderator ]", "title": "Eels"},
        {"text": "Ana set the topic", "subtype": "channel_topic"},
        {"text": "I deleted [it]", "type": "service"},
    ]
    path = write("a", json.dumps(records))
    assert read(path) == [("Eels", ""), ("", "I deleted [it]")]
    assert [text for _, text in read(path, keep=[Extra.NOTICES])] == [r["text"] for r in records]


WHOLE, CUT = "The heron waits and flies", "The heron waits https://t.co/a1b2c3d4e5"


@pytest.mark.parametrize(
    "saved",
    [
        '{"text": "a"}\n' * 60 + json.dumps({"text": CUT, "note_tweet": {"text": WHOLE}}),
        json.dumps(
            {
                "rest_id": "1",
                "legacy": {"full_text": CUT},
                "note_tweet": {"note_tweet_results": {"result": {"text": WHOLE}}},
            }
        ),
        table([["text", "note_tweet.text"], ["a", ""], [CUT, WHOLE]]),
    ],
    ids=["late", "web", "table"],
)
def test_a_long_tweet_needs_no_sign_of_its_cut(write, saved):
    assert read(write("a", saved))[-1] == ("", WHOLE)


ANSWERS = [[f"2024-02-0{n} 09:15", n, 100, f"The path floods {n} times."] for n in range(1, 5)]
QUESTION = "What would you like to tell us about the path?"


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    "headings",
    [
        [["StartDate", "Q1", "Progress", "Q2"], ["Start Date", "Age?", "Progress", QUESTION]],
        [["A", "B", "C", "D"], ["Day", "Age?", "Done", QUESTION], ['{"ImportId":"a"}'] * 4],
        [
            ["Start", "How old are you this year?", "Id", QUESTION],
            ["", "", "", "Open-Ended Response"],
        ],
    ],
    ids=["questions", "ids", "choices"],
)
def test_a_surveys_further_headings(write, name, headings):
    rows = headings + ANSWERS
    path = write(name, workbook(A=rows) if ".x" in name else table(rows))
    assert read(path, text_column=headings[0][3]) == [("", row[3]) for row in ANSWERS]
    assert len(read(path, text_column="4", keep=[Extra.NOTICES])) == len(rows) - 1


@pytest.mark.parametrize("first", [["NA", "NA", "NA"], ["", "", 7], ["soon", 1, "all"]])
def test_a_first_record_with_gaps_is_no_heading(write, first):
    rows = [["day", "n", "done", "text"], [*first, "Mud."], *ANSWERS]
    assert len(read(write("a.csv", table(rows)))) == 5


def test_rows_are_numbered_as_a_spreadsheet_shows_them(write):
    rows = [["id", "text"], [1, "Two\nlines"], [], [2, "Reeds"]]
    assert [row.place for row in documents(write("a.csv", table(rows)))] == ["row 2", "row 4"]
    assert documents(write("a.xlsx", workbook(A=rows, B=rows)))[-1].place == "sheet “B”, row 4"


@pytest.mark.parametrize("compression", ["none", "snappy", "zstd"])
def test_parquet(write, compression):
    texts = [f"Reed {n}" for n in range(150)]
    saved = parquet(compression, n=list(range(150)), body=texts, picture=[b"\xff"] * 150)
    for path in (write("a", saved), write("b.gz", gzip.compress(saved))):
        found = [(row.text, row.place, row.read_fields()["n"]) for row in documents(path)]
        assert found == [(text, f"row {n + 1}", str(n)) for n, text in enumerate(texts)]


def test_parquets_column_is_chosen_as_a_tables_is(write):
    path = write("a", parquet(question=["What swims?"], answer=[b"An otter"]))
    with pytest.raises(FileError, match="several columns hold text"):
        read(path)
    assert read(path, text_column="answer") == [("", "An otter")]


def test_parquet_with_nested_columns_and_times(write):
    talk = [{"role": "user", "content": "What swims?"}, {"role": "guide", "content": "An otter"}]
    times = pyarrow.array([10**9 + 1], pyarrow.timestamp("ns", "Europe/Paris"))
    rows = documents(write("a", parquet(messages=[talk], vector=[[0.5]], at=times)))
    assert [(row.text, row.place) for row in rows] == [(turn["content"], "row 1") for turn in talk]


def test_parquet_that_is_cut_or_unpacks_without_end(write, monkeypatch):
    saved = parquet("zstd", text=["a " * 20_000] * 200)
    with pytest.raises(FileError, match="incomplete or damaged"):
        read(write("a", saved[:-9]))
    monkeypatch.setattr("rarevec.files.archives.FREE_EXPANSION", 1_000_000)
    with pytest.raises(FileError, match="unpacks to over 500 times"):
        read(write("b", saved))


def test_a_tree_without_end(write):
    tree = "a"
    for _ in range(120):
        tree = node("doc", tree)
    with pytest.raises(FileError, match="nested over 100 deep"):
        read(write("a.json", json.dumps({"id": 1, "text": tree})))
