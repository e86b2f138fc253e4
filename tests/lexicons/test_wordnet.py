import io
import os
import zipfile
from dataclasses import replace

import nltk.data
import pytest

from rarevec import FileError, Monitor, RareVecError, open_source
from rarevec.downloads.catalogue import fetch, item_named
from rarevec.lexicons import wordnet as module
from rarevec.lexicons.lexicon import LexiconEntry
from rarevec.lexicons.wordnet import WordNet, WordNetMissingError, find_wordnet
from tests.mock_server import Answer

LICENCE = "  1 A licence stands at the top, indented.\n"
SYNSETS = {
    "noun": [
        ("otter", 'a swimming mammal; "the otter dived"'),
        ("otter otter_fur", "its pelt"),
        ("goose", "a large bird"),
    ],
    "verb": [("goose", "to prod")],
}
OTTER = [
    LexiconEntry(("otter",), "a swimming mammal", ("the otter dived",)),
    LexiconEntry(("otter", "otter fur"), "its pelt", ()),
]


def tiny_wordnet():
    """The twelve files of Debian's package, in the format of wndb(5)."""
    files = {}
    for part in ("noun", "verb", "adj", "adv"):
        data, offsets = LICENCE, {}
        for names, gloss in SYNSETS.get(part, []):
            offset, lemmas = f"{len(data):08}", names.split()
            listed = " ".join(f"{lemma} 0" for lemma in lemmas)
            data += f"{offset} 05 {part[0]} {len(lemmas):02x} {listed} 000 | {gloss}\n"
            for lemma in lemmas:
                offsets.setdefault(lemma, []).append(offset)
        files[f"data.{part}"] = data
        files[f"index.{part}"] = LICENCE + "".join(
            f"{lemma} {part[0]} {len(found)} 1 @ {len(found)} 0 {' '.join(found)}\n"
            for lemma, found in offsets.items()
        )
        files[f"{part}.exc"] = "geese goose\n" if part == "noun" else ""
    return files


def zipped():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("wordnet/", "")
        for name, text in {**tiny_wordnet(), "LICENSE": LICENCE}.items():
            archive.writestr(f"wordnet/{name}", text)
    return content.getvalue()


@pytest.fixture
def install(tmp_path, write, monkeypatch):
    """Hide this computer's WordNet. The function that is returned installs a tiny one."""
    monkeypatch.setenv("RAREVEC_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(module, "_SYSTEM_FOLDERS", [tmp_path / "debian"])
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk")])

    def install(place):
        if place.endswith(".zip"):
            return write(place, zipped())
        for name, text in tiny_wordnet().items():
            write(f"{place}/{name}", text)
        return tmp_path / place

    return install


@pytest.fixture
def download(server):
    def download(status, body):
        server.answer(Answer(body, status))
        return fetch(replace(item_named("wordnet"), url=f"{server.url}/wordnet.zip"), Monitor())

    return download


@pytest.mark.parametrize("place", ["debian", "nltk/corpora/wordnet", "nltk/corpora/wordnet.zip"])
def test_each_kind_of_copy_is_found_and_read(install, place):
    location = install(place)
    assert find_wordnet() == location
    lexicon = WordNet()
    assert lexicon.meanings("Otter") == OTTER
    senses = {"otters": 2, "otter fur": 1, "goose": 2, "geese": 1, "heron": 0, "": 0}
    assert {word: lexicon.senses(word) for word in senses} == senses


@pytest.mark.parametrize("name", ["wordnet", "wordnet.zip"])
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_files_that_a_package_manager_linked_are_read(install, tmp_path, name, link):
    stored, linked = install(f"store/{name}"), tmp_path / "nltk/corpora" / name
    for file in stored.iterdir() if stored.is_dir() else [stored]:
        target = linked / file.relative_to(stored)
        target.parent.mkdir(parents=True, exist_ok=True)
        link(file, target)
    assert WordNet().meanings("otter") == OTTER


def test_a_linked_folder_that_a_group_shares_is_read_and_nltk_stays_strict(install, tmp_path):
    stored = install("store")
    (stored / "data.noun").chmod(0o664)
    (tmp_path / "debian").symlink_to(stored)
    assert WordNet().meanings("otter") == OTTER
    assert nltk.data.path == [str(tmp_path / "nltk")]


def test_without_wordnet_the_message_says_how_to_get_it(install):
    (install("debian") / "data.verb").unlink()
    assert find_wordnet() is None
    for start in (WordNet, lambda: open_source("wordnet")):
        with pytest.raises(WordNetMissingError, match="rarevec download wordnet"):
            start()


@pytest.mark.filterwarnings("ignore:No WordNet synset")
@pytest.mark.parametrize(
    ("name", "content"), [("data.noun", ""), ("index.noun", "otter n\n"), ("noun.exc", "\n")]
)
def test_a_damaged_copy_is_named(install, name, content):
    (install("debian") / name).write_text(content)
    with pytest.raises(FileError, match="debian: this copy of WordNet is damaged"):
        WordNet().meanings("otter")


def test_a_download_is_found_afterwards(install, download):
    assert download(200, zipped()) == find_wordnet()
    assert WordNet().meanings("otter") == OTTER


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (200, b"<html>Please sign in</html>", "not a whole copy of WordNet"),
        (200, zipped()[:-40], "not a whole copy of WordNet"),
        (404, b"", "not downloaded.*404.*unpack its files into"),
    ],
    ids=["html", "truncated", "404"],
)
def test_a_bad_download_installs_nothing(install, download, tmp_path, status, body, message):
    with pytest.raises(RareVecError, match=message):
        download(status, body)
    assert not any((tmp_path / "data").iterdir())


def test_the_real_wordnet(wordnet):
    # As Princeton's own browser counts them. "Huge" is a satellite adjective.
    senses = {"bank": 18, "dog": 8, "huge": 1, "quickly": 3, "hot dog": 3}
    assert {word: wordnet.senses(word) for word in senses} == senses
    assert "immense" in wordnet.meanings("huge")[0].names


def test_as_a_source_each_meaning_is_a_hit(wordnet):
    stages = []
    source, monitor = open_source("wordnet"), Monitor(stages.append)
    first, _ = source.search("geese", 2, monitor)
    assert (first.title, first.source) == ("geese, goose", "WordNet")
    assert first.snippet.startswith("web-footed")
    assert source.search("xqzt", 5, monitor) == []
    assert stages == []  # Once it is loaded, it does not break into the progress of a batch.
