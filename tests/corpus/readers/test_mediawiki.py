"""Dumps in other languages than English."""

from xml.sax.saxutils import escape

import pytest

from tests.saved_files import read_documents

NAMESPACES = {"6": "Tập tin", "12": "Hilfe", "14": "Thể loại"}


@pytest.fixture
def read(write):
    def read(markup):
        site = "".join(f'<namespace key="{k}">{name}</namespace>' for k, name in NAMESPACES.items())
        page = f"<page><ns>0</ns><revision><text>{escape(markup)}</text></revision></page>"
        dump = f"<mediawiki><siteinfo><namespaces>{site}</namespaces></siteinfo>{page}</mediawiki>"
        return [text for _, text in read_documents(write("dump.xml", dump))]

    return read


@pytest.mark.parametrize(
    "markup",
    [
        "[[Bild:Reiher.JPG|mini|links|Ein [[Reiher]] am [[See|Ufer]]]]",
        "[[ Изображение : цапля.svg <!-- x -->|мини|200пкс]]",
        "[[图像:鹭.png|缩略图|见[http://example.org 网站]]]",
        "[[Bild:Ruf.ogg|mini|Ein\nRuf<ref>[[Buch]], S. 3</ref> {{lang|en|[[call]]}}]]",
        "[[Bild:Reiher (1900).jpg|mini|Ein [sic] ''Reiher]]",
        "[[Bild:{{PAGENAME}}.jpg|mini|Reiher]]",
        "[[Thể_loại : Chim|Diệc]]",
        "[[分类:鸟]][[Kategorija:Ptice]]",
        "\n[[Категория: Птицы|Цапля]] [[分類:鳥| ]]\n",
        "[[EN:Heron]][[be-x-old:Чапля]][[fr: Héron]][[:en:Heron]]",
        "\n[[en:Heron|Heron]]\n",
        "__KEIN_INHALTSVERZEICHNIS__ __БЕЗ_ОГЛАВЛЕНИЯ__ __无目录__ ＿＿目次非表示＿＿ __notoc__",
        "{{SORTIERUNG:Reiher}}",
        "-{H|zh-cn:软件;zh-tw:軟體}--{T|zh-cn:鹭}--{}-",
    ],
)
def test_markup_that_shows_no_running_text_is_dropped(read, markup):
    assert read(f"one {markup} two") == ["one two"]


@pytest.mark.parametrize(
    ("markup", "prose"),
    [
        ("[[Hilfe:Vögel|Hilfe]] [[:Thể loại:Chim|Vögel]] [[wikt:See|See]]", "Hilfe Vögel See"),
        ("Siehe\n* [[Reiher: Ein Film]]\n[[Psalm 1:3]]", "Siehe Reiher: Ein Film Psalm 1:3"),
        ("[[Node.png]] __init__ ____填空____", "Node.png __init__ ____填空____"),
        ("用-{zh-tw:軟體; zh-cn:[[软件]];}-写", "用软件写"),
        ("-{A|zh-hant:鷺;zh-hk:鷺鳥}-和[[鸟|-{zh-hans:鸟;zh-hant:鳥}-]]", "鷺和鸟"),
        ("3-{里}-外-{zh-hans;zh-hant|后}--{zh-cn:-{干}-净;zh-tw:乾淨}-", "3里外后干净"),
        ("Чапља (-{Ardea: rod}-) -{sr-ec:река;sr-el:reka}-", "Чапља (Ardea: rod) река"),
        ("2-{amino}-ethanol", "2-{amino}-ethanol"),
        ("# [[Reiher]] fliegen", "Reiher fliegen"),
    ],
)
def test_running_text_stays(read, markup, prose):
    assert read(markup) == [prose]


@pytest.mark.parametrize("word", ["#WEITERLEITUNG ", "#перенапр:", "＃転送", "#ail-cyfeirio "])
def test_a_redirect_that_the_dump_does_not_mark_is_skipped(read, word):
    assert read(f"{word}[[Reiher]]") == []
