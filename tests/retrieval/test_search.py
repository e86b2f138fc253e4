import json

import pytest

from rarevec import MatchKind, Project, RareVecWarning, SettingError, adapt, find_passages
from rarevec.files.limits import MAX_QUERY
from tests.prose import prose
from tests.search.services import SearXNG


@pytest.mark.parametrize(
    ("query", "title", "kind", "word"),
    [
        ("What do the gauges measure?", "Tides", MatchKind.SPELLING, "measures"),
        ("braekwater", "Tides", MatchKind.SPELLING, "breakwater"),
        ("break water", "Tides", MatchKind.SPELLING, "breakwater"),
        ("breakw", "Tides", MatchKind.SPELLING, "breakwater"),
        ("tidegauge", "Tides", MatchKind.SPELLING, "gauge"),
        ("TG", "Tides", MatchKind.MEANING, "gauge"),
        ("bilge pump controller alarm sounds", "Alarms", MatchKind.MEANING, "bpc"),
        ("WHO", "Health", MatchKind.SPELLING, "who"),
        ("who is it", "Watches", MatchKind.SPELLING, "who"),
    ],
)
def test_a_word_finds_the_corpus_own_term(project, library, query, title, kind, word):
    hit = project.search(query).hits[0]
    assert (hit.title, hit.document) == (title, library.titles.index(title))
    assert word in hit.words(kind)
    assert all(hit.passage[match.start : match.stop] == match.word for match in hit.matches)
    assert all(match.query_word in query for match in hit.matches)


def test_a_word_that_the_corpus_lacks_finds_by_meaning(project, library):
    result = project.search(library.unused)
    assert [library.topic_of(hit.document) for hit in result.hits] == [4] * 10
    assert all(hit.words(MatchKind.MEANING) for hit in result.hits)
    assert not any(hit.words(MatchKind.SPELLING) for hit in result.hits)
    assert set(result.replaced[library.unused]) <= set(library.topics[4])
    assert f"lacks “{library.unused}”, so it was searched for" in result.note


@pytest.mark.parametrize("query", ["", " ?! ", "qqqxxzzjj", "what is the qqqxxzzjj", "\ud83d"])
def test_nothing_is_found_for_nothing(project, query):
    result = project.search(query)
    assert (result.query, result.hits) == (query, ())
    assert "Nothing was found" in result.note


def test_a_longer_list_begins_with_the_shorter(project, library):
    query = " ".join(library.topics[5][:3])
    few, many = project.search(query, limit=3).hits, project.search(query, limit=500).hits
    assert few == many[:3]
    assert len({hit.document for hit in many}) == len(many) >= 20
    assert [hit.score for hit in many] == sorted((hit.score for hit in many), reverse=True)


def test_more_like_a_passage(project, library):
    hits = project.more_like(6).hits
    assert [library.topic_of(hit.document) for hit in hits] == [6] * 10
    assert 6 not in [hit.number for hit in hits]


def test_one_long_book_gives_several_passages(library, write):
    chapters = ("\n".join(library.world.lines[topic:1200:12]) for topic in range(12))
    book = write("book.txt", "\n".join(chapters))
    [result] = find_passages(book, library.topics[8][0], library.base, limit=4)
    assert [(hit.document, hit.source) for hit in result.hits] == [(0, "book.txt")] * 4
    assert len({hit.passage for hit in result.hits}) == 4
    assert all(library.topics[8][0] in hit.passage[slice(*hit.excerpt())] for hit in result.hits)


def test_text_in_another_language_is_found_by_its_stems(library, write):
    write("texts/a.txt", prose("fr", 60))
    write("texts/b.txt", prose("fr", 3, seed=1) + "Les marins chantaient près de l'écluse.")
    project = adapt(write("texts/c.txt", prose("fr", 60, seed=2)).parent, library.base)
    hit = project.search("chanter aux écluses").hits[0]
    assert hit.file == "b.txt"
    assert hit.words(MatchKind.SPELLING) == ["chantaient", "écluse"]


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    lines = [
        "The H–R diagram sorts stars. Each H–R diagram has a main sequence.",
        "A diagram of the planets of HR 8799.",
        "An X-ray shows the bones.",
        "A ray of light, and a ray of hope. One more ray. Vitamin C is good, and C is a letter.",
        "Nothing matters more than health and happiness.",
        "A human being dug a well.",
        "Operators reclaim idle cpus.",
    ]
    folder = tmp_path_factory.mktemp("notes")
    (corpus := folder / "notes.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in lines))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAREVEC_CACHE", str(folder / "cache"))
        (project := Project()).add_corpus(corpus)
        project.search("x")
        return project


def test_a_word_finds_itself_written_apart(notes):
    [hit] = [hit for hit in notes.search("HR diagram").hits if hit.document == 0]
    assert hit.words(MatchKind.SPELLING) == ["h", "r", "diagram"]
    assert notes.search("xray").replaced["xray"][0] == "x-ray"
    assert not any("+" in term for term in notes.search("C++").replaced["C++"])


def test_a_hyphenated_word_is_looked_up_whole(notes):
    assert set(notes.search("well-being").replaced["well-being"]) & {"health", "happiness"}


def test_a_rare_word_does_not_mean_whatever_stands_beside_it(notes):
    hit = notes.search("reclaim").hits[0]
    assert (hit.words(MatchKind.SPELLING), hit.words(MatchKind.MEANING)) == (["reclaim"], [])


def test_one_vector_for_a_file_of_lines_is_explained(library, write, tmp_path):
    (project := Project(library.base)).add_corpus(write("lines.txt", "\n".join(library.texts)))
    with pytest.warns(RareVecWarning, match="one document"):
        assert project.export_documents(tmp_path / "lines.npy") == 1


def test_a_query_goes_to_no_online_source(library, server):
    server.answer(SearXNG().listing(0))
    project = adapt(library.corpus, library.base)
    project.add_source(f"searxng:{server.url}")
    assert project.search("secretmerger lighthouse").hits
    assert not server.requests


def test_bad_requests_name_their_cause(project, library):
    for call, message in [
        (lambda: project.search("a" * (MAX_QUERY + 1)), "the limit is"),
        (lambda: project.search("tide", limit=0), "limit"),
        (lambda: project.search(["tide"]), "query"),
        (lambda: project.more_like(-1), "numbered 0 to 245"),
        (lambda: Project(library.base).search("tide"), "Add a corpus"),
        (lambda: Project(library.base).encoder(), "Add a corpus"),
    ]:
        with pytest.raises(SettingError, match=message):
            call()
