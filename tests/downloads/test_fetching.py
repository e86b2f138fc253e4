import gzip
import hashlib
import io
import os
import tarfile
import zipfile
from dataclasses import replace

import pytest

import rarevec
from rarevec import CancelledError, Monitor, RareVecError, SettingError
from rarevec.downloads.catalogue import ItemKind, catalogue, fetch, item_named
from tests.mock_server import Answer

VECTORS = gzip.compress(b"2 2\notter 1 0\nheron 0 1\n")
PAIRS = b"otter\tseal\t8\notter\tsun\t1\nheron\tstork\t9\n"
PAGE = "<!DOCTYPE html><html><body>Please sign in</body></html>"

pytestmark = pytest.mark.usefixtures("data_folder")


@pytest.fixture
def mirrored(server):
    def mirrored(name, **changes):
        item = item_named(name)
        return replace(item, url=f"{server.url}/{item.url.rpartition('/')[2]}", **changes)

    return mirrored


@pytest.fixture
def glove(mirrored):
    return mirrored("glove-wiki-gigaword-50", md5=hashlib.md5(VECTORS).hexdigest())


def zipped(name):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("rw/README.txt", "About these pairs.")
        archive.writestr(name, PAIRS)
    return content.getvalue()


def tarred(name):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for each in (f"{name}_other", name):
            member = tarfile.TarInfo(each)
            member.size = len(PAIRS)
            archive.addfile(member, io.BytesIO(PAIRS))
    return content.getvalue()


def test_vectors_arrive_through_a_redirect_with_progress_and_only_once(server, glove):
    server.answer(Answer(status=302, headers={"Location": "/elsewhere"}), Answer(VECTORS))
    stages = []
    path = fetch(glove, Monitor(stages.append))
    assert rarevec.read_vectors(path).words == ("otter", "heron")
    assert (stages[0].stage, stages[0].total) == (f"Downloading {glove.name}", 69_000_000)
    assert rarevec.download(glove.name.upper()) == path
    assert len(server.requests) == 2
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "pack"), [("card-660", lambda _: PAIRS), ("rw", zipped), ("men", tarred)]
)
def test_a_set_of_pairs_is_taken_out_of_its_archive(server, mirrored, name, pack):
    item = mirrored(name, pairs=3)
    server.answer(Answer(pack(item.member)))
    path = fetch(item, Monitor())
    assert (path.stem, path.read_bytes()) == (name, PAIRS)


@pytest.mark.parametrize(
    ("name", "changes", "answer", "cause"),
    [
        ("glove-twitter-100", {}, Answer(VECTORS), "checksum"),
        ("fasttext-crawl-en-300", {}, Answer(PAGE), "HTML"),
        ("fasttext-crawl-en-300", {}, Answer(VECTORS[:-12]), "incomplete"),
        ("fasttext-crawl-en-300", {}, Answer(VECTORS, manner="cut"), "cut short"),
        ("fasttext-crawl-en-300", {}, Answer(""), "empty"),
        ("card-660", {}, Answer(PAIRS), "3 pairs, not 660"),
        ("card-660", {}, Answer(PAGE), "HTML"),
        ("card-660", {}, Answer(b" " * (20 << 20)), "over 17 MB"),
        ("card-660", {}, Answer(PAGE, 403), "HTTP 403"),
        ("card-660", {}, Answer(PAGE, 429), "HTTP 429"),
        ("card-660", {}, Answer(status=302, headers={"Location": "/loop"}), "without end"),
        ("rw", {"pairs": 3}, Answer(zipped("rw/renamed.txt")), r"rw/rw\.txt"),
    ],
)
def test_a_failure_names_its_cause_and_the_way_by_hand_and_leaves_nothing(
    server, mirrored, data_folder, name, changes, answer, cause
):
    item = mirrored(name, **changes)
    server.answer(answer)
    with pytest.raises(RareVecError, match=f"{cause}.*You can fetch {item.url} with a browser"):
        fetch(item, Monitor())
    assert not any(data_folder.glob("*/*"))


def test_a_stall_ends_in_a_failure(server, glove, monkeypatch):
    monkeypatch.setattr("rarevec.downloads.catalogue._SILENCE", 0.05)
    server.answer(Answer(manner="stall"))
    with pytest.raises(RareVecError, match="silent"):
        fetch(glove, Monitor())


def test_cancelling_midway_leaves_nothing(server, glove, data_folder):
    monitor = Monitor(lambda progress: progress.done and monitor.cancel())
    server.answer(Answer(b" " * 100_000, manner="drip"))
    with pytest.raises(CancelledError):
        fetch(glove, monitor)
    assert not any(data_folder.glob("*/*"))


def test_what_a_killed_download_left_goes_with_a_later_one(server, glove, write):
    left = write("data/vectors/.rarevec-old.part/glove.gz", "half")
    for path in (left, left.parent):
        os.utime(path, (0, 0))
    server.answer(Answer(VECTORS))
    path = fetch(glove, Monitor())
    assert list(path.parent.iterdir()) == [path]


def test_a_misspelled_name_gets_a_suggestion():
    with pytest.raises(SettingError, match="Did you mean card-660"):
        rarevec.download("card660")


def test_every_item_is_fetched_securely_and_has_a_place_and_a_check_of_its_own():
    items = catalogue().values()
    assert len({item.destination for item in items}) == len(items)
    for item in items:
        assert item.url.startswith("https://")
        assert len(item.md5) in (0, 32)
        assert bool(item.pairs) == (item.kind == ItemKind.PAIRS)
