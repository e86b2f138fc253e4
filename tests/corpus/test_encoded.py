import pytest

from rarevec import CancelledError, FileError, Monitor, ReadOptions, SettingError, read_corpus
from rarevec.corpus.encoded import encode_corpus, preprocess_as_in_paper
from rarevec.corpus.files import CorpusFiles

TEXT = "The otter\n\nthe heron"
IDS = [-1, 0, 1, -1, 0, 2]


def test_ids_and_counts(write):
    corpus = read_corpus(write("a.txt", TEXT))
    assert (corpus.words, corpus.tokens, corpus.count("THE")) == (("the", "otter", "heron"), 4, 2)
    assert corpus.read_ids(-2, corpus.length + 1).tolist() == [-1, -1, *IDS, -1]


@pytest.mark.parametrize("ending", ["", "zorbit"])
def test_a_giant_line_is_not_cut_inside_a_word(write, ending):
    # 2**20 characters, so that the file also ends exactly where a piece does.
    corpus = read_corpus(write("a.txt", ("otters " * 149_796 + "swim" + ending)))
    assert dict(zip(corpus.words, corpus.counts, strict=True)) == {
        "otters": 149_796,
        "swim" + ending: 1,
    }
    assert (corpus.documents, corpus.length) == (1, 1 + corpus.tokens)


def test_the_cache_serves_until_the_file_changes(write, monitor):
    path = write("a.txt", "The naïve otter swims past the café.".encode("cp1252"))
    read_corpus(path, monitor=monitor)
    stages, told = [], []
    assert read_corpus(path, monitor=Monitor(stages.append, told.append)).count("café") == 1
    assert (stages, told) == ([], list(monitor.warnings))
    assert read_corpus(write("a.txt", "heron")).words == ("heron",)


@pytest.mark.parametrize("name", ["tokens.i32", "counts.i64", "words.jsonl", "summary.json"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-4],
        lambda data: b"\x7f" * len(data),
        lambda data: data.translate(bytes.maketrans(b"\x026o", b"\x037u")),
        lambda _: b"",
        lambda _: b"[]",
    ],
)
def test_a_damaged_cache_is_rebuilt(write, name, damage):
    path = write("a.txt", TEXT)
    cached = read_corpus(path).folder / name
    cached.write_bytes(damage(cached.read_bytes()))
    corpus = read_corpus(path)
    assert corpus.read_ids(0, corpus.length).tolist() == IDS
    assert (corpus.words, corpus.counts.tolist()) == (("the", "otter", "heron"), [2, 1, 1])


def test_a_word_is_counted_however_it_is_typed(write):
    corpus = read_corpus(write("a.txt", "IL-6, COVID-19; don’t (C++) cafe\u0301 café salt_marsh"))
    typed = ["il\u20116", "Covid-19", "Don't", "c++", "CAFE\u0301", "Salt marsh", "IL"]
    assert list(map(corpus.count, typed)) == [1, 1, 1, 1, 2, 1, 0]


def test_a_possessive_has_the_count_of_its_word(write):
    corpus = read_corpus(write("a.txt", "The otter's holt. An otter."))
    assert [corpus.count(word) for word in ("Otter’s", "otter holt", "heron's")] == [2, 0, 0]


def test_chinese_is_counted_in_either_script_or_pointed_out(write, monitor):
    path = write("a.txt", "我们学习。我們學習。")
    corpus = read_corpus(path, options=ReadOptions(language="zh"))
    assert (corpus.count("學習"), corpus.count("学习")) == (2, 2)
    read_corpus(path, monitor=monitor)
    (problem,) = monitor.warnings
    assert (problem.path, problem.settings, problem.choices) == (path, ("language",), ("zh",))


def test_cancelling_leaves_nothing(write, cache):
    monitor = Monitor(lambda _: monitor.cancel())
    with pytest.raises(CancelledError):
        read_corpus(write("a.txt", TEXT), monitor=monitor)
    assert list(cache.glob("*/*")) == []


def test_a_corpus_needs_words(write):
    with pytest.raises(FileError, match="no words"):
        read_corpus(write("a.txt", " \n...\n"))


def test_the_papers_preprocessing():
    long = "everybody interested in wandering otters throughout wintertime should"
    text = f"SHOUTED WORDS. A {long} see www.a.org in 19 days\n{long} ask me@a.org"
    expected = f"A {long} see <url> in 00 days </s> {long} ask <email> </s>"
    assert preprocess_as_in_paper(text).split() == expected.split()


def test_the_papers_preprocessing_may_leave_nothing(write):
    files = CorpusFiles.find(write("a.txt", "ALL CAPITALS"))
    assert encode_corpus(files, Monitor()).tokens == 2
    with pytest.raises(SettingError, match="left no words"):
        encode_corpus(files, Monitor(), as_in_paper=True)
