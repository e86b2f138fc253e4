import sys

import pytest

from rarevec import FileError, Hit, ReadOptions, open_source

writer = pytest.importorskip("libzim.writer", reason="the extra “zim” is not installed")

ARTICLES = {
    "Zorvex": "<p>This drug thins the blood.<sup class='reference'>[1]</sup></p><p>Zorvex is new.",
    "Blood clot": "<script>zorvex()</script><p>Clots harm.</p><ul><li><b>Zorv</b>ex &amp; rest "
    "help.</li></ul><p>See zorvex.</p>",
    "Salt marsh": "<p>A wetland.</p>",
    "華法林": "<p>華法林是一種抗凝血藥物。</p>",
    "计算机": "<p>计算机是机器。</p>",
    "Kitchen": "<p>The marsh has no salt.</p>",
    "Coast": "<p>Salted marshes.</p><p>A salt-marsh's edge.</p>",
    "Orgue": "<p>L'organe vital.</p><p>Des organes.</p>",
    "Generation": "<p>Generations generate.</p>",
    "Donor": "<p>Many gave, in a long list of gifts that were made over the years.</p>"
    "<table><tr><td>Ann</td><td>Most generous</td></tr></table>",
    **{f"Connection {number}": "<p>Connect the connections.</p>" for number in range(12)},
    "Tissue": "<p>The body has many kinds of it, and one of them is called connective.</p>",
    "カワウソ": "<p>ニホンカワウソはかわいい。</p>",
    "Leaflet.pdf": "%PDF-1.4 leaflet",
    **{f"River {number}": "<p>An otter lives here.</p>" for number in range(12)},
}


class Article(writer.Item):
    def __init__(self, title):
        super().__init__()
        self.title = title

    def get_path(self):
        return self.title.replace(" ", "_")

    def get_title(self):
        return self.title

    def get_mimetype(self):
        return "application/pdf" if self.title.endswith(".pdf") else "text/html"

    def get_contentprovider(self):
        head = f"<head><meta charset='utf-8'><title>{self.title}</title></head>"
        return writer.StringProvider(f"<html>{head}<body>{ARTICLES[self.title]}</body></html>")

    def get_hints(self):
        return {writer.Hint.FRONT_ARTICLE: True}


class LeafletText(writer.IndexData):
    def has_indexdata(self):
        return True

    def get_title(self):
        return "Leaflet"

    get_content = get_keywords = get_title

    def get_wordcount(self):
        return 1


def make(path, *, indexed=True):
    with writer.Creator(path).config_indexing(indexed, "eng") as creator:
        for title in ARTICLES:
            article = Article(title)
            if title.endswith(".pdf"):
                article.get_indexdata = LeafletText
            creator.add_item(article)
        creator.add_redirection(
            "Zorvex_XR", "Zorvex XR", "Zorvex", {writer.Hint.FRONT_ARTICLE: True}
        )
    return path


@pytest.fixture(scope="module")
def zim(tmp_path_factory):
    return make(tmp_path_factory.mktemp("zim") / "wiki.zim")


def test_an_article_gives_its_lead_for_its_own_word_and_passages_for_others(zim, monitor):
    assert set(open_source(zim).search("zorvex", 10, monitor)) == {
        Hit("Zorvex", "This drug thins the blood.\nZorvex is new.", "wiki.zim", "Zorvex"),
        Hit("Blood clot", "Zorvex & rest help.\nSee zorvex.", "wiki.zim", "Blood_clot"),
    }


@pytest.mark.parametrize(
    ("word", "found"),
    [
        ("otter", 10),
        ("salt_marsh", 2),
        ("華法林", 1),
        ("华法林", 1),
        ("計算機", 1),
        ("抗凝血", 1),
        ("かわいい", 1),
        ("xqzt", 0),
        ("otter OR zorvex", 0),
        ("*", 0),
    ],
)
def test_words_are_searched_as_text_up_to_the_limit(zim, monitor, word, found):
    assert len(open_source(zim).search(word, 10, monitor)) == found


@pytest.mark.parametrize(
    ("word", "found"),
    [
        ("salt marsh", {"Salt marsh": "A wetland.", "Coast": "A salt-marsh's edge."}),
        ("generous", {"Donor": "Most generous"}),
        ("generated", {}),
        ("otters", {}),
    ],
)
def test_an_article_that_has_only_the_stem_or_the_parts_is_no_hit(zim, monitor, word, found):
    assert {hit.title: hit.snippet for hit in open_source(zim).search(word, 9, monitor)} == found


@pytest.mark.parametrize(("bound", "titles"), [(12, ["Tissue"]), (11, [])])
def test_it_reads_on_past_such_articles_up_to_a_bound(zim, monitor, monkeypatch, bound, titles):
    monkeypatch.setattr("rarevec.search.zim.MOST_PASSED_OVER", bound)
    assert [hit.title for hit in open_source(zim).search("connective", 1, monitor)] == titles


def test_a_word_is_found_by_the_rules_of_its_language(zim, monitor):
    source = open_source(zim, options=ReadOptions(language="fr"))
    assert [hit.snippet for hit in source.search("organe", 1, monitor)] == ["L'organe vital."]


def test_an_entry_that_is_not_text_gives_only_its_title(zim, monitor):
    (hit,) = open_source(zim).search("leaflet", 5, monitor)
    assert (hit.title, hit.snippet) == ("Leaflet.pdf", "")


def test_it_is_recognised_by_content(zim, write, monitor):
    assert open_source(write("download", zim.read_bytes())).search("zorvex", 1, monitor)


def test_an_unusable_file_is_named_with_its_cause(zim, write, tmp_path, monkeypatch):
    for path, cause in [
        (write("cut.zim", zim.read_bytes()[:2000]), "not a whole ZIM file"),
        (write("page.zim", "<html>Not found</html>"), "not a whole ZIM file"),
        (make(tmp_path / "plain.zim", indexed=False), "no search index"),
    ]:
        with pytest.raises(FileError, match=cause):
            open_source(path)
    monkeypatch.setitem(sys.modules, "libzim.reader", None)
    with pytest.raises(FileError, match="extra “zim”"):
        open_source(zim)
