import gzip
import io
import lzma
import stat
import tarfile
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors

from rarevec import FileError, ReadOptions, read_vectors
from rarevec.files.reading import ChoiceError
from rarevec.vectors.files import needs_trust
from tests.saved_files import docx, pdf, read_documents, tarred, workbook, zipped

PACKERS = {"zip": zipped, "tar": tarred, "tar.xz": lambda files: lzma.compress(tarred(files))}
ROWS = "otter 0.5 1\nheron 1 2\n"


@pytest.fixture(params=PACKERS)
def archive(request, write):
    return lambda files: write("packed", PACKERS[request.param](files))


def test_the_vectors_are_found_among_other_files(archive):
    files = {"README": "Free to use.", "__MACOSX/a.txt": ROWS, "a.gz": gzip.compress(ROWS.encode())}
    assert read_vectors(archive(files)).words == ("otter", "heron")


def test_several_give_a_choice(archive):
    path = archive({"README": "Free to use.", "a/1.txt": ROWS, "a/2.txt": "reed 1 2 3\n"})
    with pytest.raises(ChoiceError) as asked:
        read_vectors(path)
    assert asked.value.details.settings == ("member",)
    assert asked.value.details.choices == ("a/1.txt", "a/2.txt")
    assert read_vectors(path, options=ReadOptions(member="a/2.txt")).words == ("reed",)
    with pytest.raises(ChoiceError, match="no file “b”"):
        read_vectors(path, options=ReadOptions(member="b"))


def test_a_pickle_and_its_arrays(archive, tmp_path):
    keyed = KeyedVectors(2)
    keyed.add_vectors(["otter"], np.float32([[1, 2]]))
    keyed.save(str(tmp_path / "a.kv"), separately=["vectors"])
    path = archive({f"in/{file.name}": file.read_bytes() for file in tmp_path.glob("a.kv*")})
    assert needs_trust(path)
    with pytest.raises(FileError, match="can run any code"):
        read_vectors(path)
    assert read_vectors(path, options=ReadOptions(trust_pickle=True))["otter"].tolist() == [1, 2]


def test_a_corpus_of_every_kind(archive, monitor):
    path = archive({
        "1.pdf": pdf(["one"]),
        "2.docx": docx("<w:p><w:t>two</w:t></w:p>"),
        "3.png": b"\x89PNG",
        "4.xlsx": workbook(A=[["text"], ["four"]]),
        "5.zip": zipped({"5.html": "<p>five</p>"}),
        "sub/.hidden": "no",
    })  # fmt: skip
    texts = [text for _, text in read_documents(path, monitor) if text]
    assert texts == ["one", "two", "four", "five"]
    (warning,) = monitor.texts
    assert warning.startswith(f"{path / '3.png'}: it was skipped, because it is an image")
    assert read_documents(path, member="5.zip") == [("", "five")]


def test_scripts_are_passed_over_but_not_folders_named_like_them(archive, write, tmp_path):
    files = {"Node.js/a.txt": "otter", "Node.js/a.js": "var heron"}
    for name, text in files.items():
        write(f"folder/{name}", text)
    assert read_documents(archive(files)) == read_documents(tmp_path / "folder") == [("", "otter")]


def test_a_link_in_a_zip_is_not_text(write):
    with zipfile.ZipFile(path := write("a.zip", zipped({"a.txt": "otter"})), "a") as linked:
        entry = zipfile.ZipInfo("link.txt")
        entry.external_attr = (stat.S_IFLNK | 0o777) << 16
        linked.writestr(entry, "../target.txt")
    assert read_documents(path) == [("", "otter")]


def test_an_archive_with_nothing_readable(archive):
    with pytest.raises(FileError, match="an image"):
        read_documents(archive({"a.png": b"\x89PNG"}))
    with pytest.raises(FileError, match="no files"):
        read_documents(archive({".hidden": "text"}))


@pytest.mark.parametrize("packer", PACKERS)
def test_an_archive_cut_anywhere_is_refused(write, packer):
    packed = PACKERS[packer]({"a.txt": "otter " * 99, "b.txt": "heron " * 99})
    for end in range(128, min(len(packed), 3100), 128)[2 * (packer == "tar") :]:
        with pytest.raises(FileError, match="incomplete"):
            read_documents(write("cut", packed[:end]))


def test_a_password_is_named(write):
    packed = bytearray(zipped({"a.txt": ROWS}))
    packed[packed.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(FileError, match="needs a password"):
        read_vectors(write("a.zip", packed))


def test_names_and_links_reach_nothing_outside(archive, write, tmp_path):
    path = archive({"../up.txt": "one", str(tmp_path / "absolute.txt"): "two"})
    assert sorted(text for _, text in read_documents(path)) == ["one", "two"]
    assert [*tmp_path.iterdir(), *tmp_path.parent.glob("up.txt")] == [path]
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as linked:
        entry = tarfile.TarInfo("link.txt")
        entry.type, entry.linkname = tarfile.SYMTYPE, str(write("private.txt", "private"))
        linked.addfile(entry)
    with pytest.raises(FileError, match="no files"):
        read_documents(write("a.tar", out.getvalue()))
