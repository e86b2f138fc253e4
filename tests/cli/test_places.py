"""A passage names its page, and what a reader leaves out is counted, wherever the text goes."""

import json
import random
import re

import pytest

import rarevec
from rarevec import Extra, FileError, LeftOut, Monitor, Project, ReadOptions, SettingError
from rarevec.comparison.ordering import KeyedCorpus, sorted_by_content
from rarevec.contexts.concordance import quote_uses
from rarevec.corpus.document import Document, DocumentStream
from rarevec.corpus.readers import choosing
from rarevec.corpus.readers.choosing import FORMATS
from rarevec.corpus.wrapping import with_lines_joined
from rarevec.monitor import unheard
from rarevec.retrieval.passages import CutCorpus

PAGES = 12


def read_pages(file):
    """A form feed ends a page, perhaps within a line. A page's opening "#" is a header."""
    pages = file.text().read().split("\f")
    for number, page in enumerate(pages, 1):
        if page.startswith("#") and file.leaves_out(Extra.FURNITURE, f"Header {number % 2}"):
            page = page[1:]
        elif page.startswith("#"):
            page = f"header {page[1:]}"
        yield Document(page, "Rivers", number > 1, place=f"page {number}" * (len(pages) > 1))


@pytest.fixture
def folder(write, monkeypatch):
    """Each word of a page has the page's number. The last page is empty."""
    monkeypatch.setattr(choosing, "start_reading", lambda f: DocumentStream("", read_pages(f)))
    rng, gaps = random.Random(0), [" "] * 60 + ["  ", "\u00a0", " é ", "\n"]
    pages = [
        "#" + "".join(f"w{number}x{rng.choice(gaps)}" for _ in range(rng.randint(1, 900)))
        for number in range(1, PAGES + 1)
    ]
    write("texts/a.txt", "\f".join([*pages, ""]))
    return write("texts/b.txt", "an otter with no page").parent


def in_order(corpus, monitor):
    return sorted_by_content([KeyedCorpus.read(corpus.files, monitor)], monitor)[0]


@pytest.mark.parametrize("rewrite", [lambda c, _: c, in_order, with_lines_joined])
def test_each_use_names_its_own_page(folder, rewrite):
    corpus = rewrite(rarevec.read_corpus(folder), Monitor())
    for number in range(1, PAGES + 1):
        uses = quote_uses(corpus, [f"w{number}x"], Monitor(), limit=1000)
        assert {use.citation for use in uses} == {f"Rivers, a.txt, page {number}"}
    assert [use.location for use in quote_uses(corpus, ["otter"], Monitor())] == ["b.txt"]


def test_each_word_of_a_searched_passage_is_on_its_own_page(folder):
    passages = CutCorpus(rarevec.read_corpus(folder))
    for number in range(len(passages)):
        for word in re.finditer(r"w(\d+)x", passages.text(number)):
            assert passages.place(number, word.start()) == f"page {word[1]}"


def test_an_index_and_a_trial_name_the_page(folder):
    [hit] = rarevec.build_index(folder).search("w7x", 5)
    assert (hit.title, hit.location) == ("Rivers", "a.txt, page 7")
    assert len(rarevec.build_index(folder).search("rivers", 5)) == 2
    assert rarevec.try_synonyms(folder, "w7x", []).before[0].place == "page 7"


def test_what_is_left_out_is_counted_and_can_be_kept(folder, run):
    examples = ("Header 1", "Header 0")
    for _ in ("read", "cached"):
        corpus = rarevec.read_corpus(folder)
        assert corpus.left_out == (LeftOut(Extra.FURNITURE, PAGES, examples, False),)
    assert corpus.count("header") == 0
    assert "left out: furniture, 12 pieces (--keep furniture)\n    Header 1" in run("info texts")[1]
    facts = json.loads(run("info texts --keep furniture --word header --json")[1])
    assert (facts["counts"], facts["left_out"][0]["is_kept"]) == ({"header": PAGES}, True)


def test_a_named_format_overrules_the_name_and_the_content(write, run):
    page = write("a.html", "<html><p>otter")
    assert rarevec.read_corpus(page, options=ReadOptions(format="text")).words[0] == "html"
    table = write("a.txt", "kind,says\nmammal,An otter swims in the river\n")
    assert '"mammal": 0' in run("info a.txt --read-as CSV --word mammal --json")[1]
    with pytest.raises(FileError, match="it is not a PDF document"):
        rarevec.read_corpus(table, options=ReadOptions(format="pdf"))
    assert re.search(r"is not a format.*csv.*--read-as", run("info a.txt --read-as cvs")[2])
    with pytest.raises(SettingError, match=r"“menus” is not a kind.*furniture"):
        ReadOptions(keep=["menus"])


@pytest.mark.parametrize("format", FORMATS, ids=lambda format: format.name)
def test_any_text_in_any_format_is_read_or_refused(write, format):
    for at, text in enumerate(["An otter swims.\n", "<a><b>otter</b></a>", '{"a": 1', "a,b\n1"]):
        path, options = write(f"{at}.txt", text), ReadOptions(format=format.name)
        try:
            assert rarevec.read_corpus(path, options=options, monitor=unheard()).tokens
        except FileError as error:
            assert error.details.path == path  # noqa: PT017 (either outcome is right)


def test_a_project_stores_the_options_and_its_results_depend_on_them(write, tmp_path):
    path = write("a.txt", "The zorvex swims.")
    project = Project(rarevec.Vectors(["the", "swims"], [[1, 0], [0, 1]]), sources=[])
    for options in (ReadOptions(), ReadOptions(keep="senders"), ReadOptions(format="markdown")):
        project.add_corpus(path, options=options)
        project.save(tmp_path / "p.rarevec")
        project = Project.open(tmp_path / "p.rarevec")
        [stored] = project._state.recipe.corpora
        assert (stored.options.keep, stored.options.format) == (options.keep, options.format)
        assert project.pending == ["zorvex"]
        project.update()


def test_search_senses_and_reports_name_the_page(folder, write, run):
    write("texts/b.txt", "The otter swims in the river.\f The zorvex lowers a fever.\nIt helps.")
    assert run("adapt texts/b.txt --project p.rarevec --report r.json")[0] == 0
    report = {row["word"]: row for row in json.loads((folder.parent / "r.json").read_text())}
    assert report["zorvex"]["example_sources"] == ["Rivers, b.txt, page 2"]
    assert "Rivers (b.txt, page 2, document 0" in run("search p.rarevec zorvex")[1]
    assert "a fever.  [Rivers, b.txt, page 2]" in run("senses p.rarevec zorvex")[1]


def test_a_file_with_nothing_but_what_is_left_out_says_so_only_if_it_is_alone(write, monitor):
    menu = write("site/menu.jsonl", '{"text": "[deleted]"}\n{"text": "[removed]"}\n')
    with pytest.raises(FileError, match=r"no prose.*keep.*notices"):
        rarevec.read_corpus(menu)
    assert rarevec.read_corpus(menu, options=ReadOptions(keep=["notices"])).tokens == 2
    write("site/otter.txt", "An otter swims.")
    assert rarevec.read_corpus(menu.parent, monitor=monitor).tokens == 3
    assert not monitor.warnings
