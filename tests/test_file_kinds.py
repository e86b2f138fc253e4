import pytest

import rarevec
from rarevec import FileError
from rarevec.file_kinds import FileKind, identify, plausible_kinds
from rarevec.files.paths import sample_pair_sets
from tests.saved_files import workbook, zipped

EXAMPLES = {
    FileKind.VECTORS: [
        "2 2\nsalt marsh 0.5 1\nheron 1 2\n",
        "otter 0.5 -1e-05\nheron 1 2\n",
        "<user> 0.5 1\nthe 1 2\n",
        "salt marsh\t0.5\t1\nheron\t1\t2\notter\t2\t3\n",
        "otter" + " -0.12345" * 1000,
        b"1 2\notter \0\0\x80?\0\0\0@\n",
        zipped({"README": "Trained on the news.", "a.txt": "otter 0.5 1\nheron 1 2\n"}),
    ],
    FileKind.PAIRS: [
        "otter heron 4.5\nmarsh swamp 8\n",
        "word1,word2,score\notter,heron,4.5\nsalt marsh,swamp,8\n",
        "otter\theron\t4.5\t4\t5\nmarsh\tswamp\t8\t7\t9\n",
        "otter\theron\t4.5\nmarsh\tswamp\t8\nreed\trush\tn/a\n",
        workbook(A=[["otter", "heron", 4.5], ["marsh", "swamp", 8]]),
    ],
    FileKind.WORDS: [
        "warfarin\nsalt marsh\npier 7\n",
        "<unk>\nthe\n",
        "word,count\nwarfarin,3\napixaban,1\n",
        "a\nb\nc\nd\nchronic obstructive disease of the lung\n",
        "我们\n学习\n",
    ],
    FileKind.CORPUS: [
        "The otter swims.\nThe heron waits.\n",
        "In 1990 15 otters lived in the marsh\nand none of them ever left it\n",
        "2020 12\n" + "The otter swims past the willow\n" * 20,
        "The otter swims past the old willow\nThe heron waits near the marsh\nIt waits 3 hours\n",
        "我们今天在学校学习。\n他们明天去河边。\n",
        '{"text": "otter"}\n',
        "<mediawiki>\n<page>\n",
        b"%PDF-1.7\n\0",
        "id,title,text\n1,Otter,swims\n2,Heron,waits\n",
        "1\tOtter\tIt swims past the willow.\n2\tHeron\tIt waits near the marsh.\n",
        workbook(A=[["title", "text"], ["Otter", "It swims past the willow."]]),
        zipped({"a.txt": "The otter swims past it.", "b.txt": "The heron waits for it."}),
    ],
    FileKind.LEXICON: ["Aa01A01= 人 士 人物\nAa01A02= 人类\n"],
    FileKind.ZIM: [b"ZIM\x04" + bytes(80)],
    FileKind.PROJECT: [b"SQLite format 3\0" + bytes(52) + b"RVec"],
}


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        pytest.param(kind, content, id=f"{kind}-{number}")
        for kind, contents in EXAMPLES.items()
        for number, content in enumerate(contents)
    ],
)
def test_content_decides(write, kind, content):
    assert plausible_kinds(write("a.txt", content)) == [kind]


def test_an_unclear_file_has_several_kinds(write):
    glossary = "term\tmeaning\notter\tIt swims in rivers and eats fish.\nheron\tIt is a bird.\n"
    assert plausible_kinds(write("a.tsv", glossary)) == [FileKind.WORDS, FileKind.CORPUS]


def test_long_phrases_may_be_either(write):
    path = write("a.txt", "cheap red shoes\nhow otters swim\nreed\n")
    assert plausible_kinds(path) == [FileKind.WORDS, FileKind.CORPUS]


def test_a_folder_goes_by_its_files(write):
    write("in/LICENCE", "Anyone may use these files.")
    folder = write("in/a.csv", "otter,heron,4.5\nmarsh,swamp,8\n").parent
    assert plausible_kinds(folder) == [FileKind.PAIRS]
    write("in/b.txt", "The otter swims past the willow.")
    assert plausible_kinds(folder) == [FileKind.PAIRS, FileKind.CORPUS]
    for name in "cd":
        write(f"in/{name}.txt", "The otter swims past the willow.")
    assert plausible_kinds(folder) == [FileKind.CORPUS]


def test_the_bundled_samples():
    assert identify(rarevec.sample_corpus()) == FileKind.CORPUS
    assert [identify(path) for path in sample_pair_sets()] == [FileKind.PAIRS] * 2


def test_an_impossible_name_is_a_message(tmp_path):
    with pytest.raises(FileError, match="cannot be read"):
        identify(tmp_path / ("x" * 300))


def test_a_table_of_texts_may_have_a_title(write):
    assert identify(write("a.csv", "My export,\nid,abstract\n1,Otters\n2,Herons\n")) == "corpus"
