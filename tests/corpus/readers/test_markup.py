import csv
import html
import io
import json
import random

import pytest

from rarevec.corpus.readers.markup import without_markup
from tests.saved_files import read_documents as read


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("One.<br /><br />T<b>w</b>o &amp; caf&#233;\nend", "One.\nTwo & café\nend"),
        ('<div class="a">One<script>f()</script><!-- b --></div><p>Two', "One\nTwo"),
        ("<jats:title>Aim</jats:title><jats:p>H<jats:sub>2</jats:sub>O</jats:p>", "Aim\nH2O"),
        ("&lt;i&gt;Ardea&lt;/i&gt; &amp;amp; others", "Ardea & others"),
        ("<code>&lt;b&gt;a&lt;/b&gt;</code> if a<b in a <script>", "<b>a</b> if a<b in a <script>"),
        ('See <a href="https://example.org">the cut', "See the cut"),
        ('Use <script src="a.js"> in R&notes, <e1>once</e1>.', "Use   in R&notes,  once ."),
    ],
)
def test_markup_is_dropped(field, text):
    assert without_markup(field) == text


@pytest.mark.parametrize(
    "text",
    [
        "p<0.05 and a<b and c>d <3",
        "<s> List<int> <unk> </s>",
        "Put it in the <title> tag",
        "R&D &notaword; ?a=1&copy=2 <a@example.org>",
    ],
)
def test_text_stays_text(text):
    assert without_markup(text) == text


def test_escaped_text_comes_back():
    chance = random.Random(1)
    for _ in range(200):
        text = "".join(chance.choices("<>&\"'ab/;#é", k=12))
        assert without_markup(f"<p>{html.escape(text)}</p>") == text


def test_cells_and_fields_alike(write):
    record = {"title": "<i>Ardea</i>", "text": "One<br>two"}
    csv.writer(table := io.StringIO()).writerows([record, record.values()])
    for saved in (table.getvalue(), json.dumps(record)):
        assert read(write("a", saved)) == [("Ardea", "One two")]
