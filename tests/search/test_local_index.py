import json

import pytest

from rarevec import (
    CancelledError,
    FileError,
    Monitor,
    ReadOptions,
    SourceError,
    build_index,
    open_source,
)
from tests.permissions import as_another_user, using_umask


@pytest.fixture
def corpus(write):
    def corpus(documents):
        lines = (json.dumps({"title": title, "text": text}) for title, text in documents.items())
        return write("corpus.jsonl", "\n".join(lines))

    return corpus


@pytest.fixture
def saved(corpus, tmp_path):
    return build_index(corpus({"Otter": "It swims."}), tmp_path / "index").path


def titles(index, word, limit=10):
    return [hit.title for hit in index.search(word, limit)]


def test_a_title_outranks_many_uses_which_outrank_one(corpus):
    documents = {
        "Once": "an otter and a heron and a vole",
        "Never": "a mink and a heron and a vole",
        "Thrice": "an otter and an otter and an otter",
        "Otter": "a mammal that swims in the river",
    }
    index = build_index(corpus(documents))
    assert titles(index, "OTTER") == ["Otter", "Thrice", "Once"]
    assert titles(index, "otter", 2) == ["Otter", "Thrice"]
    assert titles(index, "otter", 10**15) == ["Otter", "Thrice", "Once"]
    assert index.documents == 4


def test_a_titled_document_is_one_hit_and_does_not_crowd_others_out(corpus):
    index = build_index(corpus({"Long": "otter otter\n" * 200, "Short": "one otter swam by"}))
    assert titles(index, "otter", 2) == ["Long", "Short"]


def test_without_a_title_each_passage_is_a_hit_named_by_the_words_around(write):
    numbers = [f"w{number}" for number in range(30)]
    line = " ".join([*numbers[:15], "Otter,", *numbers[15:]])
    short, long = build_index(write("notes.txt", f"{line}\nA heron.\nAn otter.")).search("otter", 9)
    assert (short.title, short.location) == ("An otter.", "notes.txt")
    assert (long.title, long.snippet) == (
        " ".join([*numbers[7:15], "Otter,", *numbers[15:23]]),
        line,
    )


@pytest.mark.parametrize("filler", ["The river runs on. ", "river "])
def test_a_snippet_is_a_short_part_of_a_long_line(write, filler):
    (hit,) = build_index(write("long.txt", f"{filler * 300}An otter {filler * 300}")).search(
        "otter", 9
    )
    assert "otter" in hit.snippet
    assert len(hit.snippet) < 500


def test_a_word_is_text_and_never_query_syntax(corpus):
    documents = {
        "Hyphen": "IL-6 rose",
        "Spaced": "IL 6 fell",
        "Plus": "written in C++.",
        "Letter": "vitamin C",
        "Name": "said O’Neil",
        "Colon": "the ratio a:b",
        "Phrase": "the Salt Marsh floods",
        "Reversed": "marsh salt",
        "Accent": "un cafe\u0301 noir",
        "Operator": "this AND that",
    }
    expected = {
        "IL-6": {"Hyphen", "Spaced"},
        "C++": {"Plus"},
        "c": {"Letter"},
        "o'neil": {"Name"},
        "a:b": {"Colon"},
        "salt marsh": {"Phrase"},
        "salt_marsh": {"Phrase"},
        "CAFÉ": {"Accent"},
        "AND": {"Operator"},
    } | {word: set() for word in ["cafe", "", " ", "*", '"(', "-", "\udcff", "x" * 100_000]}
    index = build_index(corpus(documents))
    assert {word: set(titles(index, word)) for word in expected} == expected


def test_chinese_is_searched_by_word(corpus):
    documents = {"动物": "熊猫生活在中国的森林里。", "城市": "北京是中国的首都。"}
    index = build_index(corpus(documents), options=ReadOptions(language="zh"))
    assert titles(index, "熊猫") == titles(index, "中国的森林") == ["动物"]
    assert set(titles(index, "中国")) == {"动物", "城市"}


def test_a_corpus_is_indexed_again_only_when_it_changes(corpus):
    path, reports = corpus({"First": "an otter"}), []
    first = open_source(path)
    assert open_source(path, monitor=Monitor(reports.append)).fingerprint == first.fingerprint
    assert reports == []
    changed = open_source(corpus({"Second": "another otter"}))
    assert titles(changed, "otter") == ["Second"]
    assert changed.fingerprint != first.fingerprint


