"""The rows of a concordance, against plain Python over the same lines."""

import random

import pytest

from rarevec import Monitor, ReadOptions, read_corpus
from rarevec.contexts.use_list import UseList, UseOrder


def uses_of(path, forms, **options):
    return UseList.of_forms(read_corpus(path, options=ReadOptions(**options)), forms, Monitor())


@pytest.mark.parametrize("order", UseOrder)
def test_every_use_is_quoted_once_and_in_order(write, monkeypatch, order):
    monkeypatch.setattr("rarevec.contexts.use_list._QUOTED_AT_ONCE", 50)
    chance, words = random.Random(0), ["reed", "bed", "reedbed", "eel", "ant", "yew"]
    lines = [chance.choices(words, k=chance.randint(1, 14)) for _ in range(200)]
    expected = [
        (line[:at], form, line[at + len(form) :])
        for line in lines
        for at in range(len(line))
        for form in (["reed", "bed"], ["reedbed"])
        if line[at : at + len(form)] == form
    ]
    keys = {
        UseOrder.TEXT: lambda use: 0,
        UseOrder.LEFT: lambda use: use[0][::-1][:5],
        UseOrder.FORM: lambda use: use[1],
        UseOrder.RIGHT: lambda use: use[2][:5],
    }
    # Dashes are no tokens, so a use's share of the tokens does not tell where it is written.
    text = "\n".join("— — — — " + " ".join(line) for line in lines)
    uses = uses_of(write("a.txt", text), ["reed bed", "reedbed"])
    rows = list(uses.sorted(order))
    found = [(use.before.split()[4:], use.word.split(), use.after.split()) for use in rows]
    assert found == sorted(expected, key=keys[order])
    assert len(found) > 200
    assert uses.sorted(order, reverse=True)[0] == rows[-1]


def test_forms_that_begin_at_one_place_are_one_use(write):
    path = write("a.txt", "A reed bed, a reed. Reed beds!")
    uses = uses_of(path, ["reed", "reed bed", "Reed"])
    assert [use.word for use in uses] == ["reed bed", "reed", "Reed"]
    assert list(uses_of(path, ["heron"]).sorted(UseOrder.LEFT)) == []


def test_a_form_s_count_tells_which_uses_were_counted(write):
    path = write("a.txt", "The zone otter.com is up. Its zone “otter.com” is a sea-holly-bed.")
    assert len(uses_of(path, {"zone otter.com": 2})) == 2
    assert [use.before for use in uses_of(path, {"zone otter.com": 1})] == ["The "]
    assert [use.word for use in uses_of(path, {"holly-bed": 1})] == ["sea-holly-bed"]


def test_each_use_in_a_chinese_line_has_its_own_context(write):
    uses = uses_of(
        write("a.txt", "恒星很亮，行星围绕恒星运动，我们观测恒星。"), ["恒星"], language="zh"
    )
    rows = [(use.before[-2:], use.word, use.after[:2]) for use in uses.sorted(UseOrder.LEFT)]
    assert rows == [("", "恒星", "很亮"), ("观测", "恒星", "。"), ("围绕", "恒星", "运动")]


def test_a_row_with_no_title_is_named_by_its_row(write):
    uses = uses_of(
        write("a.csv", "title,text\nRivers,An otter swims.\n,An otter rests."), ["otter"]
    )
    assert [use.document for use in uses] == ["Rivers", "a.csv, row 3"]
