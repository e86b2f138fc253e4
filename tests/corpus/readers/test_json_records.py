import json
import random

import pytest

from rarevec import FileError
from rarevec.files.reading import ChoiceError
from tests.saved_files import read_documents as read

DOCUMENTS = [("Otter", "It swims."), ("Heron", "It waits.")]
RECORDS = [{"id": 7, "title": title, "text": text} for title, text in DOCUMENTS]
LAYOUTS = {
    "list": RECORDS,
    "wrapped": {"version": "1.0", "data": RECORDS},
    "wrapped-twice": {"took": 3, "hits": {"total": 2, "hits": [{"_source": r} for r in RECORDS]}},
    "by-id": dict(enumerate(RECORDS)),
    "nested": [{"id": 1, "user": {"name": "me"}, "page": record} for record in RECORDS],
    "article": [{"id": 1, "article": {"title": a, "body": b}} for a, b in DOCUMENTS],
    "pandas": {key: {n: r[key] for n, r in enumerate(RECORDS)} for key in RECORDS[0]},
    "columns": {key: [record[key] for record in RECORDS] for key in RECORDS[0]},
    "split": {"columns": list(RECORDS[0]), "data": [list(each.values()) for each in RECORDS]},
    "answer": {"status": 200, "message": "success", "data": RECORDS},
    "questions": {"data": [{"title": a, "context": b, "question": b * 9} for a, b in DOCUMENTS]},
    "tokens": [{"title": title, "text": text.split()} for title, text in DOCUMENTS],
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(write, name, indent):
    assert read(write("a.txt", json.dumps(LAYOUTS[name], indent=indent))) == DOCUMENTS


@pytest.mark.parametrize(
    "text", ['["a b", "c d"]', '[["a", "b"], ["c", "d"]]', '"a b"\n["c", "d"]']
)
def test_bare_texts(write, text):
    assert read(write("a.json", text)) == [("", "a b"), ("", "c d")]


def test_a_list_of_texts_is_known_by_its_content(write):
    assert read(write("a.txt", json.dumps(["a\ncafé", "b c"]))) == [("", "a café"), ("", "b c")]


def test_wikiextractors_two_forms_agree(write):
    text = "AT&amp;T &lt;templatestyles src=&quot;a.css&quot; /&gt;calls."
    record = {"id": "1", "revid": "2", "url": "u", "title": "Phone", "text": text}
    plain = f'<doc id="1" url="u" title="Phone">\nPhone\n\n{text}\n</doc>\n'
    expected = [("Phone", "AT&T calls.")]
    assert read(write("a", json.dumps(record))) == read(write("b", plain)) == expected


def test_uneven_lines(write, monitor):
    lines = r"""
        {"Title": "An\notter", "Text": "caf\u00e9 \ud83d"}
        {"content": ["two lines", "of it"], "title": 1984}

        {"deleted": true}
        {"text": null}
    """
    expected = [("An otter", "café ?"), ("1984", "two lines of it"), ("", "")]
    assert read(write("a", lines), monitor) == expected
    assert "1 record with no “Text”" in monitor.texts[0]


def test_a_record_with_paragraphs_and_other_lists_is_one_document(write):
    record = {"title": "Otter", "text": ["It swims.", "It dives."], "links": [{"to": "x"}]}
    assert read(write("a", json.dumps(record))) == [("Otter", "It swims. It dives.")]


def test_a_records_tags_are_not_taken_for_the_records(write):
    record = {"story": "It swims past the willow.", "tags": [{"label": "otter"}]}
    assert read(write("a", json.dumps(record))) == [("", "It swims past the willow.")]


def test_fields_can_be_chosen(write):
    path = write("a", '{"q": "What swims?", "a": {"long": "An otter does."}}')
    with pytest.raises(ChoiceError) as asked:
        read(path)
    assert asked.value.details.choices == ("a.long", "q")
    assert read(path, text_column="a.long", title_column="q") == [("What swims?", "An otter does.")]


@pytest.mark.parametrize("seed", range(12))
def test_blocks_may_end_anywhere(write, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr("rarevec.corpus.readers.json_records._BLOCK_SIZE", chance.randint(8, 40))
    texts = ["".join(chance.choices('a"\\]},😀é', k=chance.randint(1, 30))) for _ in range(30)]
    records = [{"n": [-1.5e-7, True, None], "text": text} for text in texts]
    saved = json.dumps(records, indent=1) if seed % 2 else "\n".join(map(json.dumps, records))
    assert [text for _, text in read(write("a.json", saved))] == texts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"text": "a"}\n{"text": "b', "line 2: it is not valid JSON"),
        ('{"text": "a\n{"text": "b"}\n', "line 1: it is not valid JSON"),
        ('{"text": "a"}\n' * 40_000 + "{oops}", "line 40001: it is not valid JSON"),
        ('[{"text": "a"},\n', "it breaks off"),
        ('// exported\n{"text": "a"}', "line 1: it is not valid JSON"),
        ('{"id": 1}', "no column holds text"),
    ],
    ids=["cut", "cut-line", "late", "cut-list", "comment", "no-text"],
)
def test_faults_are_named(write, text, message):
    with pytest.raises(FileError, match=message):
        read(write("a.jsonl", text))