def overwrite(file, content):
    file.unlink()  # tantivy may still have it mapped, and would crash if it shrank.
    file.write_bytes(content)


@pytest.mark.parametrize("name", ["rarevec-index.json", "meta.json", "*.idx", "*.store"])
def test_a_damaged_index_in_the_cache_is_built_again(corpus, name):
    path = corpus({"Otter": "It swims."})
    (file,) = build_index(path).path.glob(name)
    overwrite(file, bytes(12) + file.read_bytes()[12:])
    assert titles(build_index(path), "swims") == ["Otter"]


@pytest.mark.parametrize("name", ["rarevec-index.json", "meta.json", "*.idx", "*.term", "*.store"])
@pytest.mark.parametrize("damage", ["emptied", "overwritten"])
def test_damage_is_named(saved, name, damage):
    (file,) = saved.glob(name)
    content = file.read_bytes()
    half = len(content) // 2
    overwrite(file, b"" if damage == "emptied" else b"\xff" * half + content[half:])
    with pytest.raises((FileError, SourceError), match="is damaged"):
        open_source(saved).search("swims", 5)


def test_a_newer_index_asks_for_an_upgrade(saved):
    (saved / "rarevec-index.json").write_text('{"version": 99}')
    with pytest.raises(FileError, match="a newer RareVec"):
        open_source(saved)


def test_an_index_is_replaced(saved, corpus):
    build_index(corpus({"Heron": "It wades."}), saved)
    assert titles(open_source(saved), "it") == ["Heron"]


@pytest.mark.parametrize(
    ("precious", "out"), [("thesis", "thesis"), ("work/thesis", "work"), ("index/thesis", "index")]
)
def test_nothing_but_an_index_is_ever_replaced(saved, corpus, write, tmp_path, precious, out):
    path = write(precious, "years of work")
    with pytest.raises(FileError, match="not an index"):
        build_index(corpus({"Heron": "It wades."}), tmp_path / out)
    assert path.read_text() == "years of work"


def test_cancelling_keeps_the_earlier_index_and_leaves_nothing_else(saved, corpus, tmp_path):
    monitor = Monitor(lambda progress: monitor.cancel())
    with pytest.raises(CancelledError):
        build_index(corpus({str(n): "It wades." for n in range(200)}), saved, monitor=monitor)
    assert titles(open_source(saved), "it") == ["Otter"]
    assert {path.name for path in tmp_path.iterdir()} == {"corpus.jsonl", "index"}


def test_a_corpus_without_words_is_refused(write):
    with pytest.raises(FileError, match="has no words"):
        build_index(write("marks.txt", "... !!!\n"))


@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o007, 0o660), (0o077, 0o600)])
def test_a_written_index_follows_the_umask(corpus, tmp_path, umask, mode):
    path = corpus({"Otter": "It swims."})
    with using_umask(umask):
        build_index(path, tmp_path / "shared")
    assert {file.stat().st_mode & 0o777 for file in (tmp_path / "shared").iterdir()} == {mode}


def test_a_read_only_index_is_searched_where_links_cannot_be_made(corpus, public_folder):
    with using_umask(0o022):
        index = build_index(corpus({"Otter": "It swims."}), public_folder / "index").path
    (cache := public_folder / "cache").mkdir()
    cache.chmod(0o777)
    work = f"""
def refuse(*_):
    raise OSError("A required privilege is not held by the client")

os.symlink, os.environ["RAREVEC_CACHE"] = refuse, "{cache}/own"
print(rarevec.open_source("{index}").search("swims", 1)[0].title)
"""
    assert as_another_user(work) == "Otter\n"


def test_another_user_searches_an_index_or_is_told_of_the_permission(corpus, public_folder):
    names = ["open", "meta.json", "*.store", "rarevec-index.json", "folder"]
    with using_umask(0o022):
        for number, name in enumerate(names):
            index = build_index(corpus({"Otter": "It swims."}), public_folder / str(number)).path
            for closed in [index] if name == "folder" else index.glob(name):
                closed.chmod(0o700)
    work = f"""
for number in range({len(names)}):
    try:
        print(rarevec.open_source(f"{public_folder}/{{number}}").search("swims", 1)[0].title)
    except rarevec.RareVecError as error:
        print(error)
"""
    found, *refusals = as_another_user(work).splitlines()
    assert found == "Otter"
    assert ["permission" in each.lower() and "damaged" not in each for each in refusals] == [
        True
    ] * 4, refusals
